import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { profileByQuery } from '../../src/engine/profile/from-query.ts'
import { Relation } from '../../src/engine/query/relation.ts'
import { database, range, read } from './helpers.ts'

const tableOf = (values, tuning?) =>
  read(`n,v\n${values.map((value, row) => `${row},${value ?? ''}\n`).join('')}`, {}, tuning)

function queried(table, filters = []) {
  const relation = new Relation(table)
  return profileByQuery(
    database,
    relation.from,
    relation.where({ filters, search: '' }),
    relation.column('v'),
  )
}

const times = fc.date({ min: new Date('1800-01-01'), max: new Date('2200-01-01'), noInvalidDate: true })
const COLUMNS = {
  integers: fc.integer({ min: -50, max: 5000 }),
  floats: fc.integer({ min: -999, max: 999 }).map((value) => (value / 40).toFixed(3)),
  dates: times.map((date) => date.toISOString().slice(0, 10)),
  instants: times.map((date) => date.toISOString()),
  minutes: fc.integer({ min: 0, max: 9e6 }).map((time) => new Date(time).toISOString().slice(0, -1)),
  booleans: fc.boolean(),
  texts: fc.string({ unit: fc.constantFrom(...'aBé\uff5e😀'), minLength: 1, maxLength: 3 }),
}

test.each(Object.entries(COLUMNS))(
  '%s: the counts from reading agree with a query, and each bar with its filter',
  (_, values) =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.option(values), { minLength: 1, maxLength: 80, size: 'max' }),
        async (column) => {
          const table = await tableOf(column, { chunkBytes: 300 })
          const profile = table.profiles.get('v')
          expect(profile).toEqual(await queried(table))
          expect(profile.nulls).toBe(column.filter((value) => value === null).length)
          const relation = new Relation(table)
          const filters = [
            ...profile.bins.map((bin) => ({ op: 'between', ...bin })),
            ...profile.top.map((entry) => ({ op: '=', ...entry })),
          ]
          const counts = filters.map(
            (filter) =>
              `count(*) FILTER (${relation.where({ filters: [{ column: 'v', ...filter }], search: '' })})::INT`,
          )
          expect(
            (await database.rows(`SELECT ${[...counts, 'count(c1)::INT']} FROM ${relation.from}`))[0],
          ).toEqual([...filters.map(({ count }) => count), column.length - profile.nulls])
          if (profile.bins.length > 0)
            expect(profile.bins.reduce((sum, { count }) => sum + count, 0)).toBe(
              column.length - profile.nulls,
            )
        },
      ),
      { seed: 1, numRuns: 8 },
    ),
)

test("statistics agree with DuckDB's own", async () => {
  const table = await tableOf(range(5001, (row) => ((row * 7919) % 1013) / 8 - 20))
  const [expected] = await database.rows(
    `SELECT sum(v), avg(v), stddev_samp(v), quantile_cont(v, 0.25), median(v), quantile_cont(v, 0.75) FROM '${table.path}'`,
  )
  const { sum, mean, stddev, lowerQuartile, median, upperQuartile } = table.profiles.get('v')
  expect([sum, mean, stddev, lowerQuartile, median, upperQuartile].map(Number)).toEqual(
    expected.map((value) => expect.closeTo(value, 9)),
  )
})

test('spellings of one number are one value', async () => {
  expect((await tableOf(['1.0', '1.00', '1', '-0.0', '0'])).profiles.get('v').top).toEqual([
    { value: '1', count: 3 },
    { value: '0', count: 2 },
  ])
})

test('large integers keep every digit', async () => {
  const profile = await queried(
    await tableOf([
      '9223372036854775807',
      '9223372036854775806',
      '9223372036854775805',
      '9223372036854775804',
    ]),
  )
  expect(profile).toMatchObject({
    min: '9223372036854775804',
    sum: '36893488147419103222',
    median: '9223372036854775805.5',
    distinct: 4,
  })
  expect(profile.stddev).toBeCloseTo(1.290994, 5)
})

test('NaN is a value, but takes no part in the statistics', async () => {
  const table = await tableOf(['1.5', 'NaN', '2.5', null])
  expect(table.profiles.get('v')).toMatchObject({ nulls: 1, distinct: 3, max: '2.5', mean: 2, sum: '4' })
  expect(await queried(table)).toEqual(table.profiles.get('v'))
})

test('long texts that differ only at the end are distinct', async () => {
  const profile = await queried(await tableOf(['a', 'b', 'b'].map((end) => 'é'.repeat(500) + end)))
  expect(profile).toMatchObject({
    distinct: 2,
    longest: 501,
    top: [
      { count: 2, cut: true },
      { count: 1, cut: true },
    ],
  })
})

test('a widened column is not profiled from its outdated counts', async () => {
  const table = await tableOf([...range(50, () => '1'), 'x'], { chunkBytes: 50 })
  expect((table.profiles.get('v') ?? (await queried(table))).top).toEqual([
    { value: '1', count: 50 },
    { value: 'x', count: 1 },
  ])
})

test('a filtered view is profiled by its own rows', async () => {
  const table = await tableOf([1, 2, 3, null])
  expect(await queried(table, [{ column: 'n', op: '>', value: '0.5' }])).toMatchObject({
    nulls: 1,
    min: '2',
    sum: '5',
  })
  expect(await queried(table, [{ column: 'n', op: '>', value: '9' }])).toMatchObject({
    nulls: 0,
    distinct: 0,
    min: null,
    bins: [],
  })
})
