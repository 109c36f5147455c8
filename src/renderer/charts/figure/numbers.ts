import { groupDigits } from '../../ui/values.ts'

const SHORT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 12 })
const isFar = (size: number): boolean => size >= 1e15 || (size > 0 && size < 1e-4)

/** For an axis whose largest number is of `size`. */
export function tickText(value: number, size = Math.abs(value)): string {
  const round = Number(value.toPrecision(14))
  if (isFar(Math.abs(round))) return round.toExponential().replace('+', '')
  if (size < 10_000) return groupDigits(String(round))
  const short = SHORT.format(round)
  return short.length > 6 ? groupDigits(String(round)) : short
}

/** Years and clock numbers stay as they are written. */
export const valueTickText: typeof tickText = (value, size = Math.abs(value)) =>
  size < 10_000 ? tickText(value, size).replace(',', '') : tickText(value, size)

/** To three digits, for where there is little room. */
export const briefText = (value: number): string =>
  tickText(
    Math.abs(value) >= 100 && Math.abs(value) < 10_000 ? Math.round(value) : Number(value.toPrecision(3)),
  )

/** Whole parts keep every digit. Only a long fraction, as of a mean, is rounded. */
export function figureText(text: string | null): string {
  if (text === null) return 'none'
  const [, whole, fraction] = /^(-?\d+)\.(\d{7,})$/.exec(text) ?? []
  if (!fraction || whole.length > 9) return groupDigits(text)
  const value = Number(text)
  return groupDigits(String(Number(Math.abs(value) < 1 ? value.toPrecision(6) : value.toFixed(6))))
}
