import { readFileSync, writeFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { failureOf, fileOf, pyarrow, range } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { anyFields, anyScalar, anyTable, parquetOfTable } from './tables.ts'
import { converted } from './xlsx-helpers.ts'

/** Plain lines are spelled by Sluice, and compressed ones by DuckDB. */
async function bothWays(path) {
  const plain = readFileSync(await converted(path, 'jsonl', 'none')).toString()
  const packed = gunzipSync(readFileSync(await converted(path, 'jsonl', 'gzip'))).toString()
  // DuckDB drops a short decimal's last zeros.
  const trimmed = (lines) => lines.replace(/(\.\d+?)0+(?=[,}])/g, '$1')
  expect(trimmed(plain)).toBe(trimmed(packed))
  return plain
}

describe('JSON Lines hold the same values with and without compression', () => {
  test('for seeded flat tables', async () => {
    const flat = anyScalar.filter(({ kind, bits }) => kind !== 'float' || bits === 64)
    await fc.assert(
      fc.asyncProperty(anyTable(anyFields(flat, 0)), async (table) => {
        await bothWays(await parquetOfTable(table, 5))
      }),
      { seed: 5, numRuns: 40 },
    )
  })

  test('but for the last digit of a 32-bit float, which reads back the same', async () => {
    const values = [
      1.1,
      -519310.875,
      1e-45,
      ...(await fc.sample(fc.float({ noNaN: true }), { seed: 5, numRuns: 500 })),
    ].map(Math.fround)
    const path = await parquetOfTable({
      fields: [{ name: 'f', type: { kind: 'float', bits: 32 } }],
      columns: [values],
    })
    const lines = readFileSync(await converted(path, 'jsonl', 'none'), 'utf8')
      .trim()
      .split('\n')
    expect(lines[0]).toBe('{"f":1.1}')
    expect(lines.map((line) => Math.fround(JSON.parse(line).f))).toEqual(values)
  })

  test('for values that repeat, over many blocks', async () => {
    const rows = range(20_000).map((row) => `${row - 9000},${row % 7 ? `"k""${row % 50}"` : ''},${row / 8}\n`)
    const lines = (await bothWays(fileOf(`n,"a ""key""",f\n${rows.join('')}`))).split('\n')
    expect([lines[0], lines[19_998]]).toEqual([
      '{"n":-9000,"a \\"key\\"":null,"f":0.0}',
      '{"n":10998,"a \\"key\\"":"k\\"48","f":2499.75}',
    ])
  })

  test('for Parquet’s annotated types', async () => {
    const path = fileOf('', 'annotated.parquet')
    python(
      `import pyarrow as pa, pyarrow.parquet as pq
pq.write_table(pa.table({'j': pa.array(['{"a":1}'], pa.json_()), 'u': pa.array([bytes(range(16))], pa.uuid())}), sys.argv[1])
print(0)`,
      path,
    )
    expect(JSON.parse(await bothWays(path)).u).toBe('00010203-0405-0607-0809-0a0b0c0d0e0f')
  })
})

/** `table` and `options` are Python. Gives the path. */
function byPyarrow(table, options) {
  const path = fileOf('', 'table.parquet')
  pyarrow(
    `import pyarrow as pa, random\nrandom.seed(5)\npq.write_table(pa.table(${table}), sys.argv[1], ${options})`,
    path,
  )
  return path
}

/** The number of lines that Python reads to the same values as pyarrow does the rows. */
const equalRows = async (path) =>
  pyarrow(
    `lines = open(sys.argv[2], encoding='utf-8', newline='\\n')
print(sum(json.loads(line) == row for line, row in zip(lines, pq.read_table(sys.argv[1]).to_pylist(), strict=True)))`,
    path,
    await converted(path, 'jsonl', 'none'),
  )

describe('JSON Lines hold what pyarrow reads', () => {
  const mixed = `{name: [None if random.random() < gaps else value(row) for row in range(9000)] for name, gaps, value in [
    ('id', 0, lambda row: row * 10 ** (row % 15) - 99),
    ('few', 0.3, lambda row: row % 7),
    ('rare', 0.999, lambda row: 'x'),
    ('none', 1, None),
    ('flag', 0.5, lambda row: row % 3 == 0),
    ('price', 0.1, lambda row: round(random.uniform(-1, 1) * 10 ** (row % 12), row % 9)),
    ('text', 0.1, lambda row: ''.join(random.choices('abcdefgh é😀\\x7f"\\\\\\n', k=row % 40)))]}`

  test.each([
    "compression='zstd', dictionary_pagesize_limit=2000",
    "compression='zstd', data_page_version='2.0', use_dictionary=False",
    "use_dictionary=False, column_encoding={'id': 'DELTA_BINARY_PACKED', 'price': 'BYTE_STREAM_SPLIT', 'text': 'DELTA_BYTE_ARRAY'}",
  ])('from pages of uneven lengths, with %s', async (options) => {
    const path = byPyarrow(mixed, `${options}, row_group_size=4000, data_page_size=700, write_batch_size=50`)
    expect(await equalRows(path)).toBe(9000)
  })

  test('for keys and values that are longer than a block', async () => {
    const table = `{'k' * 300_000: ['a'] * 16, 'same': ['é' * 200_000] * 16, 'own': [str(row) * 150_000 + '"' * (row % 2) for row in range(16)]}`
    expect(await equalRows(byPyarrow(table, "compression='zstd'"))).toBe(16)
  })
})

describe('JSON Lines from several threads', () => {
  const large = () =>
    byPyarrow(
      "{'row': range(4000), 'text': [random.randbytes(600).hex() * 20 for _ in range(4000)]}",
      "compression='zstd', row_group_size=1000, write_page_checksum=True",
    )

  test('are in order', async () => {
    expect(await equalRows(large())).toBe(4000)
  })

  test.each([1, 2])('end with the place of damage in row group %i', async (group) => {
    const path = large()
    const start = pyarrow(
      `print(pq.read_metadata(sys.argv[1]).row_group(${group - 1}).column(1).dictionary_page_offset)`,
      path,
    )
    writeFileSync(path, readFileSync(path).fill(0, start + 5000, start + 5100))
    expect(await failureOf(converted(path, 'jsonl', 'none'))).toMatchObject({
      kind: 'damaged',
      message: expect.stringContaining(`in the column text of row group ${group}`),
    })
  })
})

test('a float is spelled with the fewest digits that give it back', async () => {
  const decimals = fc.tuple(fc.maxSafeInteger(), fc.nat(16), fc.nat(8))
  const values = (await fc.sample(decimals, { seed: 5, numRuns: 20_000 }))
    .map(([digits, length, scale]) => Number(`${digits % 10 ** length}e-${scale}`))
    .concat(999_999_999.999999, 1e9, 0.000001, 0.9999995, 0.1 + 0.2)
  const path = await parquetOfTable({
    fields: [{ name: 'f', type: { kind: 'float', bits: 64 } }],
    columns: [values],
  })
  const lines = readFileSync(await converted(path, 'jsonl', 'none'), 'utf8')
    .trim()
    .split('\n')
  expect(lines).toEqual(values.map((value) => `{"f":${value}${Number.isInteger(value) ? '.0' : ''}}`))
})
