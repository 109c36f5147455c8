// For each database: a column's declaration, its values as SQL, and the type and the values that pyarrow must find.

const LONG = '1234567890123456789012345678901234567890.5'
const text = (declared, escaped = `'é\t\n\\''x'`) => [
  declared,
  ["'007'", "'NA'", "''", escaped],
  ['string', '007', 'NA', '', "é\t\n\\'x"],
]
const numbers = (declared, type, ...values) => [declared, values, [type, ...values]]
const quoted = (declared, type, ...values) => [
  declared,
  values.map((value) => `'${value}'`),
  [type, ...values],
]
const BIGINTS = ['9223372036854775807', '-9223372036854775808', '9007199254740993', '-1']
const MICROS = ['2024-02-29 23:59:59.999999', '1969-07-20 20:17:40.000001', '9999-12-31 23:59:59.999999']
const BACKSLASHED = `'é\\t\\n\\\\\\'x'`

export const TYPES = {
  PostgreSQL: [
    text('text'),
    numbers('bigint', 'int64', ...BIGINTS),
    numbers('smallint', 'int16', '-32768'),
    numbers('numeric(18,3)', 'decimal128(18, 3)', '-999999999999999.999', '0.001', '10000.000', '0.000'),
    numbers('numeric(38,10)', 'decimal128(38, 10)', '-1234567890123456789012345678.0123456789'),
    numbers('numeric', 'string', LONG),
    quoted('numeric(5,1)', 'string', '1.5', 'NaN'),
    [
      'float8',
      ["'NaN'", "'-Infinity'", '0.30000000000000004'],
      ['double', 'nan', '-inf', '0.30000000000000004'],
    ],
    quoted('timestamp', 'timestamp[us]', ...MICROS),
    [
      'timestamptz',
      ["'2024-06-01 12:00:00.000001+05:30'"],
      ['timestamp[us, tz=UTC]', '2024-06-01 06:30:00.000001Z'],
    ],
    quoted('date', 'date32[day]', '1969-07-20'),
    quoted('time', 'time64[us]', '23:59:59.000001'),
    ['boolean', ['true', 'false'], ['bool', 'True', 'False']],
    ['bytea', ["'\\x00ff'", "''"], ['binary', '00ff', '']],
    quoted('jsonb', 'string', '{"a": 12345678901234567890123}'),
    quoted('uuid', 'string', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'),
    ['int[]', ["'{1,NULL}'", "'{}'"], ['list<element: int32>', '[1, None]', '[]']],
    quoted('text[]', 'string', '{{a},{b}}'),
  ],
  MariaDB: [
    text('text', BACKSLASHED),
    numbers('bigint', 'int64', ...BIGINTS),
    numbers('bigint unsigned', 'uint64', '18446744073709551615'),
    numbers('int(5) zerofill', 'uint32', '7', '4294967295'),
    numbers('decimal(20,4)', 'decimal128(20, 4)', '-9999999999999999.9999'),
    numbers('decimal(50,1)', 'string', LONG),
    numbers('float', 'float', '16777215.0'),
    numbers('double', 'double', '0.30000000000000004', '1e+300'),
    quoted('datetime(6)', 'timestamp[us]', ...MICROS),
    [
      'timestamp(6) NULL',
      ['FROM_UNIXTIME(1.000001)'],
      ['timestamp[us, tz=UTC]', '1970-01-01 00:00:01.000001Z'],
    ],
    ['date', ["'0000-00-00'", "'1969-07-20'"], ['date32[day]', null, '1969-07-20']],
    quoted('time', 'string', '-838:59:59'),
    numbers('bit(64)', 'uint64', '18446744073709551615'),
    ['blob', ["X'00ff'", "''"], ['binary', '00ff', '']],
    quoted('json', 'string', '{"a": 12345678901234567890123}'),
  ],
  SQLite: [
    text('text'),
    numbers('integer', 'int64', ...BIGINTS),
    ['int', ['1', '12.5', "'abc'"], ['string', '1', '12.5', 'abc']],
    numbers('real', 'double', '0.30000000000000004'),
    numbers('decimal(10,2)', 'decimal128(10, 2)', '12.50', '-0.01'),
    numbers('', 'string', '9007199254740993', '0.5'),
    quoted('datetime', 'timestamp[us]', ...MICROS),
    quoted('date', 'string', '2023-02-30'),
    numbers('timestamp', 'int64', '1700000000'),
    ['blob', ["X'00ff'", "X''"], ['binary', '00ff', '']],
    ['varchar', ["CAST(X'e9' AS text)"], ['binary', 'e9']],
  ],
  ClickHouse: [
    text('Nullable(String)', BACKSLASHED),
    numbers('Nullable(Int64)', 'int64', ...BIGINTS),
    numbers('Nullable(UInt64)', 'uint64', '18446744073709551615'),
    numbers('Nullable(Decimal(20,4))', 'decimal128(20, 4)', '-9999999999999999.9999'),
    numbers('Nullable(Float64)', 'double', 'nan', '-inf', '0.5'),
    [
      "Nullable(DateTime('Asia/Tokyo'))",
      ["'2024-06-01 09:00:00'"],
      ['timestamp[us, tz=UTC]', '2024-06-01 00:00:00.000000Z'],
    ],
    quoted('Nullable(Date)', 'date32[day]', '1970-01-01', '2024-02-29'),
    ['Nullable(String)', ["'\\x00\\xff'"], ['binary', '00ff']],
    [
      'Array(Nullable(String))',
      ["['a,\\'b',NULL]", '[]', "['']", "['NULL']", '[]'],
      ['list<element: string>', `["a,'b", None]`, '[]', "['']", "['NULL']", '[]'],
    ],
  ],
}
