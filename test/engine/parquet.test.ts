import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { database, failureOf, fileOf, newFolder, pyarrow, range, read, readSources } from './helpers.ts'

const PYARROW_TEXT = `
def text(value):
    if value is None or isinstance(value, str): return value
    if isinstance(value, list): return [text(item) for item in value]
    if isinstance(value, bool): return str(value).lower()
    return format(value, 'f') if type(value).__name__ == 'Decimal' else str(value)
print(json.dumps([[[text(value) for value in column.to_pylist()] for column in pq.read_table(path).columns] for path in sys.argv[1:]]))`

const dates = fc
  .date({ min: new Date('0100-01-01'), max: new Date('9999-12-30'), noInvalidDate: true })
  .map((date) => date.toISOString())
const decimals = (digits) =>
  fc
    .bigInt({ min: 10n ** BigInt(digits - 1), max: 10n ** BigInt(digits) - 1n })
    .map((value) => `-${value}`.replace(/\d\d$/, '.$&1'))
/** For each type: values as written, and how to compare what a reader gives. */
const KINDS = [
  [fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String), String],
  [fc.integer({ min: -3, max: 300 }).map(String), String],
  [
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => (value + 0).toExponential()),
    (text) => Number(text) + 0,
  ],
  [decimals(17), (text) => text.replace(/\.?0+$/, '')],
  [decimals(30), String],
  [fc.boolean().map(String), String],
  [dates.map((iso) => iso.slice(0, 10)), String],
  [dates.map((iso) => `${iso.slice(0, -1)}001`.replace('T', ' ')), String],
  [fc.string({ unit: 'grapheme', maxLength: 30 }).map((text) => `t${text}`), String],
]

test('DuckDB and pyarrow read back what was written', async () => {
  const columnsOf = (length) =>
    fc.tuple(
      ...KINDS.map(([values]) =>
        fc.array(fc.option(values, { freq: 4 }), { minLength: length, maxLength: length }),
      ),
    )
  const samples = await fc.sample(
    fc.tuple(fc.integer({ min: 1, max: 400 }).chain(columnsOf), fc.integer({ min: 500, max: 60_000 })),
    { seed: 1, numRuns: 25 },
  )
  const comparable = (columns) =>
    columns.map((values, index) => values.map((text) => (text === null ? null : KINDS[index][1](text))))
  const paths = []
  for (const [columns, chunkBytes] of samples) {
    const lines = columns[0].map((_, row) =>
      [
        ...columns.map((values) => (values[row] === null ? '' : `"${values[row].replaceAll('"', '""')}"`)),
        row,
      ].join(),
    )
    const table = await read(
      [range(KINDS.length + 1, (column) => `c${column}`), ...lines].join('\n'),
      { columns: { c2: { decimalMark: '.' } } },
      { chunkBytes },
    )
    expect(comparable(table.names.slice(0, -1).map(table.column))).toEqual(comparable(columns))
    paths.push(table.path)
  }
  expect(pyarrow(PYARROW_TEXT, ...paths).map((columns) => comparable(columns.slice(0, -1)))).toEqual(
    samples.map(([columns]) => comparable(columns)),
  )
})

test('dictionaries of every index width, and columns too varied for one', async () => {
  const columns = range(18, (bits) =>
    range(70_001, (row) => (row % 11 === bits ? null : String((row * 40_503) % 2 ** bits))),
  )
  const csv = [
    columns.map((_, bits) => `c${bits}`),
    ...columns[0].map((_, row) => columns.map((values) => values[row])),
  ].join('\n')
  const table = await read(csv)
  expect(JSON.stringify(table.names.map(table.column)) === JSON.stringify(columns)).toBe(true)
  expect(JSON.stringify(pyarrow(PYARROW_TEXT, table.path)[0]) === JSON.stringify(columns)).toBe(true)
})

test('ids that climb or wander in small steps are packed as deltas, and read back', async () => {
  let wander = -(2 ** 40)
  const steps = (row) => ((row * 2_654_435_761) % 2 ** (1 + ((row >> 7) % 24))) - 2 ** ((row >> 7) % 24) + 1
  const columns = [
    range(120_003, String),
    range(120_003, (row) =>
      row % 97 === 0 ? null : String((wander += steps(row) - Math.sign(steps(row)) * 2)),
    ),
  ]
  const table = await read([['a', 'b'], ...columns[0].map((id, row) => [id, columns[1][row]])].join('\n'))
  const encodings = await database.rows(
    `SELECT DISTINCT path_in_schema FROM parquet_metadata('${table.path}') WHERE encodings LIKE '%DELTA%' ORDER BY 1`,
  )
  expect(encodings).toEqual([['a'], ['b']])
  expect(
    JSON.stringify([table.names.map(table.column), ...pyarrow(PYARROW_TEXT, table.path)]) ===
      JSON.stringify([columns, columns]),
  ).toBe(true)
})

test('pyarrow reads lists, late columns, untyped columns and two spellings of one text', async () => {
  const lists = await read(
    '<d><r><a>1</a></r><r><n>NA</n></r><r><a>2</a><a/><g><b>x</b><b>y</b></g><g/></r></d>',
    {},
    { chunkBytes: 10 },
  )
  expect(pyarrow(PYARROW_TEXT, lists.path)).toEqual([
    [
      [['1'], null, ['2', null]],
      [null, null, null],
      [null, null, [['x', 'y'], null]],
    ],
  ])
  const spellings = await read('n,t\n1,a\n2,"a"\n3,b\n')
  const column = pyarrow(
    "c = pq.read_table(sys.argv[1], read_dictionary=['t'])['t'].chunk(0)\nprint(json.dumps([c.dictionary.to_pylist(), c.to_pylist()]))",
    spellings.path,
  )
  expect(column).toEqual([
    ['a', 'b'],
    ['a', 'a', 'b'],
  ])
})

test('statistics let a query skip row groups without losing rows', async () => {
  const rows = range(300, (row) => [
    row - 150,
    (row - 150) / 4,
    `-${10n ** 25n + BigInt(row)}`,
    new Date(row * 864e5).toISOString().slice(0, 10),
    `${'é'.repeat(9)}${row}`,
  ])
  const { path } = await read([['i', 'f', 'd', 't', 's'], ...rows].join('\n'), {}, { chunkBytes: 2000 })
  const [[groups]] = await database.rows(
    `SELECT count(DISTINCT stats_min_value) FROM parquet_metadata('${path}') WHERE path_in_schema = 'i'`,
  )
  expect(Number(groups)).toBeGreaterThan(5)
  for (const [i, f, d, t, s] of rows.filter((_, row) => row % 13 === 0 || row === 299)) {
    const matches = await database.rows(
      `SELECT i FROM '${path}' WHERE i = ${i} AND f = ${f} AND d = '${d}' AND t = '${t}' AND s = '${s}'`,
    )
    expect(matches).toEqual([[BigInt(i)]])
  }
})

test('a Parquet source is read in place, whatever its path and names', async () => {
  const folder = join(newFolder(), "a=5/it's 100% *")
  mkdirSync(folder, { recursive: true })
  const write = (name, a) =>
    database.rows(
      `COPY (SELECT ${a} AS a, 9 AS file_row_number, {'k': [1]} AS s) TO '${join(folder, name).replaceAll("'", "''")}'`,
    )
  await Promise.all([write('y[1].parquet', 1), write('y1.parquet', 2)])
  const table = await readSources([{ path: join(folder, 'y[1].parquet') }])
  expect([table.inPlace, table.types, table.cells]).toEqual([
    join(folder, 'y[1].parquet'),
    ['integer', 'integer', 'nested'],
    [['1', '9', '{"k":[1]}']],
  ])
})

test('an override of a Parquet column follows our typing, and leaves the other columns alone', async () => {
  const path = join(newFolder(), 'in.parquet')
  await database.rows(
    `COPY (FROM (VALUES (1.0::DOUBLE, '007', [1]), (12.5, 'x', [2]), (3, NULL, [3])) t(" f", row, l)) TO '${path}'`,
  )
  const withOverrides = (columns) => readSources([{ path }], { columns })
  const { misfits } = await failureOf(withOverrides({ ' f': { readAs: 'integer' } }))
  expect(misfits).toEqual([{ column: ' f', count: 1, examples: [{ value: '12.5', line: 2 }] }])
  const missing = await withOverrides({
    row: { readAs: 'integer', misfits: 'missing' },
    l: { readAs: 'text' },
  })
  expect([missing.types, missing.cells]).toEqual([
    ['float', 'integer', 'text'],
    [
      ['1.0', '7', '[1]'],
      ['12.5', null, '[2]'],
      ['3.0', null, '[3]'],
    ],
  ])
  const setAside = await withOverrides({ ' f': { readAs: 'integer', misfits: 'set-aside' } })
  expect([setAside.rows, setAside.cells]).toEqual([
    { read: 3, kept: 2, setAside: 1 },
    [
      ['1', '007', '[1]'],
      ['3', null, '[3]'],
    ],
  ])
})

test('a Parquet file inside a codec is read', async () => {
  const table = await read(gzipSync(readFileSync((await read('a\n1\n')).path)))
  expect([table.cells, table.inPlace, table.layout.compression]).toEqual([[['1']], null, ['gzip', 'zstd']])
})

test('a cut-short Parquet file is named as damaged', async () => {
  const path = fileOf(Buffer.from('PAR1\x15\x00\x15\x04 and no footer', 'latin1'), 'cut.parquet')
  expect(await failureOf(readSources([{ path }]))).toMatchObject({
    kind: 'damaged',
    message: expect.stringContaining('cut.parquet'),
  })
})
