import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Validator } from '@cfworker/json-schema'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { failureOf, fileOf, newFolder, pyarrow, range } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { anyTable, parquetOfTable } from '../formats/tables.ts'
import { python } from '../python.ts'
import { writeFeed } from './files.ts'
import { startClickHouse, startPostgres } from '../servers/databases.ts'

async function opened(path, engine = start()) {
  const { api, open, ended } = engine
  const { datasetId } = (await open(path)).view
  const names = (await api.datasets()).find(({ id }) => id === datasetId).columns.map(({ name }) => name)
  return {
    api,
    datasetId,
    names,
    schema: (dialect, narrow = true, name = 't') => api.schemaText(datasetId, { dialect, narrow, name }),
    async converted(format) {
      const output = { path: join(newFolder(), `rows.${format}`), format, codec: 'none' }
      expect(await ended(await api.convert(datasetId, names, output))).toMatchObject({ state: 'done' })
      return readFileSync(output.path, 'utf8')
    },
  }
}

const LONG = 'é'.repeat(40)
const ODD_NAMES = [
  'select',
  'a"; DROP TABLE t; --',
  'back`tick\\',
  'xmin',
  `${LONG} 1`,
  `${LONG} 2`,
  'Two\nlines',
]
const quoted = (text) => `"${text.replaceAll('"', '""')}"`

function ordersCsv() {
  const rows = range(8, (row) => [
    row - 1,
    row === 3 ? '' : 32_761 + row,
    2n ** 62n + BigInt(row),
    ['Oslo', '𝒳ürich'][row % 2],
    `2024-02-2${row}`,
    `note ${row}`,
    row + 0.5,
  ])
  return fileOf([ODD_NAMES.map(quoted), ...rows].join('\n') + '\n', 'orders.csv')
}

function typedParquet() {
  const path = join(newFolder(), 'typed.parquet')
  pyarrow(
    `import pyarrow as pa, decimal
D = decimal.Decimal
pq.write_table(pa.table({
    'big': pa.array([0, 2**64 - 1], pa.uint64()), 'price': pa.array([D('-120.50'), D('0.05')], pa.decimal128(30, 2)),
    'share': pa.array([D('0.25'), None], pa.decimal128(9, 2)), 'ratio': pa.array([1.5, float('nan')], pa.float32()), 'flag': [True, False],
    'at': pa.array([1, 1700000000123], pa.timestamp('ms', 'UTC')), 'local': pa.array([1, None], pa.timestamp('us')),
    'clock': pa.array([1, 2], pa.time64('us')), 'born': pa.array([-100000, 0], pa.date32()), 'none': [None, None],
    'buyer': [{'first name': 'A', 'tags': ['x']}, None], 'counts': pa.array([[('a', 1)], []], pa.map_(pa.string(), pa.int32())),
}), sys.argv[1])`,
    path,
  )
  return path
}

test('PostgreSQL takes the table and gives the rows back, whatever the names', async () => {
  const { query, stop } = await startPostgres()
  onTestFinished(stop)
  const engine = start()
  const columns = (table) =>
    query(`SELECT json_agg(json_build_array(attname, format_type(atttypid, atttypmod), attnotnull) ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = '${table}'::regclass AND attnum > 0`).then(JSON.parse)
  async function load(dataset, table, narrow) {
    const { text, caveats } = await dataset.schema('postgresql', narrow, table)
    await query(text)
    await query(`COPY ${table} FROM STDIN (FORMAT csv, HEADER)`, await dataset.converted('csv'))
    return caveats
  }

  const orders = await opened(ordersCsv(), engine)
  const caveats = await load(orders, 'orders', true)
  const names = [...orders.names.slice(0, 3), 'xmin_', 'é'.repeat(31), `${'é'.repeat(30)}_2`, orders.names[6]]
  const types = [
    'smallint',
    'integer',
    'bigint',
    'character varying(6)',
    'date',
    'character varying(6)',
    'double precision',
  ]
  expect(await columns('orders')).toEqual(names.map((name, place) => [name, types[place], place !== 1]))
  expect(caveats.map(({ column }) => column)).toEqual(ODD_NAMES.slice(3, 6))
  const csv = await orders.converted('csv')
  expect(await query('COPY orders TO STDOUT (FORMAT csv)')).toBe(csv.slice(csv.indexOf('-1,')))
  await load(orders, 'wide', false)
  expect((await columns('wide')).slice(0, 4).map(([, ...rest]) => rest)).toEqual([
    ...range(3, () => ['bigint', false]),
    ['text', false],
  ])

  await load(await opened(typedParquet(), engine), 'typed', true)
  expect((await columns('typed')).map(([, type]) => type)).toEqual([
    ...['numeric(20,0)', 'numeric(5,2)', 'numeric(2,2)', 'real', 'boolean', 'timestamp(3) with time zone'],
    ...['timestamp(6) without time zone', 'time(6) without time zone', 'date', 'text', 'jsonb', 'jsonb'],
  ])
  expect(await query(`SELECT big, price, ratio, at, buyer->'tags' FROM typed`)).toBe(
    '0|-120.50|1.5|1970-01-01 00:00:00.001+00|["x"]\n18446744073709551615|0.05|NaN|2023-11-14 22:13:20.123+00|\n',
  )

  const lists = await opened(
    await parquetOfTable({
      fields: [{ name: 'a', type: { kind: 'list', item: { kind: 'text' } } }],
      columns: [[['x', null]]],
    }),
    engine,
  )
  await query((await lists.schema('postgresql', true, 'lists')).text)
  await query(
    `INSERT INTO lists SELECT * FROM json_populate_record(NULL::lists, '${await lists.converted('jsonl')}')`,
  )
  expect(await query('SELECT a, pg_typeof(a) FROM lists')).toBe('{x,NULL}|text[]\n')
})

test('ClickHouse takes the table and gives the rows back, whatever the names', async () => {
  const { query, stop } = await startClickHouse()
  onTestFinished(stop)
  const orders = await opened(ordersCsv())
  await query((await orders.schema('clickhouse')).text)
  const rows = await orders.converted('jsonl')
  await query('INSERT INTO t FORMAT JSONEachRow', rows)
  const { meta, data } = JSON.parse(await query('SELECT * FROM t FORMAT JSON'))
  const types = ['Int8', 'Nullable(UInt16)', 'UInt64', 'LowCardinality(String)', 'Date', 'String', 'Float64']
  expect(meta).toEqual(orders.names.map((name, place) => ({ name, type: types[place] })))
  // It writes 64 bits as text.
  expect(data).toEqual(
    rows
      .replace(/\d{19}/g, '"$&"')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  )
})

test('says what ClickHouse, Hive and ORC cannot hold', async () => {
  const { schema } = await opened(typedParquet())
  const lines = ({ text }) =>
    text
      .split('\n')
      .slice(1, 13)
      .map((line) => line.trim().replace(/,$/, ''))
  const clickhouse = await schema('clickhouse')
  expect(lines(clickhouse)).toEqual([
    '`big` UInt64',
    '`price` Decimal(5, 2)',
    '`share` Nullable(Decimal(2, 2))',
    '`ratio` Float32',
    '`flag` Bool',
    "`at` DateTime64(3, 'UTC')",
    "`local` Nullable(DateTime64(6, 'UTC'))",
    '`clock` String',
    '`born` String',
    '`none` Nullable(String)',
    '`buyer` Tuple(`first name` Nullable(String), `tags` Array(Nullable(String)))',
    '`counts` Map(String, Nullable(Int32))',
  ])
  expect(clickhouse.caveats.map(({ column }) => column)).toEqual([
    'clock',
    'born',
    'buyer',
    'buyer',
    undefined,
  ])
  expect(clickhouse.caveats.at(-1).message).toBe(
    'It needs at least ClickHouse 20.1 for DateTime64, 21.8 for Map, 21.12 for Bool.',
  )
  expect(lines(await schema('hive')).slice(-3)).toEqual([
    '`none` string',
    '`buyer` struct<`first_name`:string,`tags`:array<string>>',
    '`counts` map<string,int> NOT NULL',
  ])
  expect((await schema('orc', false)).text).toBe(
    'struct<big:decimal(20,0),price:decimal(30,2),share:decimal(9,2),ratio:float,flag:boolean,at:timestamp with local time zone,' +
      'local:timestamp,clock:bigint,born:date,none:string,buyer:struct<`first name`:string,tags:array<string>>,counts:map<string,int>>\n',
  )
  const odd = await opened(fileOf('A.b,a_b,`\n1,2,3\n'))
  expect(lines(await odd.schema('hive', false)).slice(0, 3)).toEqual([
    '`a_b_2` bigint',
    '`a_b` bigint',
    '```` bigint',
  ])
})

test('fastavro parses the Avro of any table, and its JSON Schema accepts its JSON Lines', async () => {
  const engine = start()
  const generated = await Promise.all(
    (await fc.sample(anyTable(), { seed: 8, numRuns: 6 })).map((table) => parquetOfTable(table)),
  )
  const schemas = []
  for (const path of [ordersCsv(), typedParquet(), ...generated]) {
    const { schema, converted } = await opened(path, engine)
    const rows = (await converted('jsonl'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    for (const narrow of [true, false]) {
      schemas.push((await schema('avro', narrow)).text)
      const validator = new Validator(JSON.parse((await schema('json-schema', narrow)).text), '2020-12')
      expect(rows.flatMap((row) => validator.validate(row).errors)).toEqual([])
      expect(validator.validate({ ...rows[0], stranger: 1 }).valid).toBe(false)
    }
  }
  const parsed = python(
    'import fastavro\nprint(json.dumps([fastavro.parse_schema(json.loads(text))["fields"] for text in sys.argv[1:]]))',
    ...schemas,
  )
  expect(parsed[0].slice(0, 3).map(({ type }) => type)).toEqual(['int', ['null', 'int'], 'long'])
  expect(parsed[1][0]).toEqual({ name: 'select', type: ['null', 'long'], default: null })
})

test('a narrow JSON Schema refuses what the values never were', async () => {
  const { schema } = await opened(fileOf('n,code\n1,ab\n200,cd\n'))
  const isValid = async (narrow, row) =>
    new Validator(JSON.parse((await schema('json-schema', narrow)).text), '2020-12').validate(row).valid
  expect(await isValid(true, { n: 32_767, code: 'zz' })).toBe(true)
  for (const row of [
    { n: 32_768, code: 'zz' },
    { n: null, code: 'zz' },
    { n: 1, code: 'abc' },
  ])
    expect([await isValid(true, row), await isValid(false, row)]).toEqual([false, true])
})

test('an Avro source keeps its own schema until its table differs, and no schema is saved over it', async () => {
  const path = writeFeed(newFolder(), 'avro')
  const { api, datasetId, schema } = await opened(path)
  const { text } = await schema('avro', false, '')
  expect(text).toMatch(/"default": 9223372036854775807[^]*"town"/)
  expect(await failureOf(api.saveSchema(datasetId, { path, replace: true }, text))).toMatchObject({
    kind: 'usage',
  })
  await api.renameColumn(datasetId, 'city', 'place')
  expect(JSON.parse((await schema('avro', false, '')).text)).toMatchObject({
    name: 'feed',
    fields: [{ name: 'id' }, { name: 'place' }],
  })
})
