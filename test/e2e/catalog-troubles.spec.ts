import { renameSync, rmSync, statfsSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { Feeds, ordersFile, ordersOf } from './feeds.ts'
import { expect, test } from './sluice.ts'

test('a table is marked as changed with no rescan asked for', async ({ sluice }) => {
  const feeds = new Feeds(sluice).writeOrders(1, 3)
  const page = await feeds.show('orders')
  await sluice.button('Open all files').click()
  await expect(sluice.rowsShown).toHaveText('300 rows')
  const changed = page.getByText('The source has changed since it was read.')

  feeds.write(ordersFile(2), ordersOf(2, 50))
  await page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await sluice.button('Read again').click()
  await expect(sluice.rowsShown).toHaveText('250 rows')
  await expect(changed).toHaveCount(0)

  rmSync(join(feeds.path, ordersFile(1)))
  await sluice.button('Convert').click()
  await expect(changed).toBeVisible()
  await sluice.finishConversion('orders.parquet')
  await expect(page.getByRole('dialog')).toContainText('has changed since it was read')
  await page.keyboard.press('Escape')
  await sluice.button('Read again').click()
  await expect(sluice.rowsShown).toHaveText('150 rows')

  await sluice.quit()
  feeds.writeOrders(4, 4)
  await sluice.start()
  await sluice.button('Read again').click()
  await expect(sluice.rowsShown).toHaveText('250 rows')
})

test('an offline category keeps its summary, and added columns keep their type', async ({ sluice }) => {
  const feeds = new Feeds(sluice)
  for (const day of [1, 2]) feeds.write(`${ordersFile(day)}.gz`, ordersOf(day))
  const page = await feeds.show('orders')
  await expect(sluice.figure('Compression')).toHaveText('gzip')
  await page.getByRole('checkbox', { name: 'source_file' }).check()
  await sluice.button('Open all files').click()
  await sluice.section('Schema').click()
  await expect(feeds.type('price')).toBeEnabled()
  await expect(feeds.type('source_file')).toBeDisabled()

  await sluice.quit()
  renameSync(feeds.path, `${feeds.path}-away`)
  await sluice.start()
  await feeds.entry('orders').click()
  await expect(sluice.button('Open all files')).toBeDisabled()
  await expect(sluice.figure('Compression')).toHaveText('gzip')
  await expect(sluice.figure('Delimiter')).toHaveText('Comma')
  await expect(sluice.figure('Date column')).toHaveText('placed')
  await expect(sluice.figure('Columns')).toContainText('placed, customer, price')
})

test('says that a feed has a long break, and that day and month are in doubt', async ({ sluice }) => {
  const feeds = new Feeds(sluice).writeOrders(1, 9)
  feeds.write('orders_19700101.csv', ordersOf(1))
  for (const day of [1, 2, 4]) feeds.write(`stock_0${day}-03-2024.csv`, ordersOf(day))
  const page = await feeds.show('orders')
  await expect(page.getByRole('region', { name: 'Arrivals' })).toContainText(
    'between 1970-01-01 and 2024-03-01',
  )
  await expect(page.getByText('No gaps')).toHaveCount(0)

  await feeds.entry('stock').click()
  await expect(page.getByText('The dates read both as DD-MM-YYYY and as MM-DD-YYYY.')).toBeVisible()
  await sluice.button('Set a date pattern').click()
  await feeds.rule(2).getByLabel('Date pattern').fill('DD-MM-YYYY')
  await page.getByRole('button', { name: /^Save/ }).click()
  await feeds.entry('stock').click()
  await expect(feeds.date('2024-03-03')).toHaveText('×')
})

test('warns of too little disk, and refuses to start', async ({ sluice }) => {
  test.skip(process.platform === 'win32', 'It needs a sparse file, which takes no room.')
  const feeds = new Feeds(sluice)
  for (const day of [1, 2]) feeds.write(ordersFile(day), ordersOf(day, 20_000))
  const { bavail, bsize } = statfsSync(feeds.path)
  truncateSync(join(feeds.path, ordersFile(2)), Math.min(11 * bavail * bsize, 15 * 2 ** 40))
  const page = await feeds.show('orders')
  const warning = page.getByRole('complementary', { name: 'Before opening' }).getByRole('alert')
  await expect(warning).toContainText('too little room')
  await sluice.button('Open all files').click()
  await expect(page.getByText(/needs about .* free/).first()).toBeVisible()
  await feeds.entry('orders').click()
  await page.getByLabel('To', { exact: true }).fill('2024-03-01')
  await page.keyboard.press('Enter')
  await expect(warning).toHaveCount(0)
})

test('stops an exact measurement, and goes back to the estimate', async ({ sluice }) => {
  const feeds = new Feeds(sluice)
  // 5 MB that unpack to 5 GB.
  const member = gzipSync('1,2\n'.repeat(2_500_000))
  writeFileSync(join(feeds.path, 'long.csv.gz'), Buffer.concat(Array(500).fill(member)))
  const page = await feeds.add()
  await feeds.entry('default').click()
  await sluice.button('Measure exactly').click()
  await expect(sluice.button('Stop')).toBeVisible()
  await sluice.button('Stop').click()
  await expect(page.locator('[aria-busy="true"]')).toHaveCount(0)
  await expect(sluice.button('Measure exactly')).toBeVisible()
  await expect(sluice.figure('Unpacked')).toContainText('estimate')
})
