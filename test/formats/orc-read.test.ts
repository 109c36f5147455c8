import { expect, test } from 'vitest'
import { unpackLzo } from '../../src/engine/formats/orc/lzo.ts'
import { BATCH_BYTES } from '../../src/engine/formats/typed-format.ts'
import { failureOf, range, readSources } from '../engine/helpers.ts'
import {
  craftedFile,
  firstDifference,
  jsonColumns,
  literals,
  pyarrowColumns,
  pyarrowFile,
  readOrc,
  varints,
} from './orc-helpers.ts'

const mixed = (
  rowCount,
) => `{name: pa.array([None if n % 11 == 5 else value(n) for n in range(${rowCount})], kind) for name, kind, value in [
  ('flag', pa.bool_(), lambda n: n % 7 < 3),
  ('tiny', pa.int8(), lambda n: n // 9 % 256 - 128),
  ('small', pa.int16(), lambda n: random.randrange(-99, 99) if n % 50 else 30000),
  ('int', pa.int32(), lambda n: -n * n),
  ('long', pa.int64(), lambda n: random.getrandbits(n // 60 % 63 + 1) - (n % 2 << 40)),
  ('outliers', pa.int64(), lambda n: random.randrange(999) - 2**45 + (0 if n % 280 else 2**(n % 60))),
  ('single', pa.float32(), lambda n: n / 3),
  ('double', pa.float64(), lambda n: random.random()),
  ('word', pa.string(), lambda n: 'żółć'[:n % 5]),
  ('text', pa.string(), lambda n: str(random.random())),
  ('bytes', pa.binary(), lambda n: random.randbytes(n % 4)),
  ('day', pa.date32(), lambda n: n * 400 - 700000),
  ('time', pa.timestamp('ns'), lambda n: random.getrandbits(63) - 2**62),
  ('instant', pa.timestamp('us', 'UTC'), lambda n: n * 250000 - 3000000),
  ('price', pa.decimal128(9, 2), lambda n: Decimal(n * 7 - 999).scaleb(-2)),
  ('huge', pa.decimal128(38, 0), lambda n: Decimal((10**(n % 39) - 1) * (-1)**n)),
  ('list', pa.list_(pa.int32()), lambda n: [n, None, 3][:n % 4]),
  ('map', pa.map_(pa.string(), pa.bool_()), lambda n: [('a', n % 3 == 0), ('b', None)][:n % 3]),
  ('struct', pa.struct([('x', pa.int64())]), lambda n: {'x': n if n % 4 else None}),
]}`

const shown = (path) => readSources([{ path }])

test.each([
  ['uncompressed', '0.11'],
  ['zlib', '0.11'],
  ['uncompressed', '0.12'],
  ['snappy', '0.12'],
  ['lz4', '0.12'],
  ['zstd', '0.12'],
])('reads pyarrow’s %s files of version %s, whole and from the index', async (codec, version) => {
  const options = `compression='${codec}', file_version='${version}', row_index_stride=777, batch_size=111, dictionary_key_size_threshold=0.5`
  const path = pyarrowFile(mixed(4000), options)
  const [expected] = pyarrowColumns([path])
  const inGroups = await readOrc(path, { atEveryGroup: true })
  expect(inGroups.batchRows).toHaveLength(6)
  expect(firstDifference(jsonColumns(await readOrc(path)), expected)).toBeNull()
  expect(firstDifference(jsonColumns(inGroups), expected)).toBeNull()
})

test('reads the examples of the specification', async () => {
  const runs =
    '0a2710 5e035ca1ab1edeadbeef 8e132b2107d01e00147028323c46505a646e78828c96a0aab4befce8 c609020222424246'
  const bytes = Buffer.from(runs.replaceAll(' ', ''), 'hex')
  const values = [
    ...range(5, () => 10_000),
    ...[23_713, 43_806, 57_005, 48_879, 2030, 2000, 2020, 1_000_000],
    ...range(16, (index) => 2040 + 10 * index),
    ...[2, 3, 5, 7, 11, 13, 17, 19, 23, 29],
  ]
  const path = craftedFile(values.length, [
    { kind: 'binary', encoding: 2, streams: { length: bytes, data: Buffer.alloc(1_300_000) } },
  ])
  expect((await readOrc(path)).columns[0].map(({ length }) => length)).toEqual(values)
})

test('unpacks LZO, and refuses a copy from before the start', () => {
  // Three literals, a copy of six from three back with one literal after it, a copy of two, and the end.
  const block = [17 + 3, ...Buffer.from('abc'), 0b101_010_01, 0, 33, 0b0000_0100, 0, 17, 0, 0]
  expect(Buffer.from(unpackLzo(Uint8Array.from(block), 99)).toString()).toBe('abcabcabc!c!')
  expect(() => unpackLzo(Uint8Array.from(block.with(5, 1)), 99)).toThrow('malformed')
  expect(() => unpackLzo(Uint8Array.from(block), 11)).toThrow('malformed')
})

test('a stripe with a few huge rows is read in bounded batches', async () => {
  const path = pyarrowFile(
    `{'n': [n if n % 3 else None for n in range(9000)], 'blob': [bytes(1 << 20 if 4001 < n < 4150 else 1) for n in range(9000)]}`,
    `compression='zstd', row_index_stride=1 << 20, stripe_size=1 << 30`,
  )
  const { columns } = await readOrc(path, {
    convert: ({ kind }, { values }) => (kind === 'binary' ? [values.length] : [...values]),
  })
  expect(columns[0]).toEqual(range(9000, BigInt).filter((n) => n % 3n))
  expect(columns[1].reduce((sum, length) => sum + length)).toBe(148 * 2 ** 20 + 9000 - 148)
  expect(Math.max(...columns[1])).toBeLessThanOrEqual(1.5 * BATCH_BYTES)
  expect(columns[1].length).toBeLessThan(20)
})

/** `times` are instants, with nanoseconds. `epoch` is the instant at which the writer's 2015 began. */
function timestampFile(times, { epoch = '2015-01-01T00:00Z', kind = 'timestamp', ...options } = {}) {
  const seconds = times.map(([time]) => (Date.parse(time) - Date.parse(epoch)) / 1000)
  const nanos = times.map(([, nanos = 0]) => nanos * 8)
  const streams = { data: literals(seconds), secondary: literals(nanos, false) }
  return craftedFile(times.length, [{ kind, streams }], { zone: 'UTC', footer: { calendar: 2 }, ...options })
}

test('a timestamp is what the writer’s clock showed', async () => {
  const times = [['2020-01-15T20:00Z'], ['2020-07-15T19:00Z'], ['2600-07-15T19:00Z'], ['1850-07-15T20:00Z']]
  const noons = times.map(([time]) => `${time.slice(0, 10)} 12:00:00`)
  for (const zone of ['America/Los_Angeles', 'US/Pacific', 'PST'])
    expect((await shown(timestampFile(times, { zone, epoch: '2015-01-01T08:00Z' }))).column('value')).toEqual(
      noons,
    )
  const fixed = timestampFile([['2020-07-15T04:00Z']], { zone: 'GMT+08:00', epoch: '2014-12-31T16:00Z' })
  expect((await shown(fixed)).cells).toEqual([['2020-07-15 12:00:00']])
  const instant = timestampFile([['2020-07-15T04:00Z']], {
    zone: 'PST',
    kind: 'timestamp with local time zone',
  })
  expect((await shown(instant)).cells).toEqual([['2020-07-15 04:00:00+00']])
  expect((await failureOf(readOrc(timestampFile(times, { zone: 'Mars/Base' })))).message).toContain(
    '“Mars/Base”',
  )
  expect((await readOrc(timestampFile(times, { zone: undefined }))).notices[0].message).toContain(
    'without its time zone',
  )
})

test('before 1970, a fraction of a millisecond or more is stored with the next second', async () => {
  const path = timestampFile([
    ['1960-01-01T00:00:05Z', 1e6],
    ['1960-01-01T00:00:05Z', 999_999],
  ])
  expect((await shown(path)).column('value')).toEqual([
    '1960-01-01 00:00:04.001',
    '1960-01-01 00:00:05.000999999',
  ])
})

test('timestamps keep their nanoseconds, their far years, or as text both', async () => {
  const [fine, far] = [
    ['2020-01-01T00:00Z', 1],
    ['9999-12-31T00:00Z', 1000],
  ]
  const tables = await Promise.all([[fine], [far], [fine, far]].map((times) => shown(timestampFile(times))))
  const texts = ['2020-01-01 00:00:00.000000001', '9999-12-31 00:00:00.000001']
  expect(tables.map((table) => table.column('value'))).toEqual([[texts[0]], [texts[1]], texts])
  expect(tables.map(({ columns }) => columns[0].type.kind)).toEqual(['timestamp', 'timestamp', 'text'])
  expect(tables[2].notices[0].message).toContain('both nanoseconds and years')
})

test('Julian dates keep their year, month and day', async () => {
  const days = [-719_164, -171_596, -141_428, -141_427]
  const dates = (footer) =>
    shown(craftedFile(4, [{ kind: 'date', streams: { data: literals(days) } }], { footer }))
  const julian = ['0001-01-01', '1500-03-01', '1582-10-04', '1582-10-15']
  expect((await dates({ calendar: 1 })).column('value')).toEqual(julian)
  expect((await dates({})).column('value')).toEqual(julian)
  for (const footer of [{ calendar: 2 }, { writer: 1 }])
    expect((await dates(footer)).column('value').slice(2)).toEqual(['1582-10-14', '1582-10-15'])
  const time = timestampFile([['1582-10-14T06:00Z']], { footer: { calendar: 1 } })
  expect((await shown(time)).cells).toEqual([['1582-10-04 06:00:00']])
})

test('decimals are brought to one scale, and never rounded', async () => {
  const file = (type, digits, scales) =>
    craftedFile(digits.length, [
      { kind: 'decimal', ...type, streams: { data: varints(digits), secondary: literals(scales) } },
    ])
  const values = async (...parts) => (await shown(file(...parts))).column('value')
  expect(await values({ precision: 38, scale: 20 }, [-125, 7, 1000], [1, -2, 22])).toEqual(
    ['-12.5', '700.0', '0.0000000000000000001'].map((text) => text.padEnd(text.indexOf('.') + 21, '0')),
  )
  expect(await values({}, [15, -1], [1, 9])).toEqual(['1.500000000', '-0.000000001'])
  expect(await values({}, [10n ** 40n + 1n, 5], [1, 2])).toEqual([`1${'0'.repeat(39)}.1`, '0.05'])
  for (const scale of [0, 3])
    expect((await failureOf(readOrc(file({ precision: 5, scale: 2 }, [1001], [scale])))).message).toMatch(
      /column “value”.*1\.?001 does not fit its type, decimal\(5,2\)/,
    )
})

test('unions, missing keys, empty structs and missing rows get forms that hold them', async () => {
  const path = craftedFile(4, [
    { kind: 'struct', children: [1, 4, 7], names: ['u', 'm', 'e'], streams: { present: [255, 0b1101_0000] } },
    { kind: 'uniontype', children: [2, 3], streams: { data: [253, 1, 0, 1] } },
    { kind: 'int', streams: { data: literals([7]) } },
    {
      kind: 'char',
      maxLength: 3,
      streams: { present: [255, 0x80], data: 'ab ', length: literals([3], false) },
    },
    { kind: 'map', children: [5, 6], streams: { length: literals([2, 0, 0], false) } },
    { kind: 'int', streams: { present: [255, 0x40], data: literals([1]) } },
    { kind: 'int', streams: { data: literals([8, 9]) } },
    { kind: 'struct' },
  ])
  const { cells, notices } = await shown(path)
  expect(cells).toEqual([
    ['{"tag":1,"int":null,"char":"ab "}', '[{"key":null,"value":8},{"key":1,"value":9}]', '{}'],
    ['{"tag":0,"int":7,"char":null}', '[]', '{}'],
    [null, null, null],
    ['{"tag":1,"int":null,"char":null}', '[]', '{}'],
  ])
  expect(notices.map(({ column }) => column)).toEqual(['u', 'm'])
})

test('damage is named by its place, and claims are refused before memory is taken', async () => {
  const messageOf = async (...parts) => (await failureOf(readOrc(craftedFile(...parts)))).message
  expect(await messageOf(3, [{ kind: 'int', streams: { data: literals([1, 2]) } }])).toBe(
    'input.orc is damaged in stripe 1, in column “value”, which starts at byte 3: it is cut short.',
  )
  const entry = { dictionary: 'a', length: literals([1], false), data: literals([1], false) }
  expect(await messageOf(1, [{ kind: 'string', encoding: 1, dictionarySize: 1, streams: entry }])).toContain(
    'not in its dictionary',
  )
  const claimed = { kind: 'string', encoding: 1, dictionarySize: 2 ** 27 + 2 }
  expect(await messageOf(1, [claimed])).toContain('cut short')
  expect(await messageOf(1, [{ ...claimed, streams: { length: Buffer.alloc(2 ** 21) } }])).toContain(
    'limit of 512 MB',
  )
  const long = (length) => [{ kind: 'binary', streams: { length: literals([length], false) } }]
  expect(await messageOf(1, long(2 ** 27))).toContain('cut short')
  expect(await messageOf(1, long(2 ** 31))).toContain('limit of 256 MB')
  expect(await messageOf(1, [{ kind: 'array', children: [0] }])).toContain('schema is malformed')
  expect(await messageOf(1, [{ kind: 'int' }], { postscript: { version: [19, 99] } })).toContain(
    'version 19.99',
  )
  const nested = range(200, (id) => ({ kind: 'array', children: [id + 1] }))
  expect(await messageOf(1, [...nested, { kind: 'int' }])).toContain('limit of 100 levels')
})
