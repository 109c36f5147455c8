// Quick ways for the spellings that programs write, four bytes at a time. Each takes a run of entries, and gives for
// each what the general parser would, or `UNUSUAL`. The text must be padded.

import { ZEROS } from '../text/search.ts'

export const UNUSUAL = -2

/** A column's entries, and where one reading of them goes. */
export interface Readout {
  text: DataView
  /** An empty range is no value, and is left alone. */
  starts: Int32Array
  ends: Int32Array
  quoted: Uint8Array
  /** The mark in `quoted` that is left to the general parser, or -1. So are values with `forbidden` traits. */
  refusedQuoting: number
  forbidden: number
  /** Looking for exponents takes time, so it starts once one has been met. */
  hasExponents: boolean
  /** These four are as in `Parsed`. */
  present: Uint8Array
  traits: Int32Array
  numbers: Float64Array
  finer: Int32Array
  /** Of the entries that fit so far: all their traits, their most whole digits, and their greatest scale. */
  allTraits: number
  wholeDigits: number
  scale: number
}

/** Takes up to `RUN` entries, from a multiple of that. Says whether it took all. */
export type UsualWay = (readout: Readout, from: number, to: number) => boolean

/** Large enough to lie outside V8's heap, which makes its place a constant. */
export const TENS = Int32Array.from({ length: 32 }, (_, power) => 10 ** power)

/** Each half of the word becomes the value of its two digits, which are bytes of 0 to 9. */
export function pairsOf(digits: number): number {
  return (Math.imul(digits, 0xa01) >>> 8) & 0x00ff00ff
}

export function valueOfFour(digits: number): number {
  return Math.imul(pairsOf(digits), 0x640001) >>> 16
}

/** The value of the first 1 to 4 characters of a word. */
export function valueOf(word: number, count: number): number {
  return valueOfFour((word ^ ZEROS) << (32 - (count << 3)))
}
