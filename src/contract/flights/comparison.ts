import { formatCount, formatShare } from '../count-words.ts'
import type { DaySpan } from '../flights.ts'
import type { Step } from '../steps.ts'
import { count, type Inquiry, type Made, number, read, text } from './card.ts'
import { byDay, DAY, daysCovered, totalled, TOTALS, type Totals } from './days.ts'
import { compute, group, keep, present, ratio, sum } from './steps.ts'
import { minutes, NONE, spanName, tenths } from './words.ts'

/** `days` are those on which the data has any flight. */
type Side = DaySpan & Totals & { days: number; flightsPerDay: number }

const SIDES = ['A', 'B']
/** Longer periods are drawn with the mean of several days to a point. */
const MOST_POINTS = 70
const SIGNED = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1, signDisplay: 'exceptZero' })

const firstDay = ({ from }: DaySpan): string => `${from}-01-01`.slice(0, 10)

function lastDay({ to }: DaySpan): string {
  if (to.length === 10) return to
  const next = new Date(to.length === 4 ? `${to}-12` : to)
  return new Date(next.setUTCMonth(next.getUTCMonth() + 1) - DAY).toISOString().slice(0, 10)
}

/** Reads `2001`, `2001-09` or `2001-09-11`, or two of those around `..`. Undefined if it is none of these. */
export function parseSpan(spelled: string): DaySpan | undefined {
  const [from, to = from, ...more] = spelled.split('..').map((end) => end.trim())
  const isDate = (end: string): boolean =>
    /^\d{4}(-\d\d){0,2}$/.test(end) && Boolean(new Date(end).toJSON()?.startsWith(end))
  const span = { from, to }
  return more.length === 0 && isDate(from) && isDate(to) && firstDay(span) <= lastDay(span) ? span : undefined
}

export const spellSpan = ({ from, to }: DaySpan): string => (from === to ? from : `${from}..${to}`)

/** The last year beside the same months of the year before, or else the two halves of the days. */
function usualSpans(days: string[]): DaySpan[] | undefined {
  if (days.length < 2) return undefined
  const year = Number(days.at(-1)!.slice(0, 4))
  const [earlier, later] = [year - 1, year].map((each) =>
    days.filter((day) => day.startsWith(`${each}-`)).map((day) => day.slice(5, 7)),
  )
  const shared = later.filter((month) => earlier.includes(month))
  if (new Set(shared).size === 12) return [year - 1, year].map((each) => ({ from: `${each}`, to: `${each}` }))
  if (shared.length > 0)
    return [year - 1, year].map((each) => ({ from: `${each}-${shared[0]}`, to: `${each}-${shared.at(-1)}` }))
  const half = days.length >> 1
  return [days.slice(0, half), days.slice(half)].map((some) => ({ from: some[0], to: some.at(-1)! }))
}

/** The daily sums with their `Period`. A day that lies in both periods is there twice. */
async function inPeriods(
  inquiry: Inquiry,
): Promise<{ spans: (DaySpan & { days: number })[]; steps: Step[] } | string> {
  const covered = await daysCovered({ ...inquiry, period: null })
  const spans = (inquiry.compared ?? usualSpans(covered))?.map((span) => {
    const [first, last] = [firstDay(span), lastDay(span)]
    return { ...span, days: covered.filter((day) => day >= first && day <= last).length }
  })
  if (!spans) return 'The data covers one day, so there are no two periods to compare.'
  const uncovered = spans.find(({ days }) => days === 0)
  if (uncovered) return `The data has no flights in ${spanName(uncovered)}.`
  const cases = spans.map(
    (span, side) =>
      `CASE WHEN Date BETWEEN '${firstDay(span)}' AND '${lastDay(span)}' THEN '${SIDES[side]}' END`,
  )
  return {
    spans,
    steps: [
      ...byDay(inquiry),
      compute('Period', `[${cases.join(', ')}]`),
      { kind: 'unnest', column: 'Period' },
      keep(present('Period')),
    ],
  }
}

const share = (part: number | null, whole: number): number | null =>
  part === null || whole === 0 ? null : part / whole

const PERCENT = {
  spell: (value: number): string => formatShare(value, 1),
  change: (by: number): string => `${SIGNED.format(100 * by)} pt`,
}
const MINUTES = { spell: minutes, change: (by: number): string => `${SIGNED.format(by)} min` }
const LINES: [label: string, value: (side: Side) => number | null, words: typeof PERCENT][] = [
  ['Days in the data', ({ days }) => days, { spell: formatCount, change: SIGNED.format }],
  ['Flights', ({ flights }) => flights, { spell: formatCount, change: SIGNED.format }],
  ['Flights a day', ({ flightsPerDay }) => flightsPerDay, { spell: tenths, change: SIGNED.format }],
  ['Arrived late', ({ lateArrivals, arrivals }) => share(lateArrivals, arrivals), PERCENT],
  ['Mean departure delay', ({ meanDepDelay }) => meanDepDelay, MINUTES],
  ['Mean arrival delay', ({ meanArrDelay }) => meanArrDelay, MINUTES],
  ['Cancelled', ({ cancelled, flights }) => share(cancelled, flights), PERCENT],
  ['Diverted', ({ diverted, flights }) => share(diverted, flights), PERCENT],
  ['Weather’s share of delay', ({ weatherShare }) => weatherShare, PERCENT],
]

export async function comparison(inquiry: Inquiry): Promise<Made<Side[]>> {
  const found = await inPeriods(inquiry)
  if (typeof found === 'string') return found
  const steps = [...found.steps, ...totalled(['Period'])]
  const rows = await read(inquiry, steps, { side: text('Period'), ...TOTALS })
  const empty = found.spans.find((_, side) => !rows.some((row) => row.side === SIDES[side]))
  if (empty) return `None of the chosen flights is in ${spanName(empty)}.`
  const [a, b] = rows.map(({ side, ...totals }): Side => {
    const span = found.spans[SIDES.indexOf(side)]
    return { ...span, ...totals, flightsPerDay: totals.flights / span.days }
  })
  const growth = SIGNED.format(100 * (b.flightsPerDay / a.flightsPerDay - 1))
  return {
    figures: [a, b],
    steps,
    takeaway: `From ${spanName(a)} (A) to ${spanName(b)} (B), flights a day changed by ${growth}%, and the mean arrival delay went from ${minutes(a.meanArrDelay)} to ${minutes(b.meanArrDelay)}.`,
    table: {
      headings: ['Figure', ...SIDES, 'Change'],
      rows: LINES.map(([label, value, { spell, change }]) => {
        const [before, after] = [a, b].map(value)
        const cells = [before, after].map((each) => (each === null ? NONE : spell(each)))
        return {
          label,
          size: 0,
          cells: [...cells, before === null || after === null ? NONE : change(after - before)],
        }
      }),
    },
  }
}

export async function comparisonByDay(
  inquiry: Inquiry,
): Promise<Made<{ period: string; date: string; day: number; percentLate: number | null }[]>> {
  const found = await inPeriods(inquiry)
  if (typeof found === 'string') return found
  const [a, b] = found.spans.map(firstDay)
  const steps = [
    ...found.steps,
    group(['Period', 'Date'], sum('Late'), sum('Arrivals')),
    compute('Day', `1 + (Date - CASE Period WHEN 'A' THEN DATE '${a}' ELSE DATE '${b}' END)`),
    ratio('PercentLate', '100 * Late', 'Arrivals'),
    keep(present('PercentLate')),
  ]
  const figures = await read(inquiry, steps, {
    period: text('Period'),
    date: text('Date'),
    day: count('Day'),
    percentLate: number('PercentLate'),
  })
  if (figures.length === 0) return 'None of the chosen flights arrived in these periods.'
  const worst = SIDES.flatMap((side) => {
    const [top] = figures
      .filter(({ period }) => period === side)
      .toSorted((x, y) => y.percentLate! - x.percentLate!)
    return top
      ? `The worst day of ${side} was ${spanName({ from: top.date, to: top.date })}, with ${tenths(top.percentLate)}% late.`
      : []
  })
  return {
    figures,
    steps,
    chart: {
      kind: 'line',
      x: {
        column: 'Day',
        label: 'Day of the period',
        ...(figures.some(({ day }) => day > MOST_POINTS) && { bins: MOST_POINTS }),
      },
      color: 'Period',
      measure: { of: 'mean', column: 'PercentLate', label: '% arriving late' },
    },
    takeaway: worst.join(' '),
  }
}
