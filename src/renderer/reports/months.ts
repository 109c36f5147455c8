import type { Period } from '../../contract/period.ts'
import type { Plot, Series, Span, Tick } from '../charts/plot.ts'
import { MONTHS } from '../ui/values.ts'

export const monthName = (month: string): string =>
  `${MONTHS[Number(month.slice(-2)) - 1]} ${month.slice(0, -3)}`

export const periodName = ({ from, to }: Period): string =>
  from === to ? monthName(from) : `${monthName(from)} – ${monthName(to)}`

export function nextMonth(month: string): string {
  const date = new Date(`${month}-01T00:00Z`)
  date.setUTCMonth(date.getUTCMonth() + 1)
  return date.toISOString().slice(0, 7)
}

/** Every month from the earliest of `some` to the latest, so that time runs evenly along a chart. */
export function monthsAcross(some: string[]): string[] {
  const sorted = some.toSorted()
  const months = sorted.slice(0, 1)
  while (months.length > 0 && months.at(-1)! < sorted.at(-1)!) months.push(nextMonth(months.at(-1)!))
  return months
}

function monthTicks(months: string[]): Tick[] {
  const years = months.flatMap((month, at) => (month.endsWith('-01') ? { at, label: month.slice(0, 4) } : []))
  return years.length > 2 ? years : months.map((month, at) => ({ at, label: monthName(month) }))
}

export const monthlyPlot = (months: string[], series: Series[]): Plot => ({
  titles: months.map(monthName),
  axis: { ticks: monthTicks(months) },
  series,
})

/** The marks of a monthly plot that a period covers. */
export function spanOf(months: string[], period: Period | null): Span | undefined {
  if (!period) return undefined
  const first = months.findIndex((month) => month >= period.from)
  const last = months.findLastIndex((month) => month <= period.to)
  return first < 0 || last < first ? undefined : [first, last]
}

export const periodOf = (months: string[], [first, last]: Span): Period => ({
  from: months[first],
  to: months[last],
})
