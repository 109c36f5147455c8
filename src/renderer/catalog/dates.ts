import type { CategoryTotals } from '../../contract/catalog.ts'
import type { DateRange } from '../../contract/recipe.ts'
import { MONTHS } from '../ui/values.ts'

/** From the finest part to the year, such as `['1', 'Sep', '2014']`. */
function words(date: string): string[] {
  const [day, time] = date.split(' ')
  const [year, month, dayOfMonth] = day.split('-')
  const clock = time?.length === 2 ? `${time}:00` : time
  return [clock, dayOfMonth?.replace(/^0/, ''), MONTHS[Number(month) - 1], year].filter(Boolean)
}

export const spellDate = (date: string): string => words(date).join(' ')

/** Says once what both ends share, as in `1–7 Sep 2014`. */
export function spellRange({ from, to }: DateRange): string {
  if (!from || !to) return from ? `from ${spellDate(from)}` : to ? `until ${spellDate(to)}` : 'all files'
  const [first, last] = [words(from), words(to)]
  if (first.length === last.length)
    while (first.length && first.at(-1) === last[first.length - 1]) first.pop()
  return (first.length ? `${first.join(' ')}–` : '') + last.join(' ')
}

export const dateSpan = ({ first, last }: Pick<CategoryTotals, 'first' | 'last'>): string =>
  first === null ? 'No dates' : first === last ? first : `${first} to ${last}`

/** Either may be the shorter, and then stands for all of its year, month or day. */
export const isWithin = (date: string, { from = '', to = '' }: DateRange): boolean =>
  date >= from.slice(0, date.length) && date.slice(0, to.length) <= to
