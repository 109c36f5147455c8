import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { noSharedData, sharedData } from '../shared-data.ts'
import { Feeds, ordersFile, ordersOf } from './feeds.ts'
import { duckdb } from './files.ts'
import { expect, test } from './sluice.ts'

test('the calendar flags gaps, duplicates and unusual sizes', async ({ sluice }) => {
  const feeds = new Feeds(sluice).writeOrders(1, 28)
  for (const day of [7, 19]) rmSync(join(feeds.path, ordersFile(day)))
  feeds.write(`resent/${ordersFile(12)}`, ordersOf(12))
  feeds.write(ordersFile(15), ordersOf(15, 2))
  feeds.write(ordersFile(23), ordersOf(23, 3000))
  const page = await feeds.show('orders')
  await expect(feeds.date('2024-03-06')).toHaveAccessibleName(/1 file, [\d.]+ kB$/)
  await expect(feeds.date('2024-03-07')).toHaveText('×')
  await expect(feeds.date('2024-03-12')).toHaveAccessibleName(/2 files.*duplicate/)
  await expect(feeds.date('2024-03-15')).toHaveText('↓')
  await expect(feeds.date('2024-03-23')).toHaveText('↑')

  await feeds.date('2024-03-12').click()
  await expect(feeds.files).toContainText([ordersFile(12), `resent/${ordersFile(12)}`])
  await sluice.button('2 gaps').click()
  await expect(page.getByRole('region', { name: 'Arrivals' })).toContainText(
    'Tuesday 2024-03-19 · no file, gap',
  )
  await expect(feeds.files).toHaveCount(0)
})

test('calendars of hours, months, years and a decade of days', async ({ sluice }) => {
  const feeds = new Feeds(sluice)
  const write = (name) => feeds.write(`${name}.csv`, 'a,b\n1,2\n')
  for (const hour of [10, 11, 12, 14, 15]) write(`clicks_2024-03-01_${hour}`)
  for (const month of ['01', '02', '03', '05', '06']) write(`bills_2023-${month}`)
  for (const year of [1987, 1988, 1989, 1991, 1992]) write(`flights_${year}`)
  for (let day = 1; day <= 3653; day++)
    if (day !== 40) write(`rates_${new Date(Date.UTC(2011, 0, day)).toISOString().slice(0, 10)}`)
  const page = await feeds.show('rates')
  await expect(feeds.date('2020-12-31')).toBeInViewport()
  await page.getByRole('navigation', { name: 'Years' }).getByRole('button', { name: '2011' }).click()
  await expect(feeds.date('2011-02-09')).toBeInViewport()

  for (const [category, gap] of Object.entries({
    rates: '2011-02-09',
    clicks: '2024-03-01 13',
    bills: '2023-04',
    flights: '1990',
  })) {
    await feeds.entry(category).click()
    await expect(feeds.date(gap)).toHaveText('×')
  }
})

test('opens a range picked by mouse or keyboard, with each row’s file and date, and converts it', async ({
  sluice,
}) => {
  const feeds = new Feeds(sluice).writeOrders(1, 10)
  const page = await feeds.show('orders')
  await feeds.date('2024-03-08').dragTo(feeds.date('2024-03-05'))
  await expect(sluice.figure('Files to read')).toHaveText('4')
  await page.getByLabel('To', { exact: true }).fill('2024-03')
  await page.keyboard.press('Enter')
  await expect(sluice.figure('Files to read')).toHaveText('6')

  await page.getByRole('grid', { name: 'Calendar' }).focus()
  for (const key of ['Home', 'ArrowRight', 'Shift+ArrowRight', 'Shift+ArrowRight'])
    await page.keyboard.press(key)
  await page.getByRole('checkbox', { name: 'source_file' }).check()
  await page.getByRole('checkbox', { name: 'file_date' }).check()
  await sluice.button('Open 2–4 Mar 2024').click()
  await expect(sluice.rowsShown).toHaveText('300 rows')
  await expect(page).toHaveTitle('orders · 2–4 Mar 2024 – Sluice')
  await expect(feeds.entry('2–4 Mar 2024')).toHaveAttribute('aria-current', 'true')

  await sluice.button('Convert').click()
  const output = await sluice.finishConversion('orders.parquet')
  await sluice.button('Done').click()
  expect(
    await duckdb(
      `SELECT source_file, file_date::TEXT, count(*)::INT FROM '${output}' GROUP BY ALL ORDER BY 1`,
    ),
  ).toEqual([2, 3, 4].map((day) => [ordersFile(day), `2024-03-0${day}`, 100]))

  await sluice.section('Schema').click()
  await sluice.button('orders', sluice.figure('Category')).click()
  await expect(sluice.figure('Example file')).toBeVisible()
})

test('measures the unpacked size exactly on request', async ({ sluice }) => {
  const feeds = new Feeds(sluice)
  // Of many members, so that gzip's own size field is far off.
  const [text, members] = [ordersOf(1, 20_000), 200]
  const bytes = text.length * members
  writeFileSync(join(feeds.path, `${ordersFile(1)}.gz`), Buffer.concat(Array(members).fill(gzipSync(text))))
  await feeds.add()
  await feeds.entry('default').click()
  await expect(sluice.figure('Unpacked')).toContainText('estimate')
  await sluice.button('Measure exactly').click()
  await expect(sluice.figure('Unpacked')).toContainText('exact')
  await expect(sluice.figure('Unpacked')).toHaveAttribute('title', `${bytes.toLocaleString('en-US')} bytes`)
  await expect(sluice.figure('Free disk')).toHaveText(/^[\d.]+ [MGT]B$/)
})

test('tomorrow’s file inherits the settings, and only it is read', async ({ sluice }) => {
  const feeds = new Feeds(sluice).writeOrders(1, 3)
  const page = await feeds.show('orders')
  await expect(sluice.figure('Date column')).toHaveText('placed')
  await sluice.section('Columns').click()
  await sluice.button('Apply').click()
  await expect(page.getByText('Applied, so new files')).toBeVisible()
  await page.getByLabel('Time zone').selectOption('Other…')
  await page.getByPlaceholder('Such as Etc/GMT+5').fill('Asia/Tokio')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText(/not saved.*Asia\/Tokio/)
  await page.getByLabel('Time zone').selectOption('Asia/Tokyo')
  await sluice.section('Overview').click()
  await expect(sluice.figure('Time zone')).toHaveText('Asia/Tokyo')
  await sluice.button('Open all files').click()
  await expect(sluice.cell(1, 1)).toHaveText('01 Mar 2024, 01:00:00 UTC')

  await sluice.section('Schema').click()
  await feeds.type('customer').selectOption('text')
  await sluice.section('Data').click()
  await expect(sluice.cell(1, 2)).toHaveText('10000')

  feeds.writeOrders(4, 4)
  await feeds.rescan()
  await expect(feeds.entry('all files')).toContainText('changed')
  await feeds.entry('all files').click()
  await sluice.button('Read again').click()
  await expect(sluice.rowsShown).toHaveText('400 rows')
  await sluice.goTo(400)
  await expect(sluice.cell(400, 1)).toHaveText('04 Mar 2024, 01:00:00 UTC')
  await expect(sluice.cell(400, 2)).toHaveText('40099')
  await sluice.section('Schema').click()
  await expect(page.getByRole('status', { name: 'Last read' })).toContainText('Read 1 new file.')
})

test('names the file of a value that does not fit, and keeps the settings', async ({ sluice }) => {
  const feeds = new Feeds(sluice).writeOrders(1, 3)
  feeds.write(ordersFile(2), `${ordersOf(2)}2024-03-02 11:00:00,guest,1.5\n`)
  const page = await feeds.show('orders')
  await page.getByRole('checkbox', { name: 'source_file' }).check()
  await sluice.section('Columns').click()
  await feeds.type('customer').selectOption('integer')
  await sluice.button('Open all files').click()
  await expect(page.getByRole('dialog').getByRole('row').last()).toHaveText(
    /orders_20240302.csv\s*102\s*guest/,
  )
  await sluice.button('Set the rows aside').click()
  await expect(sluice.rowsShown).toHaveText('300 rows')
  await expect(sluice.cell(1, 4)).toHaveText(ordersFile(1))
})

test('previews and applies a pasted column spec', async ({ sluice }) => {
  const feeds = new Feeds(sluice).writeOrders(1, 3)
  const page = await feeds.show('orders')
  await sluice.section('Columns').click()
  await sluice.button('Paste a spec…').click()
  await page.getByLabel('Column spec', { exact: true }).fill('Q:placed')
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Q')
  await expect(sluice.button('Apply the spec')).toBeDisabled()

  await page.getByLabel('Column spec', { exact: true }).fill('S:placed f:customer X:price')
  await expect(sluice.table('Effect').getByRole('row')).toContainText([
    'Column',
    /placed\s*timestamp\s*timestamp/,
    /customer\s*integer\s*float/,
    /price.*left out/,
  ])
  await sluice.button('Apply the spec').click()
  await expect(sluice.button('Bring back price')).toBeVisible()
  await sluice.button('Open all files').click()
  await expect(page.getByText('300 rows · 2 columns')).toBeVisible()
  await sluice.section('Schema').click()
  await expect(feeds.type('customer')).toHaveValue('float')
})

test('any dataset’s column takes a date format and a zone, or is left out', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('access.csv', 'seen,status\n01/Jul/1995:00:00:01,200\n'))
  await sluice.section('Schema').click()
  const showOptions = (name) => sluice.button('More options', page.getByRole('group', { name })).click()
  await showOptions('seen')
  await page.getByLabel('Date format').selectOption('%d/%b/%Y:%H:%M:%S')
  await page.getByLabel('Time zone').selectOption('America/New_York')
  await sluice.button('Read again').click()
  await expect(page.getByRole('group', { name: 'seen' })).toContainText('instant')

  await showOptions('status')
  await sluice.button('Leave out').click()
  await expect(page.getByText('1 row · 1 column')).toBeVisible()
  await sluice.button('Bring back status').click()
  await expect(page.getByText('1 row · 2 columns')).toBeVisible()
  await sluice.section('Data').click()
  await expect(sluice.cell(1, 1)).toHaveText('01 Jul 1995, 04:00:01 UTC')
})

test(`one click catalogs the woodworking logs${noSharedData ? `, skipped: ${noSharedData}` : ''}`, async ({
  sluice,
}) => {
  test.skip(Boolean(noSharedData), String(noSharedData))
  const expected = JSON.parse(readFileSync(sharedData('expected.json'), 'utf8'))['essentia/diy_woodworking']
  const feeds = new Feeds(sluice)
  feeds.path = sharedData('essentia/diy_woodworking')
  await feeds.add()
  await sluice.button('Accept 2 rules').click()
  for (const category of ['browse', 'purchase']) {
    await feeds.entry(category).click()
    await expect(sluice.figure('Files')).toHaveText('30')
    await expect(sluice.figure('First date')).toHaveText('2014-09-01')
    await expect(sluice.figure('Last date')).toHaveText('2014-09-30')
    await expect(sluice.figure('Compression')).toHaveText('gzip')
    await expect(sluice.figure('Delimiter')).toHaveText('Comma')
    await sluice.button('Open all files').click()
    await expect(sluice.rowsShown).toHaveText(`${expected[category].rows.toLocaleString('en-US')} rows`)
  }
})
