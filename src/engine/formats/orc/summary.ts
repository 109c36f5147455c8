import { compareTexts, type Dictionary, type Texts } from './dictionary.ts'
import type { Integers } from './write-integers.ts'

// Each function sums up the values from `start` to `end`, of which there is at least one.

/** Statistics hold no longer text than this. */
export const MAX_BOUND_BYTES = 1024
/** The sum of so many words is exact as a float. */
const EXACT_COUNT = 1 << 20

type Bound = bigint | number | Uint8Array

/** `sum` counts the bytes of text and binary, the trues of booleans and the items of lists. */
export interface Measures {
  min?: Bound
  max?: Bound
  sum?: bigint | number
}

export interface Summary extends Measures {
  count: number
  hasNull: boolean
}

function isBefore(one: Bound, other: Bound): boolean {
  return one instanceof Uint8Array ? Buffer.compare(one, other as Uint8Array) < 0 : one < (other as number)
}

function joinMeasures(one: Measures, { min, max, sum }: Measures): Measures {
  return {
    min: min === undefined || (one.min !== undefined && isBefore(one.min, min)) ? one.min : min,
    max: max === undefined || (one.max !== undefined && isBefore(max, one.max)) ? one.max : max,
    sum:
      sum === undefined || one.sum === undefined ? (sum ?? one.sum) : (one.sum as number) + (sum as number),
  }
}

export function joinSummaries(summaries: Summary[]): Summary {
  return summaries.reduce(
    (all, next) => ({
      ...joinMeasures(all, next),
      count: all.count + next.count,
      hasNull: all.hasNull || next.hasNull,
    }),
    { count: 0, hasNull: false },
  )
}

/** Undefined if a value takes more than a word. */
function measureNarrow({ words, step }: Integers, start: number, end: number): Measures | undefined {
  let min = words[start * step]
  let max = min
  let sum = 0
  for (let at = start * step, stop = end * step; at < stop; at += step) {
    const value = words[at]
    if (step > 1 && words[at + 1] !== value >> 31) return undefined
    if (value < min) min = value
    if (value > max) max = value
    sum += value
  }
  return { min: BigInt(min), max: BigInt(max), sum: BigInt(sum) }
}

function isLess(words: Int32Array, top: number, one: number, other: number): boolean {
  if (words[one + top] !== words[other + top]) return words[one + top] < words[other + top]
  let word = top - 1
  while (word > 0 && words[one + word] === words[other + word]) word--
  return words[one + word] >>> 0 < words[other + word] >>> 0
}

function measureWide({ words, step }: Integers, start: number, end: number): Measures {
  const top = step - 1
  let least = start * step
  let most = least
  for (let at = least, stop = end * step; at < stop; at += step) {
    if (isLess(words, top, most, at)) most = at
    else if (isLess(words, top, at, least)) least = at
  }
  const sumOf = (first: number, stop: number): bigint => {
    let total = 0n
    for (let word = top; word >= 0; word--) {
      let sum = 0
      for (let at = first + word; at < stop; at += step) sum += word === top ? words[at] : words[at] >>> 0
      total = (total << 32n) + BigInt(sum)
    }
    return total
  }
  return {
    min: sumOf(least, least + step),
    max: sumOf(most, most + step),
    sum: sumOf(start * step, end * step),
  }
}

export function measureIntegers(integers: Integers, start: number, end: number): Measures {
  let all: Measures = {}
  for (let at = start; at < end; at += EXACT_COUNT) {
    const stop = Math.min(end, at + EXACT_COUNT)
    all = joinMeasures(
      all,
      (integers.step <= 2 && measureNarrow(integers, at, stop)) || measureWide(integers, at, stop),
    )
  }
  return all
}

/** NaN is in no bound. It shows in the sum, where readers look for it. */
export function measureFloats(values: Float32Array | Float64Array, start: number, end: number): Measures {
  let min = Infinity
  let max = -Infinity
  let sum = 0
  for (let index = start; index < end; index++) {
    const value = values[index]
    if (value < min) min = value
    if (value > max) max = value
    sum += value
  }
  return min <= max ? { min, max, sum } : { sum }
}

/** One byte more than fits shows that the text is longer. */
function boundAt({ bytes, offsets }: Texts, index: number): Uint8Array {
  return bytes.slice(offsets[index], Math.min(offsets[index + 1], offsets[index] + MAX_BOUND_BYTES + 1))
}

export function measureTexts(texts: Texts, start: number, end: number): Measures {
  let least = start
  let most = start
  for (let index = start + 1; index < end; index++) {
    if (compareTexts(texts, index, least) < 0) least = index
    else if (compareTexts(texts, index, most) > 0) most = index
  }
  return {
    min: boundAt(texts, least),
    max: boundAt(texts, most),
    sum: texts.offsets[end] - texts.offsets[start],
  }
}

export function measureCodes(dictionary: Dictionary, start: number, end: number): Measures {
  const { codes, offsets } = dictionary
  let least = codes[start]
  let most = least
  let sum = 0
  for (let index = start; index < end; index++) {
    const code = codes[index]
    if (code < least) least = code
    if (code > most) most = code
    sum += offsets[code + 1] - offsets[code]
  }
  return { min: boundAt(dictionary, least), max: boundAt(dictionary, most), sum }
}
