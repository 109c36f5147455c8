import type { DataType } from '../../contract/data-type.ts'
import { isLongDecimal, isText, type Vector, wordsOf } from './vector.ts'

export const UNITS_IN_A_DAY = { ms: 86_400e3, us: 86_400e6, ns: 86_400e9 } as const

/** For values of 64 bits. It may pass one that is within a float's rounding of a bound. */
function areWithin({ values }: Vector, least: number, most: number): boolean {
  const words = wordsOf(values)
  for (let at = 0; at < words.length; at += 2) {
    const value = words[at + 1] * 2 ** 32 + (words[at] >>> 0)
    if (value < least || value > most) return false
  }
  return true
}

/** Why a leaf's values are not of their type. Stored as they are, they would be cut down, or fail later queries. */
export function misfitOf(type: DataType, vector: Vector): { fault: string; advice: string } | undefined {
  const advice = 'Download or export it again.'
  if (type.kind === 'text' && !isText(vector))
    return {
      fault: 'text, but holds bytes that are not UTF-8',
      advice: 'Have it written again, as UTF-8 or as binary.',
    }
  if (type.kind === 'time' && !areWithin(vector, 0, UNITS_IN_A_DAY[type.unit]))
    return { fault: 'a time of day, but holds a time outside the day', advice }
  if (type.kind !== 'decimal' || isLongDecimal(type)) return undefined
  const most = 10 ** type.precision - 1
  return areWithin(vector, -most, most)
    ? undefined
    : { fault: `a decimal of ${type.precision} digits, but holds a longer one`, advice }
}
