import { counted, formatCount, formatShare } from '../count-words.ts'
import type { Step } from '../steps.ts'
import { count, type Inquiry, type Made, number, read, type Read, text, total } from './card.ts'
import { DATE_FIELDS, type Field, fieldProblem, take } from './columns.ts'
import {
  atLeast,
  chosen,
  compute,
  fieldsOf,
  group,
  inPeriod,
  keep,
  largest,
  LATE,
  MAKE_DATE,
  present,
  ratio,
  ROUTE,
  sum,
  withoutPlaceholders,
} from './steps.ts'
import { choiceOf } from './traffic.ts'
import { minutes, tenths } from './words.ts'

export const TURN_FIELDS: Field[] = [
  'TailNum',
  'CRSDepTime',
  'CRSArrTime',
  'DepDelay',
  'ArrDelay',
  'Origin',
  'Dest',
]
/** A plane that is due to stand for longer is parked, and not turned round. */
const LONGEST_TURN_HOURS = 4
/** Where the bands of arrival delay start, in minutes. Flights below the first are in band 0. */
const BANDS = [LATE, 30, 45, 60, 90, 120, 180]
const LISTED = 50
/** A ranking needs this many late arrivals, or this share of them all if that is more. */
const FEWEST = { count: 10, share: 1 / 5000 }
const NO_TURNS = `No plane here is due to leave within ${LONGEST_TURN_HOURS} hours from where it landed, so there is nothing to follow.`
const DEFINITION = `Of an arrival ${LATE} min late or more, the delay passed on is that of the plane’s next departure, up to the arrival’s own.`

const clock = (column: string, name: string): Step => ({
  kind: 'clock',
  column,
  name,
  date: 'Date',
  misfits: 'missing',
})

/**
 * Sums over turnarounds, by the arriving flight's `Origin` and `Dest` and its band of delay. This is the report's
 * one sort of all flights, so a period and places are picked from its result.
 */
function turnarounds({ columns, only: { carrier, ...places }, period, placeholders }: Inquiry): Step[] {
  const months = period ? ['Year', 'Month'] : []
  const cancelled: Field[] = fieldProblem(columns, 'Cancelled') ? [] : ['Cancelled']
  const before = { Origin: 'CameFrom', Dest: 'LandedAt', Arrives: 'Landed', ArrDelay: 'Inbound' }
  return [
    ...take(columns, [...DATE_FIELDS, ...TURN_FIELDS, ...cancelled, ...fieldsOf({ carrier })]),
    ...chosen({ carrier }),
    ...cancelled.map((): Step => ({
      kind: 'filter',
      conditions: [],
      expression: 'Cancelled::BOOLEAN',
      exclude: true,
    })),
    withoutPlaceholders(placeholders),
    MAKE_DATE,
    clock('CRSDepTime', 'Departs'),
    clock('CRSArrTime', 'Arrives'),
    keep(present('TailNum'), present('Departs')),
    // By local clocks a short flight west lands a little before it left. Any more than that is the next day.
    compute(
      'Arrives',
      'CASE WHEN Arrives < Departs - INTERVAL 2 HOUR THEN Arrives + INTERVAL 1 DAY WHEN Arrives >= Departs + INTERVAL 22 HOUR THEN Arrives - INTERVAL 1 DAY ELSE Arrives END',
    ),
    { kind: 'choose', columns: [...months, 'TailNum', 'Departs', 'DepDelay', ...Object.keys(before)] },
    {
      kind: 'previous',
      by: ['TailNum'],
      order: ['Departs'],
      columns: Object.entries(before).map(([column, name]) => ({ column, name })),
    },
    {
      kind: 'filter',
      conditions: [present('Inbound'), present('DepDelay')],
      expression: `Origin = LandedAt AND Departs BETWEEN Landed AND Landed + INTERVAL ${LONGEST_TURN_HOURS} HOUR`,
    },
    compute(
      'Band',
      `CASE ${BANDS.toReversed()
        .map((start) => `WHEN Inbound >= ${start} THEN ${start}`)
        .join(' ')} ELSE 0 END`,
    ),
    compute('PassedOn', 'greatest(least(DepDelay, Inbound), 0)'),
    compute('LeftLate', `DepDelay >= ${LATE}`),
    group(
      [...months, 'CameFrom', 'LandedAt', 'Band'],
      { of: 'count', name: 'Turnarounds' },
      ...['Inbound', 'DepDelay', 'PassedOn', 'LeftLate'].map((column) => sum(column)),
    ),
    { kind: 'rename', names: (['Origin', 'Dest'] as const).map((name) => ({ column: before[name], name })) },
    ...chosen(places),
    ...inPeriod(period),
  ]
}

const afterLateArrivals = (inquiry: Inquiry, by: string[]): Step[] => [
  ...turnarounds(inquiry),
  keep(atLeast('Band', LATE)),
  group(by, sum('Turnarounds', 'LateArrivals'), sum('Inbound'), sum('PassedOn')),
  ratio('Share', 'PassedOn', 'Inbound'),
]

const PASSED = {
  lateArrivals: count('LateArrivals'),
  minutesIn: count('Inbound'),
  minutesPassedOn: count('PassedOn'),
  share: number('Share'),
}
type Passed = Read<typeof PASSED>
const BAND = {
  from: count('Band'),
  turnarounds: count('Turnarounds'),
  leftLate: count('LeftLate'),
  meanArrDelay: count('MeanArrDelay'),
  meanNextDepDelay: count('MeanNextDepDelay'),
}

const passedInAll = async (inquiry: Inquiry): Promise<Passed> =>
  (await read(inquiry, afterLateArrivals(inquiry, []), PASSED))[0]

function bandName(from: number): string {
  const next = BANDS.find((start) => start > from)
  return from === 0 ? `Under ${next} min` : next ? `${from} to ${next - 1} min` : `${from} min or more`
}

export async function knockOn(
  inquiry: Inquiry,
): Promise<Made<Passed & { turnarounds: number; bands: Read<typeof BAND>[] }>> {
  const steps = [
    ...turnarounds(inquiry),
    group(['Band'], ...['Turnarounds', 'LeftLate', 'Inbound', 'DepDelay'].map((column) => sum(column))),
    ratio('MeanArrDelay', 'Inbound', 'Turnarounds'),
    ratio('MeanNextDepDelay', 'DepDelay', 'Turnarounds'),
  ]
  const bands = await read(inquiry, steps, BAND)
  if (bands.length === 0) return NO_TURNS
  const passed = await passedInAll(inquiry)
  const { lateArrivals, minutesIn, minutesPassedOn } = passed
  const all = total(bands, 'turnarounds')
  return {
    figures: { turnarounds: all, ...passed, bands },
    steps,
    chart: {
      kind: 'line',
      x: { column: 'MeanArrDelay', label: 'Mean arrival delay of each band' },
      measure: { of: 'mean', column: 'MeanNextDepDelay', label: 'Mean delay of the next departure' },
    },
    takeaway:
      lateArrivals > 0
        ? `${formatShare(minutesPassedOn, minutesIn)} of a late arrival’s delay carries into the plane’s next departure: ${minutes(minutesPassedOn / lateArrivals)} of ${minutes(minutesIn / lateArrivals)}, on average.`
        : `None of ${counted(all, 'turnaround')} follows a late arrival.`,
    table: {
      headings: ['Arrival delay', 'Turnarounds', 'Next leaves late', 'Its mean delay'],
      rows: bands.map(({ from, turnarounds, leftLate, meanNextDepDelay }) => ({
        label: bandName(from),
        size: (100 * leftLate) / turnarounds,
        cells: [formatCount(turnarounds), formatShare(leftLate, turnarounds), tenths(meanNextDepDelay)],
      })),
    },
    note: `${DEFINITION} A turnaround counts if the plane is due to leave from where it landed, within ${LONGEST_TURN_HOURS} hours.`,
  }
}

export async function passedOn(
  inquiry: Inquiry,
  kind: 'Airport' | 'Route',
): Promise<
  Made<{ rankedBy: Inquiry['ranking']; fewestLateArrivals: number; ranking: (Passed & { name: string })[] }>
> {
  const { lateArrivals } = await passedInAll(inquiry)
  const fewest = Math.max(FEWEST.count, Math.ceil(lateArrivals * FEWEST.share))
  const steps = [
    ...afterLateArrivals(inquiry, kind === 'Route' ? ['Origin', 'Dest'] : ['Dest']),
    keep(atLeast('LateArrivals', fewest)),
    ...largest(inquiry.ranking === 'share' ? 'Share' : 'PassedOn', LISTED),
    ...(kind === 'Route' ? [ROUTE] : []),
  ]
  const ranking = await read(inquiry, steps, { name: text(kind === 'Route' ? kind : 'Dest'), ...PASSED })
  if (ranking.length === 0)
    return `No ${kind.toLowerCase()} has ${fewest} late arrivals whose plane flies on, which a ranking needs.`
  const [first] = ranking
  const share = (row: Passed): string => formatShare(row.minutesPassedOn, row.minutesIn)
  return {
    figures: { rankedBy: inquiry.ranking, fewestLateArrivals: fewest, ranking },
    steps,
    takeaway:
      inquiry.ranking === 'share'
        ? `${first.name} passes on the largest share: ${share(first)} of ${minutes(first.minutesIn)}.`
        : `${first.name} passes on the most: ${minutes(first.minutesPassedOn)}, or ${share(first)} of what arrives.`,
    table: {
      headings: [kind, 'Minutes', 'Share', 'Late arrivals'],
      rows: ranking.map((row) => ({
        label: row.name,
        size: inquiry.ranking === 'share' ? 100 * row.share! : row.minutesPassedOn,
        cells: [formatCount(row.minutesPassedOn), share(row), formatCount(row.lateArrivals)],
        choice: choiceOf(kind, row.name),
      })),
    },
    note: `${kind === 'Route' ? 'The route is that of the late arrival.' : 'The airport is where the plane turns round.'} Each has at least ${counted(fewest, 'late arrival')}.`,
  }
}
