import type { ColumnType } from '../../contract/columns.ts'
import { MAX_DECIMAL_DIGITS, unscaled } from '../columns/numbers.ts'

// DuckDB reads `1e3` and long numbers as floats, and rounds a text to the type that it is cast to.

export const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i
export const NOT_FINITE = /^[+-]?(inf(inity)?|nan)$/i
/** No exact type holds a number of this many digits, or tells it from 0 so far after the point. */
const BEYOND = MAX_DECIMAL_DIGITS + 1

/** A number times ten to the `scale`, rounded down. */
export function unitsOf(number: string, scale: number): { units: bigint; isExact: boolean } {
  const size = Math.abs(Number(number))
  const sign = number[0] === '-' ? '-' : ''
  const isTiny = size < Number(`1e-${BEYOND}`) && /^[^e]*[1-9]/i.test(number)
  const text = isTiny ? `${sign}1e-${BEYOND}` : size > Number(`1e${BEYOND}`) ? `${sign}1e${BEYOND}` : number
  const spare = BEYOND + text.length
  const [all, unit] = [unscaled(text, scale + spare), 10n ** BigInt(spare)]
  return { units: all / unit - BigInt(all % unit < 0n), isExact: all % unit === 0n }
}

/** Whether a cast would cut off some of a time's text. */
export function isFinerThan({ kind, nanoseconds }: ColumnType, text: string): boolean {
  if (kind === 'date') return /\d[ T][0:.]*[1-9]/.test(text)
  if (kind !== 'timestamp' && kind !== 'instant') return false
  return (nanoseconds ? /\.\d{9}0*[1-9]/ : /\.\d{6}0*[1-9]/).test(text)
}
