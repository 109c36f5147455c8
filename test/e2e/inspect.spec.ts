import { readFileSync } from 'node:fs'
import { writeFeed } from '../inspect/files.ts'
import { Feeds } from './feeds.ts'
import { expect, test } from './sluice.ts'

async function inspect(sluice, path, part?) {
  const page = await sluice.open(path)
  await sluice.menu('show-inspect')
  if (part) await page.getByRole('radio', { name: part }).check()
  return page
}

const rowOf = (sluice, table, place) => sluice.table(table).getByRole('row').nth(place)

test('shows how a Parquet file is built, and a tile picks the column that the row groups show', async ({
  sluice,
}) => {
  const page = await inspect(sluice, writeFeed(sluice.folder, 'parquet'))
  for (const [name, value] of Object.entries({
    Format: 'Parquet',
    Codec: 'zstd',
    Rows: '4,000',
    'Row groups': '40',
  }))
    await expect(sluice.figure(name)).toHaveText(value)
  await expect(page.getByText('Written by parquet-cpp-arrow')).toBeVisible()
  await expect(page.getByRole('list', { name: 'Schema as stored' })).toContainText('optional INT32 (DATE)')
  await expect(rowOf(sluice, 'Columns', 3)).toContainText(/city.*1,000LimaZürich.*RLE_DICTIONARY/)
  await expect(page.getByRole('group').filter({ hasText: 'origin' })).toContainText('synthetic')

  const map = sluice.chart('Where the bytes go')
  await expect(map.getByRole('button', { name: /^Footer: / })).toBeVisible()
  await expect(map.getByRole('button', { name: /^buyer\.name: / })).toBeVisible()
  await map.getByRole('button', { name: /^price: / }).click()
  await sluice.button('Last page', page.getByRole('navigation', { name: 'Pages of row groups' })).click()
  await expect(rowOf(sluice, 'Row groups', 4)).toContainText(/^40.*39\.0039\.99/)
})

test('shows the stripes that a filter skips, and the filter is the tab’s', async ({ sluice }) => {
  const page = await inspect(sluice, writeFeed(sluice.folder, 'orc'), 'Skipping')
  await sluice.button('Add a filter').click()
  await page.getByLabel('Condition').selectOption('>=')
  await page.getByLabel('Value').fill('2500')
  await page.keyboard.press('Enter')
  await expect(sluice.figure('Stripes skipped')).toHaveText('2')
  await expect(sluice.figure('Rows skipped')).toHaveText('2,000')
  await expect(rowOf(sluice, 'Stripes', 2)).toContainText(/Skipped by id.*10001999/)
  await expect(rowOf(sluice, 'Stripes', 3)).toContainText('Read')
  await sluice.section('Data').click()
  await expect(sluice.rowsShown).toHaveText('1,500 of 4,000 rows')
})

test('inspects a chosen file of a category', async ({ sluice }) => {
  const feeds = new Feeds(sluice)
  writeFeed(feeds.path, 'parquet', 'orders_20240101.bin')
  writeFeed(feeds.path, 'orc', 'orders_20240102.bin')
  const page = await feeds.show('orders')
  await sluice.button('Open all files').click()
  await sluice.section('Inspect').click()
  await expect(sluice.figure('Row groups')).toHaveText('40')
  await page.getByRole('combobox', { name: 'File' }).selectOption('orders_20240102.bin')
  await expect(sluice.figure('Stripes')).toHaveText('4')
})

test('copies and saves the schema of a CSV, narrow or as declared', async ({ sluice }) => {
  const page = await inspect(sluice, sluice.write('towns.csv', 'id,<b>name</b>\n1,Oslo\n2,\n'))
  await expect(page.getByRole('radio', { name: 'Anatomy' })).toBeHidden()
  const text = page.getByRole('document', { name: 'Schema text' })
  await expect(text).toContainText('"<b>name</b>" varchar(4)')
  await sluice.button('Copy').click()
  await expect
    .poll(() => sluice.clipboard())
    .toBe('CREATE TABLE "towns" (\n  "id" smallint NOT NULL,\n  "<b>name</b>" varchar(4)\n);\n')
  await page.getByRole('radio', { name: 'As declared' }).check()
  await expect(text).toContainText('"id" bigint,')

  await page.getByRole('radio', { name: 'Avro' }).check()
  await page.getByRole('textbox', { name: 'Name' }).fill('Town')
  await expect(text).toContainText('"name": "Town"')
  await expect(page.getByRole('list', { name: 'Good to know' })).toContainText('_b_name__b_')
  await sluice.button('Save…').click()
  const path = await sluice.finishConversion('towns.avsc')
  await expect(page.getByText('Wrote towns.avsc')).toBeVisible()
  expect(JSON.parse(readFileSync(path, 'utf8')).fields[0]).toEqual({
    name: 'id',
    type: ['null', 'long'],
    default: null,
  })
})

test('compares with another dataset, and with an Avro schema file', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('january.csv', 'id,size\n1,2\n'))
  await sluice.drop(sluice.write('february.csv', 'id,size,note\n1,2.5,x\n'))
  await expect(sluice.cell(1, 3)).toHaveText('x')
  await sluice.section('Inspect').click()
  await page.getByRole('radio', { name: 'Compare' }).check()
  await page.getByLabel('Compare with').selectOption('january.csv')
  const verdicts = page.getByRole('article', { name: 'Comparison' }).getByRole('heading', { level: 2 })
  await expect(verdicts).toHaveText(['Backward compatible', 'Not forward compatible'])
  await expect(sluice.table('Changes').getByRole('row')).toContainText(['Change', 'Retypedsize', 'Addednote'])
  await sluice.button('Swap older and newer').click()
  await expect(verdicts).toHaveText(['Not backward compatible', 'Forward compatible'])

  await sluice.choose(
    sluice.write('reader.avsc', '{"type":"record","name":"Row","fields":[{"name":"id","type":"long"}]}'),
  )
  await sluice.button('Choose an .avsc file').click()
  await expect(page.getByRole('region', { name: 'Backward' })).toContainText('"id" can be missing')
  await page.getByRole('switch', { name: 'Filled columns are required' }).check()
  await expect(verdicts).toHaveText(['Backward compatible', 'Not forward compatible'])
})
