// The window is in English, so its figures are too, whatever the machine's locale.
const WHOLE = new Intl.NumberFormat('en-US')
const THREE_DIGITS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 })
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 })
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB']

export const formatCount = (count: number): string => WHOLE.format(count)

export const formatCompact = (count: number): string => COMPACT.format(count)

export const formatMean = (mean: number): string =>
  mean < 1000 ? THREE_DIGITS.format(mean) : WHOLE.format(Math.round(mean))

/** Exact where that is short. */
export const formatBrief = (count: number): string => (count < 100_000 ? WHOLE : COMPACT).format(count)

export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`

export function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3))
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), BYTE_UNITS.length - 1)
  return `${THREE_DIGITS.format(rounded / 1000 ** power)} ${BYTE_UNITS[power]}`
}

/** Never rounds some to none, or most to all. */
export function formatShare(part: number, whole: number): string {
  if (part === 0) return '0%'
  if (part === whole) return '100%'
  const percent = (100 * part) / whole
  if (percent < 0.1) return '<0.1%'
  return percent > 99.9 ? '>99.9%' : `${percent.toFixed(1)}%`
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
