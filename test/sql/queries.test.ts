import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { FIRST_ROWS, RESERVED_WORDS, spelledName, tableNameFor } from '../../src/contract/sql.ts'
import { database, failureOf, range } from '../engine/helpers.ts'
import { withTables } from './running.ts'

test('a result keeps every digit, and is sorted, filtered and profiled like any table', async () => {
  const { api, run, rows, viewOf } = await withTables({
    orders: 'id,city\n9007199254740993,Zürich\n9223372036854775807,Zürich\n2,Oslo\n',
    cities: 'city,country\nZürich,CH\nOslo,NO\n',
    unused: 'a\n1\n',
  })
  const { cells, dataset, isPartial } = await run(
    'SELECT country, sum(id) AS total FROM ORDERS JOIN cities USING (city) GROUP BY ALL ORDER BY total DESC; -- done',
  )
  const total = String(9007199254740993n + 9223372036854775807n)
  expect([cells, isPartial]).toEqual([
    [
      ['CH', total],
      ['NO', '2'],
    ],
    false,
  ])
  expect(dataset.source.query.tables.map(({ name }) => name)).toEqual(['orders', 'cities'])
  const view = viewOf(dataset)
  expect(await rows({ ...view, sort: [{ column: 'total', descending: false }] }, ['country'])).toEqual([
    [1, 'NO'],
    [0, 'CH'],
  ])
  expect(await api.profile(view, 'total')).toMatchObject({ max: total, distinct: 2 })
  expect(await api.datasets()).toHaveLength(3)
})

test.each([
  ['FROM orders SELECT count(*)', [['3']]],
  ['SELECT column_name, column_type FROM (DESCRIBE orders) LIMIT 1', [['id', 'BIGINT']]],
  ['SELECT max FROM (SUMMARIZE orders) LIMIT 1', [['9007199254740993']]],
  [
    "PIVOT orders ON city IN ('Oslo', 'Zürich') USING count(*) GROUP BY id ORDER BY id LIMIT 1",
    [['2', '1', '0']],
  ],
  [
    'UNPIVOT (SELECT 1 AS a, 2 AS b) ON a, b',
    [
      ['a', '1'],
      ['b', '2'],
    ],
  ],
  ["VALUES (1, 'it''s);')", [['1', "it's);"]]],
  ['WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2) FROM n', [['1'], ['2']]],
  ['WITH orders AS (SELECT 7) FROM orders', [['7']]],
  ['FROM orders WHERE false', []],
])('runs %s', async (sql, expected) => {
  expect((await (await withTables()).run(sql)).cells).toEqual(expected)
})

test('DESCRIBE and SUMMARIZE stand by themselves', async () => {
  const { run } = await withTables()
  for (const word of ['DESCRIBE', 'SUMMARIZE'])
    expect((await run(`${word} orders;`)).cells.map(([name]) => name)).toEqual(['id', 'city', 'amount'])
})

test('columns of one name, and those of the engine’s own names, stay apart', async () => {
  const { names, cells } = await (
    await withTables()
  ).run('SELECT 1 AS a, 2 AS A, 3 AS a_2, 4 AS c0, 5 AS file_row_number, 6 AS "q""x", 7 AS result')
  expect(names).toEqual(['a', 'A_3', 'a_2', 'c0', 'file_row_number', 'q"x', 'result'])
  expect(cells).toEqual([range(7, (index) => String(index + 1))])
})

test('values of every type are shown', async () => {
  const values = [
    ['NULL', null],
    ['[NULL]', '[null]'],
    ["'nan'::DOUBLE", 'nan'],
    ['1.10', '1.10'],
    ['99999999999999999999999999999999999999::HUGEINT', '9'.repeat(38)],
    ['[sum(9007199254740993)]', '[9007199254740993]'],
    ["INTERVAL '1 year 1 microsecond'", '1 year 00:00:00.000001'],
    ["TIMESTAMP_NS '2020-01-02 03:04:05.123456789'", '2020-01-02 03:04:05.123456789'],
    ["TIMESTAMP_S '2020-01-02 03:04:05'", '2020-01-02 03:04:05'],
    ["TIMESTAMPTZ '2020-01-02 03:04:05+01'", '2020-01-02 02:04:05+00'],
    ["'b'::ENUM('a', 'b')", 'b'],
    ["{'a': 1, 'b': MAP {'k': [2]}}", '{"a":1,"b":{"k":[2]}}'],
    ['\'{"a": 1}\'::JSON', '{"a": 1}'],
    ['(1, 9007199254740993::HUGEINT)', '{"v1":1,"v2":9007199254740993}'],
    ['1::VARIANT', '1'],
  ]
  const { run } = await withTables({})
  for (const [sql, expected] of values)
    expect
      .soft(
        await run(`SELECT ${sql}`).then(
          ({ cells }) => cells,
          (e) => e.message,
        ),
        sql,
      )
      .toEqual([[expected]])
})

test('a long result gives its first rows in order, then its count, and all rows if asked', async () => {
  const count = 300_000
  const { api, run, cells, home } = await withTables({ numbers: `n\n${range(count).join('\n')}\n` })
  const first = await run('SELECT n FROM numbers')
  expect([first.isPartial, first.dataset.rows.kept]).toEqual([true, FIRST_ROWS])
  expect(await cells(first.dataset, FIRST_ROWS - 1)).toEqual([[String(FIRST_ROWS - 1)]])
  expect(await api.countSql(first.dataset.source.query)).toBe(count)
  const all = await run('SELECT n FROM numbers ORDER BY n DESC', undefined, 'all')
  expect([all.isPartial, await cells(all.dataset, count - 2)]).toEqual([false, [['1'], ['0']]])
  expect((await failureOf(cells(first.dataset))).kind).toBe('not-found')
  // That of the grid's queries, and the last result.
  expect(readdirSync(join(home, 'work'))).toHaveLength(2)
})

test('a table shows the window’s renames, and the result of its steps', async () => {
  const { api, ids, table, run } = await withTables()
  await api.renameColumn(ids.orders, 'city', 'Town name')
  const steps = [{ kind: 'filter', conditions: [{ column: 'Town name', op: '=', value: 'Zürich' }] }]
  const tables = [await table('orders'), await table('swiss', ids.orders, steps)]
  const sql = 'SELECT count("Town name") FROM orders UNION ALL SELECT count(*) FROM swiss'
  expect((await run(sql, tables)).cells).toEqual([['3'], ['2']])
  const broken = await table('broken', ids.orders, [
    { kind: 'compute', name: 'x', expression: '1 + nothing' },
  ])
  const failure = await failureOf(run('FROM broken', [broken]))
  expect([failure.message, failure.position]).toEqual([
    expect.stringMatching(/^In broken: Step .*nothing/),
    undefined,
  ])
})

test.each([
  ["SELECT 'é😀' AS a ▸b FROM orders", /^Syntax error/],
  ["-- 日本語\nSELECT '😀', ▸citty FROM orders", /"citty" not found/],
  ["SELECT '😀' FROM ▸order_s", /no table order_s/],
  ["SELECT '😀', ▸nothing(1)", /nothing does not exist/],
  ["SELECT 'it''s 😀', ▸sum(city) FROM orders", /No function matches/],
  ["SELECT 'it''s 😀', city▸::INT FROM orders", /Could not convert string/],
  ["SELECT '😀', ▸'unended", /Unterminated/],
  ["SELECT '😀', ▸$1", /no parameters/],
  ['FROM (▸PIVOT orders ON city USING count(*))', /PIVOT needs its values/],
])('finds the place of the error in %s', async (marked, message) => {
  const failure = await failureOf((await withTables()).run(marked.replace('▸', '')))
  expect(failure).toMatchObject({
    kind: 'usage',
    message: expect.stringMatching(message),
    position: marked.indexOf('▸'),
  })
})

test('a run is cancelled, also by the next, and the last result stays', async () => {
  const { api, run, cells } = await withTables({})
  const { dataset } = await run('SELECT 1')
  const endless = () => failureOf(api.runSql('SELECT sum(hash(range)) FROM range(1e15::BIGINT)', [], 'first'))
  const [first, second] = [endless(), endless()]
  expect((await first).kind).toBe('cancelled')
  await api.cancelSql()
  expect([(await second).kind, await cells(dataset)]).toEqual(['cancelled', [['1']]])
})

test('only functions that can be called are offered', async () => {
  const functions = await (await withTables({})).api.sqlFunctions()
  const names = functions.map(({ name }) => name)
  expect(names).toEqual(expect.arrayContaining(['quantile_cont', 'strftime', 'range', 'row_number']))
  expect(names.filter((name) => /^read_|^glob$|^write_log$/.test(name))).toEqual([])
  expect(functions.find(({ name }) => name === 'upper')).toMatchObject({ call: 'upper(string)' })
})

test('names are made to be typed, and every word that DuckDB reserves is quoted', async () => {
  const titles = [
    'Flights 2008.csv.bz2',
    '2008.csv',
    'order.csv',
    'v1.2.parquet',
    'Städte (alt).xlsx',
    '.csv',
    '+',
  ]
  expect(titles.map(tableNameFor)).toEqual([
    'flights_2008',
    't_2008',
    't_order',
    'v1_2',
    'städte_alt',
    'csv',
    't_1',
  ])
  expect(['ArrDelay', 'End', 'a b', '1a'].map(spelledName)).toEqual(['ArrDelay', '"End"', '"a b"', '"1a"'])
  const reserved = await database.rows(
    "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')",
  )
  expect(new Set(reserved.flat())).toEqual(RESERVED_WORDS)
})
