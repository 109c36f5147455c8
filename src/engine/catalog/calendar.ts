import type { Calendar, CalendarSlot, DateUnit } from '../../contract/catalog.ts'
import { type FileDate, UNDATED } from './file-date.ts'
import { originalName } from './names.ts'
import { median, oddSizes } from './odd-sizes.ts'
import { modeOf, rhythmOf, slotOf, slotText } from './rhythm.ts'

export interface DatedFile {
  path: string
  date: FileDate
  bytes: number
}

const NEIGHBOURS = 7
const CYCLES: Record<DateUnit, number[]> = { hour: [24, 24 * 7], day: [7], month: [12], year: [] }

/** The same file packed in two ways, or saved twice. */
function holdsTwins(files: DatedFile[]): boolean {
  return new Set(files.map(({ path }) => originalName(path))).size < files.length
}

/** Only where the dates around it agree on how many files a date has. */
function holdsTooMany(counts: number[], index: number): boolean {
  const before = counts.slice(Math.max(0, index - NEIGHBOURS), index)
  const after = counts.slice(index + 1, index + 1 + NEIGHBOURS)
  const near = [...before, ...after]
  const { value, count } = modeOf(near)
  // A feed that has gone over to more files a date stays there.
  const isNewLevel = [before, after].some(
    (side) => side.length >= 3 && side.every((other) => other >= counts[index]),
  )
  return count > 0 && counts[index] > value && count >= near.length * (value === 1 ? 0.6 : 0.8) && !isNewLevel
}

/** `files` are in order of date. */
export function calendarOf(files: DatedFile[]): Calendar | null {
  const dated = files.filter(({ date }) => date !== UNDATED)
  const rhythm = rhythmOf(Float64Array.from(dated.map(({ date }) => date)))
  if (!rhythm) return null
  const { unit, words, missing, breaks } = rhythm
  const filled = [...Map.groupBy(dated, ({ date }) => slotOf(date, unit))].map(([slot, held]) => ({
    slot,
    held,
    bytes: held.reduce((sum, { bytes }) => sum + bytes, 0),
  }))
  const counts = filled.map(({ held }) => held.length)
  const odd = oddSizes(filled, CYCLES[unit])
  const slots = new Map<number, Omit<CalendarSlot, 'date'>>()
  filled.forEach(({ slot, held, bytes }, index) => {
    const isDuplicate = held.length > 1 && (holdsTwins(held) || holdsTooMany(counts, index))
    const flag = isDuplicate ? 'duplicate' : odd.get(slot)
    slots.set(slot, { files: held.length, bytes, flags: flag ? [flag] : [] })
  })
  for (const slot of missing) slots.set(slot, { files: 0, bytes: 0, flags: ['gap'] })
  return {
    unit,
    rhythm: words,
    usualBytes: Math.round(median(filled.map(({ bytes }) => bytes))),
    slots: [...slots]
      .sort(([a], [b]) => a - b)
      .map(([slot, facts]) => ({ date: slotText(slot, unit), ...facts })),
    breaks: breaks.map(([from, to]) => ({ after: slotText(from, unit), before: slotText(to, unit) })),
  }
}
