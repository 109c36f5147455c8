import type { Promptness, SiteMark, Timing } from '../../../contract/stack-exchange.ts'

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']
export const SHORT_WEEKDAYS: string[] = WEEKDAYS.map((name) => name.slice(0, 3))
export const HOURS: string[] = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'))

/** A weekday, an hour of the day, or an hour of one weekday. */
export type Slot = Pick<SiteMark, 'weekday' | 'hour'>

export function slotName({ weekday, hour }: Slot): string {
  const day = weekday === undefined ? [] : `${WEEKDAYS[weekday]}s`
  const time = hour === undefined ? [] : `${HOURS[hour]}:00–${HOURS[hour]}:59`
  return [day, time].flat().join(', ')
}

export interface SlotGrid {
  rows: string[]
  columns: string[]
  cells: { slot: Slot; group: Promptness }[][]
}

export function slotGrid(timing: Timing, grain: Timing['grain']): SlotGrid {
  if (grain === 'weekday') {
    const days = timing.promptnessByWeekday.map((group, weekday) => ({ slot: { weekday }, group }))
    return { rows: [''], columns: WEEKDAYS, cells: [days] }
  }
  if (grain === 'hour') {
    const hours = timing.promptnessByHour.map((group, hour) => ({ slot: { hour }, group }))
    return { rows: [''], columns: HOURS, cells: [hours] }
  }
  const cells = timing.promptnessByWeekdayAndHour.map((hours, weekday) =>
    hours.map((group, hour) => ({ slot: { weekday, hour }, group })),
  )
  return { rows: SHORT_WEEKDAYS, columns: HOURS, cells }
}
