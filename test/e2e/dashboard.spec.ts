import { Charts, MARKUP, SALES } from './charts.ts'
import { expect, test } from './sluice.ts'
import { Steps } from './steps.ts'

const [PRICES, SHOPS, PAYMENTS] = ['Distribution of price', 'Rows by shop', 'Rows by paid']
const count = (holds) => SALES.filter(holds).length
const total = (sales) => sales.reduce((sum, { price }) => sum + price, 0)

test('picked columns give a chart at once, and each setting changes it', async ({ sluice }) => {
  const charts = await Charts.ofSales(sluice)
  const { page, builder } = charts
  await expect(page.getByText('Pick a column to chart')).toBeVisible()

  await charts.column('price').click()
  await expect(charts.kind('Histogram')).toBeChecked()
  await charts.type('X bins', 'many')
  await expect(page.getByRole('alert')).toHaveText('A whole number from 1 to 1,000')
  await charts.type('X bins', '5')
  const [, ...bins] = await charts.table(builder)
  expect(bins).toEqual(
    [0, 20, 40, 60, 80].map((from) =>
      [from, from + 20, count(({ price }) => price >= from && price < from + 20)].map(String),
    ),
  )

  await sluice.button('Start over').click()
  await charts.column('day').click()
  await charts.column('price').click()
  await expect(charts.kind('Line')).toBeChecked()
  await charts.kind('Area').check()
  await charts.setting('X unit').selectOption('Year')
  await charts.setting('Measure').selectOption('Sum')
  await charts.column('paid').click()
  await expect(charts.column('paid')).toContainText('Colour')
  await charts.setting('Stacking').selectOption('Share of 100%')
  await expect(builder.getByRole('figure')).toContainText('100%')
  const [, ...sums] = await charts.table(builder)
  expect(sums).toHaveLength(4)
  for (const [way, from, to, sum] of sums)
    expect(Number(sum)).toBe(total(SALES.filter(({ paid, day }) => paid === way && day >= from && day < to)))

  await charts.kind('Histogram').check()
  await charts.kind('Area').check()
  await expect(charts.setting('X unit')).toHaveValue('year')
  await expect(charts.setting('Measure')).toHaveValue('sum')

  await sluice.button('Clear Colour').click()
  await charts.kind('Quantile bands').check()
  await charts.type('Quantiles', '100%, 0')
  await charts.setColumn('X axis', 'paid')
  await charts.setColumn('Facets', 'shop')
  const cash = SALES.filter(({ shop, paid }) => shop === 'Lima' && paid === 'cash').map(({ price }) => price)
  expect(await charts.table(builder)).toContainEqual(
    ['Lima', 'cash', Math.min(...cash), Math.max(...cash), cash.length].map(String),
  )

  await sluice.button('Start over').click()
  await charts.column('shop').click()
  const shops = async () => (await charts.table(builder)).slice(1).map(([shop]) => shop)
  expect(await shops()).toEqual(['Oslo', 'Lima', "'=1+1", MARKUP])
  await charts.setting('Order').selectOption('By label')
  expect(await shops()).toEqual([MARKUP, "'=1+1", 'Lima', 'Oslo'])
  await charts.setting('Measure').selectOption('Quantile')
  await expect(builder).toContainText('Choose a column for “Quantile”.')
  await expect(sluice.button('Pin')).toBeDisabled()
  await charts.setColumn('Of', 'price')
  await charts.type('Quantile', '0.25')
  await charts.setting('Scale').selectOption('Logarithmic')
  await expect(sluice.chart('Quantile 0.25 of price by shop')).toBeVisible()
  await charts.setting('Scale').focus()
  await sluice.menu('undo')
  await expect(charts.setting('Scale').locator(':checked')).toHaveText('Automatic')
})

test('a column among thousands is found and picked with the keyboard', async ({ sluice }) => {
  const names = Array.from({ length: 3000 }, (_, index) => `c${2999 - index}`)
  const rows = [0, 1, 2].map((row) => names.map((_, index) => index + row + 0.5))
  const page = await sluice.open(sluice.write('wide.csv', [names, ...rows].join('\n')))
  await sluice.section('Charts').click()
  await page.getByRole('searchbox', { name: 'Find a column' }).fill('c12')
  await page.keyboard.press('Enter')
  await page.keyboard.press('ArrowUp')
  await page.keyboard.press('Enter')
  await expect(sluice.chart('c120 against c12')).toBeVisible()
  expect(await page.getByRole('listbox').getByRole('option').count()).toBeLessThan(50)
})

test('pinned charts are titled, moved, widened, edited, copied and removed, and outlast a restart', async ({
  sluice,
}) => {
  const charts = await Charts.ofSales(sluice)
  const expectTitles = (...titles) => expect.poll(() => charts.titles).toEqual(titles)
  const widthOf = async (title) => (await charts.card(title).boundingBox()).width
  await charts.pinEach('price', 'shop', 'paid')
  await expectTitles(PRICES, SHOPS, PAYMENTS)

  await charts.card(PRICES).getByLabel('Title').fill('Prices')
  await sluice.page.keyboard.press('Enter')
  await charts.card(PAYMENTS).getByRole('button', { name: /^Move/ }).dragTo(charts.card('Prices'))
  await expectTitles(PAYMENTS, 'Prices', SHOPS)
  await charts.card(PAYMENTS).getByRole('button', { name: /^Move/ }).press('ArrowRight')
  await sluice.page.keyboard.press('ArrowRight')
  await expectTitles('Prices', SHOPS, PAYMENTS)
  await charts.act(charts.card('Prices'), 'Full width')
  await charts.act(charts.card(SHOPS), 'Duplicate')
  await expectTitles('Prices', SHOPS, SHOPS, PAYMENTS)

  await sluice.button('Edit', charts.card(SHOPS).last()).click()
  await charts.column('price').click()
  await sluice.button('Done').click()
  await expect(charts.card('price by shop')).toBeFocused()
  await charts.act(charts.card(PAYMENTS), 'Remove')
  await expectTitles('Prices', SHOPS, 'price by shop')
  await sluice.menu('undo')
  await expectTitles('Prices', SHOPS, 'price by shop', PAYMENTS)
  await charts.act(charts.card(SHOPS), 'Remove')
  await charts.drawn(charts.card(PAYMENTS))

  await sluice.quit()
  await sluice.start()
  await expectTitles('Prices', 'price by shop', PAYMENTS)
  await charts.expectRows(charts.card('Prices'), 730)
  expect(await widthOf('Prices')).toBeGreaterThan(2 * (await widthOf(PAYMENTS)))
})

test('a brush filters the other charts and the grid, but not its own chart', async ({ sluice }) => {
  const charts = await Charts.ofSales(sluice)
  await charts.pinEach('price', 'shop', 'paid')
  const chip = () => sluice.chip('Filter on price')
  async function brushed() {
    const [, from, to] = /price (\d+) to (?:under )?(\d+)/.exec(await chip().textContent())
    return ({ price }) => price >= Number(from) && price < Number(to)
  }

  await charts.drag(charts.card(PRICES), 0.2, 0.4)
  const first = await chip().textContent()
  await charts.drag(charts.card(PRICES), 0.5, 0.8)
  await expect(chip()).not.toHaveText(first)
  const inRange = await brushed()
  await expect(sluice.rowsShown).toHaveText(`${count(inRange)} of 730 rows`)
  await charts.expectRows(charts.card(SHOPS), count(inRange))
  await charts.expectRows(charts.card(PRICES), 730)

  // With the keyboard, on the bar of the shop that has most rows.
  const [, [shop]] = await charts.table(charts.card(SHOPS))
  await charts.card(SHOPS).getByRole('figure').press('Home')
  await sluice.page.keyboard.press('Enter')
  await expect(sluice.chip('Filter on shop')).toContainText(shop)
  const inShop = (sale) => sale.shop === shop
  const both = SALES.filter((sale) => inRange(sale) && inShop(sale))
  await charts.expectRows(charts.card(PRICES), count(inShop))
  await charts.expectRows(charts.card(SHOPS), count(inRange))
  await charts.expectRows(charts.card(PAYMENTS), both.length)

  await sluice.section('Data').click()
  await expect(sluice.rowsShown).toHaveText(`${both.length} of 730 rows`)
  await expect(sluice.cell(1, 3)).toHaveText(String(both[0].price))

  await sluice.quit()
  await sluice.start()
  await sluice.section('Charts').click()
  await charts.expectRows(charts.card(PRICES), count(inShop))
  await sluice.button('Remove', sluice.chip('Filter on shop')).click()
  await charts.expectRows(charts.card(PRICES), 730)

  // Once it is edited, it is a filter like any other.
  await chip().getByTitle('Edit this filter').click()
  await sluice.page.getByRole('form', { name: 'Filter' }).getByLabel('From').fill('1')
  await sluice.button('Apply').click()
  await charts.expectRows(charts.card(PRICES), count(await brushed()))
  await charts.drag(charts.card(PRICES), 0.3, 0.6)
  await expect(chip()).toHaveCount(2)
  await expect(charts.card(PRICES).locator('.range')).toBeVisible()
  await sluice.button('Remove', chip().last()).click()
  await expect(charts.card(PRICES).locator('.range')).toBeHidden()
})

test('a pinned chart whose column a step has removed says so, and comes back with it', async ({ sluice }) => {
  const charts = await Charts.ofSales(sluice)
  await charts.pinEach('price', 'shop')
  await charts.drag(charts.card(PRICES), 0.2, 0.4)
  const steps = new Steps(sluice)
  await steps.add('Remove columns')
  await steps.columns('Columns', 'price')
  await sluice.section('Charts').click()
  await expect(charts.card(PRICES)).toContainText('There is no column price.')
  await charts.expectRows(charts.card(SHOPS), 730)

  await sluice.button('Edit the chart').click()
  await charts.setColumn('X axis', 'day')
  await sluice.button('Done').click()
  await charts.expectRows(charts.card('Distribution of day'), 730)
  await sluice.menu('undo')
  await sluice.menu('undo')
  await charts.expectRows(charts.card(PRICES), 730)
})

test('a line of counts runs through 0 where there are no rows, and a line of means has a gap', async ({
  sluice,
}) => {
  const rows = [1, 2, 3, 5, 6, 7].flatMap((day) => Array(10).fill(`2021-01-0${day} 12:00:00,${day}.5\n`))
  await sluice.open(sluice.write('days.csv', `at,price\n${rows.join('')}`))
  await sluice.section('Charts').click()
  const charts = new Charts(sluice)
  const line = charts.builder
    .getByRole('figure')
    .locator('[fill=none][stroke^="var(--"][stroke-width="1.75"]')
  await charts.column('at').click()
  await charts.setting('X unit').selectOption({ label: 'Day' })
  await expect(charts.builder.getByRole('figure')).toContainText('by day')
  await expect(line).toHaveAttribute('d', /^M[^ML]+(L[^ML]+){6}$/)
  await expect(charts.builder.getByRole('figure').getByText('0', { exact: true })).toBeVisible()
  await charts.column('price').click()
  await expect(line).toHaveAttribute('d', /^(M[^M]+){2}$/)

  await sluice.button('Pin').press('Enter')
  await expect(sluice.button('Pinned')).toBeFocused()
})
