import { childrenOf, type DataType } from '../../contract/data-type.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'
import { appendAscii, appendByte } from '../text/append.ts'
import { ERA_DAYS } from '../text/days.ts'
import { ZEROS } from '../text/search.ts'
import type { Sink } from '../text/sink.ts'
import { fourDigits, putMillionths, putUsualFloat, putWhole, twoDigits } from './digits.ts'
import { bytesOf, newValues, type Vector, viewOf, wordsOf } from './vector.ts'
import { copyRange } from './copy.ts'
import { LONGEST_ESCAPE, putJsonText } from './json-text.ts'
import { speller } from './value-texts.ts'
import { POWERS } from '../columns/long-floats.ts'

/** Appends a vector's present value, by its number. Those of nested types must be asked for in order. */
export type Spell = (index: number) => void

export const WORD = 2 ** 32
export const UNIT_DIGITS = { ms: 3, us: 6, ns: 9 }
/** From the year 1 to 9999. Others are rare, and spelled the slow way. */
const USUAL_DAYS = { first: -719_162, last: 2_932_896 }
/** Enough for any number or time that is spelled here. */
const ROOM = 48
const QUOTE = 0x22
/** Text is taken in pieces, since each needs room for all of it to be escaped. */
const TEXT_PIECE = 1 << 16

export function putRange(sink: Sink, from: DataView, start: number, length: number): void {
  sink.reserve(length)
  copyRange(from, start, length, sink.view, sink.length)
  sink.length += length
}

/** A number below 2^31, in exactly `width` digits, after `lead` unless that is 0. The room is reserved already. */
function putDigits(sink: Sink, lead: number, value: number, width: number): void {
  const { bytes } = sink
  if (lead) bytes[sink.length++] = lead
  const start = sink.length
  for (let at = (sink.length += width) - 1, left = value | 0; at >= start; at--) {
    const rest = (left / 10) | 0
    bytes[at] = 0x30 + left - 10 * rest
    left = rest
  }
}

/** A safe integer, divided by ten to the `scale`. */
function putNumber(sink: Sink, value: number, scale: number): void {
  sink.reserve(ROOM)
  if (value < 0) sink.bytes[sink.length++] = 0x2d
  const size = Math.abs(value)
  if (scale === 0 && size < 1e9) return void (sink.length = putWhole(sink.view, sink.length, size | 0))
  let width = scale + 1
  while (size >= POWERS[width]) width++
  if (width > 9) putDigits(sink, 0, (size - (size % 1e9)) / 1e9, width - 9)
  putDigits(sink, 0, width > 9 ? size % 1e9 : size, Math.min(width, 9))
  if (scale === 0) return
  const { bytes } = sink
  const point = sink.length - scale
  for (let at = sink.length++; at > point; at--) bytes[at] = bytes[at - 1]
  bytes[point] = 0x2e
}

/** The day that was spelled last, and its three words. Times mostly come in order. */
const lastDay = new Int32Array(32).fill(USUAL_DAYS.first - 1)

/** Counts years from March, which puts the leap day last. */
function noteDay(day: number): void {
  const shifted = (day + 719_468) | 0
  const ofEra = shifted % ERA_DAYS
  const year = ((ofEra - ((ofEra / 1460) | 0) + ((ofEra / 36_524) | 0) - ((ofEra / 146_096) | 0)) / 365) | 0
  const ofYear = ofEra - (365 * year + (year >> 2) - ((year / 100) | 0))
  const month = ((5 * ofYear + 2) / 153) | 0
  lastDay[0] = day
  lastDay[1] = fourDigits(year + 400 * ((shifted / ERA_DAYS) | 0) + (month < 10 ? 0 : 1)) | ZEROS
  lastDay[2] = (twoDigits(((month + 2) % 12) + 1) << 8) | 0x2d00002d
  lastDay[3] = twoDigits(ofYear - (((153 * month + 2) / 5) | 0) + 1)
}

function putDay(sink: Sink, day: number): void {
  if (day !== lastDay[0]) noteDay(day)
  const { view, length } = sink
  view.setInt32(length, lastDay[1], true)
  view.setInt32(length + 4, lastDay[2], true)
  view.setInt32(length + 8, lastDay[3], true)
  sink.length = length + 10
}

function putClock(sink: Sink, lead: number, seconds: number, fraction: number, digits: number): void {
  const { view } = sink
  if (lead) view.setUint8(sink.length++, lead)
  const minutes = (seconds / 60) | 0
  const hours = (minutes / 60) | 0
  const at = sink.length
  view.setInt32(at, twoDigits(hours) | 0x3a0000, true)
  view.setInt32(at + 3, twoDigits((minutes - hours * 60) | 0) | 0x3a0000, true)
  view.setInt32(at + 6, twoDigits((seconds - minutes * 60) | 0), true)
  sink.length = at + 8
  if (fraction === 0) return
  if (digits <= 6)
    return void (sink.length = putMillionths(view, at + 8, digits === 3 ? fraction * 1000 : fraction))
  putDigits(sink, 0x2e, fraction, digits)
  while (sink.bytes[sink.length - 1] === 0x30) sink.length--
}

export interface TimeStyle {
  /** Parts the day from the time. */
  between: string
  /** Follows an instant. */
  utc: string
  /** Respells a value outside the usual days, given its count of days or units. */
  far(text: string, count: number | bigint): string
}

export const ISO_TIMES: TimeStyle = { between: 'T', utc: 'Z', far: (text) => text }

function spellTimes(
  type: DataType & { kind: 'time' | 'timestamp' },
  vector: Vector,
  sink: Sink,
  { between, utc, far }: TimeStyle,
): Spell {
  const words = wordsOf(vector.values)
  const digits = UNIT_DIGITS[type.unit]
  const perSecond = POWERS[digits]
  const isTime = type.kind === 'time'
  const zone = !isTime && type.zone ? utc : ''
  const lead = isTime ? 0 : between.charCodeAt(0)
  const slowly = speller(type, vector)
  return (index) => {
    const low = words[2 * index]
    // The float may be a second off, which the exact low word then shows.
    const guess = Math.floor((words[2 * index + 1] * WORD + (low >>> 0)) / perSecond)
    const rest = (low - Math.imul(guess, perSecond)) | 0
    const carry = Math.floor(rest / perSecond)
    const day = Math.floor((guess + carry) / SECONDS_PER_DAY)
    if (isTime ? day !== 0 : day < USUAL_DAYS.first || day > USUAL_DAYS.last)
      return appendAscii(sink, far(slowly(index).replace(' ', between) + zone, vector.values[index]))
    sink.reserve(ROOM)
    if (!isTime) putDay(sink, day | 0)
    putClock(sink, lead, (guess + carry - day * SECONDS_PER_DAY) | 0, (rest - carry * perSecond) | 0, digits)
    if (zone) appendAscii(sink, zone)
  }
}

function spellDays(type: DataType, vector: Vector, sink: Sink, { far }: TimeStyle): Spell {
  const days = vector.values as Int32Array
  const slowly = speller(type, vector)
  return (index) => {
    sink.reserve(ROOM)
    if (days[index] >= USUAL_DAYS.first && days[index] <= USUAL_DAYS.last) putDay(sink, days[index])
    else appendAscii(sink, far(slowly(index), days[index]))
  }
}

function spellDigits(type: DataType, vector: Vector, sink: Sink): Spell {
  const words = wordsOf(vector.values)
  const slowly = speller(type, vector)
  const size = newValues(type, 1).byteLength / 4
  const scale = type.kind === 'decimal' ? type.scale : 0
  const isUnsigned = type.kind === 'integer' && type.unsigned
  if (size === 1) return (index) => putNumber(sink, isUnsigned ? words[index] >>> 0 : words[index], 0)
  return (index) => {
    const at = size * index
    const high = words[at + 1]
    const fits =
      size === 2 ? !isUnsigned || high >= 0 : words[at + 2] === high >> 31 && words[at + 3] === high >> 31
    const value = high * WORD + (words[at] >>> 0)
    if (fits && scale < 18 && Math.abs(value) <= Number.MAX_SAFE_INTEGER) putNumber(sink, value, scale)
    else appendAscii(sink, slowly(index))
  }
}

/** False unless a few decimals give the float back. */
function putShortFloat(sink: Sink, value: number, bits: number): boolean {
  for (let scale = 1; scale <= 6; scale++) {
    const digits = Math.round(value * POWERS[scale])
    if (!(Math.abs(digits) < (bits === 32 ? 1e7 : 1e15))) break
    const read = digits / POWERS[scale]
    if ((bits === 32 ? Math.fround(read) : read) !== value) continue
    putNumber(sink, digits, scale)
    return true
  }
  return false
}

/** As DuckDB spells it, so that all JSON outputs agree. */
const asJsonFloat = (text: string): string => text.replace(/^-?\d+$/, '$&.0').replace('+', '')

function spellJsonText({ values, offsets, codes }: Vector, sink: Sink): Spell {
  const view = viewOf(values)
  return (index) => {
    const entry = codes ? codes[index] : index
    const end = offsets![entry + 1]
    for (let start = offsets![entry]; start < end; start += TEXT_PIECE) {
      const stop = Math.min(end, start + TEXT_PIECE)
      sink.reserve(LONGEST_ESCAPE * (stop - start))
      sink.length = putJsonText(sink.view, sink.length, view, start, stop)
    }
  }
}

/** Numbers and nested values need no quotes in JSON, except as the key of a map. */
export function isBare(type: DataType): boolean {
  return ['boolean', 'integer', 'float', 'decimal', 'list', 'map', 'struct'].includes(type.kind)
}

/** Appends a present value as JSON. */
export function jsonValue(type: DataType, vector: Vector, sink: Sink, times = ISO_TIMES): Spell {
  const spell = spellerOf(type, vector, sink, times)
  if (isBare(type)) return spell
  return (index) => {
    appendByte(sink, QUOTE)
    spell(index)
    appendByte(sink, QUOTE)
  }
}

/** Appends a vector's slots as JSON, one for each call. */
function jsonSlots(type: DataType, vector: Vector, sink: Sink): () => void {
  const { present } = vector
  const spell = jsonValue(type, vector, sink)
  let slot = 0
  let index = 0
  return () => (present && !present[slot++] ? appendAscii(sink, 'null') : spell(index++))
}

/** A map is an object if its keys are text, and else a list of pairs. */
export function bracketsOf(type: DataType): { outer: string; open: string; between: string; close: string } {
  if (type.kind !== 'map') return { outer: '[]', open: '', between: '', close: '' }
  return type.key.kind === 'text'
    ? { outer: '{}', open: '', between: ':', close: '' }
    : { outer: '[]', open: '[', between: ',', close: ']' }
}

/** What comes before each field's value, also as words with zeros after the last byte. */
export function leadsOf(type: DataType): { words: Int32Array; length: number }[] {
  return childrenOf(type).map(({ name }, place) => {
    const bytes = Buffer.from(`${place === 0 ? '{' : ','}${JSON.stringify(name)}:`)
    const words = new Int32Array(Math.ceil(bytes.length / 4))
    bytesOf(words).set(bytes)
    return { words, length: bytes.length }
  })
}

function spellNested(type: DataType, { children, offsets }: Vector, sink: Sink): Spell {
  const inner = childrenOf(type).map((child, place) => jsonSlots(child.type, children[place], sink))
  if (type.kind === 'struct') {
    const leads = leadsOf(type)
    return () => {
      for (let place = 0; place < inner.length; place++) {
        const { words, length } = leads[place]
        sink.reserve(length + 3)
        const { view, length: at } = sink
        for (let word = 0; word < words.length; word++) view.setInt32(at + 4 * word, words[word], true)
        sink.length = at + length
        inner[place]()
      }
      appendByte(sink, 0x7d)
    }
  }
  const { outer, open, between, close } = bracketsOf(type)
  return (index) => {
    appendByte(sink, outer.charCodeAt(0))
    for (let item = offsets![index]; item < offsets![index + 1]; item++) {
      if (item > offsets![index]) appendByte(sink, 0x2c)
      appendAscii(sink, open)
      inner[0]()
      appendAscii(sink, between)
      inner[1]?.()
      appendAscii(sink, close)
    }
    appendByte(sink, outer.charCodeAt(1))
  }
}

/** As in JSON, but without the quotes around the whole. Times within a nested value are always ISO's. */
export function spellerOf(type: DataType, vector: Vector, sink: Sink, times = ISO_TIMES): Spell {
  const numbers = vector.values as Float64Array
  const slowly = childrenOf(type).length > 0 || type.kind === 'null' ? String : speller(type, vector)
  switch (type.kind) {
    case 'null':
    case 'boolean':
      return (index) => appendAscii(sink, numbers[index] ? 'true' : 'false')
    case 'integer':
    case 'decimal':
      return spellDigits(type, vector, sink)
    case 'float':
      return (index) => {
        const value = numbers[index]
        sink.reserve(ROOM)
        const after = type.bits === 64 ? putUsualFloat(sink.view, sink.length, value) : -1
        if (after >= 0) sink.length = after
        else if (Object.is(value, -0)) appendAscii(sink, '-0.0')
        else if (!putShortFloat(sink, value, type.bits))
          appendAscii(sink, Number.isFinite(value) ? asJsonFloat(slowly(index)) : `"${value}"`)
      }
    case 'date':
      return spellDays(type, vector, sink, times)
    case 'time':
    case 'timestamp':
      return spellTimes(type, vector, sink, times)
    case 'text':
      return spellJsonText(vector, sink)
    case 'binary':
      return (index) => appendAscii(sink, slowly(index).replaceAll('\\', '\\\\'))
    default:
      return spellNested(type, vector, sink)
  }
}
