import type { Calendar, CalendarSlot, DateUnit } from '../../../contract/catalog.ts'
import { MONTHS } from '../../ui/values.ts'
import { spellDate } from '../dates.ts'

/** A day of hours, a month of days, a year of months or a decade of years. */
export interface CalendarRow {
  /** What all its dates start with. */
  prefix: string
  label: string
  dates: string[]
}

interface Shape {
  prefixLength: number
  headings: string[]
  label(prefix: string): string
  dates(prefix: string): string[]
}

const numbers = (first: number, count: number): string[] =>
  Array.from({ length: count }, (_, index) => String(first + index))

const below = (stem: string, first: number, count: number): string[] =>
  numbers(first, count).map((number) => stem + number.padStart(2, '0'))

const daysIn = (month: string): number =>
  new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)), 0)).getUTCDate()

export const SHAPES: Record<DateUnit, Shape> = {
  hour: {
    prefixLength: 10,
    headings: below('', 0, 24),
    label: spellDate,
    dates: (day) => below(`${day} `, 0, 24),
  },
  day: {
    prefixLength: 7,
    headings: numbers(1, 31),
    label: spellDate,
    dates: (month) => below(`${month}-`, 1, daysIn(month)),
  },
  month: { prefixLength: 4, headings: MONTHS, label: spellDate, dates: (year) => below(`${year}-`, 1, 12) },
  year: {
    prefixLength: 3,
    headings: numbers(0, 10).map((digit) => `…${digit}`),
    label: (decade) => `${decade}0s`,
    dates: (decade) => numbers(0, 10).map((digit) => decade + digit),
  },
}

/** Rows without a slot are left out, so that one stray date does not add centuries. */
export function calendarRows({ unit, slots }: Calendar): CalendarRow[] {
  const { prefixLength, label, dates } = SHAPES[unit]
  const prefixes = new Set(slots.map(({ date }) => date.slice(0, prefixLength)))
  return [...prefixes].map((prefix) => ({ prefix, label: label(prefix), dates: dates(prefix) }))
}

export type Flag = CalendarSlot['flags'][number]

/** The most serious first. Each has a sign, so that none is told by colour alone. */
export const FLAGS: Record<Flag, { sign: string; words: string; count(dates: number): string }> = {
  gap: { sign: '×', words: 'gap', count: (dates) => (dates === 1 ? 'gap' : 'gaps') },
  duplicate: { sign: '+', words: 'duplicate', count: (dates) => (dates === 1 ? 'duplicate' : 'duplicates') },
  small: { sign: '↓', words: 'unusually small', count: () => 'unusually small' },
  large: { sign: '↑', words: 'unusually large', count: () => 'unusually large' },
}
