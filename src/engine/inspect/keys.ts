import type { DataType } from '../../contract/data-type.ts'
import { daysSinceEpoch, SECONDS_PER_DAY } from '../columns/times.ts'
import { ERA_DAYS } from '../text/days.ts'

/** A value in a form that compares exactly. Text is its UTF-8, a byte to a character. */
export type Key = bigint | number | string

export const MAX_SCALE = 38
const EXACT = /^([+-]?)(\d*)\.?(\d*)$/
const FLOAT = /^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf)$/i
const MOMENT =
  /^(\d{4,9})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])( \(BC\))?(?:[ T](.+?)(Z|[+-]\d\d(?::\d\d)?)?)?$/
const CLOCK = /^([01]\d|2[0-4]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,9}))?)?$/
const NANOS = 1_000_000_000n

function exactKey(text: string): bigint | undefined {
  const [, sign, whole, fraction] = EXACT.exec(text) ?? []
  if (!(whole || fraction) || fraction.length > MAX_SCALE) return undefined
  return BigInt(`${sign}${whole}${fraction.padEnd(MAX_SCALE, '0')}`)
}

function clockKey(text: string): bigint | undefined {
  const [, hours, minutes, seconds = 0, fraction = ''] = CLOCK.exec(text) ?? []
  if (!hours) return undefined
  return (
    BigInt(3600 * Number(hours) + 60 * Number(minutes) + Number(seconds)) * NANOS +
    BigInt(fraction.padEnd(9, '0'))
  )
}

/** In nanoseconds since 1970. */
function momentKey(type: DataType, text: string): bigint | undefined {
  const [, year, month, day, isBefore, clock, offset = ''] = MOMENT.exec(text) ?? []
  if (!year || (clock && type.kind === 'date') || (offset && !('zone' in type))) return undefined
  const [time, shift] = [clock ?? '00:00', `${offset.slice(1) || '00'}:00`].map(clockKey)
  if (time === undefined || shift === undefined) return undefined
  const signedYear = isBefore ? 1 - Number(year) : Number(year)
  // The calendar repeats after 400 years.
  const eras = Math.floor(signedYear / 400) - 1
  const days = eras * ERA_DAYS + daysSinceEpoch(signedYear - 400 * eras, Number(month), Number(day))
  return BigInt(days) * BigInt(SECONDS_PER_DAY) * NANOS + time + (offset.startsWith('-') ? shift : -shift)
}

/** Undefined for a type that has no order, and for any spelling whose meaning is not beyond doubt. */
export function keyOf(type: DataType, text: string): Key | undefined {
  switch (type.kind) {
    case 'integer':
    case 'decimal':
      return exactKey(text)
    case 'float': {
      if (!FLOAT.test(text)) return undefined
      const value = Number(text.replace(/inf/i, 'Infinity'))
      return type.bits === 32 ? Math.fround(value) : value
    }
    case 'boolean':
      return text === 'true' ? 1 : text === 'false' ? 0 : undefined
    case 'date':
    case 'timestamp':
      return momentKey(type, text)
    case 'time':
      return clockKey(text)
    case 'text':
      // A bound that was cut inside a character has lost its last bytes to this one.
      return text.includes('\ufffd') || !text.isWellFormed()
        ? undefined
        : Buffer.from(text).toString('latin1')
    case 'binary':
      return /^([ -[\]-~]|\\x[\dA-F]{2})*$/.test(text)
        ? text.replace(/\\x(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
        : undefined
    default:
      return undefined
  }
}
