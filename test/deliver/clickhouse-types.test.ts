import { expect, test } from 'vitest'
import { columnsFor, holdOf, wireValue } from '../../src/engine/databases/load/clickhouse-types.ts'
import { Remarks } from '../../src/engine/inspect/dialects/dialect.ts'
import { database } from '../engine/helpers.ts'

// The tests have no server that is later than 18.16.

const FIELDS = [
  { name: 'a', type: { kind: 'boolean' } },
  { name: 'b', type: { kind: 'date' } },
  { name: 'c', type: { kind: 'timestamp', unit: 'us' } },
]

test.each([
  ['18.16.1', ['UInt8', 'Date', "DateTime('UTC')"], '1970-01-02'],
  ['21.10.2.15', ['UInt8', 'Date32', "DateTime64(6, 'UTC')"], '1925-01-01'],
  ['24.3.1.1', ['Bool', 'Date32', "DateTime64(6, 'UTC')"], '1900-01-01'],
])('ClickHouse %s gets the types that it has', (version, types, firstDay) => {
  const columns = columnsFor(version)(FIELDS, new Remarks())
  expect(columns.map(({ type }) => type)).toEqual(types.map((type) => `Nullable(${type})`))
  expect(holdOf(version, columns[1].type, FIELDS[1].type).days[0]).toBe(firstDay)
})

test.each([
  ['Date32', "DATE '1969-12-30'", -2],
  ["DateTime64(3, 'UTC')", "TIMESTAMP '1969-12-31 23:59:58.5'", -1500n],
  ['Nullable(DateTime64(9))', "TIMESTAMP_NS '1970-01-01 00:00:01.000000001'", 1_000_000_001n],
])('%s is sent as its ticks since 1970', async (type, value, ticks) => {
  const hold = holdOf('24.3', type, { kind: 'date' })
  expect(await database.rows(`SELECT ${wireValue(value, type, hold)}`)).toEqual([[ticks]])
})
