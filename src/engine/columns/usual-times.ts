// ISO 8601 with seconds, and perhaps their fraction and a `Z`.

import { lesser, otherThanDigits, ZEROS } from '../text/search.ts'
import { clockTraits, daysSinceEpoch, isRealDate, SECONDS_PER_DAY, yearTraits } from './times.ts'
import { DOT } from './numbers.ts'
import { NANOSECONDS, parsed, UNZONED, VALUE, ZONED } from './traits.ts'
import { pairsOf, TENS, UNUSUAL, type UsualWay, valueOf } from './usual.ts'

const MINUS = 0x2d
const COLON = 0x3a
/** Of `2020-01-31T23:59:59`. */
const CLOCK_END = 19

/** The day that was read last, by its bytes. Times mostly come in order, so it is mostly the next one too. */
const lastDay = new Int32Array(32)
const YEAR = 0
const MONTH = 1
const DAY = 2
const DAYS = 3
const TRAITS = 4
lastDay[TRAITS] = UNUSUAL

/** `month` is with the dashes around it. */
function noteDay(year: number, month: number, day: number): void {
  lastDay[YEAR] = year
  lastDay[MONTH] = month
  lastDay[DAY] = day
  const monthAndDay = ((month >> 8) & 0xffff) | (day << 16)
  const isSpelled =
    (otherThanDigits(year) | otherThanDigits(monthAndDay)) === 0 &&
    (month & 0xff0000ff) === (MINUS | (MINUS << 24))
  const years = valueOf(year, 4)
  const months = valueOf(monthAndDay, 2)
  const days = valueOf(day, 2)
  lastDay[TRAITS] = isSpelled && isRealDate(years, months, days) ? yearTraits(years) : UNUSUAL
  if (lastDay[TRAITS] !== UNUSUAL) lastDay[DAYS] = daysSinceEpoch(years, months, days)
}

function usualTime(text: DataView, start: number, end: number): number {
  const isZoned = text.getUint8(end - 1) === 0x5a
  const last = (end - Number(isZoned)) | 0
  const fractionDigits = (last - start - CLOCK_END - 1) | 0
  if (
    fractionDigits !== -1 &&
    !(fractionDigits > 0 && fractionDigits <= 9 && text.getUint8(start + CLOCK_END) === DOT)
  )
    return UNUSUAL
  const between = text.getUint8(start + 10)
  if (between !== 0x54 && between !== 0x20) return UNUSUAL
  if (text.getUint8(start + 13) !== COLON || text.getUint8(start + 16) !== COLON) return UNUSUAL
  const hoursAndMinutes = text.getUint16(start + 11, true) | (text.getUint16(start + 14, true) << 16)
  const second = text.getUint16(start + 17, true) | (ZEROS << 16)
  let faults = otherThanDigits(hoursAndMinutes) | otherThanDigits(second)
  let fraction = 0
  for (let at = (start + CLOCK_END + 1) | 0; at < last; at = (at + 4) | 0) {
    const word = text.getInt32(at, true)
    const count = lesser(4, (last - at) | 0)
    faults |= otherThanDigits(word) << (32 - (count << 3))
    fraction = (Math.imul(fraction, TENS[count]) + valueOf(word, count)) | 0
  }
  const pairs = pairsOf(hoursAndMinutes ^ ZEROS)
  const minutes = pairs >>> 16
  const seconds = pairsOf(second ^ ZEROS)
  const ofDay = (((pairs & 0xff) * 60 + minutes) * 60 + seconds) | 0
  if (faults !== 0 || minutes > 59 || seconds > 59 || ofDay >= SECONDS_PER_DAY) return UNUSUAL
  const year = text.getInt32(start, true)
  const month = text.getInt32(start + 4, true)
  const day = text.getUint16(start + 8, true)
  if (year !== lastDay[YEAR] || month !== lastDay[MONTH] || day !== lastDay[DAY]) noteDay(year, month, day)
  if (lastDay[TRAITS] === UNUSUAL) return UNUSUAL
  const nanoseconds = Math.imul(fraction, TENS[9 - fractionDigits])
  parsed[VALUE] = lastDay[DAYS] * SECONDS_PER_DAY + ofDay
  parsed[NANOSECONDS] = nanoseconds
  return lastDay[TRAITS] | clockTraits(ofDay, nanoseconds) | (isZoned ? ZONED : UNZONED)
}

export const usualTimes: UsualWay = (readout, from, to) => {
  const { text, starts, ends, quoted, refusedQuoting, forbidden, present, traits, numbers, finer } = readout
  let tookAll = true
  for (let entry = from; entry < to; entry++) {
    if (starts[entry] === ends[entry]) continue
    const found = quoted[entry] === refusedQuoting ? UNUSUAL : usualTime(text, starts[entry], ends[entry])
    traits[entry] = found < 0 || (found & forbidden) !== 0 ? UNUSUAL : found
    if (traits[entry] === UNUSUAL) {
      tookAll = false
      continue
    }
    present[entry] = 1
    numbers[entry] = parsed[VALUE]
    finer[entry] = parsed[NANOSECONDS]
    readout.allTraits |= found
  }
  return tookAll
}
