import { SluiceError } from '../../../contract/errors.ts'
import { SECONDS_PER_DAY } from '../../columns/times.ts'
import {
  FIRST_GREGORIAN_DAY,
  fromJulian,
  NANOS_PER_SECOND,
  ROUNDED_UP_NANOS,
  timestampText,
  UNITS_PER_SECOND,
} from './calendar.ts'
import { EPOCH_SECONDS } from './messages.ts'
import { readIntegers } from './read-integers.ts'
import { asLongs, asTexts, type ValueReader } from './read-values.ts'
import { numberAt, WORD } from './runs.ts'
import type { Column } from './schema.ts'
import type { StripeStreams } from './stripe.ts'
import { writerOffsets } from './writer-zone.ts'

/** By the low three bits of stored nanoseconds, which stand for trailing zeros. */
const ZEROS = Float64Array.of(1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8)

/** Arrow writes negative ones before 1970. */
export function nanosAt(words: Int32Array, at: number): number {
  return ((words[at] >>> 3) | (words[at + 1] << 29)) * ZEROS[words[at] & 7]
}

/** Turns both streams' words, in place, into seconds since 1970 on the writer's clock and the nanoseconds past them. */
function clockReader(
  stripe: StripeStreams,
  column: Column,
): (secondWords: Int32Array, nanoWords: Int32Array) => Float64Array {
  const offsetAt = column.kind === 'timestamp' ? writerOffsets(stripe) : undefined
  const epoch = EPOCH_SECONDS - (offsetAt?.(EPOCH_SECONDS - offsetAt(EPOCH_SECONDS)) ?? 0)
  const julianBefore = stripe.traits.isJulian ? FIRST_GREGORIAN_DAY * SECONDS_PER_DAY : -Infinity
  return (secondWords, nanoWords) => {
    const seconds = new Float64Array(secondWords.buffer, secondWords.byteOffset, secondWords.length / 2)
    for (let index = 0; index < seconds.length; index++) {
      let second = numberAt(secondWords, 2 * index) + epoch
      let nanos = nanosAt(nanoWords, 2 * index)
      if (Math.abs(nanos) >= NANOS_PER_SECOND || Math.abs(second) > Number.MAX_SAFE_INTEGER)
        throw new Error('a timestamp is malformed')
      if (nanos < 0) {
        nanos += NANOS_PER_SECOND
        second--
      } else if (second < 0 && nanos >= ROUNDED_UP_NANOS) second--
      if (offsetAt) second += offsetAt(second)
      if (second < julianBefore) {
        const day = Math.floor(second / SECONDS_PER_DAY)
        second += (fromJulian(day) - day) * SECONDS_PER_DAY
      }
      seconds[index] = second
      nanoWords[2 * index] = nanos
    }
    return seconds
  }
}

/** Writes the units over the nanoseconds. Gives the index of the first value that they cannot hold, or -1. */
function toUnits(seconds: Float64Array, words: Int32Array, perSecond: number): number {
  const nanosPerUnit = NANOS_PER_SECOND / perSecond
  for (let index = 0; index < seconds.length; index++) {
    const fraction = words[2 * index] / nanosPerUnit
    // The low word is exact, and the rounded product is near enough to give the high one.
    const low = (Math.imul(seconds[index], perSecond) + fraction) >>> 0
    const high = Math.floor((seconds[index] * perSecond + fraction - low) / WORD + 0.5)
    if (high !== (high | 0) || fraction !== (fraction | 0)) return index
    words[2 * index] = low
    words[2 * index + 1] = high
  }
  return -1
}

export function timestampReader(stripe: StripeStreams, column: Column): ValueReader {
  const { leaf } = column
  const secondStream = stripe.integers(column, 'data', true)
  const nanoStream = stripe.integers(column, 'secondary', false)
  const toClock = clockReader(stripe, column)
  return (count, room) => {
    const words = readIntegers(nanoStream, count, 2, room)
    const seconds = toClock(readIntegers(secondStream, count, 2, room), words)
    const textAt = (index: number): string =>
      timestampText(seconds[index], words[2 * index], column.kind !== 'timestamp')
    if (leaf.kind !== 'timestamp') return asTexts(count, room, textAt)
    const misfit = toUnits(seconds, words, UNITS_PER_SECOND[leaf.unit])
    if (misfit < 0) return { values: asLongs(words) }
    throw new SluiceError(
      'limit',
      `${stripe.file.name} has the time ${textAt(misfit)} ${stripe.place(column)}. A timestamp cannot hold it.`,
    )
  }
}
