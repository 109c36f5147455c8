import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { INDEX_ENTRY, LIST } from '../../src/engine/formats/orc/messages.ts'
import { decode } from '../../src/engine/formats/orc/protobuf.ts'
import { allColumns } from '../../src/engine/formats/orc/schema.ts'
import { StripeStreams } from '../../src/engine/formats/orc/stripe.ts'
import { readTail } from '../../src/engine/formats/orc/tail.ts'
import { writer } from '../../src/engine/formats/orc/write.ts'
import { writeIntegers } from '../../src/engine/formats/orc/write-integers.ts'
import { Sink } from '../../src/engine/text/sink.ts'
import { fromPlain } from '../../src/engine/vectors/plain-values.ts'
import { wordsOf } from '../../src/engine/vectors/vector.ts'
import { failureOf, range } from '../engine/helpers.ts'
import {
  arrowOrc,
  describeOrc,
  firstDifference,
  jsonColumns,
  pyarrowColumns,
  readOrc,
  writeOrc,
} from './orc-helpers.ts'
import { anyTable } from './tables.ts'

const CODECS = ['zstd', 'zlib', 'snappy', 'none']
const LONG = { kind: 'integer', bits: 64 }
const TEXT = { kind: 'text' }
const hash = (row) => BigInt.asIntN(64, (BigInt(row) + 7n) ** 3n * 0x9e3779b97f4a7c15n)
const noise = (row, span) => Number(BigInt.asUintN(64, hash(row)) >> 20n) % span

const tableOf = (kinds, rowCount) => ({
  fields: Object.entries(kinds).map(([name, [type]]) => ({ name, type })),
  columns: Object.values(kinds).map(([, value]) => range(rowCount, value)),
})
const oneColumn = (type, values) => ({ fields: [{ name: 'a', type }], columns: [values] })

test('any table comes back, from pyarrow and from Sluice', async () => {
  const tables = await fc.sample(anyTable(), { seed: 5, numRuns: 200 })
  const paths = []
  for (const [place, table] of tables.entries()) {
    paths.push(await writeOrc(table, CODECS[place % 4], 7))
    const back = await readOrc(paths[place])
    expect(jsonColumns(back)).toEqual(jsonColumns(table))
    if (!JSON.stringify(table.fields).includes('unsigned')) expect(back).toMatchObject(table)
  }
  expect(pyarrowColumns(paths)).toEqual(tables.map(jsonColumns))
})

test('runs of integers of every shape and width come back', async () => {
  const shapes = [
    (row, bits) => hash(row) >> (64n - bits),
    (row, bits) => hash(row >> 4) >> (64n - bits),
    (row, bits) => (BigInt(row) << bits) >> 10n,
    (row, bits) => -((BigInt(row * row) << bits) >> 20n),
    (row, bits) => BigInt(noise(row, 200)) + (row % 300 === 290 ? 1n << (bits - 1n) : 0n),
    (row, bits) => BigInt(noise(row, 60_000)) - (1n << (bits - 1n)),
    (row, bits) => (1n << (bits - 1n)) - 1n - BigInt(noise(row, 9)),
    (row, bits) => (row % 97 < 60 ? 5n : hash(row) >> (64n - bits)),
    (row, bits) => (row % 512 === 511 ? hash(bits) >> (64n - bits) : BigInt(noise(row, 99) - 2 ** 40)),
  ]
  const columns = shapes.flatMap((shape) =>
    range(64, (bits) => range(1100 + bits, (row) => BigInt.asIntN(64, shape(row, BigInt(bits + 1))))),
  )
  const table = oneColumn(LONG, columns.flat())
  const path = await writeOrc(table, 'none', 40_000)
  expect(firstDifference((await readOrc(path)).columns, table.columns)).toBeNull()
  expect(firstDifference(pyarrowColumns([path])[0], jsonColumns(table))).toBeNull()
})

test('each kind of run is used where it pays', () => {
  const written = (length, value) => {
    const sink = new Sink()
    writeIntegers(
      sink,
      { words: wordsOf(BigInt64Array.from(range(length, value), BigInt)), step: 2 },
      0,
      length,
      true,
    )
    return [['repeat', 'direct', 'patched', 'delta'][sink.bytes[0] >> 6], sink.length]
  }
  expect(written(9, () => 1000)).toEqual(['repeat', 3])
  expect(written(512, (row) => noise(row, 100))).toEqual(['direct', 514])
  expect(written(512, (row) => (row === 9 ? 1e9 : noise(row, 100)))).toEqual(['patched', 521])
  expect(written(512, (row) => 5 + 3 * row)).toEqual(['delta', 4])
  expect(written(512, (row) => 9 * row + noise(row, 5))).toEqual(['delta', 259])
})

const GROUPED = tableOf(
  {
    id: [LONG, (row) => BigInt(row * 3)],
    hashes: [LONG, (row) => (row % 7 ? hash(row) : null)],
    tiny: [{ kind: 'integer', bits: 8 }, (row) => (row % 900 < 400 ? 7 : noise(row, 256) - 128)],
    late: [{ kind: 'integer', bits: 32 }, (row) => (row < 20_003 ? null : noise(row, 70_000) - 9)],
    early: [{ kind: 'float', bits: 64 }, (row) => (row < 9_000 ? noise(row, 999) / 8 : null)],
    flag: [{ kind: 'boolean' }, (row) => (row % 11 ? noise(row, 3) > 0 : null)],
    word: [TEXT, (row) => (row % 13 ? `é${noise(row, 50) + (row >> 12)}` : null)],
    text: [TEXT, (row) => `${hash(row)} is not repeated`],
    bytes: [{ kind: 'binary' }, (row) => Buffer.alloc(row % 5, row)],
    day: [{ kind: 'date' }, (row) => noise(row, 40_000) - 9000],
    price: [{ kind: 'decimal', precision: 12, scale: 2 }, (row) => BigInt(noise(row, 1e9) * 10 + 1 - 5e9)],
    huge: [{ kind: 'decimal', precision: 38, scale: 3 }, (row) => hash(row) * 10n ** 12n + 1n],
    time: [{ kind: 'timestamp', unit: 'ns' }, (row) => (row % 3 ? BigInt.asUintN(61, hash(row)) : null)],
    list: [
      { kind: 'list', item: LONG },
      (row) => (row % 9 ? range(row % 4, (n) => (n ? BigInt(row) : null)) : null),
    ],
    map: [
      { kind: 'map', key: TEXT, value: { kind: 'boolean' } },
      (row) => range(row % 3, (n) => [`k${n}`, row % 5 > 1]),
    ],
    struct: [
      { kind: 'struct', fields: [{ name: 'x', type: TEXT }] },
      (row) => (row % 6 ? [row % 5 ? 'x' : null] : null),
    ],
  },
  32_000,
)

test.each(CODECS)('with %s, each group of 10,000 rows can be read from its positions', async (codec) => {
  const path = await writeOrc(GROUPED, codec)
  const { columns, batchRows } = await readOrc(path, { atEveryGroup: true })
  expect(batchRows).toEqual([10_000, 10_000, 10_000, 2000])
  expect(firstDifference(columns, GROUPED.columns)).toBeNull()
  expect(firstDifference(pyarrowColumns([path])[0], jsonColumns(GROUPED))).toBeNull()
})

/** For each column: the file's, then each group's. */
function allStatistics(path) {
  using file = new SeekableFile(path, path)
  const { root, footer, traits, stripes } = readTail(file)
  const streams = new StripeStreams(file, traits, stripes[0])
  return allColumns(root).map((column) => {
    const { items } = decode(LIST, streams.input(column, 'rowIndex').whole())
    return [footer.statistics[column.id], ...items.map((item) => decode(INDEX_ENTRY, item).statistics)]
  })
}

test('the statistics are those that pyarrow writes for the same rows', async () => {
  const path = await writeOrc(GROUPED)
  arrowOrc(`orc.write_table(orc.read_table(sys.argv[1]), sys.argv[1] + '.again', batch_size=1000)`, path)
  const expected = allStatistics(`${path}.again`)
  // It drops a decimal sum's last zeros, and does not count a map's items.
  for (const { decimals, collections } of expected.flat()) {
    if (decimals) decimals.sum = expect.stringMatching(`^${decimals.sum.replace('.', '\\.')}\\.?0*$`)
    if (collections?.sum === 0) delete collections.sum
  }
  expect(allStatistics(path)).toMatchObject(expected)
})

test('the anatomy has each stripe’s bounds in the grid’s form', async () => {
  const table = tableOf(
    {
      n: [LONG, (row) => (row === 1 ? null : BigInt(row - 2))],
      word: [TEXT, (row) => 'ab'[row >> 2]],
      price: [{ kind: 'decimal', precision: 5, scale: 2 }, (row) => BigInt(row * 50 - 5)],
      at: [{ kind: 'timestamp', unit: 'us', zone: 'UTC' }, (row) => BigInt(row * 1500 - 1)],
      share: [{ kind: 'float', bits: 32 }, (row) => (row === 2 ? NaN : row / 10)],
      days: [{ kind: 'list', item: { kind: 'date' } }, (row) => [row, null]],
    },
    6,
  )
  const anatomy = await describeOrc(await writeOrc(table, 'snappy', 4))
  expect(anatomy).toMatchObject({ version: '0.12', writer: 'Sluice', codecs: ['snappy'], rows: 6 })
  expect(anatomy.schema[2]).toEqual({ name: 'price', declared: 'decimal(5,2)', children: [] })
  expect(anatomy.columns.at(-1)).toEqual({ path: ['days', 'element'], type: { kind: 'date' } })
  expect(anatomy.groups.map(({ rows }) => rows)).toEqual([4, 2])
  expect(
    anatomy.groups[0].chunks.map(({ min, max, nulls, encodings }) => [min, max, nulls, ...encodings]),
  ).toEqual([
    ['-2', '1', 1, 'DIRECT_V2'],
    ['a', 'a', 0, 'DICTIONARY_V2'],
    ['-0.05', '1.45', 0, 'DIRECT_V2'],
    ['1969-12-31 23:59:59.999999+00', '1970-01-01 00:00:00.004499+00', 0, 'DIRECT_V2'],
    ['0.0', '0.3', 0, 'DIRECT'],
    [null, null, 0, 'DIRECT_V2'],
    ['1970-01-01', '1970-01-04', 4, 'DIRECT_V2'],
  ])
})

test('long text gets short bounds that still enclose it', async () => {
  const texts = ['a' + 'é'.repeat(2000), 'b' + '日'.repeat(2000)]
  const [{ min, max }] = (await describeOrc(await writeOrc(oneColumn(TEXT, texts)))).groups[0].chunks
  expect([min, max]).toEqual(['a' + 'é'.repeat(511), 'b' + '日'.repeat(339) + '旦'])
})

test('a dictionary with repeated and unused entries is written distinct and sorted', async () => {
  const entries = fromPlain(TEXT, ['pear', 'unused', 'apple', 'pear'])
  const codes = Int32Array.of(3, 2, 0, 0, 2, 3)
  const path = await writeOrc(oneColumn(TEXT, { ...entries, length: 6, codes }), 'none')
  expect(pyarrowColumns([path])).toEqual([[['pear', 'apple', 'pear', 'pear', 'apple', 'pear']]])
  const { columns } = await readOrc(path, {
    convert: (_, { values, codes }) => [values.toString(), ...codes],
  })
  expect(columns).toEqual([['applepear', 1, 0, 1, 1, 0, 1]])
})

test('times around 1970 and at the ends of their range come back', async () => {
  const near = [-2_000_000_000n, -1_000_000_001n, -1_000_000_000n, -999_000_001n, -999_000_000n, -1n, 0n, 1n]
  const nanos = oneColumn({ kind: 'timestamp', unit: 'ns' }, [
    ...near,
    2n ** 63n - 1n,
    -(2n ** 63n) + 10n ** 9n,
  ])
  const path = await writeOrc(nanos)
  expect(pyarrowColumns([path])).toEqual([jsonColumns(nanos)])
  expect(await readOrc(path)).toMatchObject(nanos)
  const micros = oneColumn({ kind: 'timestamp', unit: 'us' }, [2n ** 63n - 1n, -(2n ** 63n)])
  expect(await readOrc(await writeOrc(micros))).toMatchObject(micros)
})

test('a time that is too far off is refused by column and row', async () => {
  const type = { kind: 'list', item: { kind: 'timestamp', unit: 'ms' } }
  const table = oneColumn(type, [[0n], [], [1n], null, [], [null, 5n, 2n ** 63n - 1n], [1n]])
  expect((await failureOf(writeOrc(table, 'none', 7))).message).toMatch(/^“a.element” in row 6 is over/)
})

test('a table without rows, and a column without a type, are written', async () => {
  const empty = await writeOrc(oneColumn(LONG, []))
  const untyped = await writeOrc(oneColumn({ kind: 'null' }, [null, null]))
  expect(pyarrowColumns([empty, untyped])).toEqual([[[]], [[null, null]]])
  expect(await readOrc(empty)).toMatchObject(oneColumn(LONG, []))
})

test('the caveats name each type that changes', () => {
  const fields = [
    { name: 'fine', type: { kind: 'timestamp', unit: 'us', zone: 'UTC' } },
    { name: 'ids', type: { kind: 'list', item: { ...LONG, unsigned: true } } },
    { name: 'clock', type: { kind: 'time', unit: 'ms' } },
  ]
  expect(writer.caveats(fields, { path: '', format: 'orc', codec: 'zstd' })).toEqual([
    {
      column: 'ids',
      level: 'changed',
      message: expect.stringMatching(/“ids.element”.*decimal of 20 digits/),
    },
    { column: 'clock', level: 'changed', message: expect.stringContaining('milliseconds since midnight') },
  ])
})
