/** The calendar repeats after 400 years, which brings any day within the reach of `Date`. */
export const ERA_DAYS = 146_097

/** A day since 1970 as ISO 8601, which has a year 0 and negative years. */
export function isoDay(day: number): string {
  const eras = Math.floor(day / ERA_DAYS)
  const text = new Date((day - eras * ERA_DAYS) * 86_400_000).toISOString()
  const year = Number(text.slice(0, 4)) + 400 * eras
  return `${year < 0 ? '-' : ''}${String(Math.abs(year)).padStart(4, '0')}${text.slice(4, 10)}`
}

/** Respells text that starts with an `isoDay` as DuckDB and the grid do, which count back from 1 BC. */
export function withEra(text: string): string {
  const [, year, day, rest] = /^(-\d+|0000)(-\d\d-\d\d)(.*)/.exec(text) ?? []
  return year ? `${String(1 - Number(year)).padStart(4, '0')}${day} (BC)${rest}` : text
}
