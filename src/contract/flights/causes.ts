import { counted, formatCount, formatShare } from '../count-words.ts'
import type { Step } from '../steps.ts'
import { count, highest, type Inquiry, type Made, read, text, total } from './card.ts'
import { CAUSE_FIELDS, daysInScope, DELAY_CAUSES, grainOf } from './days.ts'
import { atLeast, compute, group, keep, LATE, ratio, sum } from './steps.ts'
import { dateName } from './words.ts'

const CODES = { A: 'Carrier', B: 'Weather', C: 'Air traffic system', D: 'Security' }
const UNRECORDED = 'Not recorded'
const SINCE = 'The Data Expo files give causes from June 2003 on.'
const NONE_CANCELLED = 'None of these flights was cancelled.'
const NO_CAUSES = `None of these flights has a delay with a cause. ${SINCE}`

const CAUSE: Step = compute(
  'Cause',
  `CASE CancellationCode ${Object.entries(CODES)
    .map(([code, cause]) => `WHEN '${code}' THEN '${cause}'`)
    .join(' ')} ELSE '${UNRECORDED}' END`,
)

export async function cancellations(inquiry: Inquiry): Promise<Made<{ cause: string; flights: number }[]>> {
  const steps: Step[] = [
    ...daysInScope(inquiry),
    CAUSE,
    group(['Cause'], sum('Cancelled')),
    keep(atLeast('Cancelled', 1)),
    { kind: 'sort', by: [{ column: 'Cancelled', descending: true }] },
  ]
  const figures = await read(inquiry, steps, { cause: text('Cause'), flights: count('Cancelled') })
  if (figures.length === 0) return NONE_CANCELLED
  const all = total(figures, 'flights')
  const recorded = figures.filter(({ cause }) => cause !== UNRECORDED)
  const [first] = recorded
  return {
    figures,
    steps,
    takeaway: first
      ? `${first.cause} is the commonest cause, with ${formatShare(first.flights, total(recorded, 'flights'))} of the cancellations that have one.`
      : `${counted(all, 'cancellation')}, and none has a cause.`,
    table: {
      headings: ['Cause', 'Flights', 'Share'],
      rows: figures.map(({ cause, flights }) => ({
        label: cause,
        size: flights,
        cells: [formatCount(flights), formatShare(flights, all)],
      })),
    },
    note: recorded.length < figures.length ? SINCE : undefined,
  }
}

export async function cancellationsOverTime(
  inquiry: Inquiry,
): Promise<Made<{ period: string; cause: string; cancelled: number; scheduled: number }[]>> {
  const grain = await grainOf(inquiry, 'year')
  const steps: Step[] = [
    ...daysInScope(inquiry),
    ...grain.steps,
    CAUSE,
    group(['Start', 'Cause'], sum('Cancelled'), sum('Flights')),
    { kind: 'group', by: ['Start'], measures: [sum('Flights', 'Scheduled')], keepRows: true },
    keep(atLeast('Cancelled', 1)),
    ratio('Percent', '100 * Cancelled', 'Scheduled'),
  ]
  const figures = await read(inquiry, steps, {
    period: grain.period,
    cause: text('Cause'),
    cancelled: count('Cancelled'),
    scheduled: count('Scheduled'),
  })
  if (figures.length === 0) return NONE_CANCELLED
  const periods = [...Map.groupBy(figures, ({ period }) => period).values()].map((causes) => ({
    ...causes[0],
    cancelled: total(causes, 'cancelled'),
  }))
  const worst = highest(periods, ({ cancelled, scheduled }) => cancelled / scheduled)
  const share = formatShare(worst.cancelled, worst.scheduled)
  return {
    figures,
    steps,
    ...(periods.length > 1
      ? {
          chart: {
            kind: 'bar',
            x: grain.axis,
            color: 'Cause',
            stack: 'stacked',
            measure: { of: 'sum', column: 'Percent', label: '% of flights cancelled' },
          },
          takeaway: `The worst ${grain.unit} was ${dateName(worst.period)}, with ${share} of its flights cancelled.`,
        }
      : { takeaway: `All fall in one ${grain.unit}, ${dateName(worst.period)}: ${share} of its flights.` }),
  }
}

export async function delayCauses(
  inquiry: Inquiry,
): Promise<Made<{ minutes: number; weatherShare: number; causes: { cause: string; minutes: number }[] }>> {
  const steps = [
    ...daysInScope(inquiry),
    group([], ...[...CAUSE_FIELDS, 'CausedDelay'].map((field) => sum(field))),
  ]
  const [sums] = await read(
    inquiry,
    steps,
    Object.fromEntries([...CAUSE_FIELDS, 'CausedDelay'].map((field) => [field, count(field)])),
  )
  const { WeatherDelay: weather, CausedDelay: all } = sums
  if (all <= 0) return NO_CAUSES
  const causes = CAUSE_FIELDS.map((field) => ({ cause: DELAY_CAUSES[field], minutes: sums[field] }))
  return {
    figures: { minutes: all, weatherShare: weather / all, causes },
    steps,
    takeaway: `Weather accounts for ${formatShare(weather, all)} of the minutes of delay that have a cause.`,
    table: {
      headings: ['Cause', 'Minutes', 'Share'],
      rows: causes
        .toSorted((a, b) => b.minutes - a.minutes)
        .map(({ cause, minutes }) => ({
          label: cause,
          size: minutes,
          cells: [formatCount(minutes), formatShare(minutes, all)],
          chosen: cause === DELAY_CAUSES.WeatherDelay,
        })),
    },
    note: `Only arrivals ${LATE} min late or more have causes. Weather means extreme weather: the rest counts under the air traffic system.`,
  }
}

export async function weatherOverTime(
  inquiry: Inquiry,
): Promise<Made<{ period: string; weatherMinutes: number; minutes: number }[]>> {
  const grain = await grainOf(inquiry, 'month')
  const steps = [
    ...daysInScope(inquiry),
    ...grain.steps,
    group(['Start'], sum('WeatherDelay'), sum('CausedDelay')),
    keep(atLeast('CausedDelay', 1)),
    ratio('Percent', '100 * WeatherDelay', 'CausedDelay'),
  ]
  const figures = await read(inquiry, steps, {
    period: grain.period,
    weatherMinutes: count('WeatherDelay'),
    minutes: count('CausedDelay'),
  })
  if (figures.length === 0) return NO_CAUSES
  const peak = highest(figures, ({ weatherMinutes, minutes }) => weatherMinutes / minutes)
  const share = formatShare(peak.weatherMinutes, peak.minutes)
  return {
    figures,
    steps,
    ...(figures.length > 1
      ? {
          chart: {
            kind: 'line',
            x: grain.axis,
            measure: { of: 'mean', column: 'Percent', label: 'Weather, % of delay' },
          },
          takeaway: `The ${grain.unit} with the largest share was ${dateName(peak.period)}, at ${share}.`,
        }
      : { takeaway: `Causes are known for one ${grain.unit} only, ${dateName(peak.period)}: ${share}.` }),
  }
}
