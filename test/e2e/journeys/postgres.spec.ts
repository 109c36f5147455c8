import { startPostgres } from '../../servers/databases.ts'
import { expect, test } from '../sluice.ts'
import { journey } from './analyst.ts'

let db
test.beforeAll(async () => (db = await startPostgres()))
test.afterAll(() => db.stop())

journey('a table is imported twice, and compared with Avro', async ({ sluice, page, analyst, way }) => {
  const table = `by_${way}`
  const add = (first, last) =>
    db.query(`INSERT INTO ${table} SELECT n, n / 4.0 FROM generate_series(${first}, ${last}) n`)
  await db.query(`CREATE TABLE ${table} (id bigint PRIMARY KEY, total numeric(12,2))`)
  await add(1, 300)

  await analyst.press('Set up a feed…')
  await analyst.look('feeds-empty')
  await analyst.use(page.getByRole('button', { name: /^Database import/ }))
  await analyst.type(page.getByLabel('Database', { exact: true }), db.server.url)
  await page.keyboard.press('Enter')
  await analyst.type(page.getByLabel(/^Password of test/), db.password)
  await page.keyboard.press('Enter')
  await analyst.use(page.getByRole('radio', { name: `public.${table}` }))
  await analyst.use(page.getByRole('radio', { name: 'Append' }))
  await analyst.select(page.getByLabel('Check column'), 'id')
  await analyst.look('import')
  await analyst.press('Run')
  await expect(page.getByText('Imported 300 rows.').first()).toBeVisible()
  await add(301, 399)
  await analyst.press('Run')
  await expect(page.getByText('Added 99 rows.').first()).toBeVisible()
  await analyst.look('imported')

  await analyst.press('Open dataset')
  await expect(sluice.rowsShown).toHaveText('399 rows')
  await analyst.press('Convert')
  await analyst.press('Compare formats…')
  await analyst.select(page.getByLabel('Average of'), 'total')
  await analyst.look('compare-setup')
  await analyst.press('Compare')
  await expect(page.getByRole('dialog')).toContainText('Every format gives 50 as the average of total')
  await expect(sluice.table('Formats').getByRole('row', { name: /^(Parquet|Avro)/ })).toHaveCount(2)
  await analyst.look('compared')
})
