import { expect, test } from './sluice.ts'

/** Synthetic: price is 5 + 2 × size, 10 more in zone 2 and 30 more in zone 3, and off by 1 either way in turn. */
const SALES = [
  'price,size,zone,doubled,=kind,id',
  ...Array.from({ length: 1200 }, (_, row) => {
    const [size, zone] = [Math.floor(row / 6), (Math.floor(row / 2) % 3) + 1]
    const price = 5 + 2 * size + [0, 10, 30][zone - 1] + (row % 2 ? 1 : -1)
    return [price, size, zone, 2 * size, `k${size % 20}`, `id${row}`]
  }),
  ',1,1,2,k1,none',
].join('\n')

async function openModel(sluice) {
  const page = await sluice.open(sluice.write('sales.csv', SALES))
  await sluice.section('Model').click()
  const pick = (name) =>
    page.getByRole('listbox', { name: 'Columns' }).getByRole('option', { name, exact: true }).click()
  const term = (name) =>
    sluice
      .table('Coefficients')
      .getByRole('row')
      .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
  const estimate = (name) => term(name).getByRole('cell').first()
  await expect(page.getByText('Pick the column to explain')).toBeVisible()
  await pick('price')
  await pick('size')
  return { page, pick, term, estimate }
}

test('builds a model by pointing, follows the filters, and keeps it', async ({ sluice }) => {
  const { page, pick, estimate } = await openModel(sluice)
  await expect(estimate('size')).toHaveText('2.0000')
  await expect(sluice.figure('Rows used')).toHaveText('1,200')
  await expect(page.getByText('1 row left out: price is missing in 1.')).toBeVisible()
  await expect(sluice.chart('price against size').locator('polyline')).toBeVisible()

  await pick('zone')
  await expect(estimate('zone')).toHaveText('15.000')
  await page.getByLabel('Treat zone').selectOption('as categories')
  await expect(estimate('zone[3]')).toHaveText('30.000')
  await page.getByLabel('Treat zone').selectOption('against 3')
  await expect(estimate('zone[1]')).toHaveText('-30.000')
  const formula = page.getByRole('heading', { name: 'price ~ size + factor(zone, ref = "3")' })
  await expect(formula).toBeVisible()
  await expect(sluice.chart('price against Fitted price').locator('polyline')).toBeVisible()
  await expect(sluice.chart('Residual against Fitted price').locator('polyline')).toBeAttached()

  await page.getByRole('searchbox', { name: 'Search all columns' }).fill('k1')
  await expect(sluice.figure('Rows used')).toHaveText('660')
  await sluice.button('Clear').click()
  await expect(sluice.figure('Rows used')).toHaveText('1,200')

  await sluice.quit()
  const again = await sluice.start()
  await expect(again.getByRole('heading', { name: 'price ~ size + factor(zone, ref = "3")' })).toBeVisible()
  await expect(sluice.figure('Residual standard error')).toHaveText('1.002')
})

test('names a collinear predictor, refuses ids, and copies every term as text', async ({ sluice }) => {
  const { page, pick, term } = await openModel(sluice)
  await pick('doubled')
  await expect(page.getByRole('list', { name: 'Warnings' })).toHaveText(
    'doubled is collinear with size, so it has no estimate.',
  )

  await pick('id')
  await expect(page.getByRole('alert')).toContainText('id has too many different values')
  await sluice.button('Remove', sluice.chip('id')).click()

  await page.getByRole('searchbox', { name: 'Find a column' }).fill('kind')
  await page.keyboard.press('Enter')
  await expect(term('=kind[k1]')).toBeVisible()
  await expect(term('=kind[k9]')).toBeHidden()
  await sluice.button('Show all 19 terms of =kind').click()
  await expect(term('=kind[k9]')).toBeVisible()

  await sluice.button('Copy the table').click()
  await expect(page.getByText('Copied the table')).toBeVisible()
  const lines = (await sluice.clipboard()).split('\n').map((line) => line.split('\t'))
  expect(lines.map(([name]) => name)).toEqual([
    'Term',
    '(Intercept)',
    'size',
    ...Array.from({ length: 19 }, (_, level) => `'=kind[k${level + 1}]`).sort((a, b) =>
      a.slice(0, -1) < b.slice(0, -1) ? -1 : 1,
    ),
    'doubled',
  ])
  expect(Number(lines[2][1])).toBeCloseTo(2, 10)
})
