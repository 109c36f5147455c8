import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { readFooter } from '../../src/engine/formats/parquet/footer.ts'
import { isDecodable } from '../../src/engine/formats/parquet/misread.ts'
import { planParquet } from '../../src/engine/formats/parquet/read.ts'
import { transcode } from '../../src/engine/ingest/transcode.ts'
import { typedPool } from '../../src/engine/threads/typed-pool.ts'
import { newFolder, pyarrow, range, readSources } from '../engine/helpers.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { anyTable, parquetOfTable, tableOfParquet } from './tables.ts'

const withoutZones = (table) => ({
  ...table,
  fields: JSON.parse(JSON.stringify(table.fields).replaceAll('Europe/Paris', 'UTC')),
})

test('any table comes back from Parquet, also after pyarrow has written it in other ways', async () => {
  const tables = await fc.sample(anyTable(), { seed: 5, numRuns: 150 })
  const paths = await Promise.all(tables.map((table) => parquetOfTable(table, 5)))
  expect(paths.map(tableOfParquet)).toEqual(tables)
  pyarrow(
    `for n, path in enumerate(sys.argv[1:]):
  pq.write_table(pq.read_table(path), path + '.again', compression=['none', 'snappy', 'gzip', 'zstd', 'lz4', 'brotli'][n % 6],
    use_dictionary=n % 4 < 2, data_page_version=['1.0', '2.0'][n % 5 % 2], row_group_size=7, write_batch_size=2, data_page_size=1, write_page_checksum=True)`,
    ...paths,
  )
  expect(paths.map((path) => tableOfParquet(`${path}.again`))).toEqual(tables.map(withoutZones))
})

test('long columns of every density keep their values and true bounds', async () => {
  const long = { kind: 'integer', bits: 64 }
  const kinds = {
    few: [long, (row) => BigInt((row * 7) % 300) - 2n ** 40n],
    spread: [long, (row) => BigInt((row * 7) % 3000) * 2n ** 33n - 2n ** 41n],
    ids: [long, (row) => BigInt(row * 3)],
    hashes: [long, (row) => BigInt.asIntN(64, BigInt(row) * 0x9e3779b97f4a7c15n)],
    small: [{ kind: 'integer', bits: 32 }, (row) => (row % 5 ? (row % 70_000) - 9 : null)],
    prices: [{ kind: 'float', bits: 64 }, (row) => (row % 999) / 7],
    words: [{ kind: 'text' }, (row) => `w${row % 500}`],
    texts: [{ kind: 'text' }, (row) => `text ${row}`],
  }
  const table = {
    fields: Object.entries(kinds).map(([name, [type]]) => ({ name, type })),
    columns: Object.values(kinds).map(([, value]) => range(90_000, value)),
  }
  const path = await parquetOfTable(table)
  const wrong = pyarrow(
    `import pyarrow.compute as pc
file = pq.ParquetFile(sys.argv[1]); table = file.read(); pq.write_table(table, sys.argv[1] + '.again', dictionary_pagesize_limit=9000)
stats = [file.metadata.row_group(0).column(n).statistics for n in range(table.num_columns)]
print(json.dumps([name for name, column, s in zip(table.column_names, table.columns, stats)
  if (s.min, s.max, s.null_count) != (pc.min(column).as_py(), pc.max(column).as_py(), column.null_count)]))`,
    path,
  )
  expect(wrong).toEqual([])
  expect(tableOfParquet(`${path}.again`)).toEqual(table)
})

test('Parquet that DuckDB would cut or refuse is read whole', async () => {
  const folder = newFolder()
  pyarrow(
    `import pyarrow as pa, decimal
decimal.getcontext().prec = 60
pq.write_table(pa.table({'d': pa.array([decimal.Decimal('-1' + '0' * 44 + '1.05')], pa.decimal256(50, 2)), 't': pa.array([1_000_000_123], pa.timestamp('ns'))}),
  sys.argv[1] + '/a', use_deprecated_int96_timestamps=True)
pq.write_table(pa.table({'d': [decimal.Decimal('-1.25')]}), sys.argv[1] + '/b', use_dictionary=False, column_encoding='BYTE_STREAM_SPLIT')`,
    folder,
  )
  const cellsOf = async (name) => (await readSources([{ path: join(folder, name) }])).cells
  expect(await cellsOf('a')).toEqual([[`-1${'0'.repeat(44)}1.05`, '1970-01-01 00:00:01.000000123']])
  expect(await cellsOf('b')).toEqual([['-1.25']])
})

test('damage gives an error that names the place, or other values, and never a hang', async () => {
  const [table] = await fc.sample(anyTable(), { seed: 11, numRuns: 1 })
  const path = await parquetOfTable(table)
  const whole = readFileSync(path)
  const pagesEnd = whole.length - 8 - whole.readUInt32LE(whole.length - 8)
  const messages = range(pagesEnd - 4).flatMap((at) => {
    writeFileSync(path, whole.with(at + 4, whole[at + 4] ^ 0x55))
    try {
      return tableOfParquet(path) && []
    } catch (error) {
      return error.failure.message
    }
  })
  expect(messages.length).toBeGreaterThan(pagesEnd / 3)
  expect(
    messages.filter((message) => !/is damaged in the column \w+ of row group 1|It uses the/.test(message)),
  ).toEqual([])
})

test.skipIf(noSharedData)('Parquet’s own test files decode to what pyarrow reads', async () => {
  const folder = newFolder()
  const names = readdirSync(sharedData('parquet')).filter((name) => name.endsWith('.parquet'))
  const left = []
  for (const name of names) {
    using file = new SeekableFile(sharedData('parquet', name), name)
    const footer = readFooter(file)
    if (!isDecodable(footer) || name === 'int96_from_spark.parquet') left.push(name)
    else
      await transcode('parquet', file, planParquet(footer, 'ns'), join(folder, name), typedPool(0), () => {})
  }
  // DuckDB reads these for us.
  expect(left.join(' ')).toMatch(
    /^(\w*hadoop_lz4\w+\.parquet )+int96_from_spark.parquet non_hadoop_lz4_compressed.parquet$/,
  )
  const unequal = pyarrow(
    `import os
def alike(a, b):
  try: return repr(a.to_pylist()) == repr(b.to_pylist())
  except (OverflowError, ValueError): return a.cast(b.type).equals(b)
def same(name):
  ours, theirs = (pq.read_table(folder + '/' + name).columns for folder in sys.argv[1:])
  return len(ours) == len(theirs) and all(alike(a, b) for a, b in zip(ours, theirs))
print(json.dumps([name for name in sorted(os.listdir(sys.argv[1])) if not same(name)]))`,
    folder,
    sharedData('parquet'),
  )
  expect(unequal).toEqual([])
})

test.each([
  ['which structs are null', '[{"a": 1, "b": 2}, None]', '[None, {"a": 1, "b": 2}]'],
  [
    'where a list ends',
    '[[{"a": 1, "b": 2}] * 2, [{"a": 1, "b": 2}]]',
    '[[{"a": 1, "b": 2}], [{"a": 1, "b": 2}] * 2]',
  ],
])('fields that disagree on %s are damage', (_, rows, otherRows) => {
  const [whole, other, mixed] = ['whole', 'other', 'mixed'].map((name) =>
    join(newFolder(), `${name}.parquet`),
  )
  const [start, length] = pyarrow(
    `import pyarrow as pa
for path, rows in zip(sys.argv[1:], [${rows}, ${otherRows}]):
    pq.write_table(pa.table({"s": rows}), path, compression="none")
chunk = pq.read_metadata(path).row_group(0).column(1)
print(json.dumps([chunk.dictionary_page_offset, chunk.total_compressed_size]))`,
    whole,
    other,
  )
  const bytes = readFileSync(whole)
  readFileSync(other).copy(bytes, start, start, start + length)
  writeFileSync(mixed, bytes)
  expect(() => tableOfParquet(whole)).not.toThrow()
  expect(() => tableOfParquet(mixed)).toThrow(/its fields disagree on which values are there/)
})
