import { counted, formatCount, formatShare } from '../count-words.ts'
import type { FlightChoice } from '../flights.ts'
import { count, highest, type Inquiry, type Made, read, text, total } from './card.ts'
import { DATE_FIELDS, type Field, fieldProblem, take } from './columns.ts'
import { daysCovered, daysInScope, grainOf, totalled, TOTALS, type Totals } from './days.ts'
import {
  compute,
  fieldsOf,
  FLIGHTS,
  group,
  inPeriod,
  inScope,
  largest,
  LATE,
  MAKE_DATE,
  ratio,
  ROUTE,
  sum,
  testsOf,
} from './steps.ts'
import { choiceName, dateName, minutes, NONE, spanName, tenths } from './words.ts'

const LISTED = 50
const HEADLINE_FIELDS: Field[] = ['Cancelled', 'Diverted', 'DepDelay', 'ArrDelay']

interface Overview extends Totals {
  /** On which the data has any flight in the period. */
  days: number
  first: string | null
  last: string | null
}

interface Traffic {
  choice: FlightChoice
  flights: number
  /** By day or by month. `days` are those that the data covers. */
  series: { period: string; flights: number; days: number; flightsPerDay: number }[]
}

export async function overview(inquiry: Inquiry): Promise<Made<Overview>> {
  const steps = [...daysInScope(inquiry), ...totalled([])]
  const [totals] = await read(inquiry, steps, TOTALS)
  const days = await daysCovered(inquiry)
  const { flights, arrivals, lateArrivals } = totals
  if (flights === 0) return 'No flight is among those chosen.'
  const some = (name: string, part: number | null, whole: number) =>
    part === null || whole === 0
      ? { name, value: NONE }
      : { name, value: formatShare(part, whole), detail: counted(part, 'flight') }
  const [first = null, last = null] = [days[0], days.at(-1)]
  return {
    figures: { ...totals, days: days.length, first, last },
    steps,
    takeaway:
      first && last
        ? `The data covers ${counted(days.length, 'day')}: ${spanName({ from: first, to: last })}.`
        : 'No flight has a valid date.',
    headline: [
      { name: 'Flights', value: formatCount(flights) },
      some(`Arrived ${LATE} min late or more`, lateArrivals, arrivals),
      { name: 'Mean departure delay', value: minutes(totals.meanDepDelay) },
      { name: 'Mean arrival delay', value: minutes(totals.meanArrDelay) },
      some('Cancelled', totals.cancelled, flights),
      some('Diverted', totals.diverted, flights),
    ],
    note: HEADLINE_FIELDS.flatMap((field) => fieldProblem(inquiry.columns, field) ?? []).join(' '),
  }
}

/** Flights are marked and not filtered, so that a day without any of them counts as 0. */
export async function traffic(inquiry: Inquiry, choice: FlightChoice): Promise<Made<Traffic>> {
  const tests = testsOf(choice).map(([fields, codes]) => {
    const quoted = codes.map((code) => `'${code.replaceAll("'", "''")}'`)
    return `(${fields.map((field) => `${field} IN (${quoted.join(', ')})`).join(' OR ')})`
  })
  const grain = await grainOf(inquiry, 'month')
  const daily =
    tests.length === 0
      ? daysInScope({ ...inquiry, only: {} })
      : [
          ...take(inquiry.columns, [...DATE_FIELDS, ...fieldsOf(choice)]),
          compute('Chosen', tests.join(' AND ')),
          group(DATE_FIELDS, sum('Chosen', 'Flights')),
          MAKE_DATE,
          ...inPeriod(inquiry.period),
        ]
  const steps = [
    ...daily,
    ...grain.steps,
    group(['Start'], sum('Flights'), { of: 'distinct', column: 'Date', name: 'Days' }),
    ratio('FlightsPerDay', 'Flights', 'Days'),
  ]
  const series = await read(inquiry, steps, {
    period: grain.period,
    flights: count('Flights'),
    days: count('Days'),
    flightsPerDay: count('FlightsPerDay'),
  })
  const flights = total(series, 'flights')
  if (flights === 0)
    return `There are no ${(choiceName(choice) || 'dated flights').replace(/^Flights/, 'flights')} here.`
  const peak = highest(series, ({ flightsPerDay }) => flightsPerDay)
  const daysRate = `${tenths(flights / total(series, 'days'))} a day`
  return {
    figures: { choice, flights, series },
    steps,
    ...(series.length > 1
      ? {
          chart: {
            kind: 'area',
            x: grain.axis,
            measure: { of: 'mean', column: 'FlightsPerDay', label: 'Flights a day' },
          },
          takeaway: `${counted(flights, 'flight')}, or ${daysRate}. The busiest ${grain.unit} was ${dateName(peak.period)}, with ${tenths(peak.flightsPerDay)} a day.`,
          note: 'Scheduled flights, cancelled ones too, for each day that the data covers.',
        }
      : {
          takeaway: `${counted(flights, 'flight')} on ${dateName(peak.period)}. One day shows no change over time.`,
        }),
  }
}

const BUSIEST = {
  Route: { by: ['Origin', 'Dest'], heading: 'Flights' },
  Airport: { by: ['Origin'], heading: 'Departures' },
  Carrier: { by: ['UniqueCarrier'], heading: 'Flights' },
}

export async function busiest(
  inquiry: Inquiry,
  kind: keyof typeof BUSIEST,
): Promise<Made<{ name: string; flights: number }[]>> {
  const { by, heading } = BUSIEST[kind]
  const keys: Field[] = ['Origin', 'Dest', 'UniqueCarrier']
  const steps = [
    ...inScope(inquiry, keys),
    group(keys, FLIGHTS),
    group(by, sum('Flights')),
    ...largest('Flights', LISTED),
    ...(kind === 'Route' ? [ROUTE] : []),
  ]
  const figures = await read(inquiry, steps, {
    name: text(kind === 'Route' ? kind : by[0]),
    flights: count('Flights'),
  })
  const rows = figures.map(({ name, flights }) => ({
    label: name || 'Unknown',
    size: flights,
    cells: [formatCount(flights)],
    choice: name ? choiceOf(kind, name) : undefined,
  }))
  return {
    figures,
    steps,
    takeaway: `${rows[0].label} leads, with ${rows[0].cells[0]} ${heading.toLowerCase()}.`,
    table: { headings: [kind, heading], rows },
  }
}

/** The flights of a route, an airport or a carrier, by the name that it has in a table. */
export function choiceOf(kind: keyof typeof BUSIEST, name: string): FlightChoice {
  const [origin, dest] = name.split(' to ')
  return { Route: { origin, dest }, Airport: { airport: name }, Carrier: { carrier: name } }[kind]
}
