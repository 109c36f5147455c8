import { openWithCharts } from './pinned.ts'
import { expect, test } from './sluice.ts'

const MARKUP = '<img src=x onerror=alert(1)>'
const KINDS = ['apple', 'apple', 'apple', 'pear', 'pear', MARKUP]
/** Synthetic, and too many for a scatter of points. */
const FRUIT = Array.from({ length: 6000 }, (_, index) => ({
  kind: KINDS[index % 6],
  grams: (index * 7) % 1000,
  price: ((index * 13) % 997) / 4,
  ripe: index % 5 === 0,
}))
const count = (keeps) => FRUIT.filter(keeps).length
const figures = (number) => number.toLocaleString('en-US')

async function open(sluice, spec) {
  const lines = [Object.keys(FRUIT[0]), ...FRUIT.map(Object.values)]
  const page = await openWithCharts(sluice, sluice.write('fruit.csv', `${lines.join('\n')}\n`), [spec])
  const [figure, tooltip] = [page.getByRole('figure'), page.getByRole('tooltip')]
  const settled = () => expect(page.locator('[aria-busy=false]').getByRole('figure')).toBeVisible()
  /** To shares of the figure's width and height. */
  async function point(across, down = 0.5) {
    await settled()
    const { x, y, width, height } = await figure.boundingBox()
    await page.mouse.move(x + across * width, y + down * height, { steps: 3 })
  }
  /** The ends of the bin under the pointer, as its tooltip gives them. */
  async function bin(column) {
    const [, from, to = from] = new RegExp(`${column}: ([\\d.]+)(?: to (?:under )?([\\d.]+))?`).exec(
      await tooltip.innerText(),
    )
    return [Number(from), Number(to)]
  }
  /** Gives each column's range, from the tooltips at both ends. */
  async function drag(from, to, ...columns) {
    await point(...from)
    const starts = await Promise.all(columns.map(bin))
    await page.mouse.down()
    await point(...to)
    const ends = await Promise.all(columns.map(bin))
    await page.mouse.up()
    return starts.map(([start], index) => [start, ends[index][1]])
  }
  const expectShown = (rows) => expect(sluice.rowsShown).toHaveText(new RegExp(`^${figures(rows)} `))
  const expectDrawn = (rows) =>
    expect(figure).toHaveAccessibleDescription(new RegExp(`of ${figures(rows)} rows`))
  await settled()
  return { page, figure, tooltip, point, bin, drag, expectShown, expectDrawn }
}

test('a drag over a histogram picks its bins, and a zoom bins them anew until it is reset', async ({
  sluice,
}) => {
  const { page, tooltip, point, bin, drag, expectShown, expectDrawn } = await open(sluice, {
    kind: 'histogram',
    x: { column: 'grams' },
  })
  const [[from, to]] = await drag([0.3], [0.6], 'grams')
  await expectShown(count(({ grams }) => grams >= from && grams <= to))
  await page.keyboard.press('Escape')
  await expectShown(6000)

  await page.getByRole('button', { name: /^Zoom/ }).click()
  const [[low, high]] = await drag([0.5], [0.53], 'grams')
  await expectDrawn(count(({ grams }) => grams >= low && grams <= high))
  await expectShown(6000)
  await point(0.5)
  const [first, last] = await bin('grams')
  expect(last).toBe(first)
  await expect(tooltip.getByRole('row')).toHaveText(`Rows${count(({ grams }) => grams === first)}`)

  await sluice.button('Reset zoom').click()
  await expectDrawn(6000)
})

test('bars and the legend are picked by clicks and by keys, and their names stay text', async ({
  sluice,
}) => {
  const { page, figure, tooltip, point, expectShown } = await open(sluice, {
    kind: 'bar',
    x: { column: 'kind' },
    color: 'ripe',
  })
  await expect(figure).toContainText(MARKUP.slice(0, 8))
  await figure.press('End')
  await expect(tooltip).toContainText(`kind: ${MARKUP}`)
  await expect(tooltip.getByRole('row').last()).toHaveText('true20020.0%')
  await expect(page.locator('img[src=x]')).toHaveCount(0)
  await figure.press('Enter')
  await expectShown(1000)

  // The long name lays the bars on their side.
  await point(0.6, 0.2)
  await expect(tooltip).toContainText('kind: apple')
  await page.keyboard.down('Shift')
  await page.mouse.down()
  await page.mouse.up()
  await page.keyboard.up('Shift')
  await expectShown(4000)

  const ripe = page.getByRole('group', { name: 'Legend' }).getByRole('button', { name: 'true' })
  await ripe.click()
  await expectShown(count((fruit) => fruit.ripe && fruit.kind !== 'pear'))
  await expect(ripe).toHaveAttribute('aria-pressed', 'true')
  await ripe.click()
  await expectShown(4000)
})

test('a rectangle on a density picks its rows, and a zoom into few rows shows their points', async ({
  sluice,
}) => {
  const { page, figure, tooltip, drag, expectShown, expectDrawn } = await open(sluice, {
    kind: 'scatter',
    x: { column: 'grams' },
    y: { column: 'price' },
  })
  const within =
    ([[from, to], [low, high]]) =>
    ({ grams, price }) =>
      grams >= from && grams <= to && price >= low && price < high
  await expectShown(count(within(await drag([0.3, 0.7], [0.6, 0.2], 'grams', 'price'))))
  await page.keyboard.press('Escape')

  await page.keyboard.down('Alt')
  const isZoomed = within(await drag([0.4, 0.6], [0.5, 0.3], 'grams', 'price'))
  await page.keyboard.up('Alt')
  await expectDrawn(count(isZoomed))
  await expect(page.getByRole('group', { name: 'Legend' })).toBeHidden()
  const { width, height } = await figure.boundingBox()
  let step = 0
  await expect(async () => {
    await figure.hover({ position: { x: width / 2 + 9 * step++, y: height / 2 } })
    await expect(tooltip).toBeVisible({ timeout: 100 })
  }).toPass({ intervals: [0] })
  const [grams, price, rows] = (await tooltip.getByRole('cell').allInnerTexts()).map(Number)
  expect(count((fruit) => isZoomed(fruit) && fruit.grams === grams && fruit.price === price)).toBe(rows)
})
