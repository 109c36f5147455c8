import { childrenOf, type DataType, type TimeUnit } from '../../contract/data-type.ts'
import { isoDay } from '../text/days.ts'
import { decimalText } from '../text/decimal.ts'
import { bytesOf, isLongDecimal, type Vector, wordsOf } from './vector.ts'

/** Spells a vector's present values, by their number. */
export type Speller = (index: number) => string

export const UNITS_PER_MS: Record<TimeUnit, bigint> = { ms: 1n, us: 1000n, ns: 1_000_000n }
const SECONDS_PER_DAY = 86_400n
const FLOAT32_DIGITS = 9
const MOST_CHARACTER_BYTES = 4

function timeText(units: bigint, perSecond: bigint): string {
  const seconds = units / perSecond
  const clock = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n].map((part) =>
    String(part).padStart(2, '0'),
  )
  return clock.join(':') + `.${String(perSecond + (units % perSecond)).slice(1)}`.replace(/\.?0*$/, '')
}

function timestampText(units: bigint, perSecond: bigint): string {
  const perDay = perSecond * SECONDS_PER_DAY
  const time = ((units % perDay) + perDay) % perDay
  return `${isoDay(Number((units - time) / perDay))} ${timeText(time, perSecond)}`
}

/** A 32-bit 1.1 stays 1.1. */
export function float32Text(value: number): string {
  // Subnormal values have fewer digits.
  let digits = Math.abs(value) < 2 ** -126 ? 1 : FLOAT32_DIGITS - 3
  while (digits < FLOAT32_DIGITS && Math.fround(Number(value.toPrecision(digits))) !== value) digits++
  return String(Number(value.toPrecision(digits)))
}

/** As the text formats and the grid spell bytes. */
function binaryText(latin1: string): string {
  return latin1.replace(
    /[^ -~]|["'\\]/g,
    (byte) => `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  )
}

function longIntegers({ values }: Vector, unsigned?: boolean): Speller {
  const words = wordsOf(values)
  return (index) => {
    const low = words[2 * index]
    // Most fit one word, and need no BigInt.
    if (words[2 * index + 1] === low >> 31 && (low >= 0 || !unsigned)) return String(low)
    return String(unsigned ? BigInt.asUintN(64, values[index] as bigint) : values[index])
  }
}

/** Spells the slots as JSON. They must be asked for in rising order. */
function jsonSlots(type: DataType, vector: Vector, enough: number, isKey = false): Speller {
  const { present } = vector
  const spell = speller(type, vector, enough)
  const isNumber = type.kind === 'integer' || type.kind === 'decimal' || type.kind === 'boolean'
  const isBare = isNumber || childrenOf(type).length > 0
  let [reached, index] = [0, 0]
  return (slot) => {
    if (present && !present[slot]) return 'null'
    if (!present) index = slot
    else for (; reached < slot; reached++) index += present[reached]
    const text = spell(index)
    if (type.kind === 'timestamp') return `"${text.replace(' ', 'T')}${type.zone ? 'Z' : ''}"`
    return !isKey && (isBare || (type.kind === 'float' && /\d$/.test(text))) ? text : JSON.stringify(text)
  }
}

function nested(type: DataType, { children, offsets }: Vector, enough: number): Speller {
  const fields = childrenOf(type)
  const inner = fields.map((field, place) =>
    jsonSlots(field.type, children[place], enough, type.kind === 'map' && place === 0),
  )
  if (type.kind === 'struct') {
    const keys = fields.map(({ name }) => `${JSON.stringify(name)}:`)
    return (index) => `{${inner.map((spell, place) => keys[place] + spell(index)).join()}}`
  }
  return (index) => {
    const items: string[] = []
    for (let slot = offsets![index], length = 0; slot < offsets![index + 1] && length <= enough; slot++) {
      const item = inner.length > 1 ? `${inner[0](slot)}:${inner[1](slot)}` : inner[0](slot)
      items.push(item)
      length += item.length
    }
    return type.kind === 'list' ? `[${items.join()}]` : `{${items.join()}}`
  }
}

/**
 * Nested values are JSON, and must be asked for in rising order. A text of over `enough` characters is still that long,
 * but right only so far.
 */
export function speller(type: DataType, vector: Vector, enough = Infinity): Speller {
  const { values, offsets, codes } = vector
  const [numbers, longs] = [values as Float64Array, values as BigInt64Array]
  switch (type.kind) {
    case 'boolean':
      return (index) => String(numbers[index] !== 0)
    case 'integer':
      if (type.bits === 64) return longIntegers(vector, type.unsigned)
      return (index) => String(type.unsigned ? numbers[index] >>> 0 : numbers[index])
    case 'float':
      return (index) => (type.bits === 64 ? String(numbers[index]) : float32Text(numbers[index]))
    case 'decimal':
      if (!isLongDecimal(type)) return (index) => decimalText(longs[index], type.scale)
      return (index) =>
        decimalText((longs[2 * index + 1] << 64n) | BigInt.asUintN(64, longs[2 * index]), type.scale)
    case 'date':
      return (index) => isoDay(numbers[index])
    case 'time':
    case 'timestamp':
      return (index) =>
        (type.kind === 'time' ? timeText : timestampText)(longs[index], UNITS_PER_MS[type.unit] * 1000n)
    case 'text':
    case 'binary': {
      const bytes = bytesOf(values)
      const mostBytes = (enough + 1) * MOST_CHARACTER_BYTES
      return (index) => {
        const entry = codes ? codes[index] : index
        const text = bytes.toString(
          type.kind === 'text' ? 'utf8' : 'latin1',
          offsets![entry],
          Math.min(offsets![entry + 1], offsets![entry] + mostBytes),
        )
        return type.kind === 'text' ? text : binaryText(text)
      }
    }
    default:
      return nested(type, vector, enough)
  }
}
