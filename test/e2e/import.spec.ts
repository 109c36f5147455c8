import { startPostgres } from '../servers/databases.ts'
import { expect, test } from './sluice.ts'

let db
test.beforeAll(async () => (db = await startPostgres()))
test.afterAll(() => db.stop())

test('a table is found, previewed and imported, and the next run adds only its new rows', async ({
  sluice,
}) => {
  await db.query(`CREATE TABLE orders (id bigint PRIMARY KEY, code text, total numeric(12,2), note text);
    INSERT INTO orders SELECT n, '007', n / 4.0 FROM generate_series(1, 300) n; CREATE TABLE refunds (id int); ANALYZE`)
  const page = await sluice.start()
  await sluice.menu('show-feeds')
  await page.getByRole('button', { name: /^Database import/ }).click()
  await page.getByLabel('Database', { exact: true }).fill(db.server.url)
  await page.keyboard.press('Enter')
  await expect(page.getByText('it wants a password')).toBeVisible()
  await page.getByLabel(/^Password of test/).fill(db.password)
  await page.keyboard.press('Enter')
  await page.getByRole('radio', { name: 'public.orders' }).check()
  await page.getByText('All 4', { exact: true }).click()
  await page.getByRole('checkbox', { name: 'note' }).uncheck()
  await page.getByLabel('Split by').selectOption('id')
  await page.getByText('Append', { exact: true }).click()
  await page.getByLabel('Check column').selectOption('id')
  await expect(page.getByText('A transaction that commits late')).toBeVisible()

  await sluice.section('Preview').click()
  await expect(sluice.cell(1, 2)).toHaveText('007')
  await sluice.button('Run').click()
  await expect(page.getByText('Imported 300 rows.').first()).toBeVisible()
  await db.query("INSERT INTO orders VALUES (301, 'NA', 1)")
  await sluice.button('Run').click()
  await expect(page.getByText('Added 1 row.').first()).toBeVisible()
  await sluice.button('Open dataset').click()
  await expect(page.getByText('301 rows').first()).toBeVisible()
})
