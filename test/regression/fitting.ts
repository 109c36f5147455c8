import { expect } from 'vitest'
import { fitModel } from '../../src/engine/regression/fit.ts'
import { database } from '../engine/helpers.ts'

const KINDS = [
  [/\[\]$|^STRUCT/, 'nested'],
  [/INT/, 'integer'],
  [/^DOUBLE|^FLOAT/, 'float'],
  [/^DECIMAL/, 'decimal'],
  [/^TIMESTAMP/, 'timestamp'],
  [/^VARCHAR/, 'text'],
]

let tables = 0

/** The result of a query as rows to fit. `queries` has all that is then asked of them. */
export async function rowsOf(query) {
  const from = `table${tables++}`
  await database.rows(`CREATE TABLE ${from} AS ${query}`)
  const kinds = new Map(
    (await database.rows(`DESCRIBE ${from}`)).map(([name, type]) => [
      name,
      KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? type.toLowerCase(),
    ]),
  )
  const queries = []
  return {
    from,
    queries,
    database: { rows: (sql, signal) => (queries.push(sql), database.rows(sql, signal)) },
    column: (name) => ({ name, sql: name, type: { kind: kinds.get(name) } }),
  }
}

/** A predictor is a column's name, or as the engine takes it. */
export const modelOf = (response, ...predictors) => ({
  response,
  predictors: predictors.map((column) => (column.column ? column : { column })),
})

export const fit = async (query, ...model) => fitModel(await rowsOf(query), modelOf(...model))

/** SQL for a number from −0.5 to 0.5 that depends only on the row's `i` and the seed. */
export const noise = (seed) => `((md5_number(i || '/${seed}') % 1000003)::DOUBLE / 1000003 - 0.5)`

export function expectDigits(actual, expected, digits, what = '') {
  const error = Math.abs(actual - expected) / (Math.abs(expected) || 1)
  expect(error, `${what} ${actual} is not ${expected}`).toBeLessThan(10 ** -digits)
}
