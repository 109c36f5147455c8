import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { duckdb, ordersCsv } from './files.ts'
import { expect, test } from './sluice.ts'

test('converts chosen columns to Parquet, and accounts for every row', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', `${ordersCsv()}1,too,many,fields,here\n`))
  await sluice.button('Convert').click()
  await page.getByRole('checkbox', { name: 'placed' }).uncheck()
  const output = await sluice.finishConversion('orders.parquet')

  await expect(sluice.figure('Rows in')).toHaveText('1,001')
  await expect(sluice.figure('Rows out')).toHaveText('1,000')
  await expect(sluice.figure('Set aside')).toHaveText('1')
  expect(await duckdb(`FROM '${output}' OFFSET 998`)).toEqual([
    ['999', 'Oslo', '99900'],
    ['1000', null, '100000'],
  ])
  expect(readFileSync(`${output}.rejects.csv`, 'utf8')).toContain('too,many,fields')
})

test('replaces a file only when told to', async ({ sluice }) => {
  test.skip(process.platform !== 'linux', 'elsewhere the native dialog asks')
  const page = await sluice.open(sluice.write('notes.csv', 'n,note\n1,=1+1\n'))
  const output = sluice.write('out.csv.gz', 'precious')
  await sluice.menu('convert')
  await page.getByRole('radio', { name: 'CSV' }).check()
  await page.getByRole('radio', { name: 'gzip' }).check()
  await page.getByRole('checkbox', { name: 'For spreadsheets' }).check()
  await sluice.finishConversion('out')

  await expect(page.getByRole('alert')).toContainText('out.csv.gz')
  expect(readFileSync(output, 'utf8')).toBe('precious')
  await sluice.button('Replace').click()
  await expect(sluice.figure('Rows out')).toHaveText('1')
  expect(gunzipSync(readFileSync(output)).toString()).toMatch(/^\uFEFF.*\n1,'=1\+1\r?\n$/)
})
