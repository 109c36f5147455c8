import type { Axis } from '../charts.ts'
import type { Step } from '../steps.ts'
import { count, type Inquiry, number, read, type Read, type Reader, text } from './card.ts'
import { DATE_FIELDS, type Field, fieldProblem, take } from './columns.ts'
import {
  chosen,
  compute,
  fieldsOf,
  FLIGHTS,
  group,
  inPeriod,
  keep,
  LATE,
  MAKE_DATE,
  present,
  ratio,
  sum,
} from './steps.ts'

export const DELAY_CAUSES = {
  CarrierDelay: 'Carrier',
  WeatherDelay: 'Weather',
  NASDelay: 'Air traffic system',
  SecurityDelay: 'Security',
  LateAircraftDelay: 'Late aircraft',
}
export const CAUSE_FIELDS = Object.keys(DELAY_CAUSES) as (keyof typeof DELAY_CAUSES)[]
const SUMMED: Field[] = ['Cancelled', 'Diverted', 'DepDelay', 'ArrDelay', ...CAUSE_FIELDS]
export const DAY = 86_400_000
/** The longest spans, in days, that are shown by day and by month. */
const [QUARTER, FIVE_YEARS] = [92, 1827]

/** One pass over the chosen flights, which many cards share: their sums for each day and cancellation code. */
export function byDay({ columns, only }: Inquiry): Step[] {
  return [
    ...take(columns, [...DATE_FIELDS, 'CancellationCode', ...SUMMED, ...fieldsOf(only)]),
    ...chosen(only),
    compute('Late', `ArrDelay >= ${LATE}`),
    group(
      [...DATE_FIELDS, 'CancellationCode'],
      FLIGHTS,
      { of: 'count', column: 'DepDelay', name: 'Departures' },
      { of: 'count', column: 'ArrDelay', name: 'Arrivals' },
      ...['Late', ...SUMMED].map((column) => sum(column)),
    ),
    MAKE_DATE,
    // A share of only some of the causes would be too large.
    compute(
      'CausedDelay',
      CAUSE_FIELDS.some((field) => fieldProblem(columns, field))
        ? 'NULL::BIGINT'
        : CAUSE_FIELDS.map((field) => `coalesce(${field}, 0)`).join(' + '),
    ),
  ]
}

export const daysInScope = (inquiry: Inquiry): Step[] => [...byDay(inquiry), ...inPeriod(inquiry.period)]

/** Of rows from `byDay`. `TOTALS` reads the result. */
export const totalled = (by: string[]): Step[] => [
  group(
    by,
    ...['Flights', 'Departures', 'Arrivals', 'Late', ...SUMMED, 'CausedDelay'].map((column) => sum(column)),
  ),
  ratio('MeanDepDelay', 'DepDelay', 'Departures'),
  ratio('MeanArrDelay', 'ArrDelay', 'Arrivals'),
  ratio('WeatherShare', 'WeatherDelay', 'CausedDelay'),
]

export const TOTALS = {
  flights: count('Flights'),
  cancelled: number('Cancelled'),
  diverted: number('Diverted'),
  arrivals: count('Arrivals'),
  lateArrivals: count('Late'),
  meanDepDelay: number('MeanDepDelay'),
  meanArrDelay: number('MeanArrDelay'),
  weatherShare: number('WeatherShare'),
}
export type Totals = Read<typeof TOTALS>

/** The days in the period on which the data has any flight, chosen or not. */
export async function daysCovered(inquiry: Inquiry): Promise<string[]> {
  const steps = [...daysInScope({ ...inquiry, only: {} }), keep(present('Date')), group(['Date'])]
  return (await read(inquiry, steps, { date: text('Date') })).map(({ date }) => date)
}

export interface Grain {
  unit: 'day' | 'month' | 'year'
  /** They make the column `Start` of `Date`. */
  steps: Step[]
  axis: Axis
  /** Reads `Start` as its year, month or day. */
  period: Reader<string>
}

/** How finely the period is shown over time. */
export async function grainOf(inquiry: Inquiry, coarsest: 'month' | 'year'): Promise<Grain> {
  const days = await daysCovered(inquiry)
  const span = (Date.parse(days.at(-1)!) - Date.parse(days[0])) / DAY + 1
  const unit = span > FIVE_YEARS ? coarsest : span > QUARTER ? 'month' : 'day'
  const part = unit === 'day' ? 'date' : (`${unit}-start` as const)
  return {
    unit,
    steps: [keep(present('Date')), { kind: 'date-part', column: 'Date', part, name: 'Start' }],
    axis: { column: 'Start', unit, label: 'Date' },
    period: ['Start', (start) => start!.slice(0, { year: -6, month: -3, day: undefined }[unit])],
  }
}
