import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { Relation } from '../../src/engine/query/relation.ts'
import { Shaper } from '../../src/engine/steps/shaper.ts'
import { database, newFolder, pyarrow, range, readSources } from '../engine/helpers.ts'
import { page, refOf, shaped, shaper, tableOf, written } from './helpers.ts'

/** A Parquet file whose column `v` has these values. */
async function typed(type, ...values) {
  const path = join(newFolder(), 'typed.parquet')
  const texts = values.map((value) => (value === null ? 'NULL' : `'${value}'`))
  await database.rows(`COPY (SELECT unnest([${texts}])::${type} AS v) TO '${path}'`)
  return { ...(await readSources([{ path }])), ref: { source: { path } } }
}

/** The grid and Convert must agree on it. */
async function result(table, ...steps) {
  const grid = await shaped(table, ...steps)
  expect(await written(table, steps)).toEqual(grid.rows)
  return grid
}

const where = (op, value) => ({
  kind: 'filter',
  conditions: [{ column: 'v', op, [Array.isArray(value) ? 'values' : 'value']: value }],
})
const fill = (value) => ({ kind: 'fill', column: 'v', from: 'value', value })
const figures = (...kinds) => ({
  kind: 'group',
  by: [],
  measures: kinds.map((of) => ({ of, column: 'v', name: of })),
})

const UNSIGNED = '18446744073709551615'
const WIDE = '9'.repeat(38)
const FINE = '1.2345678901234567890123456789012345678'
const UUID = '00000000-0000-4000-8000-00000000000a'

describe('a filter', () => {
  const LONG = ['9007199254740992', '9007199254740993', '1000']
  const DAYS = ['2020-01-01', '2020-01-02']

  test.each([
    ['BIGINT', LONG, 'in', ['9007199254740993', '1e3'], [1, 2]],
    ['BIGINT', LONG, 'not-in', ['9007199254740993', '1e3', '0.5'], [0]],
    ['BIGINT', LONG, '=', '9.007199254740993e15', [1]],
    ['BIGINT', LONG, '>', '999.99999999999999999999999999999999999999999', [0, 1, 2]],
    ['BIGINT', ['-3', '-2', '0', null], '<', '-2.5', [0]],
    ['BIGINT', ['-3', '-2', '0', null], '>=', '-1e-999999999', [2]],
    ['BIGINT', ['-3', '-2', '0', null], '>', '-1e999999999', [0, 1, 2]],
    ['TINYINT', ['1', null], '!=', '1e50', [0, 1]],
    ['UBIGINT', [UNSIGNED, '0'], '>', '0.12345678901234567890123', [0]],
    ['UBIGINT', [UNSIGNED, '0'], 'in', ['-1', UNSIGNED], [0]],
    ['DECIMAL(38,0)', [WIDE, '1'], '>', '1.5', [0]],
    ['DECIMAL(38,0)', [WIDE, '1'], '<', '1e38', [0, 1]],
    ['DECIMAL(38,37)', [FINE, FINE.replace(/8$/, '7')], 'in', [FINE, '100'], [0]],
    ['DECIMAL(4,2)', ['1.25', '1.26'], '<=', '1.255', [0]],
    ['FLOAT', ['1.1', '2.2'], '=', '1.1', [0]],
    ['DOUBLE', ['-0.0', '0.0', 'nan'], '=', '0', [0, 1]],
    ['DATE', DAYS, '>=', '2020-01-01 10:00', [1]],
    ['DATE', DAYS, '<', '2020-01-01T00:00:01', [0]],
    ['DATE', DAYS, '=', '2020-01-01 00:00:00', [0]],
    ['TIMESTAMP', DAYS, '=', '2020-01-01 00:00:00.0000001', []],
    ['TIMESTAMPTZ_NS', [DAYS[0], '2020-01-01 00:00:00.000000001'], '>', '2020-01-01 02:00:00+02', [1]],
    ['UUID', [UUID], '!=', 'none', [0]],
    ['BLOB', ['\\xFF', 'a'], '=', '\\xFF', [0]],
  ])('on %s %j: %s %j', async (type, values, op, value, places) => {
    const table = await typed(type, ...values)
    expect((await shaped(table, where(op, value))).rows).toEqual(places.map((place) => table.cells[place]))
  })

  test('does not take a NaN for a number within the bounds that another writer states', async () => {
    const path = join(newFolder(), 'nan.parquet')
    pyarrow(
      "import pyarrow as pa\npq.write_table(pa.table({'v': [1.0, float('nan'), 1.0]}), sys.argv[1])",
      path,
    )
    const table = await readSources([{ path }])
    expect((await result(table, where('=', '1'))).column('v')).toEqual(['1.0', '1.0'])
    expect((await result(table, where('=', 'NaN'))).column('v')).toEqual(['nan'])
    await shaper.shape(table, [])
    expect(
      await page(new Relation(table), ['v'], 0, 9, { filters: where('<', '5').conditions }),
    ).toHaveLength(2)
  })
})

describe('a value that fills', () => {
  test.each([
    ['UBIGINT', UNSIGNED, '-1', 'decimal(20,0)', [UNSIGNED, '-1']],
    ['UBIGINT', '1', UNSIGNED, 'integer', ['1', UNSIGNED]],
    ['BIGINT', '1', '9999999999999999999', 'decimal(19,0)', ['1', '9999999999999999999']],
    ['TINYINT', '1', '1e3', 'integer', ['1', '1000']],
    ['DECIMAL(38,0)', '1', '0.5', 'decimal(38,1)', ['1.0', '0.5']],
    ['DECIMAL(38,37)', null, FINE, 'decimal(38,37)', [FINE, FINE]],
    ['DECIMAL(4,2)', '1.25', '0', 'decimal(4,2)', ['1.25', '0.00']],
    ['DOUBLE', '1', '-Infinity', 'float', ['1.0', '-inf']],
    ['TIMESTAMP_NS', null, '2020-01-01 00:00:00.123456789', 'timestamp', ['2020-01-01 00:00:00.123456789']],
    ['UUID', UUID, 'none', 'text', [UUID, 'none']],
  ])('%s %s with %s keeps every digit', async (type, first, value, label, expected) => {
    const { column, types } = await result(await typed(type, first, null), fill(value))
    expect([types[0], new Set(column('v'))]).toEqual([label, new Set(expected)])
  })

  test.each([
    ['DECIMAL(38,0)', WIDE, '0.5'],
    ['BIGINT', '1', '1e40'],
    ['TIMESTAMPTZ', '2020-01-01', '2020-01-01 00:00:00.1234567+00'],
    ['TIME', '10:00', '2020-01-01 10:00'],
  ])('%s %s is refused %s', async (type, first, value) => {
    expect((await shaper.shape(await typed(type, first, null), [fill(value)])).failure.step.column).toBe('v')
  })
})

describe('floats', () => {
  test('are summed up as a profile does: with infinity, without NaN', async () => {
    const all = figures('count', 'sum', 'mean', 'max', 'stddev')
    expect((await result(await typed('DOUBLE', 1, 'nan', 3, 5), all)).text).toMatch(/; 4 9.0 3.0 5.0 2.0$/)
    expect((await result(await typed('DOUBLE', 'inf', 1, 2), all)).text).toMatch(/; 3 inf inf inf nan$/)
    const ranked = figures('median', 'max')
    expect((await result(await typed('DOUBLE', 1, 'nan'), ranked)).rows).toEqual([['1.0', '1.0']])
  })

  test('of 32 bits count as they read', async () => {
    const { rows } = await result(await typed('FLOAT', 1.1), figures('sum', 'mean', 'median', 'max'))
    expect(rows).toEqual([['1.1', '1.1', '1.1', '1.1']])
  })

  test('have one NaN, which can be made missing', async () => {
    const table = await typed('DOUBLE', 0, 1, 'nan')
    const divided = { kind: 'compute', name: 'v', expression: 'v / 0' }
    expect((await result(table, divided)).column('v')).toEqual(['nan', 'inf', 'nan'])
    const missing = { kind: 'missing', columns: ['v'], values: ['NaN', 'Infinity'] }
    expect((await result(table, divided, missing)).column('v')).toEqual([null, null, null])
  })
})

describe('times', () => {
  test.each(['TIMESTAMP_NS', 'TIMESTAMPTZ_NS'])('of %s are not rounded into the next year', async (type) => {
    const table = await typed(type, '2020-12-31 23:59:59.9999999', '1969-12-31 23:59:59.9999999')
    const part = (part) => ({ kind: 'date-part', column: 'v', part, name: part })
    const { column } = await result(table, part('year'), part('second'))
    expect([...column('year'), ...column('second')]).toEqual(['2020', '1969', '59', '59'])
  })

  test('that are appended keep the finer unit', async () => {
    const coarse = { kind: 'compute', name: 'v', expression: 'v::TIMESTAMP_S' }
    const fine = { kind: 'append', table: (await typed('TIMESTAMP', '2020-01-01 00:00:00.75')).ref }
    const { rows } = await result(await typed('TIMESTAMP', '2020-01-01'), coarse, fine)
    expect(rows[1]).toEqual(['2020-01-01 00:00:00.75'])
  })

  test('are made of unsigned integers', async () => {
    const date = { kind: 'make-date', year: 'v', month: 'v', day: 'v', name: 'day' }
    const clock = (name, date?) => ({ kind: 'clock', column: 'v', name, date })
    const { rows } = await result(await typed('UBIGINT', 5), date, clock('time'), clock('at', 'day'))
    expect(rows).toEqual([['5', '0005-05-05', '00:05:00', '0005-05-05 00:05:00']])
  })
})

test('UUIDs are text to every step', async () => {
  const steps = [
    { kind: 'missing', columns: ['v'], values: ['NA'], patterns: ['x.*'] },
    { kind: 'extract', column: 'v', pattern: '.$', name: 'last' },
    {
      kind: 'join',
      how: 'inner',
      table: refOf(`v,n\nother,1\n${UUID},2\n`),
      on: [{ left: 'v', right: 'v' }],
    },
    { kind: 'replace', column: 'v', match: 'whole', find: UUID, replacement: 'one' },
  ]
  expect((await result(await typed('UUID', UUID), ...steps)).rows).toEqual([['one', 'a', '2']])
})

test.each([
  ['BOOLEAN', 'false', 'true'],
  ['BLOB', 'a', '\\xFF'],
  ['UBIGINT', '18446744073709551614', UNSIGNED],
  ['DECIMAL(38,0)', `${WIDE.slice(1)}8`, WIDE],
  ['FLOAT', '1.1', 'nan'],
  ['TIME_NS', '10:00:00.000000001', '10:00:00.000000002'],
  ['TIMESTAMP_NS', '2020-01-01 00:00:00.000000001', '2020-01-01 00:00:00.000000002'],
  ['TIMESTAMPTZ_NS', '2020-01-01 00:00:00.000000001', '2020-01-01 00:00:00.000000002'],
  ['INTEGER[]', '[1, NULL]', '[2]'],
  ['STRUCT(a INTEGER)', '{a: 1}', '{a: NULL}'],
  ['MAP(INTEGER, INTEGER)', '{1=1}', '{1=2}'],
])('values of %s are told apart as keys', async (type, low, high) => {
  const table = await typed(type, high, low, null, high)
  const [[highText], [lowText]] = table.cells
  const rowsOf = async (...steps) => (await result(table, ...steps)).rows.flat()
  const inOrder = { kind: 'sort', by: [{ column: 'v', descending: false }] }
  const twice = { kind: 'append', table: table.ref }
  expect(await rowsOf(twice, { kind: 'distinct', columns: [] }, inOrder)).toEqual([lowText, highText, null])
  expect(await rowsOf({ kind: 'recode', columns: ['v'] })).toEqual(['2', '1', null, '2'])
  const pivot = { kind: 'pivot', by: [], column: 'v', measure: { of: 'count' } }
  expect(await rowsOf(pivot)).toEqual(['1', '2', '1'])
  const itself = { kind: 'join', how: 'inner', table: table.ref, on: [{ left: 'v', right: 'v' }] }
  expect(await rowsOf(itself)).toEqual([highText, highText, lowText, highText, highText])
})

test('duplicates are removed by an integer, as the first step', async () => {
  const table = await typed('BIGINT', 2, 1, 2)
  const steps = [{ kind: 'distinct', columns: ['a'] }]
  expect((await result(table, { kind: 'distinct', columns: ['v'] })).column('v')).toEqual(['2', '1'])
  expect((await result(await tableOf('a,b\n2,1\n1,2\n2,3\n'), ...steps)).text).toBe('a b; 2 1; 1 2')
})

test('a full join with a table of no rows keeps each row', async () => {
  const step = { kind: 'join', how: 'full', table: refOf('v,w\n'), on: [{ left: 'v', right: 'v' }] }
  expect((await result(await tableOf('v\n1\n2\n'), step)).text).toBe('v w; 1 ∅; 2 ∅')
})

test('steps take thousands of columns at once', async () => {
  const names = range(2000, (index) => `x${index}`)
  const content = `${[names, range(2000), range(2000), range(2000, () => -9)].join('\n')}\n`
  const steps = [
    { kind: 'missing', columns: names, values: ['-9'] },
    { kind: 'append', table: refOf(content, [{ kind: 'limit', rows: 1 }]) },
    { kind: 'distinct', columns: [] },
  ]
  expect(await written(await tableOf(content), steps)).toEqual([range(2000, String), range(2000, () => null)])
})

test('a costly step is written once, although columns are chosen after it', async () => {
  const folder = newFolder()
  const own = await Shaper.open(folder, 400, tableOf)
  const steps = [
    { kind: 'distinct', columns: ['a'] },
    { kind: 'choose', columns: ['b'] },
  ]
  const { table } = await own.write(await tableOf('a,b\n1,2\n1,3\n'), steps, new Meter())
  own.close()
  expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([table.inPlace])
})
