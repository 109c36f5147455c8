import type { Input } from './input.ts'
import type { Room } from './room.ts'
import { MIN_REPEAT } from './runs.ts'

export const MAX_RUN_BYTES = 129

/** Each four bits as four bytes, the top bit first. */
const SPREAD = Int32Array.from(
  { length: 16 },
  (_, bits) => (bits >> 3) | ((bits & 4) << 6) | ((bits & 2) << 15) | ((bits & 1) << 24),
)

export function readByteRuns(input: Input, output: Uint8Array): void {
  for (let filled = 0; filled < output.length;) {
    input.fill(MAX_RUN_BYTES)
    const { bytes, taken } = input
    const start = input.advance(1)
    const isRepeat = bytes[start] < 0x80
    const length = isRepeat ? bytes[start] + MIN_REPEAT : 0x100 - bytes[start]
    const first = input.advance(isRepeat ? 1 : length)
    const count = Math.max(0, Math.min(length - taken, output.length - filled))
    if (isRepeat) for (let index = 0; index < count; index++) output[filled + index] = bytes[first]
    else for (let index = 0; index < count; index++) output[filled + index] = bytes[first + taken + index]
    filled += count
    input.taken = taken + count
    if (input.taken < length) input.at = start
    else input.taken -= length
  }
}

/** A byte for each. */
export function readBooleans(input: Input, count: number, room: Room): Uint8Array {
  if (count === 0) return new Uint8Array(0)
  const skipped = input.takenBits
  input.expect(count / 8 / MAX_RUN_BYTES)
  const packed = room.take(Uint8Array, Math.ceil((skipped + count) / 8))
  const wholeBytes = (skipped + count) >> 3
  readByteRuns(input, packed.subarray(0, wholeBytes))
  const goBack = input.mark()
  readByteRuns(input, packed.subarray(wholeBytes))
  goBack()
  input.takenBits = (skipped + count) & 7

  const words = room.take(Int32Array, packed.length * 2)
  for (let at = 0; at < packed.length; at++) {
    words[2 * at] = SPREAD[packed[at] >> 4]
    words[2 * at + 1] = SPREAD[packed[at] & 15]
  }
  const booleans = new Uint8Array(words.buffer, words.byteOffset, skipped + count)
  return (skipped ? booleans.copyWithin(0, skipped) : booleans).subarray(0, count)
}
