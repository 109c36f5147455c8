import { specialBytes } from '../formats/json/tokens.ts'
import { firstOfEight } from '../text/search.ts'

/** Of `\u0000`. */
export const LONGEST_ESCAPE = 6

const BACKSLASH = 0x5c
/** Eight bytes for each code up to a backslash: its escape, and in the last one that escape's length. */
const ESCAPES = new DataView(new ArrayBuffer(8 * (BACKSLASH + 1)))
for (let code = 0; code <= BACKSLASH; code++) {
  const escape = JSON.stringify(String.fromCharCode(code)).slice(1, -1)
  for (let at = 0; at < escape.length; at++) ESCAPES.setUint8(8 * code + at, escape.charCodeAt(at))
  ESCAPES.setUint8(8 * code + 7, escape.length)
}

function putByte(to: DataView, place: number, byte: number): number {
  if (byte > BACKSLASH) {
    to.setUint8(place, byte)
    return (place + 1) | 0
  }
  const rest = ESCAPES.getInt32(8 * byte + 4, true)
  to.setInt32(place, ESCAPES.getInt32(8 * byte, true), true)
  to.setInt32((place + 4) | 0, rest, true)
  return (place + (rest >> 24)) | 0
}

/** Writes UTF-8 with JSON's escapes, and gives the place after it. It may run up to 8 bytes past that. */
export function putJsonText(to: DataView, first: number, from: DataView, start: number, end: number): number {
  const lastPair = (from.byteLength - 8) | 0
  let place = first | 0
  for (let at = start | 0; at < end;) {
    if (at <= lastPair) {
      const low = from.getInt32(at, true)
      const high = from.getInt32((at + 4) | 0, true)
      to.setInt32(place, low, true)
      to.setInt32((place + 4) | 0, high, true)
      const early = specialBytes(low)
      const late = specialBytes(high)
      if ((early | late) === 0) {
        at = (at + 8) | 0
        place = (place + 8) | 0
        if (at < end) continue
      } else {
        const plain = firstOfEight(early, late)
        at = (at + plain) | 0
        place = (place + plain) | 0
      }
      if (at >= end) return (place - (at - end)) | 0
    }
    place = putByte(to, place, from.getUint8(at))
    at = (at + 1) | 0
  }
  return place
}
