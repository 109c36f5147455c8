import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { PLANTED, planeTable } from '../../src/engine/samples/airline.ts'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { calculated, expectSame, reported } from './compare.ts'
import { SEED, yearCsv } from './flight-files.ts'

const planes = fileOf(planeTable(SEED), 'planes.csv')

function yearsIn(folder, years, rows) {
  return years.map((year) => {
    const path = join(folder, `${year}.csv`)
    writeFileSync(path, yearCsv(year, rows))
    return path
  })
}

/** The rest of a regression has tests of its own. */
const gistOf = (model) =>
  model && {
    rows: model.rows,
    rowsLeftOut: model.rowsLeftOut,
    rSquared: model.rSquared,
    terms: model.terms.map(({ name, estimate, standardError }) => ({ name, estimate, standardError })),
    collinear: model.collinear.map(({ name }) => name),
  }

/** The report, once every figure of it has matched the calculation in Python. */
async function checked(inputs, ...flags) {
  const [report, reference] = await Promise.all([
    reported('flights', ...inputs, ...flags),
    calculated('flights', ...inputs, ...flags),
  ])
  const models = { ageModel: gistOf(report.ageModel), ageAndYearModel: gistOf(report.ageAndYearModel) }
  expectSame({ ...report, ...models, options: undefined, unavailable: undefined }, reference, 1e-8)
  expect(Object.keys(report.unavailable)).toEqual(Object.keys(report).filter((key) => report[key] === null))
  return report
}

describe.skipIf(noSharedData)('real flights', () => {
  const airline = (name) => sharedData('airline', name)
  const withPlanes = ['--planes', airline('plane-data-ragged.csv')]

  test('a day gives the known quantiles and the known slope with age', async () => {
    const known = JSON.parse(readFileSync(sharedData('expected.json'), 'utf8'))['airline/20040325.csv']
    const report = await checked([airline('20040325.csv')], ...withPlanes)
    const hours = report.byHour.slots.filter(({ at }) => at in known.depDelayP90P99ByScheduledHour)
    expectSame(
      Object.fromEntries(hours.map(({ at, p90, p99 }) => [at, [p90, p99]])),
      known.depDelayP90P99ByScheduledHour,
      1e-9,
    )
    const { rows, terms } = report.ageModel
    expectSame(
      { rows, coefficients: terms.map(({ estimate }) => estimate) },
      known['ArrDelay ~ age (Year - MfrYear of plane-data-ragged.csv)'],
      1e-9,
    )
    expect(report.ageAndYearModel.collinear).toMatchObject([{ name: 'Year' }])
    expect(report.unavailable.comparison).toMatch(/covers one day/)
  })

  test('1987 has no tail numbers and no causes, and says so', async () => {
    const { unavailable } = await checked([airline('1987.csv')])
    expect(unavailable).toMatchObject({
      ageModel: 'TailNum is missing in every row.',
      knockOn: 'TailNum is missing in every row.',
      delayCauses: 'CarrierDelay is missing in every row.',
    })
  })

  test('the damaged UNKNOW of 2001 is no plane, and years with gaps between them make one report', async () => {
    const { ageMatches } = await checked(
      ['1987.csv', '2001.csv', '2008.csv'].map(airline),
      '--period',
      '2001',
    )
    expect(ageMatches).toMatchObject({ flights: 1999, noTailNumber: 84, isLowerBound: true })
  })
})

describe('generated flights', () => {
  const years = yearsIn(newFolder(), [1987, 1995, 2003, 2004], 12_000)

  test.each([
    ['as they are', []],
    ['with a plane table', ['--planes', planes, '--rank-by', 'share', '--quantile', '0.99']],
    [
      'of one route',
      [
        '--route',
        'ATL-ORD',
        '--period',
        '2003-05..2004',
        '--compare',
        '2003..2004-02',
        '--compare',
        '2004-02-29..2004-03',
      ],
    ],
    [
      'of an airport and a carrier',
      ['--airport', 'ORD', '--carrier', 'AA', '--placeholder', 'n1?0*', '--placeholder', '0'],
    ],
    ['of a few weeks', ['--period', '2004-01..2004-02', '--quantile', '0.5', '--planes', planes]],
  ])('%s', async (_name, flags) => {
    expect((await checked(years, ...flags)).knockOn.turnarounds).toBeGreaterThan(50)
  })

  test('the planted effects are found, in a folder of years', async () => {
    const folder = newFolder()
    yearsIn(folder, [2005, 2006, 2007], 100_000)
    writeFileSync(join(folder, 'planes.csv'), planeTable(SEED))
    const report = await reported('flights', folder, '--planes', planes)
    const near = (value, planted, margin) => expect(Math.abs(value - planted)).toBeLessThan(margin)
    const { overview, byHour, byWeekday, byMonth, ageMatches, passedOnByAirport, passedOnByRoute } = report

    expect([byHour.best, byWeekday.best, byWeekday.worst, byMonth.best, byMonth.worst]).toEqual([
      6, 6, 5, 9, 12,
    ])
    for (const { terms } of [report.ageModel, report.ageAndYearModel])
      near(terms[1].estimate, PLANTED.ageSlope, 0.03)
    near(ageMatches.noTailNumber / overview.flights, PLANTED.placeholders, 0.001)
    near(ageMatches.noBuildYear / overview.flights, PLANTED.undated, 0.02)
    near(overview.cancelled / overview.flights, PLANTED.cancelled, 0.001)
    near(overview.diverted / overview.flights, PLANTED.diverted, 0.0005)
    const weather = report.cancellations.find(({ cause }) => cause === 'Weather')
    near(weather.flights / overview.cancelled, PLANTED.cancelledFor.B, 0.02)
    near(report.delayCauses.weatherShare, PLANTED.weatherShare, 0.005)
    const jfk = report.busiestAirports.find(({ name }) => name === 'JFK')
    near(report.followed.flights / jfk.flights, PLANTED.jfkToSfo, 0.02)

    // A departure's own delay adds a little to what was carried.
    const [first, second, third] = passedOnByAirport.ranking.slice(0, 10).sort((a, b) => b.share - a.share)
    expect([first.name, second.name]).toEqual(['ORD', 'EWR'])
    near(first.share, PLANTED.carriedAt.ORD, 0.03)
    near(second.share, PLANTED.carriedAt.EWR, 0.06)
    near(third.share, PLANTED.carried, 0.1)
    expect(passedOnByRoute.ranking[0].name).toMatch(/ to ORD$/)
  })
})
