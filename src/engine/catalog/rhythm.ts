import type { DateUnit } from '../../contract/catalog.ts'
import {
  DAY,
  dateOf,
  dateText,
  fieldOf,
  type FileDate,
  HOUR,
  MONTH,
  precisionOf,
  upTo,
  YEAR,
} from './file-date.ts'

/** A slot is a count of units since a fixed start, so that neighbours differ by 1. */
export interface Rhythm {
  unit: DateUnit
  words: string
  /** In order: the slots that should have a file and have none. */
  missing: number[]
  /** The slots on either side of each stretch that is too long to be a gap. */
  breaks: [number, number][]
}

const UNITS: DateUnit[] = ['year', 'month', 'day', 'hour']
const HOUR_MS = 3_600_000
/** A longer stretch without files may be a stray date or a new start, if it is also longer than the feed. */
const LONGEST_GAP: Record<DateUnit, number> = { year: 25, month: 60, day: 366, hour: 24 * 62 }
/** With steps this long, a feed goes by the next larger unit. */
const COARSER_STEP: Record<DateUnit, number> = { year: Infinity, month: 12, day: 28, hour: 20 }
const MAX_GAPS = 100_000
const STEP_WORDS: Record<string, string> = {
  '1 hour': 'hourly',
  '1 day': 'daily',
  '7 day': 'weekly',
  '1 month': 'monthly',
  '3 month': 'quarterly',
  '1 year': 'yearly',
}
/** From 1970-01-01 on. */
const WEEKDAYS = ['Thursday', 'Friday', 'Saturday', 'Sunday', 'Monday', 'Tuesday', 'Wednesday']
const WEEKEND = '2,3'

export function slotOf(date: FileDate, unit: DateUnit): number {
  const year = fieldOf(date, YEAR)
  if (unit === 'year') return year
  const month = (fieldOf(date, MONTH) || 1) - 1
  if (unit === 'month') return year * 12 + month
  const day = Date.UTC(year, month, fieldOf(date, DAY) || 1) / HOUR_MS / 24
  return unit === 'day' ? day : day * 24 + fieldOf(date, HOUR)
}

export function slotText(slot: number, unit: DateUnit): string {
  if (unit === 'year') return String(slot)
  if (unit === 'month') return dateText(dateOf([Math.floor(slot / 12), (slot % 12) + 1]))!
  const text = new Date(slot * HOUR_MS * (unit === 'day' ? 24 : 1)).toISOString()
  return unit === 'day' ? text.slice(0, 10) : text.slice(0, 13).replace('T', ' ')
}

/** The most common value, the least of them in a tie, and how often it occurs. */
export function modeOf(values: ArrayLike<number>): { value: number; count: number } {
  const sorted = new Int32Array(values).sort()
  let mode = { value: 0, count: 0 }
  for (let start = 0, end = 1; start < sorted.length; end++) {
    if (end < sorted.length && sorted[end] === sorted[start]) continue
    if (end - start > mode.count) mode = { value: sorted[start], count: end - start }
    start = end
  }
  return mode
}

function slotsOf(dates: Float64Array, unit: DateUnit): number[] {
  const slots: number[] = []
  let [day, daySlot, last] = [0, 0, NaN]
  for (let index = 0; index < dates.length; index++) {
    const date = dates[index]
    const hour = unit === 'hour' ? fieldOf(date, HOUR) : 0
    // Working out a day's number is the slow part.
    if (upTo(date, DAY) !== day) daySlot = slotOf(date, unit) - hour
    day = upTo(date, DAY)
    if (daySlot + hour !== last) slots.push((last = (daySlot + hour) | 0))
  }
  return slots
}

function remainder(value: number, cycle: number): number {
  return ((value % cycle) + cycle) % cycle
}

/** The phases of a cycle, such as weekdays, that came round at least `rounds` times and hardly ever had a file. */
function restingPhases(slots: number[], missing: number[], cycle: number, rounds: number): number[] {
  const [had, lacked] = [slots, missing].map((group) => {
    const counts = new Array<number>(cycle).fill(0)
    for (const slot of group) counts[remainder(slot, cycle)]++
    return counts
  })
  return [...had.keys()].filter((phase) => lacked[phase] >= rounds && had[phase] * 9 <= lacked[phase])
}

function restingDays(days: number[], missing: number[]): number[] {
  const resting = restingPhases(days, missing, 7, 2)
  return String(resting) === WEEKEND ? resting : restingPhases(days, missing, 7, 4)
}

/** Takes the weekdays and hours on which the feed never runs out of its gaps. */
function withoutRests(rhythm: Rhythm, slots: number[]): Rhythm {
  const { unit, missing } = rhythm
  const dayOf = (slot: number): number => (unit === 'hour' ? Math.floor(slot / 24) : slot)
  const days = new Set(slots.map(dayOf))
  const restDays = restingDays([...days], [...new Set(missing.map(dayOf)).difference(days)])
  const onWorkdays = missing.filter((slot) => !restDays.includes(remainder(dayOf(slot), 7)))
  const restHours = unit === 'hour' ? restingPhases(slots, onWorkdays, 24, 3) : []
  const dayWords =
    String(restDays) === WEEKEND
      ? 'on weekdays'
      : `except on ${restDays.map((day) => WEEKDAYS[day]).join(', ')}`
  const words = [
    rhythm.words === 'daily' && dayWords === 'on weekdays' ? '' : rhythm.words,
    restHours.length > 0 ? 'for part of the day' : '',
    restDays.length > 0 ? dayWords : '',
  ]
  return {
    ...rhythm,
    words: words.filter(Boolean).join(' '),
    missing: onWorkdays.filter((slot) => !restHours.includes(remainder(slot, 24))),
  }
}

function rhythmIn(dates: Float64Array, unit: DateUnit): Rhythm {
  const slots = slotsOf(dates, unit)
  const steps = slots.slice(1).map((slot, index) => slot - slots[index])
  const middleStep = new Int32Array(steps).sort()[(steps.length - 1) >> 1]
  const coarser = (): Rhythm => rhythmIn(dates, UNITS[UNITS.indexOf(unit) - 1])
  if (middleStep >= COARSER_STEP[unit] && (steps.length > 1 || unit === 'hour')) return coarser()

  // A few files say too little to excuse the dates between them.
  const usual = modeOf(steps)
  const isWeek = unit === 'day' && usual.value === 7
  const isSteady = usual.count >= (isWeek ? 2 : 3) && usual.count >= steps.length * (isWeek ? 0.5 : 0.7)
  const step = isSteady ? usual.value : 1
  const longest = Math.max(LONGEST_GAP[unit], slots.length * step)
  const rhythm: Rhythm = {
    unit,
    words: STEP_WORDS[`${step} ${unit}`] ?? `every ${step} ${unit}s`,
    missing: [],
    breaks: [],
  }
  for (let index = 0; index < steps.length && rhythm.missing.length <= MAX_GAPS; index++) {
    const [from, to] = [slots[index], slots[index + 1]]
    if (to - from > longest) rhythm.breaks.push([from, to])
    // A delivery that is a little late leaves no gap.
    else for (let slot = from + step; slot < to - step / 2; slot += step) rhythm.missing.push(slot)
  }
  const isDaily = unit === 'hour' || (unit === 'day' && step === 1)
  const rested = isDaily && rhythm.missing.length > 0 ? withoutRests(rhythm, slots) : rhythm
  const isIrregular =
    rhythm.missing.length > MAX_GAPS ||
    (steps.length >= 6 && middleStep > step && rested.missing.length > slots.length)
  if (!isIrregular) return rested
  return unit === 'hour' ? coarser() : { unit, words: 'irregular', missing: [], breaks: [] }
}

/** How often files come, judged from their sorted dates. Null if there are none. */
export function rhythmOf(dates: Float64Array): Rhythm | null {
  if (dates.length === 0) return null
  const counts = [0, 0, 0, 0]
  for (let index = 0; index < dates.length; index++) counts[Math.min(precisionOf(dates[index]), HOUR) - 1]++
  return rhythmIn(dates, UNITS[counts.indexOf(Math.max(...counts))])
}
