import type { DataType } from '../../../contract/data-type.ts'
import { daysSinceEpoch, SECONDS_PER_DAY } from '../../columns/times.ts'
import { ERA_DAYS } from '../../text/days.ts'
import { newValues, viewOf } from '../../vectors/vector.ts'
import type { Column } from '../../vectors/column.ts'
import { addBytes, addText, addWords, type Fill, type Input, nextValue } from './fill.ts'
import { bracketsOf, isBare, leadsOf, UNIT_DIGITS, WORD } from '../../vectors/spell.ts'
import { POWERS } from '../../columns/long-floats.ts'

// Reads back exactly what vectors/spell.ts writes.

const EXACT_DIGITS = 15
const FLOAT64 = new Float64Array(1)
const FLOAT32 = new Float32Array(1)
const FLOAT64_WORDS = new Int32Array(FLOAT64.buffer)
const FLOAT32_WORDS = new Int32Array(FLOAT32.buffer)

export const misfit = (): Error => new Error('a value does not fit the columns that the file declares')

function accept(input: Input, byte: number): boolean {
  if (input.at >= input.end || input.bytes[input.at] !== byte) return false
  input.at++
  return true
}

function expect(input: Input, text: string): void {
  for (let at = 0; at < text.length; at++) if (!accept(input, text.charCodeAt(at))) throw misfit()
}

/** Appends the digits that follow to `value`. There must be one. */
function digits(input: Input, value = 0): number {
  const { bytes, end } = input
  let { at } = input
  for (; at < end && bytes[at] >= 0x30 && bytes[at] <= 0x39; at++) value = value * 10 + (bytes[at] - 0x30)
  if (at === input.at) throw misfit()
  input.at = at
  return value
}

function digitsAfter(input: Input, byte: number): number {
  if (!accept(input, byte)) throw misfit()
  return digits(input)
}

/** The least value, and the first that is too large. */
function rangeOf(type: DataType & { kind: 'integer' | 'decimal' }): [bigint, bigint] {
  if (type.kind === 'decimal') return [1n - 10n ** BigInt(type.precision), 10n ** BigInt(type.precision)]
  const span = 2n ** BigInt(type.bits)
  return type.unsigned ? [0n, span] : [-span / 2n, span / 2n]
}

function parseDigits(type: DataType & { kind: 'integer' | 'decimal' }, column: Column): Fill {
  const size = newValues(type, 1).byteLength / 4
  const scale = type.kind === 'decimal' ? type.scale : 0
  const range = rangeOf(type)
  const [least, limit] = range.map(Number)
  return (input) => {
    const start = input.at
    const isNegative = accept(input, 0x2d)
    let value = digits(input)
    if (scale > 0) {
      expect(input, '.')
      const point = input.at
      value = digits(input, value)
      if (input.at - point !== scale) throw misfit()
    }
    if (value <= Number.MAX_SAFE_INTEGER) {
      if (isNegative) value = 0 - value
      if (value < least || value >= limit) throw misfit()
      return addWords(column, size, value, Math.floor(value / WORD))
    }
    const exact = BigInt(input.bytes.toString('latin1', start, input.at).replace('.', ''))
    if (exact < range[0] || exact >= range[1]) throw misfit()
    const at = nextValue(column) * size
    for (let word = 0; word < size; word++)
      column.words[at + word] = Number(BigInt.asIntN(32, exact >> BigInt(32 * word)))
  }
}

function float(input: Input): number {
  if (accept(input, 0x22)) return Number(quoted(input, (text) => /^(NaN|-?Infinity)$/.test(text)))
  const start = input.at
  const sign = accept(input, 0x2d) ? -1 : 1
  let value = digits(input)
  const point = input.at
  if (accept(input, 0x2e)) value = digits(input, value)
  if (accept(input, 0x65)) {
    input.at++
    digits(input)
  } else if (input.at - start <= EXACT_DIGITS) {
    return (sign * value) / POWERS[Math.max(0, input.at - point - 1)]
  }
  return Number(input.bytes.toString('latin1', start, input.at))
}

function day(input: Input): number {
  const year = (accept(input, 0x2d) ? -1 : 1) * digits(input)
  const eras = Math.floor(year / 400) - 1
  return (
    eras * ERA_DAYS + daysSinceEpoch(year - 400 * eras, digitsAfter(input, 0x2d), digitsAfter(input, 0x2d))
  )
}

function parseTimes(type: DataType & { kind: 'time' | 'timestamp' }, column: Column): Fill {
  const perSecond = POWERS[UNIT_DIGITS[type.unit]]
  const zone = type.kind === 'timestamp' && type.zone ? 'Z' : ''
  return (input) => {
    const days = type.kind === 'time' ? 0 : day(input)
    const hours = type.kind === 'time' ? digits(input) : digitsAfter(input, 0x54)
    const seconds = (hours * 60 + digitsAfter(input, 0x3a)) * 60 + digitsAfter(input, 0x3a)
    const point = input.at + 1
    const fraction = accept(input, 0x2e)
      ? digits(input) * POWERS[UNIT_DIGITS[type.unit] - input.at + point]
      : 0
    if (Number.isNaN(fraction)) throw misfit()
    expect(input, zone)
    // The low word is exact in 32-bit arithmetic, and a float is near enough for the high one.
    const low = (Math.imul(Math.imul(days, SECONDS_PER_DAY) + seconds, perSecond) + fraction) >>> 0
    const units = (days * SECONDS_PER_DAY + seconds) * perSecond + fraction
    addWords(column, 2, low, Math.round((units - low) / WORD))
  }
}

/** Moves to the quote that ends a string, and says whether there was an escape. */
function passString(input: Input): boolean {
  const { bytes, end } = input
  let { at } = input
  let hasEscapes = false
  for (; at < end && bytes[at] !== 0x22; at++) {
    if (bytes[at] !== 0x5c) continue
    hasEscapes = true
    at++
  }
  input.at = at
  return hasEscapes
}

function quoted(input: Input, isAllowed: (text: string) => boolean): string {
  const start = input.at
  passString(input)
  const text = input.bytes.toString('latin1', start, input.at)
  if (!accept(input, 0x22) || !isAllowed(text)) throw misfit()
  return text
}

function parseBytes({ kind }: DataType, column: Column): Fill {
  return (input) => {
    const start = input.at
    const hasEscapes = passString(input)
    if (input.at >= input.end) throw misfit()
    if (!hasEscapes) return addBytes(column, input.view, start, input.at - start)
    const text: string = JSON.parse(input.bytes.toString('utf8', start - 1, input.at + 1))
    if (kind === 'text') return addText(column, text)
    const latin1 = text.replace(/\\x([\dA-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)))
    addBytes(column, viewOf(Buffer.from(latin1, 'latin1')), 0, latin1.length)
  }
}

function jsonSlot(column: Column, mayBeMissing = true): Fill {
  const parse = parserOf(column)
  const isQuoted = !isBare(column.type)
  return (input) => {
    if (mayBeMissing && accept(input, 0x6e)) {
      expect(input, 'ull')
      return column.addMissing()
    }
    if (isQuoted) expect(input, '"')
    parse(input)
    if (isQuoted) expect(input, '"')
  }
}

function parseStruct(column: Column): Fill {
  const inner = column.children.map((child) => jsonSlot(child))
  const leads = leadsOf(column.type)
  return (input) => {
    const { view } = input
    for (let place = 0; place < inner.length; place++) {
      const { words, length } = leads[place]
      const { at } = input
      if ((input.at += length) > input.end) throw misfit()
      const whole = length >> 2
      for (let word = 0; word < whole; word++)
        if (view.getInt32(at + 4 * word, true) !== words[word]) throw misfit()
      const rest = length & 3
      if (rest > 0 && view.getInt32(at + length - 4, true) >>> (32 - 8 * rest) !== words[whole])
        throw misfit()
      inner[place](input)
    }
    expect(input, '}')
    nextValue(column)
  }
}

function parseItems(column: Column): Fill {
  const inner = column.children.map((child, place) =>
    jsonSlot(child, column.type.kind === 'list' || place > 0),
  )
  const { outer, open, between, close } = bracketsOf(column.type)
  return (input) => {
    expect(input, outer[0])
    for (let isFirst = true; !accept(input, outer.charCodeAt(1)); isFirst = false) {
      if (!isFirst) expect(input, ',')
      expect(input, open)
      inner[0](input)
      expect(input, between)
      inner[1]?.(input)
      expect(input, close)
      column.used++
    }
    const index = nextValue(column)
    column.words[index + 1] = column.used
  }
}

export function parserOf(column: Column): Fill {
  const { type } = column
  switch (type.kind) {
    case 'null':
      return () => {
        throw misfit()
      }
    case 'boolean':
      return (input) => {
        const isTrue = accept(input, 0x74)
        expect(input, isTrue ? 'rue' : 'false')
        addWords(column, 1, Number(isTrue), 0)
      }
    case 'integer':
    case 'decimal':
      return parseDigits(type, column)
    case 'float':
      return (input) => {
        FLOAT32[0] = FLOAT64[0] = float(input)
        if (type.bits === 32) addWords(column, 1, FLOAT32_WORDS[0], 0)
        else addWords(column, 2, FLOAT64_WORDS[0], FLOAT64_WORDS[1])
      }
    case 'date':
      return (input) => addWords(column, 1, day(input), 0)
    case 'time':
    case 'timestamp':
      return parseTimes(type, column)
    case 'text':
    case 'binary':
      return parseBytes(type, column)
    case 'struct':
      return parseStruct(column)
    default:
      return parseItems(column)
  }
}
