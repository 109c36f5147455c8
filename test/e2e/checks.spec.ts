import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { MARKUP, writeFaultyFeed } from '../checks/feed.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { Feeds } from './feeds.ts'
import { duckdb, ordersCsv } from './files.ts'
import { inBrowser } from './in-browser.ts'
import { expect, test } from './sluice.ts'

const card = (page, name) => page.getByRole('region', { name, exact: true })
const verdict = (page) => page.getByRole('status', { name: 'Verdict' })
const cellsOf = (table, row) => table.locator('tbody tr').nth(row).locator('td')

/** Adds a folder as a store, opens one of its categories, and shows the checks. */
async function openChecks(feeds, category) {
  const page = await feeds.show(category)
  await feeds.sluice.button('Open all files').click()
  await feeds.sluice.section('Checks').click()
  return page
}

function faultyFeed(sluice) {
  const feeds = new Feeds(sluice)
  writeFaultyFeed(feeds.path)
  return openChecks(feeds, 'orders')
}

test('shows findings, opens their rows, leads back, and fixes them', async ({ sluice }) => {
  const page = await faultyFeed(sluice)
  await expect(verdict(page)).toHaveText('9 warnings, 4 notes')
  await expect(cellsOf(sluice.table('Rows set aside'), 0)).toHaveText([
    'orders_20240304.csv',
    '202',
    /fields/,
    /too long$/,
  ])

  await sluice.button('Show rows', card(page, 'Duplicate keys')).click()
  await expect(sluice.rowsShown).toHaveText('5 of 1,203 rows')
  await expect(sluice.cell(3, 1)).toHaveText('808')
  await sluice.chip('From the checks').getByText('Duplicate keys: order_id').click()

  const odd = card(page, 'Odd values')
  await expect(cellsOf(odd.getByRole('table'), 0)).toHaveText(['TBD', '2', 'orders_20240302.csv, line 11'])
  await sluice.button(MARKUP, odd).press('Enter')
  await expect(sluice.rowsShown).toHaveText('1 of 1,203 rows')
  await sluice.menu('show-checks')
  await sluice.button('Treat as missing', odd).click()
  await expect(odd).toContainText('Nothing found')
  await expect(verdict(page)).toHaveText('7 warnings, 4 notes')
  await sluice.section('Data').click()
  await expect(sluice.rowsShown).toHaveText('1,203 rows')

  await sluice.section('Checks').click()
  await sluice.button('Check a key').click()
  for (const name of ['userID', 'currency']) await page.getByRole('checkbox', { name, exact: true }).check()
  await sluice.button('Check').click()
  await expect(card(page, 'Your key')).toContainText('97 values occur more than once, in 1,203 rows')
  await sluice.button('Forget this key').click()
  await expect(card(page, 'Your key')).toHaveCount(0)
})

test('shows the drift by file, and a file opens its rows', async ({ sluice }) => {
  const page = await faultyFeed(sluice)
  await sluice.button('Show by file').click()
  await expect(sluice.table('Columns by file').locator('strong')).toHaveText([
    'retyped',
    'retyped',
    'added',
    'missing',
    'added',
    'moved',
  ])
  const files = sluice.table('Rows per file')
  await expect(cellsOf(files, 0)).toHaveText(['Total of 6 files', '1,203', '1', '1'])
  await page.getByRole('searchbox', { name: 'Find a file or date' }).fill('0305')
  await expect(cellsOf(files, 0)).toHaveText(['1 file found', '203', '0', '0'])
  await sluice.button('orders_20240305.csv', files).click()
  await expect(sluice.rowsShown).toHaveText('203 of 1,203 rows')
})

test('says what was checked in a clean table, and pages, searches and exports frequencies', async ({
  sluice,
}) => {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await sluice.section('Checks').click()
  await expect(verdict(page)).toHaveText('Nothing found in 1,000 rows')
  await expect(card(page, 'Duplicate keys')).toContainText('Checked order_id, which looks like a key')

  await page.getByRole('radio', { name: 'Frequencies' }).check()
  await page.getByRole('combobox', { name: 'Column' }).selectOption('amount')
  await expect(cellsOf(sluice.table('Frequencies of amount'), 0)).toHaveText(['100', '1', '0.1%'])
  await sluice.button('Last page').click()
  await expect(cellsOf(sluice.table('Frequencies of amount'), 99)).toHaveText(['100,000', '1', '0.1%'])
  await page.getByRole('combobox', { name: 'Column' }).selectOption('city')
  await sluice.button('no value').click()
  await expect(sluice.rowsShown).toHaveText('100 of 1,000 rows')
  await sluice.button('Clear').click()

  await sluice.profile('city')
  await sluice.button('All values').click()
  await page.getByRole('searchbox', { name: 'Find a value' }).fill('l')
  await expect(page.getByRole('status', { name: 'Values found' })).toHaveText('2 values in 600 rows')
  await sluice.button('Value').click()
  await expect(cellsOf(sluice.table('Frequencies of city'), 0).first()).toHaveText('Lima')
  await sluice.button('Export CSV').click()
  sluice.write('cities.csv', 'mine')
  const path = await sluice.finishConversion('cities.csv')
  if (process.platform === 'linux') await sluice.button('Replace').click()
  await sluice.button('Done').click()
  expect(readFileSync(path, 'utf8')).toBe('\ufeffcity,count\nLima,200\nOslo,400\n')
  await sluice.button('Oslo', page.getByRole('dialog')).click()
  await expect(sluice.rowsShown).toHaveText('400 of 1,000 rows')
})

test('stops the checks, and runs one again', async ({ sluice }) => {
  // Small on disk, but with no key and so many rows that comparing them takes seconds.
  const path = join(sluice.folder, 'long.parquet')
  await duckdb(
    `COPY (SELECT range // 9000 AS a, range % 9000 AS b, 1 AS c FROM range(40_000_000)) TO '${path}'`,
  )
  const page = await sluice.open(path)
  await sluice.section('Checks').click()
  await expect(card(page, 'Rows as written')).toHaveAttribute('aria-busy', 'false')
  await sluice.button('Stop').click()
  const rows = card(page, 'Duplicate rows')
  await expect(rows).toContainText('Stopped before the end.')
  await expect(verdict(page)).toContainText('not finished')
  await expect(sluice.button('Stop')).toHaveCount(0)
  await sluice.button('Check again', rows).click()
  await expect(rows).toContainText('Checking every row')
  await sluice.button('Stop').click()
  await expect(rows).toContainText('Stopped before the end.')
})

test('exports one page that a browser shows offline, and prints', async ({ sluice }) => {
  await faultyFeed(sluice)
  await sluice.button('Export as HTML').click()
  const path = await sluice.finishConversion('for the supplier.html')
  await sluice.button('Done').click()
  await sluice.quit()
  expect(readFileSync(path, 'utf8')).not.toContain(sluice.folder)

  await inBrowser(sluice, path, async (page, requests) => {
    await expect(page.getByRole('main')).toContainText(
      '1,203 rows · 9 columns · 6 files · 9 warnings, 4 notes',
    )
    await expect(cellsOf(card(page, 'Odd values').getByRole('table'), 1)).toHaveText([
      MARKUP,
      '1',
      'orders_20240302.csv, line 13',
    ])
    await expect(page.getByRole('table', { name: 'Short rows' })).toContainText('orders_20240303.csv')
    await expect(page.getByRole('table', { name: 'Columns by file' }).locator('strong')).toHaveCount(6)
    const orderId = page.getByRole('article', { name: 'Profile of order_id' })
    await expect(orderId.getByLabel('Distinct')).toHaveText('1,200')
    await expect(orderId.locator('path[fill="var(--bar)"]')).not.toHaveCount(0)
    await expect(page.locator('img').or(sluice.button('Show rows', page))).toHaveCount(0)
    expect(requests.filter((url) => !url.startsWith('data:'))).toEqual([pathToFileURL(path).href])

    await page.emulateMedia({ media: 'print', colorScheme: 'dark' })
    await expect(orderId).toHaveCSS('background-color', 'rgb(255, 255, 255)')
  })
})

test('flags TBD in the woodworking purchases, and makes refID an integer', async ({ sluice }) => {
  test.skip(Boolean(noSharedData), noSharedData || '')
  const feeds = new Feeds(sluice)
  feeds.path = sharedData('essentia/diy_woodworking')
  const page = await openChecks(feeds, 'purchase')
  const odd = card(page, 'Odd values')
  await expect(cellsOf(odd.getByRole('table'), 0)).toHaveText([
    'TBD',
    '658',
    'purchase_20140901.gz, line 319',
  ])
  await sluice.button('Show rows', odd).click()
  await expect(sluice.rowsShown).toHaveText('658 of 41,031 rows')
  await expect(sluice.cell(1, 5)).toHaveText('TBD')
  await sluice.section('Checks').click()
  await sluice.button('Treat as missing', odd).click()
  await expect(odd).toContainText('Nothing found')
  await sluice.profile('refID')
  await expect(page.getByRole('article', { name: 'Profile of refID' }).locator('header')).toContainText(
    'integer',
  )
})
