import { readdirSync, readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { OUTPUT_FORMATS } from '../../src/contract/recipe.ts'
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

const radio = (page, name) => page.getByRole('radio', { name, exact: true })
const changes = (page) => page.getByRole('region', { name: 'What will change' })

for (const [format, { label, extension, codecs, isText }] of Object.entries(OUTPUT_FORMATS)) {
  test(`converts to ${label} with each codec, and reads it back`, async ({ sluice }) => {
    test.slow()
    const page = await sluice.open(
      sluice.write('source.csv', 'id,city,day\n9007199254740993,Tromsø,2021-03-04\n2,=1+1,\n'),
    )
    // Text is packed in one place, whatever its format.
    for (const codec of isText && format !== 'csv' ? ['none'] : codecs) {
      await sluice.button('source.csv').click()
      await sluice.button('Convert').click()
      await radio(page, label).check()
      if (codecs.length > 1) await radio(page, codec === 'none' ? 'None' : codec).check()
      const ending = (isText && { gzip: '.gz', zstd: '.zst' }[codec]) || ''
      const name = `${codec}.${extension}${ending}`
      const output = await sluice.finishConversion(name)
      await sluice.button('Done').click()

      await sluice.drop(output)
      await expect(page).toHaveTitle(`${name} – Sluice`)
      await expect(sluice.cell(1, 1)).toHaveText(/^9,?007,?199,?254,?740,?993$/)
      await expect(sluice.cell(2, 2)).toHaveText('=1+1')
      await expect(sluice.cell(1, 3)).toHaveText('04 Mar 2021')
      await sluice.section('Schema').click()
      await expect(sluice.figure('Format')).toContainText(
        /^[ct]sv$/.test(format) ? 'Delimited' : label.split(' ')[0],
      )
      await expect(sluice.figure('Compression')).toContainText(
        codec === 'none' || format === 'xlsx' ? 'None' : codec,
      )
    }
  })
}

test('says beforehand what will change, and does not start what it must refuse', async ({ sluice }) => {
  const page = await sluice.open(
    sluice.write('events.jsonl', '{"at":"2021-03-04T05:06:07Z","by":{"name":"x"}}\n'),
  )
  await sluice.button('Convert').click()
  await expect(changes(page)).toHaveText('Every value is written as it is.')
  await radio(page, 'Excel').check()
  const lossy = changes(page)
    .getByRole('listitem')
    .filter({ has: page.getByRole('img', { name: 'Lossy' }) })
  await expect(lossy).toContainText(/at\s*Excel has no time zones/)

  await radio(page, 'SequenceFile').check()
  await page.getByLabel('Key', { exact: true }).selectOption('by')
  await page.getByRole('checkbox', { name: 'by', exact: true }).uncheck()
  await expect(page.getByRole('alert')).toContainText('no column "by"')
  await expect(sluice.button('Save as…')).toBeDisabled()

  await page.getByRole('checkbox', { name: 'by', exact: true }).check()
  await radio(page, 'CSV').check()
  await page.getByRole('checkbox', { name: 'Flatten' }).check()
  await expect(changes(page)).toContainText('It becomes by_name')
  const output = await sluice.finishConversion('flat.csv')
  await expect(sluice.figure('Rows out')).toHaveText('1')
  expect(readFileSync(output, 'utf8')).toMatch(/^at,by_name\n.*,x\n$/)
})

test('keeps an XML record’s shape, with the choices of an earlier release', async ({ sluice }) => {
  const record = (id) => `<p><id>${id}</id><by><name>x</name></by></p>`
  const page = await sluice.open(sluice.write('posts.xml', `<r>${record(1)}${record(2)}</r>`))
  await page.evaluate(() => {
    localStorage.setItem('convert-format', 'jsonl')
    localStorage.setItem(
      'convert-codecs',
      '{"parquet":"gzip","csv":"none","tsv":"none","json":"none","jsonl":"gzip"}',
    )
  })
  await sluice.button('Convert').click()
  await radio(page, 'ORC').check()
  await expect(radio(page, 'zstd')).toBeChecked()
  await radio(page, 'JSON Lines').check()
  await page.getByRole('checkbox', { name: 'Keep each record’s shape' }).check()
  const output = await sluice.finishConversion('posts.jsonl.gz')
  await expect(sluice.figure('Rows out')).toHaveText('2')
  expect(gunzipSync(readFileSync(output)).toString()).toContain('{"id":1,"by":{"name":"x"}}\n')
})

test('writes sorted partitions with Parquet’s settings', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('sales.csv', 'n,city\n1,Oslo\n2,a/b\n3,Oslo\n'))
  await sluice.button('Convert').click()
  await page.getByText('More settings').click()
  await page.getByRole('combobox', { name: 'Sort by' }).selectOption('n')
  await sluice.button('Descending').click()
  await page.getByRole('combobox', { name: 'Partition by' }).selectOption('city')
  await expect(changes(page)).toContainText('kept in the folders’ names')
  const output = await sluice.finishConversion('sales')
  await expect(page.getByText('in 2 partitions')).toBeVisible()
  expect(readdirSync(output)).toEqual(['_sluice.json', 'city=Oslo', 'city=a%2Fb'])
  expect(await duckdb(`SELECT n::INT FROM '${output}/city=Oslo/part-0.parquet'`)).toEqual([[3], [1]])
})
