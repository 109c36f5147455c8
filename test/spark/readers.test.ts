import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { fileOf, newFolder, range } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { runPySpark } from '../servers/spark.ts'

const WRITE_ALL_TYPES = `
import pyarrow as pa
from decimal import Decimal as D
def around(first, last, type=None): return pa.array([first, None, last], type)
columns = {'nothing': pa.nulls(3), 'flag': around(True, False)}
for bits in 8, 16, 32, 64:
    columns[f'i{bits}'] = around(-2 ** (bits - 1), 2 ** (bits - 1) - 1, f'int{bits}')
    columns[f'u{bits}'] = around(0, 2 ** bits - 1, f'uint{bits}')
for unit, many in ('ms', 1), ('us', 10 ** 3), ('ns', 10 ** 6):
    columns[f'wall_{unit}'] = around(-1500 * many, 1600000000123 * many, pa.timestamp(unit))
    columns[f'instant_{unit}'] = around(-1500 * many, 1600000000123 * many, pa.timestamp(unit, 'Europe/Paris'))
    columns[f'time_{unit}'] = around(0, 86399999 * many, pa.time32(unit) if many == 1 else pa.time64(unit))
columns.update(
    f32=around(1.5, float('nan'), 'float32'), f64=around(0.1, float('-inf')),
    d5=around(D('-999.99'), D('0.01'), pa.decimal128(5, 2)), d38=around(D('-' + '9' * 36 + '.99'), D('0.01'), pa.decimal128(38, 2)),
    day=around(-719162, 20000, pa.date32()), text=around('żółć', ''), bytes=around(b'\\xff\\0', b''), list=around([1, None], []),
    map=around([('a', [1]), ('b', None)], [], pa.map_(pa.string(), pa.list_(pa.int8()))), struct=around({'a': 1, 'b': [{'c': 'x'}]}, {}))
for path, table in zip(sys.argv[1:], [pa.table(columns), pa.table(columns).take([0, 2])]):
    with pa.ipc.new_file(path, table.schema) as file: file.write(table)`

const around = (type, first, last) => [type, first, null, last]
const WALL = ['1969-12-31 23:59:58.5', '2020-09-13 12:26:40.123']
const INSTANT = around('timestamp', ...WALL)

const IN_BOTH = {
  flag: around('boolean', 'true', 'false'),
  i8: around('tinyint', '-128', '127'),
  u8: around('smallint', '0', '255'),
  i16: around('smallint', '-32768', '32767'),
  u16: around('int', '0', '65535'),
  i32: around('int', '-2147483648', '2147483647'),
  u32: around('bigint', '0', '4294967295'),
  i64: around('bigint', '-9223372036854775808', '9223372036854775807'),
  u64: around('decimal(20,0)', '0', '18446744073709551615'),
  f32: around('float', '1.5', 'NaN'),
  f64: around('double', '0.1', '-Infinity'),
  d5: around('decimal(5,2)', '-999.99', '0.01'),
  d38: around('decimal(38,2)', `-${'9'.repeat(36)}.99`, '0.01'),
  day: around('date', '0001-01-01', '2024-10-04'),
  instant_ms: INSTANT,
  instant_us: INSTANT,
  text: around('string', 'żółć', ''),
  bytes: around('binary', 'FF00', ''),
  list: around('array<bigint>', '[1, null]', '[]'),
  map: around('map<string,array<tinyint>>', '{a -> [1], b -> null}', '{}'),
  struct: around('struct<a:bigint,b:array<struct<c:string>>>', '{1, [{x}]}', '{null, null}'),
}
const TIMES = {
  time_us: around('bigint', '0', '86399999000'),
  time_ns: around('bigint', '0', '86399999000000'),
}
const IN_PARQUET = {
  ...IN_BOTH,
  nothing: around('int', null, null),
  wall_ms: around('timestamp_ntz', ...WALL),
  wall_us: around('timestamp_ntz', ...WALL),
}
/** Spark has no type for these, and reads their numbers when it is given a schema. */
const AS_NUMBERS = {
  ...TIMES,
  time_ms: TIMES.time_us,
  wall_ns: around('bigint', '-1500000000', '1600000000123000000'),
  instant_ns: around('bigint', '-1500000000', '1600000000123000000'),
}
/** Spark takes ORC's wall-clock times to be in its machine's zone, which is nine hours ahead here. */
const IN_TOKYO = around('timestamp', '1969-12-31 14:59:58.5', '2020-09-13 03:26:40.123')
const IN_ORC = {
  ...IN_BOTH,
  ...TIMES,
  nothing: around('string', null, null),
  time_ms: around('bigint', '0', '86399999'),
  instant_ns: INSTANT,
  ...{ wall_ms: IN_TOKYO, wall_us: IN_TOKYO, wall_ns: IN_TOKYO },
}
const WRITABLES = [
  [
    ['i32', 'i64'],
    ['-2147483648', '-9223372036854775808'],
    ['2147483647', '9223372036854775807'],
  ],
  [
    ['i8', 'i16'],
    ['-128', '-32768'],
    ['127', '32767'],
  ],
  [
    ['f32', 'f64'],
    ['1.5', '0.1'],
    ['nan', '-inf'],
  ],
  [
    ['flag', 'bytes'],
    ['True', 'ff00'],
    ['False', ''],
  ],
  [
    ['text', 'nothing'],
    ['żółć', null],
    ['', null],
  ],
  [
    ['d5', 'day'],
    ['-999.99', '0001-01-01'],
    ['0.01', '2024-10-04'],
  ],
  [
    ['u32', 'list'],
    ['0', '[1,null]'],
    ['4294967295', '[]'],
  ],
]

const ROWS = 30_000
const [allTypes, noneMissing] = ['all', 'filled'].map((name) => join(newFolder(), `${name}.arrow`))
const many = fileOf(
  range(ROWS, (id) => `${JSON.stringify({ id, tags: id % 3 ? [`t${id % 7}`] : [] })}\n`).join(''),
)
const csv = fileOf(
  'n,t,d,day,at\n1,x,1.5,2021-03-04,2021-03-04T05:06:07Z\nNA,,,,\n-2,é,12345678901234567891.5,1969-07-20,1969-07-20T20:17:40Z\n',
)
const ofText = {
  n: around('bigint', '1', '-2'),
  t: around('string', 'x', 'é'),
  d: around('decimal(38,1)', '1.5', '12345678901234567891.5'),
  day: around('date', '2021-03-04', '1969-07-20'),
  at: around('timestamp', '2021-03-04 05:06:07', '1969-07-20 20:17:40'),
}
const ofMany = {
  id: ['bigint', ...range(ROWS, String)],
  tags: ['array<string>', ...range(ROWS, (id) => (id % 3 ? `[t${id % 7}]` : '[]'))],
}

const typed = (format, codec, expected, more = {}) => ({
  source: allTypes,
  format,
  codec,
  names: Object.keys(expected),
  expected,
  ...more,
})
const schemaOf = (columns) =>
  Object.entries(columns)
    .map(([name, [type]]) => `${name} ${type}`)
    .join()
// Brotli in Parquet and zstd in a SequenceFile need native libraries that Spark does not ship.
const CASES = [
  ...['zstd', 'snappy', 'gzip', 'lz4', 'none'].map((codec) => typed('parquet', codec, IN_PARQUET)),
  typed('parquet', 'zstd', AS_NUMBERS, { schema: schemaOf(AS_NUMBERS) }),
  ...['zstd', 'zlib', 'snappy', 'none'].map((codec) => typed('orc', codec, IN_ORC)),
  ...['parquet', 'orc'].flatMap((format) => [
    { source: csv, format, codec: 'zstd', expected: ofText },
    { source: many, format, codec: 'zstd', expected: ofMany },
  ]),
  ...WRITABLES.map(([names, ...expected]) => ({
    source: noneMissing,
    format: 'sequencefile',
    codec: 'zlib',
    names,
    expected,
  })),
  ...['zlib', 'gzip', 'snappy', 'none'].map((codec) => ({
    ...{ source: many, format: 'sequencefile', codec },
    expected: range(ROWS, (id) => [String(id), id % 3 ? `["t${id % 7}"]` : '[]']),
  })),
].map((each, place) => ({ ...each, place }))

let found
beforeAll(async () => {
  python(WRITE_ALL_TYPES, allTypes, noneMissing)
  const jobs = []
  for (const { source, format, codec, names, schema = null } of CASES) {
    const output = { path: join(newFolder(), 'output'), format, codec }
    const columns = names?.map((name) => ({ name, sourceName: name }))
    await convert(
      { version: 1, sources: [{ path: source }], read: {}, columns, output },
      newFolder(),
      new Meter(),
    )
    jobs.push([output.path, format, schema])
  }
  const printed = await runPySpark(join(import.meta.dirname, 'readers.py'), [JSON.stringify(jobs)], {
    TZ: 'Asia/Tokyo',
  })
  found = JSON.parse(printed.trim().split('\n').at(-1))
})

test.each(CASES)('Spark reads $format with $codec, case $place', ({ place, expected }) => {
  expect(found[place]).toEqual(expected)
})
