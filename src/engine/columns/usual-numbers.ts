// Digits with no zero in front, and perhaps a minus, a dot and an exponent. Small loops are quicker than one that
// does it all.

import { inEveryByte, otherThanDigits, ZEROS } from '../text/search.ts'
import { FLOAT_DIGITS, judgeDigits, POWERS } from './long-floats.ts'
import { DOT, MAX_DECIMAL_DIGITS } from './numbers.ts'
import { RUN } from './runs.ts'
import {
  BEYOND_DECIMAL,
  BEYOND_FLOAT,
  BY_CONVENTION,
  FINITE,
  FRACTIONAL,
  parsed,
  POINTED,
  VALUE,
} from './traits.ts'
import { type Readout, UNUSUAL, type UsualWay, valueOf, valueOfFour } from './usual.ts'

const ZERO = 0x30
const MINUS = 0x2d
const PLUS = 0x2b
const LETTER_E = 0x65
const DOTS = inEveryByte(DOT) ^ ZEROS
const SURELY_INT64 = 9.2e18
const SURELY_FLOAT = 10 ** FLOAT_DIGITS

/** Where each entry's digits end, and what exponent follows them. */
const ENDS = new Int32Array(RUN)
const EXPONENTS = new Int32Array(RUN)
/** All digits of each entry as one number, nearly, and exactly modulo 2 to the 32. The two together give it exactly. */
const NEARLY = new Float64Array(RUN)
const LOW = new Int32Array(RUN)
/** The place of its dot, or its end if it has none. -1 if it is too long, or has other characters. */
const DOT_PLACES = new Int32Array(RUN)

function minusAt(text: DataView, start: number): number {
  return ((text.getUint8(start) ^ MINUS) - 1) >>> 31
}

/** For a number. */
export function endsInExponent(text: DataView, start: number, end: number): boolean {
  return end - start > 4 && (text.getInt32(end - 4, true) & 0x4040) !== 0
}

/** Takes those of a sign and one or two digits. */
function findExponents({ text, starts, ends }: Readout, from: number, to: number): void {
  for (let entry = from | 0; entry < to; entry = (entry + 1) | 0) {
    const end = ends[entry]
    const word = end - starts[entry] > 4 ? text.getInt32((end - 4) | 0, true) : 0
    const isShort = ((word >> 8) & 0xdf) === (LETTER_E & 0xdf)
    const exponent = isShort ? ((word >>> 8) & 0xffff) | (ZERO << 16) | (word & 0xff000000) : word
    const sign = (exponent >> 8) & 0xff
    const digits = (exponent >>> 16) | (ZEROS << 16)
    const isOne =
      ((exponent & 0xff) | 0x20) === LETTER_E &&
      (sign === MINUS || sign === PLUS) &&
      otherThanDigits(digits) === 0
    ENDS[entry & (RUN - 1)] = isOne ? (end - (isShort ? 3 : 4)) | 0 : end
    EXPONENTS[entry & (RUN - 1)] = isOne ? Math.imul(valueOf(digits, 2), PLUS + 1 - sign) : 0
  }
}

/** The words are counted from the end, so that no place waits for the word before it. */
function readDigits({ text, starts, ends, hasExponents }: Readout, from: number, to: number): void {
  for (let entry = from | 0; entry < to; entry = (entry + 1) | 0) {
    const end = hasExponents ? ENDS[entry & (RUN - 1)] : ends[entry]
    const first = (starts[entry] + minusAt(text, starts[entry])) | 0
    const before = (first - end) & 3
    DOT_PLACES[entry & (RUN - 1)] = -1
    if (first < before || end - first > POWERS.length) continue
    let nearly = 0
    let low = 0
    let dot = end
    let faults = 0
    for (let at = (first - before) | 0, own = -1 << (before << 3); at < end; at = (at + 4) | 0, own = -1) {
      let digits = (text.getInt32(at, true) ^ ZEROS) & own
      let factor = 10_000
      const mark = otherThanDigits(digits ^ ZEROS) >>> 7
      if (mark !== 0) {
        faults |= (mark & (mark - 1)) | ((digits ^ DOTS) & Math.imul(mark, 0xff)) | (dot ^ end)
        dot = (at + 3 - (Math.clz32(mark) >> 3)) | 0
        digits = (digits & Math.imul(mark, -0x100)) | ((digits & (mark - 1)) << 8)
        factor = 1000
      }
      const four = valueOfFour(digits)
      nearly = nearly * factor + four
      low = (Math.imul(low, factor) + four) | 0
    }
    NEARLY[entry & (RUN - 1)] = nearly
    LOW[entry & (RUN - 1)] = low
    if (faults === 0) DOT_PLACES[entry & (RUN - 1)] = dot
  }
}

function findValues(readout: Readout, from: number, to: number): boolean {
  const { text, starts, ends, quoted, refusedQuoting, forbidden, present, traits, numbers, finer } = readout
  const { hasExponents } = readout
  let { allTraits, wholeDigits: mostWhole, scale: mostScale } = readout
  let tookAll = true
  for (let entry = from | 0; entry < to; entry = (entry + 1) | 0) {
    const start = starts[entry]
    if (start === ends[entry]) continue
    const end = hasExponents ? ENDS[entry & (RUN - 1)] : ends[entry]
    const exponent = hasExponents ? EXPONENTS[entry & (RUN - 1)] : 0
    const dot = DOT_PLACES[entry & (RUN - 1)]
    const nearly = NEARLY[entry & (RUN - 1)]
    const low = LOW[entry & (RUN - 1)]
    const isNegative = minusAt(text, start)
    const sign = (1 - (isNegative << 1)) | 0
    const first = (start + isNegative) | 0
    const digits = (dot - first) | 0
    const startsWithZero = ((text.getUint8(first) ^ ZERO) - 1) >>> 31
    const wholeDigits = (digits - startsWithZero + exponent) | 0
    const scale = (end - dot - 1 - exponent) | 0
    let found = FINITE | POINTED | BY_CONVENTION
    let size = nearly
    if (((digits - 1) | ((1 - digits) & (0 - startsWithZero))) < 0 || quoted[entry] === refusedQuoting)
      found = UNUSUAL
    else if (dot === ends[entry]) {
      size += (low - (nearly | 0)) | 0
      found = size <= Number.MAX_SAFE_INTEGER ? FINITE : size < SURELY_INT64 ? FINITE | BEYOND_FLOAT : UNUSUAL
    } else if (dot === end || scale < 0 || wholeDigits > FLOAT_DIGITS) found = UNUSUAL
    else if (nearly < SURELY_FLOAT && scale < POWERS.length) {
      size /= POWERS[scale]
      found |= Math.floor(size) === size ? 0 : FRACTIONAL
    } else {
      found |= FRACTIONAL | judgeDigits(nearly, low, text.getUint8(end - 1) - ZERO, scale)
      found |= scale > MAX_DECIMAL_DIGITS ? BEYOND_DECIMAL : 0
      size = parsed[VALUE]
    }
    traits[entry] = found < 0 || (found & forbidden) !== 0 ? UNUSUAL : found
    if (traits[entry] === UNUSUAL) {
      tookAll = false
      continue
    }
    present[entry] = 1
    // Adding 0 turns -0 into 0.
    numbers[entry] = size * sign + 0
    finer[entry] = Math.imul(low, sign)
    allTraits |= found
    if (wholeDigits > mostWhole) mostWhole = wholeDigits
    if (scale > mostScale) mostScale = scale
  }
  readout.allTraits = allTraits
  readout.wholeDigits = mostWhole
  readout.scale = mostScale
  return tookAll
}

export const usualNumbers: UsualWay = (readout, from, to) => {
  if (readout.hasExponents) findExponents(readout, from, to)
  readDigits(readout, from, to)
  return findValues(readout, from, to)
}
