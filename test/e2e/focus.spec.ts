import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { ordersCsv } from './files.ts'
import { look, makeSmall } from './look.ts'
import { expect, test } from './sluice.ts'

const WITH_ODD_VALUE = `id,amount\n${Array.from({ length: 300 }, (_, id) => `${id},${id === 7 ? 'TBD' : id}\n`).join('')}`

async function open(sluice, text) {
  const path = sluice.write('orders.csv', text)
  const page = await sluice.open(path)
  await makeSmall(sluice)
  return { page, path }
}

test('after Clear the keyboard stays in the filter bar, and a click moves no focus', async ({ sluice }) => {
  const { page } = await open(sluice, ordersCsv())
  const search = page.getByRole('searchbox', { name: 'Search all columns' })
  await search.fill('Oslo')
  await sluice.button('Clear').press('Enter')
  await expect(sluice.button('Filter')).toBeFocused()
  await look(sluice, 'focus-clear')

  await search.fill('Oslo')
  await sluice.button('Clear').click()
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
  await page.waitForTimeout(200)
  await expect(page.locator(':focus')).toHaveCount(0)
})

test('after a fix that leaves its card no control, the card has the focus', async ({ sluice }) => {
  const { page } = await open(sluice, WITH_ODD_VALUE)
  await sluice.menu('show-checks')
  const odd = page.getByRole('region', { name: 'Odd values' })
  await sluice.button('Treat as missing', odd).press('Enter')
  await expect(odd).toContainText('Nothing found')
  await expect(odd).toBeFocused()
  await look(sluice, 'focus-fix')
})

test('after a fix in a dialog whose opener goes too, the next control has the focus', async ({ sluice }) => {
  await open(sluice, WITH_ODD_VALUE)
  await sluice.section('Schema').click()
  await sluice.button('1 notice').press('Enter')
  await sluice.button('Treat as missing').press('Enter')
  await expect(sluice.button('1 notice')).toHaveCount(0)
  await expect(sluice.button('Steps')).toBeFocused()
})

test('after Read again the focus is below the bar that went', async ({ sluice }) => {
  const { path } = await open(sluice, ordersCsv())
  await sluice.quit()
  appendFileSync(path, '1001,Oslo,5,2024-01-01 00:00:00\n')
  const page = await sluice.start()
  await makeSmall(sluice)
  await sluice.section('Schema').click()
  await sluice.button('Read again').press('Enter')
  await expect(sluice.button('Read again')).toHaveCount(0)
  await expect(page.getByRole('tabpanel').locator(':focus')).toBeVisible()
  await look(sluice, 'focus-read-again')
})

test('after Add as a store, the store’s tab has the focus', async ({ sluice }) => {
  mkdirSync(join(sluice.folder, 'feeds'))
  for (const day of [1, 2, 3]) sluice.write(`feeds/orders_2024030${day}.csv`, 'n\n1\n')
  const page = await sluice.start()
  await makeSmall(sluice)
  await sluice.drop(join(sluice.folder, 'feeds'))
  await sluice.button('Add as a store').press('Enter')
  await expect(sluice.button('Rescan')).toBeVisible()
  await expect(sluice.button('feeds', page.getByRole('navigation', { name: 'Open datasets' }))).toBeFocused()
  await look(sluice, 'focus-store')
})

test('a section that loads late still takes the focus from where it was put meanwhile', async ({
  sluice,
}) => {
  const { page } = await open(sluice, ordersCsv())
  await sluice.menu('toggle-steps')
  await expect(page.getByRole('complementary', { name: 'Steps' })).toBeVisible()
  await page.getByRole('grid').press('ArrowDown')
  await sluice.menu('show-profile')
  await expect(page.getByRole('listbox')).toBeFocused()
})
