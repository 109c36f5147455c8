import type { DataType } from '../../../contract/data-type.ts'
import { unfilled, zeros } from '../../columns/arena.ts'
import { MOSTLY_DIFFERENT, SAMPLE_CELLS } from '../../columns/cells.ts'
import { bytesOf, isLongDecimal, type Numbers, wordsOf } from '../../vectors/vector.ts'
import { roomToPack } from './hybrid.ts'
import type { Bounds } from './plain.ts'

/** Codes are 16 bits wide. */
const MAX_ENTRIES = 0xffff
const TABLE_BITS = 17
const WORD = 2 ** 32

/** Distinct values in Parquet's plain encoding, and each value's place among them. */
export interface Dictionary {
  plain: Uint8Array
  size: number
  codes: Uint16Array
}

/** Values of fixed width as Parquet stores them. */
export function storedNumbers(type: DataType, values: Numbers): Numbers {
  if (type.kind === 'time' && type.unit === 'ms') return wordsOf(values).filter((_, index) => index % 2 === 0)
  if (!isLongDecimal(type)) return values
  // Unlike every other number in Parquet, a long decimal is big-endian.
  const [little, big] = [bytesOf(values), new Uint8Array(values.byteLength)]
  for (let at = 0; at < big.length; at++) big[at] = little[at ^ 15]
  return big
}

/** Rounded past 2^53. */
export function integerAt(words: Int32Array, index: number): number {
  return words[2 * index + 1] * WORD + (words[2 * index] >>> 0)
}

function rangeOf(values: Int32Array | Float32Array | Float64Array): [number, number] {
  let [least, most] = [Infinity, -Infinity]
  for (let index = 0; index < values.length; index++) {
    least = Math.min(least, values[index])
    most = Math.max(most, values[index])
  }
  return [least, most]
}

/** The place of the least value, or with `flip` as -1 of the greatest. Nothing follows the loop, which V8 compiles while it runs. */
function placeOfLeast(words: Int32Array, flip: number): number {
  const flipLow = flip ^ (1 << 31)
  let place = 0
  let leastHigh = words[1] ^ flip
  let leastLow = words[0] ^ flipLow
  for (let at = 0; at < words.length; at += 2) {
    const high = words[at + 1] ^ flip
    const low = words[at] ^ flipLow
    if (high < leastHigh || (high === leastHigh && low < leastLow)) {
      place = at >> 1
      leastHigh = high
      leastLow = low
    }
  }
  return place
}

function rangeOfLongs(values: BigInt64Array): bigint[] {
  return [0, -1].map((flip) => values[placeOfLeast(wordsOf(values), flip)])
}

/** Of at least one stored value. Types whose order is not that of their bits state none. */
export function numberBounds(type: DataType, values: Numbers): Bounds {
  if (values instanceof Uint8Array) return {}
  const [least, most] = values instanceof BigInt64Array ? rangeOfLongs(values) : rangeOf(values)
  // Readers disagree on where NaN sorts.
  if (Number.isNaN(least) || (type.kind === 'integer' && type.unsigned && least < 0)) return {}
  return { min_value: type.kind === 'float' && least === 0 ? -0 : least, max_value: most === 0 ? 0 : most }
}

/** For integers within a short range, whose low words tell them apart. */
function codeByOffset(
  words: Int32Array,
  width: number,
  least: number,
  range: number,
  codes: Uint16Array,
  firsts: Int32Array,
): number {
  const places = zeros(Int32Array, range + 1)
  let size = 0
  for (let at = 0, index = 0; at < words.length; at += width, index++) {
    const offset = (words[at] - least) | 0
    if (places[offset] === 0) {
      firsts[size] = at
      places[offset] = ++size
    }
    codes[index] = places[offset] - 1
  }
  return size
}

/** Gives -1 if there are too many different values. */
function codeByHash(words: Int32Array, width: number, codes: Uint16Array, firsts: Int32Array): number {
  const bits = Math.min(TABLE_BITS, 33 - Math.clz32(words.length / width))
  const table = zeros(Int32Array, 1 << bits)
  const entries = unfilled(Int32Array, 2 * (MAX_ENTRIES + 1))
  let size = 0
  for (let at = 0, index = 0; at < words.length; at += width, index++) {
    const low = words[at]
    const high = words[at + width - 1]
    let slot = Math.imul(low ^ Math.imul(high ^ (high >>> 13), 0x85ebca6b), 0x9e3779b1) >>> (32 - bits)
    let entry = table[slot]
    while (entry !== 0 && (entries[2 * entry] !== low || entries[2 * entry + 1] !== high))
      entry = table[(slot = (slot + 1) & (table.length - 1))]
    if (entry === 0) {
      if (size === MAX_ENTRIES || (size > SAMPLE_CELLS && size > index * MOSTLY_DIFFERENT)) return -1
      firsts[size] = at
      entry = table[slot] = ++size
      entries[2 * entry] = low
      entries[2 * entry + 1] = high
    }
    codes[index] = entry - 1
  }
  return size
}

/** Null where it would not pay. */
export function numberDictionary(
  type: DataType,
  values: Numbers,
  { min_value, max_value }: Bounds,
): Dictionary | null {
  if (values instanceof Uint8Array) return null
  const words = wordsOf(values)
  const width = values.BYTES_PER_ELEMENT / 4
  const codes = roomToPack(values.length)
  const firsts = unfilled(Int32Array, MAX_ENTRIES)
  const [least, most] =
    type.kind === 'float' || min_value === undefined
      ? []
      : [min_value, max_value].map((bound) => BigInt(bound as bigint))
  const size =
    least !== undefined && most - least < MAX_ENTRIES
      ? codeByOffset(words, width, Number(BigInt.asIntN(32, least)), Number(most - least), codes, firsts)
      : codeByHash(words, width, codes, firsts)
  if (size < 0 || size > values.length * 0.8) return null
  const plain = unfilled(Int32Array, size * width)
  for (let at = 0; at < plain.length; at++) plain[at] = words[firsts[at >> (width - 1)] + (at & (width - 1))]
  return { plain: bytesOf(plain), size, codes }
}
