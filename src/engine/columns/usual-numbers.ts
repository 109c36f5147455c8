// Digits with no zero in front, and perhaps a minus and a dot. Two small loops are quicker than one that does both.

import { otherThanDigits, ZEROS } from '../text/search.ts'
import { isShortestFloatOf, POWERS } from './long-floats.ts'
import { DOT, FLOAT_DIGITS } from './numbers.ts'
import { RUN } from './runs.ts'
import { BEYOND_FLOAT, BY_CONVENTION, FINITE, FRACTIONAL, parsed, POINTED, VALUE } from './traits.ts'
import { type Readout, UNUSUAL, type UsualWay, valueOfFour } from './usual.ts'

const ZERO = 0x30
const MINUS = 0x2d
const DOTS = Math.imul(DOT, 0x01010101) ^ ZEROS
const SURELY_INT64 = 9.2e18
const SURELY_FLOAT = 10 ** FLOAT_DIGITS

/** All digits of each entry as one number, nearly, and exactly modulo 2 to the 32. The two together give it exactly. */
const NEARLY = new Float64Array(RUN)
const LOW = new Int32Array(RUN)
/** The place of its dot, or its end if it has none. -1 if it is too long, or has other characters. */
const DOT_PLACES = new Int32Array(RUN)

function minusAt(text: DataView, start: number): number {
  return ((text.getUint8(start) ^ MINUS) - 1) >>> 31
}

/** The words are counted from the end, so that no place waits for the word before it. */
function readDigits({ text, starts, ends }: Readout, from: number, to: number): void {
  for (let entry = from | 0; entry < to; entry = (entry + 1) | 0) {
    const end = ends[entry]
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
  let tookAll = true
  let allTraits = 0
  // A bit for each count that occurs.
  let wholeCounts = 1
  let scales = 1
  for (let entry = from | 0; entry < to; entry = (entry + 1) | 0) {
    const start = starts[entry]
    const end = ends[entry]
    if (start === end) continue
    const isNegative = minusAt(text, start)
    const sign = (1 - (isNegative << 1)) | 0
    const first = (start + isNegative) | 0
    const dot = DOT_PLACES[entry & (RUN - 1)]
    const nearly = NEARLY[entry & (RUN - 1)]
    const digits = (dot - first) | 0
    const startsWithZero = ((text.getUint8(first) ^ ZERO) - 1) >>> 31
    const hasDot = (dot - end) >>> 31
    const scale = (end - dot - hasDot) | 0
    const low = LOW[entry & (RUN - 1)]
    const rest = (low - (nearly | 0)) | 0
    let found = FINITE | Math.imul(hasDot, POINTED | BY_CONVENTION)
    let size = nearly + rest
    const misses = (digits - 1) | ((1 - digits) & (0 - startsWithZero))
    if (misses < 0 || nearly >= SURELY_INT64 || quoted[entry] === refusedQuoting) found = UNUSUAL
    else if (hasDot === 0) found |= size > Number.MAX_SAFE_INTEGER ? BEYOND_FLOAT : 0
    else if (digits > FLOAT_DIGITS) found = UNUSUAL
    else if (nearly < SURELY_FLOAT) {
      size = nearly / POWERS[scale]
      found |= Math.floor(size) === size ? 0 : FRACTIONAL
    } else {
      found |= isShortestFloatOf(nearly, rest, text.getUint8(end - 1) - ZERO, scale) ? FRACTIONAL : UNUSUAL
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
    wholeCounts |= 1 << (digits - startsWithZero)
    scales |= 1 << scale
  }
  readout.allTraits |= allTraits
  readout.wholeDigits = Math.max(readout.wholeDigits, 31 - Math.clz32(wholeCounts))
  readout.scale = Math.max(readout.scale, 31 - Math.clz32(scales))
  return tookAll
}

export const usualNumbers: UsualWay = (readout, from, to) => {
  readDigits(readout, from, to)
  return findValues(readout, from, to)
}
