import type { CalendarSlot } from '../../../contract/catalog.ts'
import { counted, formatBytes } from '../../ui/format.ts'
import { FLAGS } from './layout.ts'

const WEEKDAY = new Intl.DateTimeFormat('en-US', { weekday: 'long', timeZone: 'UTC' })

export const withWeekday = (date: string): string =>
  date.length < 10
    ? date
    : `${WEEKDAY.format(new Date(date.slice(0, 10)))} ${date}${date.length > 10 ? ':00' : ''}`

export function describeSlot(slot: CalendarSlot | undefined): string {
  if (!slot) return 'none expected'
  const contents = slot.files ? `${counted(slot.files, 'file')}, ${formatBytes(slot.bytes)}` : 'no file'
  return [contents, ...slot.flags.map((flag) => FLAGS[flag].words)].join(', ')
}
