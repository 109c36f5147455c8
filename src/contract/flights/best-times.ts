import { counted, formatCount } from '../count-words.ts'
import { type Quantile, QUANTILES } from '../flights.ts'
import type { Step } from '../steps.ts'
import { count, type Inquiry, type Made, number, read } from './card.ts'
import type { Field } from './columns.ts'
import { atLeast, FLIGHTS, group, inScope, keep, present } from './steps.ts'
import { minutes, whole } from './words.ts'

type Slot = Record<Quantile, number> & { at: number | null; flights: number }

interface BestTime {
  /** What `best` and `worst` go by. They are null unless two slots have `fewestFlights`. */
  quantile: number
  fewestFlights: number
  best: number | null
  worst: number | null
  /** Those with a departure delay. `at` is null for flights that have no valid one of these. */
  slots: Slot[]
}

const KEYS = Object.keys(QUANTILES) as Quantile[]
const SHARES: Record<Quantile, string> = {
  p50: 'half of the',
  p90: '9 in 10',
  p99: '99 in 100',
  p999: '999 in 1,000',
  p9999: '9,999 in 10,000',
}

const named = (options: Intl.DateTimeFormatOptions, month: number, day: number): string =>
  new Date(2001, month - 1, day).toLocaleDateString('en-US', options)

const TIMES: Record<
  'Hour' | 'Weekday' | 'Month',
  { field: Field; steps: Step[]; key: string; axis: string; name(at: number): string }
> = {
  Hour: {
    field: 'CRSDepTime',
    steps: [
      { kind: 'clock', column: 'CRSDepTime', name: 'Scheduled', misfits: 'missing' },
      { kind: 'date-part', column: 'Scheduled', part: 'hour', name: 'Hour' },
    ],
    key: 'Hour',
    axis: 'Scheduled hour',
    name: (hour) => `${String(hour).padStart(2, '0')}:00`,
  },
  Weekday: {
    field: 'DayOfWeek',
    steps: [],
    key: 'DayOfWeek',
    axis: 'Weekday, from Monday',
    // The year 2001 began on a Monday.
    name: (day) => (day >= 1 && day <= 7 ? named({ weekday: 'long' }, 1, day) : String(day)),
  },
  Month: {
    field: 'Month',
    steps: [],
    key: 'Month',
    axis: 'Month',
    name: (month) => (month >= 1 && month <= 12 ? named({ month: 'long' }, month, 1) : String(month)),
  },
}

/** Of this many flights, one lies beyond the quantile. */
const oneBeyond = (key: Quantile): number => Math.round(1 / (1 - QUANTILES[key]))

export async function bestTime(inquiry: Inquiry, time: keyof typeof TIMES): Promise<Made<BestTime>> {
  const { field, key, axis, name } = TIMES[time]
  const { quantile } = inquiry
  const steps = [
    ...inScope(inquiry, [field, 'DepDelay']),
    keep(present('DepDelay')),
    ...TIMES[time].steps,
    group(
      [key],
      FLIGHTS,
      ...KEYS.map((name) => ({ of: 'quantile' as const, column: 'DepDelay', at: QUANTILES[name], name })),
    ),
  ]
  const readers = Object.fromEntries(KEYS.map((each) => [each, count(each)])) as Record<
    Quantile,
    ReturnType<typeof count>
  >
  const slots = await read(inquiry, steps, { at: number(key), flights: count('Flights'), ...readers })
  if (slots.length === 0) return 'None of these flights has a departure delay.'

  const fewestFlights = Math.max(100, 10 * oneBeyond(quantile))
  const ranked = slots
    .filter(({ at, flights }) => at !== null && flights >= fewestFlights)
    .sort((a, b) => [quantile, ...KEYS].map((each) => a[each] - b[each]).find(Boolean) ?? 0)
  const [best, worst] = ranked.length > 1 ? [ranked[0], ranked.at(-1)!] : []
  const noun = time.toLowerCase()
  const label = ({ at }: Slot): string => (at === null ? 'Unknown' : name(at))
  const isThin = ({ flights }: Slot, each: Quantile): boolean => flights < oneBeyond(each)
  const notes = [
    'Minutes of departure delay that this share of flights stays within.',
    slots.some((slot) => isThin(slot, 'p9999')) &&
      'A figure in brackets rests on too few flights for its quantile.',
    best &&
      ranked.length < slots.length &&
      `The chart and the ranking leave out ${noun}s of under ${counted(fewestFlights, 'flight')}.`,
  ]
  return {
    figures: {
      quantile: QUANTILES[quantile],
      fewestFlights,
      best: best?.at ?? null,
      worst: worst?.at ?? null,
      slots,
    },
    steps: best ? [...steps, keep(present(key), atLeast('Flights', fewestFlights))] : steps,
    chart: best && {
      kind: 'bar',
      x: { column: key, label: axis },
      measure: { of: 'max', column: quantile, label: `Departure delay, quantile ${QUANTILES[quantile]}` },
    },
    takeaway:
      best && worst
        ? `${label(best)} is best: ${SHARES[quantile]} flights leave with a delay of at most ${minutes(best[quantile])}. ${label(worst)} is worst, at ${minutes(worst[quantile])}.`
        : slots.length === 1
          ? `All these flights share one ${noun}, so none is best.`
          : `Too few flights to tell: this quantile needs two ${noun}s with ${counted(fewestFlights, 'flight')} each.`,
    table: {
      headings: [time, 'Flights', ...KEYS.map((each) => String(QUANTILES[each]))],
      rows: slots.map((slot) => ({
        label: label(slot),
        size: ranked.includes(slot) ? Math.max(slot[quantile], 0) : 0,
        cells: [
          formatCount(slot.flights),
          ...KEYS.map((each) => (isThin(slot, each) ? `(${whole(slot[each])})` : whole(slot[each]))),
        ],
        chosen: slot === best,
      })),
    },
    note: notes.filter(Boolean).join(' '),
  }
}
