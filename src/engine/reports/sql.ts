import { SluiceError } from '../../contract/errors.ts'
import type { Period } from '../../contract/period.ts'

// Reports keep times as milliseconds since 1970 and months as `year * 12 + month`, which are quick to group by.

export function wholeNumber(value: number): string {
  if (!Number.isSafeInteger(value)) throw new SluiceError('usage', `${value} is not a whole number.`)
  return `(${value})`
}

export function monthOf(time: string): string {
  return `(year(${time}) * 12 + month(${time}) - 1)::INTEGER`
}

export function monthNumber(text: string): number {
  const match = /^(\d{4})-(0[1-9]|1[0-2])$/.exec(text)
  if (!match)
    throw new SluiceError('usage', `“${text}” is not a month.`, { advice: 'Spell it like 2021-03.' })
  return Number(match[1]) * 12 + Number(match[2]) - 1
}

export function monthText(month: number): string {
  return `${String(Math.floor(month / 12)).padStart(4, '0')}-${String((month % 12) + 1).padStart(2, '0')}`
}

/** All from the first to the last, or none if there is no first. */
export function monthsBetween(first: number | null, last: number | null): number[] {
  return first === null || last === null
    ? []
    : Array.from({ length: last - first + 1 }, (_, index) => first + index)
}

export function inPeriod(period: Period | null, month = 'month'): string | null {
  if (!period) return null
  const [from, to] = [monthNumber(period.from), monthNumber(period.to)]
  if (from > to)
    throw new SluiceError('usage', `The period ends before it starts: ${period.from} to ${period.to}.`)
  return `${month} BETWEEN ${from} AND ${to}`
}

export function allOf(...conditions: (string | null | undefined | false)[]): string {
  return (
    conditions
      .filter(Boolean)
      .map((condition) => `(${condition})`)
      .join(' AND ') || 'true'
  )
}

/** `results[i]` where `value` is at most `edges[i]`, and the last result beyond them. It takes a binary search. */
export function stepwise(value: string, edges: number[], results: (number | string)[]): string {
  if (edges.length === 0) return `(${results[0]})`
  const middle = edges.length >> 1
  const below = stepwise(value, edges.slice(0, middle), results.slice(0, middle + 1))
  return `CASE WHEN ${value} <= ${edges[middle]} THEN ${below} ELSE ${stepwise(value, edges.slice(middle + 1), results.slice(middle + 1))} END`
}

/** How many of the rising edges are below `value`. */
export function stepOf(value: string, edges: number[]): string {
  return stepwise(value, edges, [...edges.keys(), edges.length])
}
