import { ordersCsv } from './files.ts'
import { expect, test } from './sluice.ts'

test('profiles a column exactly, and a click on a bar filters the grid', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await sluice.profile('amount')
  const expected = {
    Distinct: '1,000',
    Minimum: '100',
    Median: '50,050',
    Maximum: '100,000',
    Mean: '50,050',
    Sum: '50,050,000',
    'Standard deviation': '28,881.94',
  }
  for (const [name, value] of Object.entries(expected)) await expect(sluice.figure(name)).toHaveText(value)

  await page.getByRole('figure', { name: 'Histogram' }).locator('path[fill="var(--bar)"]').nth(1).click()
  await expect(page.getByRole('group', { name: 'Filter on amount' })).toHaveText(
    'amount 5,000 to under 10,000',
  )
  await expect(sluice.rowsShown).toHaveText('50 of 1,000 rows')
  await expect(sluice.cell(1, 3)).toHaveText('5,000')

  await sluice.profile('city')
  await expect(sluice.figure('Missing')).toHaveText('5 10.0%')
  await page.getByRole('list', { name: 'Most common values' }).getByText('Oslo').click()
  await expect(sluice.rowsShown).toHaveText('20 of 1,000 rows')
})

test('picks a bar of a timeline by keyboard', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await sluice.profile('placed')
  const timeline = page.getByRole('figure', { name: 'Timeline' })
  for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await timeline.press(key)
  await expect(sluice.rowsShown).toHaveText('28 of 1,000 rows')
  await expect(sluice.cell(1, 4)).toHaveText('01 Feb 2021, 23:30:00')
})

test('shows markup in a tooltip as text', async ({ sluice }) => {
  const markup = '<b>bold</b> <img src=x> and more'
  const page = await sluice.open(sluice.write('markup.csv', `n,html\n1,${markup}\n2,${markup}\n3,other\n`))
  await sluice.profile('html')
  const chart = page.getByRole('figure', { name: 'Bar chart' })
  await chart.locator('path[fill="var(--bar)"]').first().hover()
  await expect(chart.getByText(markup, { exact: true })).toBeVisible()
  await expect(chart.locator('b, img')).toHaveCount(0)
})
