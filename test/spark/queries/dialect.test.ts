import { expect, test } from 'vitest'
import { Relation } from '../../../src/engine/query/relation.ts'
import { quoteText } from '../../../src/engine/query/sql.ts'
import { AGGREGATED, awkwardTable, CLOSE, EXACT, NAMES, tableOfQuery } from '../../dialect/awkward.ts'
import { failureOf, range } from '../../engine/helpers.ts'
import { database, isClose, onCluster } from './cluster.ts'

const local = await awkwardTable()
const remote = await onCluster(local, 2)
const BATCH = 45
const fromOf = (table, names = NAMES) =>
  `(SELECT ${names.map((name, index) => `c${index} AS "${name}"`)} FROM ${new Relation(table).from})`
const shown = (value) => (value === null ? 'NULL' : Object.is(value, -0) ? '-0' : `“${value}”`)

/** The first row in which each expression differs. */
async function differences(expressions, query, isSame = () => false, tables = [local, remote]) {
  const [expected, actual] = await Promise.all(
    tables.map((table) => database.rows(query(expressions, table))),
  ).catch((error) => [undefined, error])
  if (!expected && expressions.length === 1) return [`${expressions[0]}: ${actual.message}`]
  if (!expected) {
    const halves = [expressions.slice(0, expressions.length >> 1), expressions.slice(expressions.length >> 1)]
    return (await Promise.all(halves.map((half) => differences(half, query, isSame, tables)))).flat()
  }
  expect(actual).toHaveLength(expected.length)
  return expressions.flatMap((expression, column) => {
    const differs = (row, index) =>
      shown(actual[index][column]) !== shown(row[column]) &&
      !(row[column] !== null && isSame(actual[index][column], row[column]))
    const row = expected.findIndex(differs)
    return row < 0
      ? []
      : `${expression} in row ${row}: ${shown(actual[row][column])}, not ${shown(expected[row][column])}`
  })
}

const eachRow = (expressions, table) => `SELECT ${expressions.join(', ')} FROM ${fromOf(table)} ORDER BY id`

test.concurrent.for(range(Math.ceil(EXACT.length / BATCH)))(
  'expressions give the local values exactly, %i',
  async (batch) => {
    expect(await differences(EXACT.slice(batch * BATCH, (batch + 1) * BATCH), eachRow)).toEqual([])
  },
)

test('the functions of mathematics agree within the tolerance', async () => {
  expect(await differences(CLOSE, eachRow, isClose)).toEqual([])
})

test('aggregates agree, for groups and for no rows', async () => {
  const isFloatClose = (one, other) => typeof other === 'number' && isClose(one, other)
  for (const rest of ['GROUP BY b ORDER BY b', 'WHERE id < 0']) {
    const query = (figures, table) => `SELECT ${figures.join(', ')} FROM ${fromOf(table)} ${rest}`
    expect(await differences(AGGREGATED, query, isFloatClose)).toEqual([])
  }
})

test('floats of any size are spelled as in the grid, and letters of any script change case alike', async () => {
  // Those four got another case in Unicode 16, which Spark has and DuckDB has not.
  const table = await tableOfQuery(`
    SELECT id, (hash(id) % 9007199254740992)::DOUBLE * pow(2, (hash(id + 1) % 200)::INTEGER - 150) AS d,
      chr((CASE WHEN id BETWEEN 55296 AND 57343 THEN 65 ELSE id END)::INTEGER) AS s
    FROM range(1, 66000) AS ids(id) WHERE (id < 12000 OR lower(s) != upper(s)) AND NOT contains('ƛɤᲉᲊ', s)`)
  const query = (expressions, each) =>
    `SELECT ${expressions} FROM ${fromOf(each, ['id', 'd', 's'])} ORDER BY id`
  const expressions = ['d::VARCHAR', 'd::FLOAT::VARCHAR', 'round(d, 3)::VARCHAR', 'upper(s)', 'lower(s)']
  // The last of many digits may be another, for the same number.
  const isSameFloat = (one, other) =>
    other.length > 17 && one.length === other.length && Number(one) === Number(other)
  expect(await differences(expressions, query, isSameFloat, [table, await onCluster(table, 1)])).toEqual([])
})

test.for([
  ['big + big', /overflow/i],
  ['i // (n - n)', /division by zero/i],
  ['(-n)::UTINYINT', /out of range for UTINYINT/],
  ['s::INTEGER', /cannot be read as INTEGER/],
  [`TRY_CAST(n || ${quoteText('_000')} AS INTEGER)`, /may read “-?\d+_000” differently as INTEGER/],
  [`TRY_CAST('2020/1/' || abs(n) AS DATE)`, /may read “2020\/1\/\d+” differently as DATE/],
])('%s ends the query, and gives no other value', async ([expression, words]) => {
  expect((await failureOf(database.rows(eachRow([expression], remote)))).message).toMatch(words)
})
