import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { parseSpan } from '../../src/contract/flights/comparison.ts'
import { database, fileOf, newFolder } from '../engine/helpers.ts'
import { expectSame, printed, reported, sluice } from './compare.ts'
import { flightsCsv, yearCsv } from './flight-files.ts'

const reportOn = (csv, ...flags) => reported('flights', fileOf(csv, 'flights.csv'), ...flags)

test('a delay is followed only into the same plane’s next departure, from where it landed and soon after', async () => {
  // Each plane arrives late by another power of two, so the sum tells which were followed.
  const plane = (bit, first, ...others) =>
    [
      ...others.map((leg) => ({ Origin: 'ORD', Dest: 'DEN', DepDelay: 10, ...leg })),
      { ArrDelay: 2 ** bit, ...first },
    ].map((leg) => ({ TailNum: `N${bit}`, ...leg }))
  const { knockOn, byHour } = await reportOn(
    flightsCsv([
      ...plane(4, { CRSDepTime: 2200, CRSArrTime: 30 }, { DayofMonth: 2, CRSDepTime: 115 }),
      ...plane(5, { CRSDepTime: 2200, CRSArrTime: 2330 }, { CRSDepTime: 2400, DepDelay: 500 }),
      ...plane(6, { CRSDepTime: 1000, CRSArrTime: 950 }, { CRSDepTime: 1030, DepDelay: -5 }),
      ...plane(7, {}, { CRSDepTime: 930, Cancelled: 1, DepDelay: 'NA' }, { CRSDepTime: 1300 }),
      ...plane(8, {}, { CRSDepTime: 1301 }),
      ...plane(9, {}, { CRSDepTime: 1000, Origin: 'MDW' }),
      ...plane(10, {}, { CRSDepTime: 830 }),
      ...plane(11, {}, { DayofMonth: 2, CRSDepTime: 1000 }),
      ...plane(12, { TailNum: 'ÿNKNO¿' }, { TailNum: 'ÿNKNO¿', CRSDepTime: 1000 }),
      ...plane(13, { Diverted: 1, ArrDelay: 'NA' }, { CRSDepTime: 1000 }),
      ...plane(14, {}, { CRSDepTime: 975 }),
    ]),
  )
  expect(knockOn).toMatchObject({
    turnarounds: 4,
    minutesIn: 16 + 32 + 64 + 128,
    minutesPassedOn: 10 + 32 + 0 + 10,
  })
  expect(byHour.slots[0]).toMatchObject({ at: 0, flights: 1, p50: 500 })
  expect(byHour.slots.at(-1)).toMatchObject({ at: null, flights: 1 })
  expect(byHour.best).toBeNull()
})

test('a plane table may repeat tail numbers, and call its columns anything', async () => {
  const table = fileOf(
    'id,made\nN1,1990\nN1,1990\nN2,1980\nN2,2000\nN3,0000\nN4,None\nN5,2005\nN6,2004\nN6,\n0,1950\n',
    'fleet.csv',
  )
  const tails = ['N1', 'N2', 'N3', 'N4', 'N5', 'N6', 'N7', '0', '']
  const csv = flightsCsv(tails.map((TailNum, index) => ({ TailNum, ArrDelay: index })))
  await expect(reportOn(csv, '--planes', table)).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give --plane-tail one of: id, made.'),
  })
  const report = await reportOn(csv, '--planes', table, '--plane-tail', 'id', '--plane-year', 'made')
  expect(report.ageMatches).toMatchObject({
    flights: 9,
    matched: 2,
    noBuildYear: 3,
    builtAfterFlight: 1,
    notListed: 1,
    noTailNumber: 2,
  })
  expect(report.delayByAge).toEqual([
    { age: 0, arrivals: 1, meanArrDelay: 5 },
    { age: 14, arrivals: 1, meanArrDelay: 0 },
  ])
})

test('columns are found in any letter case, and cards that lack theirs say why', async () => {
  const csv = yearCsv(2004, 3000)
  const [usual, odd] = await Promise.all([
    reportOn(csv),
    reportOn(
      csv
        .replace(/.*/, (header) =>
          header.toLowerCase().replace('dayofmonth', 'Day_Of_Month').replace('uniquecarrier', 'x'),
        )
        .replace(/,0,0,0,0,0\n/, ',some,0,0,0,0\n'),
    ),
  ])
  expect(odd.unavailable).toMatchObject({
    busiestCarriers: 'There is no column UniqueCarrier.',
    delayCauses: 'carrierdelay is of type text, and should hold numbers. Change its type.',
  })
  for (const name of ['byHour', 'traffic', 'cancellations', 'ageMatches', 'knockOn'])
    expect(odd[name]).toEqual(usual[name])
  expect(odd.overview).toEqual({ ...usual.overview, weatherShare: null })
})

test('one flight, with a date that does not exist', async () => {
  const report = await reportOn(flightsCsv([{ Month: 2, DayofMonth: 30 }]))
  expect(report.overview).toMatchObject({ flights: 1, days: 0, first: null })
  expect(report.byMonth.slots).toMatchObject([{ at: 2, flights: 1 }])
  expect([report.traffic, report.knockOn, report.comparison]).toEqual([null, null, null])
})

test('a code is only ever a value', async () => {
  const code = "A'); --"
  const report = await reportOn(flightsCsv([{ UniqueCarrier: code }, {}]), '--carrier', code)
  expect([report.overview.flights, report.followed.flights]).toEqual([1, 1])
})

test('the summary is readable, also when no flight is chosen', async () => {
  const file = fileOf(yearCsv(2004, 30_000), '2004.csv')
  const [all, none] = [await printed('flights', file), await printed('flights', file, '--airport', 'ZZZ')]
  expect(all).toMatch(/By weekday\n {2}Saturday is best: 9 in 10 flights/)
  expect(all).toMatch(/Airports that pass delay on\n {2}ORD passes on the most/)
  expect(all).toMatch(/lower bound/)
  expect(none).toMatch(/^2004.csv · Flights to or from ZZZ\n\nOverview\n {2}No flight is among those chosen/)
})

test('Parquet with floats and booleans gives the same report as the text', async () => {
  const csv = fileOf(yearCsv(2004, 3000), '2004.csv')
  const parquet = join(newFolder(), '2004.parquet')
  const floats = ['CRSDepTime', 'CRSArrTime', 'DepDelay', 'ArrDelay', 'WeatherDelay'].map(
    (name) => `${name}::DOUBLE AS ${name}`,
  )
  const retyped = `* REPLACE (${floats}, Cancelled::BOOLEAN AS Cancelled)`
  await database.rows(
    `COPY (SELECT ${retyped} FROM read_csv('${csv}', nullstr = ['NA', ''])) TO '${parquet}'`,
  )
  expectSame(await reported('flights', parquet), await reported('flights', csv))
})

test('a header alone gives reasons and no figures', async () => {
  const { overview, unavailable } = await reportOn(flightsCsv([]))
  expect([overview, unavailable.overview]).toEqual([null, 'Year is missing in every row.'])
})

test('a category gives the same report as its files', async () => {
  const store = newFolder()
  const files = [2003, 2004].map((year) => join(store, `${year}.csv.gz`))
  for (const [index, file] of files.entries()) writeFileSync(file, gzipSync(yearCsv(2003 + index, 2000)))
  await sluice('catalog', 'rule', 'add', store, '*.csv.gz', 'years')
  const report = await reported('flights', '--store', store, '--category', 'years')
  expect(report.overview.flights).toBe(4000)
  expectSame(report, await reported('flights', ...files))
})

test.each([
  [['--route', 'JFK'], 2, /two airports/],
  [['--period', '2004-03-01'], 2, /whole years or months/],
  [['--compare', '2004'], 2, /twice/],
  [['--compare', '2004', '--compare', 'May'], 2, /“May” is not a period/],
  [[], 1, /does not have the columns of the Data Expo flights/],
])('%j is refused', (flags, code, message) =>
  expect(reportOn('a,b\n1,2\n', ...flags)).rejects.toMatchObject({
    code,
    stderr: expect.stringMatching(message),
  }),
)

test('a period is made of real dates, in order', () => {
  expect(parseSpan('2004-02-29 .. 2004')).toEqual({ from: '2004-02-29', to: '2004' })
  const wrong = ['2003-02-29', '2004-13', '2005..2004', '04', '2004..', '2001..2002..2003', "2004'"]
  expect(wrong.filter(parseSpan)).toEqual([])
})
