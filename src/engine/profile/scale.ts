import type { ColumnType } from '../../contract/columns.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'
import { unitsPerSecond } from '../columns/typed.ts'
import { isoDay, withEra } from '../text/days.ts'
import { decimalText } from '../text/decimal.ts'

/**
 * A value of an ordered type: a float, or a whole count of the type's unit (days, microseconds, a decimal's last
 * digit). A count is a bigint only where a number could not hold it.
 */
export type Key = number | bigint

export function asKey(count: bigint): Key {
  const number = Number(count)
  return Number.isSafeInteger(number) ? number : count
}

export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor - (dividend % divisor < 0n ? 1n : 0n)
}

export function keyToSeconds(key: Key, type: ColumnType): number {
  return type.kind === 'date'
    ? Number(key) * SECONDS_PER_DAY
    : Number(floorDivide(BigInt(key), BigInt(unitsPerSecond(type))))
}

export function secondsToKey(seconds: number, type: ColumnType): Key {
  return type.kind === 'date'
    ? seconds / SECONDS_PER_DAY
    : asKey(BigInt(seconds) * BigInt(unitsPerSecond(type)))
}

function timeText(key: Key, type: ColumnType): string {
  const seconds = keyToSeconds(key, type)
  const day = Math.floor(seconds / SECONDS_PER_DAY)
  const date = withEra(isoDay(day))
  if (type.kind === 'date') return date
  const iso = new Date((seconds - day * SECONDS_PER_DAY) * 1000).toISOString()
  const fraction = String(
    BigInt(key) - BigInt(secondsToKey(seconds, type)) + BigInt(unitsPerSecond(type)),
  ).slice(1)
  return `${date} ${iso.slice(11, 19)}${`.${fraction}`.replace(/\.?0*$/, '')}${type.kind === 'instant' ? '+00' : ''}`
}

export function keyText(key: Key, type: ColumnType): string {
  if (type.kind === 'float' || type.kind === 'integer') return String(key)
  return type.kind === 'decimal' ? decimalText(BigInt(key), type.scale ?? 0) : timeText(key, type)
}
