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

/**
 * The scans leave their least and greatest here, and do nothing after their loop. V8 compiles a long loop before it
 * has seen what follows, and would then leave the compiled code on every call.
 */
const FOUND = new Float64Array(2)

/** Gives the sum, or NaN if a value takes more than a word. */
function scanNarrow({ words, step }: Integers, start: number, end: number): number {
  let min = (FOUND[0] = FOUND[1] = words[start * step])
  let max = min
  let sum = 0
  for (let at = start * step, stop = end * step; at < stop; at += step) {
    const value = words[at]
    if (words[at + step - 1] !== (step > 1 ? value >> 31 : value)) return NaN
    if (value < min) FOUND[0] = min = value
    if (value > max) FOUND[1] = max = value
    sum += value
  }
  return sum
}

function isLess(words: Int32Array, top: number, one: number, other: number): boolean {
  if (words[one + top] !== words[other + top]) return words[one + top] < words[other + top]
  let word = top - 1
  while (word > 0 && words[one + word] === words[other + word]) word--
  return words[one + word] >>> 0 < words[other + word] >>> 0
}

/** Finds places among the words. */
function scanWide({ words, step }: Integers, start: number, end: number): void {
  let least = (FOUND[0] = FOUND[1] = start * step)
  let most = least
  for (let at = least, stop = end * step; at < stop; at += step) {
    if (isLess(words, step - 1, most, at)) FOUND[1] = most = at
    else if (isLess(words, step - 1, at, least)) FOUND[0] = least = at
  }
}

function sumWords({ words, step }: Integers, first: number, stop: number, isSigned: boolean): number {
  const bias = isSigned ? 0 : 2 ** 31
  let sum = 0
  for (let at = first; at < stop; at += step) sum += (words[at] ^ bias) + bias
  return sum
}

function measurePart(integers: Integers, start: number, end: number): Measures {
  const { step } = integers
  const sum = step <= 2 ? scanNarrow(integers, start, end) : NaN
  if (!Number.isNaN(sum)) return { min: BigInt(FOUND[0]), max: BigInt(FOUND[1]), sum: BigInt(sum) }
  scanWide(integers, start, end)
  const sumOf = (first: number, stop: number): bigint => {
    let total = 0n
    for (let word = step - 1; word >= 0; word--)
      total = (total << 32n) + BigInt(sumWords(integers, first + word, stop, word === step - 1))
    return total
  }
  const [min, max] = Array.from(FOUND, (at) => sumOf(at | 0, (at | 0) + step))
  return { min, max, sum: sumOf(start * step, end * step) }
}

export function measureIntegers(integers: Integers, start: number, end: number): Measures {
  let all: Measures = {}
  for (let at = start; at < end; at += EXACT_COUNT)
    all = joinMeasures(all, measurePart(integers, at, Math.min(end, at + EXACT_COUNT)))
  return all
}

function scanFloats(values: Float32Array | Float64Array, start: number, end: number): number {
  let min = (FOUND[0] = Infinity)
  let max = (FOUND[1] = -Infinity)
  let sum = 0
  for (let index = start; index < end; index++) {
    const value = values[index]
    if (value < min) FOUND[0] = min = value
    if (value > max) FOUND[1] = max = value
    sum += value
  }
  return sum
}

/** NaN is in no bound. It shows in the sum, where readers look for it. */
export function measureFloats(values: Float32Array | Float64Array, start: number, end: number): Measures {
  const sum = scanFloats(values, start, end)
  return FOUND[0] <= FOUND[1] ? { min: FOUND[0], max: FOUND[1], sum } : { sum }
}

/** One byte more than fits shows that the text is longer. */
function boundAt({ bytes, offsets }: Texts, index: number): Uint8Array {
  return bytes.slice(offsets[index], Math.min(offsets[index + 1], offsets[index] + MAX_BOUND_BYTES + 1))
}

function scanTexts(texts: Texts, start: number, end: number): void {
  let least = (FOUND[0] = FOUND[1] = start)
  let most = least
  for (let index = start + 1; index < end; index++) {
    if (compareTexts(texts, index, least) < 0) FOUND[0] = least = index
    else if (compareTexts(texts, index, most) > 0) FOUND[1] = most = index
  }
}

export function measureTexts(texts: Texts, start: number, end: number): Measures {
  scanTexts(texts, start, end)
  const sum = texts.offsets[end] - texts.offsets[start]
  return { min: boundAt(texts, FOUND[0]), max: boundAt(texts, FOUND[1]), sum }
}

function sumLengths({ codes, offsets }: Dictionary, start: number, end: number): number {
  let sum = 0
  for (let index = start; index < end; index++) sum += offsets[codes[index] + 1] - offsets[codes[index]]
  return sum
}

export function measureCodes(dictionary: Dictionary, start: number, end: number): Measures {
  scanNarrow({ words: dictionary.codes, step: 1 }, start, end)
  const sum = sumLengths(dictionary, start, end)
  return { min: boundAt(dictionary, FOUND[0]), max: boundAt(dictionary, FOUND[1]), sum }
}
