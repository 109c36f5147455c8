import { flightYear } from '../../src/engine/samples/flight-years.ts'

export const SEED = 3

export const yearCsv = (year, rows) => [...flightYear(year, rows, SEED)].join('')

const [HEADER] = flightYear(2004, 0, SEED)
const USUAL = {
  Year: 2004,
  Month: 3,
  DayofMonth: 1,
  DayOfWeek: 1,
  CRSDepTime: 800,
  CRSArrTime: 900,
  UniqueCarrier: 'AA',
  TailNum: 'N1',
  ArrDelay: 0,
  DepDelay: 0,
  Origin: 'JFK',
  Dest: 'ORD',
  Cancelled: 0,
  Diverted: 0,
}

/** A file of flights that differ from a usual one in the given columns. */
export function flightsCsv(flights) {
  const names = HEADER.trim().split(',')
  return (
    HEADER + flights.map((flight) => `${names.map((name) => flight[name] ?? USUAL[name] ?? 'NA')}\n`).join('')
  )
}
