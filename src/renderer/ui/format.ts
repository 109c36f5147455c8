import { formatCount } from '../../contract/count-words.ts'

export { counted, formatCount, formatShare } from '../../contract/count-words.ts'

// The window is in English, so its figures are too, whatever the machine's locale.
const THREE_DIGITS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 })
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 })
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB']

export const formatCompact = (count: number): string => COMPACT.format(count)

export const formatMean = (mean: number): string =>
  mean < 1000 ? THREE_DIGITS.format(mean) : formatCount(Math.round(mean))

/** Exact where that is short. */
export const formatBrief = (count: number): string => (count < 100_000 ? formatCount : formatCompact)(count)

export function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3))
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), BYTE_UNITS.length - 1)
  return `${THREE_DIGITS.format(rounded / 1000 ** power)} ${BYTE_UNITS[power]}`
}

export function formatDuration(seconds: number): string {
  if (seconds < 1) return `${Math.max(seconds, 0.1).toFixed(1)} s`
  const whole = Math.round(seconds)
  if (whole < 60) return `${whole} s`
  const minutes = Math.floor(whole / 60)
  return minutes < 60 ? `${minutes} min ${whole % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

/** In this machine's zone, as a file manager would show it. Swedish spells dates in ISO order. */
const MOMENT = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short' })

export const formatMoment = (milliseconds: number): string => MOMENT.format(milliseconds)

export const fileName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

export const contains = (text: string, query: string): boolean =>
  text.toLowerCase().includes(query.trim().toLowerCase())
