import type { Dimension, Slot } from './charts.ts'
import type { Filter } from './view.ts'

/** Where a number's or a time's text lies on its scale. */
export function placeOf(text: string): number {
  const [, year, month, day, hour = 0, minute = 0, second = 0] =
    /^(\d{4,})-(\d\d)-(\d\d)(?: (\d\d):(\d\d):([\d.]+))?/.exec(text) ?? []
  if (!year) return Number(text)
  const midnight = new Date(0).setUTCFullYear(Number(year), Number(month) - 1, Number(day)) / 1000
  return midnight + 3600 * Number(hour) + 60 * Number(minute) + Number(second)
}

export const isOther = ({ value, range }: Slot): boolean => value === undefined && !range

/** The filter for exactly the rows of these slots. Of ranges, it takes in those between them too. */
export function filterFor(column: string, { slots }: Dimension, chosen: number[]): Filter {
  const picked = slots.filter((_, index) => chosen.includes(index))
  const ranges = picked.flatMap(({ range }) => range ?? [])
  if (ranges.length > 0) return { column, op: 'between', ...ranges.at(-1)!, from: ranges[0].from }
  const values = (some: Slot[]): (string | null)[] => some.map(({ value }) => value!)
  return picked.some(isOther)
    ? { column, op: 'not-in', values: values(slots.filter((slot) => !picked.includes(slot))) }
    : { column, op: 'in', values: values(picked) }
}

function keeps(filter: Filter, { value, range }: Slot): boolean {
  const text = range?.from ?? value
  if ('values' in filter) return (text !== undefined && filter.values.includes(text)) === (filter.op === 'in')
  if (filter.op !== 'between') return true
  const [place, from, to] = [text ?? 'NaN', filter.from, filter.to].map(placeOf)
  return place >= from && (filter.closed ? place <= to : place < to)
}

/** Whether each slot is among those that a brush picks. Undefined if it says nothing of the column. */
export function slotsKept(column: string, { slots }: Dimension, brush: Filter[]): boolean[] | undefined {
  const filters = brush.filter((filter) => filter.column === column)
  if (filters.length === 0) return undefined
  return slots.map((slot) => filters.every((filter) => keeps(filter, slot)))
}
