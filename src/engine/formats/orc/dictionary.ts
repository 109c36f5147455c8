import { unfilled } from '../../columns/arena.ts'
import { Sink } from '../../text/sink.ts'
import { cellsOfTexts } from '../../vectors/cells.ts'
import { copyBytes, type Vector } from '../../vectors/vector.ts'

/** A dictionary pays while it has at most this share of the values. */
const MAX_SHARE = 0.5
/** So many bytes make an exact float. */
const PREFIX_BYTES = 6

const padded = new Sink()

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

function sorted(texts: Texts, indexes: number[]): number[] {
  const { bytes, offsets } = texts
  const prefixes = new Float64Array(indexes.length)
  indexes.forEach((index, place) => {
    for (let at = offsets[index]; at < offsets[index] + PREFIX_BYTES; at++)
      prefixes[place] = prefixes[place] * 256 + (at < offsets[index + 1] ? bytes[at] : 0)
  })
  return Array.from(indexes.keys())
    .sort((one, other) => {
      if (prefixes[one] === prefixes[other]) return compareTexts(texts, indexes[one], indexes[other])
      return prefixes[one] < prefixes[other] ? -1 : 1
    })
    .map((place) => indexes[place])
}

/** For each entry: a text that has it, or -1 if no value does. */
function examplesOf(entries: Uint16Array, entryCount: number, count: number, given?: Int32Array): Int32Array {
  const examples = new Int32Array(entryCount).fill(-1)
  if (given) for (let value = 0; value < count; value++) examples[entries[given[value]]] = given[value]
  else for (let value = 0; value < count; value++) examples[entries[value]] = value
  return examples
}

function codesOf(entries: Uint16Array, ranks: Int32Array, count: number, given?: Int32Array): Int32Array {
  const codes = unfilled(Int32Array, count)
  if (given) for (let value = 0; value < count; value++) codes[value] = ranks[entries[given[value]]]
  else for (let value = 0; value < count; value++) codes[value] = ranks[entries[value]]
  return codes
}

/** For text, with its codes in the arena. Undefined where it would not pay. */
export function dictionaryOf(vector: Vector): Dictionary | undefined {
  const texts = textsOf(vector)
  const count = vector.codes?.length ?? texts.offsets.length - 1
  const { codes: entries, entryCount } = cellsOfTexts(texts.bytes, texts.offsets, count, padded)
  if (!entries || count === 0) return undefined
  const used = [...examplesOf(entries, entryCount, count, vector.codes)].filter((index) => index >= 0)
  if (used.length > count * MAX_SHARE) return undefined
  const order = sorted(texts, used)
  const ranks = new Int32Array(entryCount)
  const offsets = new Int32Array(order.length + 1)
  order.forEach((index, rank) => {
    ranks[entries[index]] = rank
    offsets[rank + 1] = offsets[rank] + texts.offsets[index + 1] - texts.offsets[index]
  })
  const bytes = new Uint8Array(offsets[order.length])
  order.forEach((index, rank) =>
    copyBytes(texts.bytes, texts.offsets[index], texts.offsets[index + 1], bytes, offsets[rank]),
  )
  return { bytes, offsets, codes: codesOf(entries, ranks, count, vector.codes) }
}
