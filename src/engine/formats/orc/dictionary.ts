import { copyBytes, type Vector } from '../../vectors/vector.ts'

/** A dictionary pays while it has at most this share of the values. */
const MAX_SHARE = 0.5
/** Without a few repeats among so many values, there are too many different ones to go on. */
const SAMPLE = 4096
const MIN_SAMPLE_REPEATS = 64
/** Values that collide this often were made to, and are written without a dictionary. */
const MAX_PROBES = 256
/** So many bytes make an exact float. */
const PREFIX_BYTES = 6

export interface Texts {
  bytes: Uint8Array
  offsets: Int32Array
}

/** Its entries are distinct, used and sorted. */
export interface Dictionary extends Texts {
  codes: Int32Array
}

export function textsOf({ values, offsets }: Vector): Texts {
  return { bytes: new Uint8Array(values.buffer, values.byteOffset, values.length), offsets: offsets! }
}

export function compareTexts({ bytes, offsets }: Texts, one: number, other: number): number {
  const start = offsets[one]
  const otherStart = offsets[other]
  const length = offsets[one + 1] - start
  const otherLength = offsets[other + 1] - otherStart
  for (let at = 0, shared = Math.min(length, otherLength); at < shared; at++) {
    const difference = bytes[start + at] - bytes[otherStart + at]
    if (difference !== 0) return difference
  }
  return length - otherLength
}

/** Numbers the different texts. Gives each text's number and each number's first text, unless there are too many. */
function numberTexts(
  texts: Texts,
  most: number,
  used?: Uint8Array,
): { numbers: Int32Array; firsts: Int32Array } | undefined {
  const { bytes, offsets } = texts
  const count = offsets.length - 1
  const shift = Math.clz32(Math.min(count, most) + 1) - 1
  const table = new Int32Array(1 << (32 - shift))
  const numbers = new Int32Array(count)
  const firsts = new Int32Array(Math.min(count, most))
  let size = 0
  for (let index = 0; index < count; index++) {
    if (used && !used[index]) continue
    if (!used && index === SAMPLE && size > SAMPLE - MIN_SAMPLE_REPEATS) return undefined
    let hash = 1
    for (let at = offsets[index], end = offsets[index + 1]; at < end; at++)
      hash = Math.imul(hash ^ bytes[at], 0x01000193)
    let slot = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> shift
    for (
      let probes = 0;
      table[slot] !== 0 && compareTexts(texts, firsts[table[slot] - 1], index) !== 0;
      probes++
    ) {
      if (probes === MAX_PROBES) return undefined
      slot = (slot + 1) & (table.length - 1)
    }
    if (table[slot] === 0) {
      if (size === most) return undefined
      firsts[size] = index
      table[slot] = ++size
    }
    numbers[index] = table[slot] - 1
  }
  return { numbers, firsts: firsts.subarray(0, size) }
}

function sortedOrder(texts: Texts, firsts: Int32Array): number[] {
  const { bytes, offsets } = texts
  const prefixes = new Float64Array(firsts.length)
  for (let number = 0; number < firsts.length; number++) {
    const start = offsets[firsts[number]]
    const end = offsets[firsts[number] + 1]
    for (let at = start; at < start + PREFIX_BYTES; at++)
      prefixes[number] = prefixes[number] * 256 + (at < end ? bytes[at] : 0)
  }
  return Array.from(firsts.keys()).sort((one, other) => {
    if (prefixes[one] === prefixes[other]) return compareTexts(texts, firsts[one], firsts[other])
    return prefixes[one] < prefixes[other] ? -1 : 1
  })
}

function usedEntries(codes: Int32Array, entryCount: number): Uint8Array {
  const used = new Uint8Array(entryCount)
  for (let index = 0; index < codes.length; index++) used[codes[index]] = 1
  return used
}

function lookUp(keys: Int32Array, table: Int32Array, results: Int32Array): Int32Array {
  for (let index = 0; index < keys.length; index++) results[index] = table[keys[index]]
  return results
}

/** Undefined where it would not pay. */
export function dictionaryOf(vector: Vector): Dictionary | undefined {
  const texts = textsOf(vector)
  const entryCount = texts.offsets.length - 1
  const given = vector.codes
  const most = Math.floor((given?.length ?? entryCount) * MAX_SHARE)
  const numbered = most > 0 && numberTexts(texts, most, given && usedEntries(given, entryCount))
  if (!numbered) return undefined
  const { numbers, firsts } = numbered
  const order = sortedOrder(texts, firsts)
  const ranks = new Int32Array(order.length)
  const offsets = new Int32Array(order.length + 1)
  order.forEach((number, rank) => {
    ranks[number] = rank
    offsets[rank + 1] = offsets[rank] + texts.offsets[firsts[number] + 1] - texts.offsets[firsts[number]]
  })
  const bytes = new Uint8Array(offsets[order.length])
  firsts.forEach((first, number) =>
    copyBytes(texts.bytes, texts.offsets[first], texts.offsets[first + 1], bytes, offsets[ranks[number]]),
  )
  lookUp(numbers, ranks, numbers)
  return { bytes, offsets, codes: given ? lookUp(given, numbers, new Int32Array(given.length)) : numbers }
}
