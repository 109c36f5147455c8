import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { failureOf, fileOf, newFolder, range, readSources } from '../engine/helpers.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import {
  comparableRows,
  fastavroFile,
  fastavroRows,
  field,
  logical,
  readAvro,
  record,
} from './avro-helpers.ts'
import { anyTable, parquetOfTable, tableOfParquet } from './tables.ts'

async function converted(path, format, codec = 'snappy') {
  const output = { path: join(newFolder(), 'out'), format, codec }
  await convert({ version: 1, sources: [{ path }], read: {}, output }, newFolder(), new Meter())
  return output.path
}

const rowsOf = ({ columns }) => columns[0].map((_, row) => columns.map((column) => column[row]))

describe('files of different schema versions', () => {
  const sources = () =>
    [
      fastavroFile(
        record('Order', { id: 'int', city: 'string', total: 'float' }),
        "[dict(id=1, city='Oslo', total=0.5)]",
        { name: 'v1.avro' },
      ),
      fastavroFile(
        record('Order', { day: logical('int', 'date'), total: 'double', id: 'long', town: 'string' }),
        "[dict(id=2**53 + 1, town='Rome', total=0.1, day=date(2024, 2, 29))]",
        { name: 'v2.avro', codec: 'snappy' },
      ),
    ].map((path) => ({ path }))

  test('merge by name, and widen', async () => {
    const { names, cells } = await readSources(sources())
    expect(names).toEqual(['id', 'city', 'total', 'day', 'town'])
    expect(cells).toEqual([
      ['1', 'Oslo', '0.5', null, null],
      ['9007199254740993', null, '0.1', '2024-02-29', 'Rome'],
    ])
  })

  test("take a reader schema's names, types and defaults", async () => {
    const schema = record('Order', {
      id: 'long',
      town: field('string', { aliases: ['city'] }),
      day: field(logical('int', 'date'), { default: 0 }),
    })
    const { names, cells, notices } = await readSources(sources(), { readerSchema: JSON.stringify(schema) })
    expect(names).toEqual(['id', 'town', 'day'])
    expect(cells).toEqual([
      ['1', 'Oslo', '1970-01-01'],
      ['9007199254740993', 'Rome', '2024-02-29'],
    ])
    expect(notices).toContainEqual(expect.objectContaining({ examples: ['total'] }))
  })

  test('are named when the reader schema does not fit', async () => {
    const readerSchema = JSON.stringify(record('Order', { id: 'int' }))
    expect((await failureOf(readSources(sources(), { readerSchema }))).message).toMatch(
      /v2.avro. "id" holds long/,
    )
  })

  test('merge when a nested record gains a field', async () => {
    const version = (fields, value) => ({
      path: fastavroFile(record('Row', { at: record('At', fields) }), `[dict(at=dict(${value}))]`),
    })
    const { path } = await readSources([
      version({ x: 'int' }, 'x=1'),
      version({ y: 'string', x: 'long' }, "x=2, y='b'"),
    ])
    expect(tableOfParquet(path).columns).toEqual([
      [
        [1n, null],
        [2n, 'b'],
      ],
    ])
  })
})

test('any table goes from Parquet to Avro and back', async () => {
  for (const table of await fc.sample(anyTable(), { seed: 5, numRuns: 25 })) {
    const path = await converted(await parquetOfTable(table, 5), 'avro')
    expect(tableOfParquet(await converted(path, 'parquet', 'zstd'))).toEqual(table)
  }
})

test('text becomes Avro with real types', async () => {
  const csv = 'order id,placed,day,price\n1,2021-03-04T05:06:07.5+01:00,1970-01-02,1.10\n2,,,\n'
  const path = await converted(fileOf(csv), 'avro')
  expect(fastavroRows([{ path }])[0].map(Object.fromEntries)).toEqual([
    { order_id: '1', placed: '1614830767500000', day: '1', price: 1.1 },
    { order_id: '2', placed: null, day: null, price: null },
  ])
  expect((await readSources([{ path }])).names[0]).toBe('order id')
})

test('a packed file of many slices keeps its order', async () => {
  const plain = fastavroFile('long', 'range(1_400_000)')
  const table = await readSources([
    { path: fileOf(gzipSync(readFileSync(plain), { level: 1 }), 'n.avro.gz') },
  ])
  expect(table.layout).toMatchObject({ format: 'avro', compression: ['gzip'] })
  expect(table.column('value').join()).toBe(range(1_400_000).join())
})

test('a file with no rows keeps its columns', async () => {
  const table = await readSources([{ path: fastavroFile(record('Row', { a: 'int', b: 'string' }), '[]') }])
  expect([table.names, table.cells]).toEqual([['a', 'b'], []])
})

test.skipIf(noSharedData)('every real file becomes a dataset with the same values', async () => {
  for (const path of globSync(sharedData('avro', '**/*.avro'))) {
    const stored = tableOfParquet((await readSources([{ path }])).path)
    expect(comparableRows({ ...stored, rows: rowsOf(stored) }), path).toEqual(
      comparableRows(await readAvro(path)),
    )
  }
})
