import { childrenOf, type DataType } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { temporarily, unfilled, zeros } from '../../columns/arena.ts'
import type { Sink } from '../../text/sink.ts'
import { formatCount } from '../../text/words.ts'
import {
  bytesOf,
  isLongDecimal,
  missingVector,
  presentCount,
  type Vector,
  withoutCodes,
  wordsOf,
} from '../../vectors/vector.ts'
import { UNITS_PER_SECOND } from './calendar.ts'
import { ColumnStreams } from './column-streams.ts'
import { dictionaryOf, textsOf } from './dictionary.ts'
import type { WrittenCodec } from './output.ts'
import { measureCodes, measureFloats, measureIntegers, measureTexts, type Summary } from './summary.ts'
import { writeByteRuns } from './write-bytes.ts'
import { type Integers, writeVarints } from './write-integers.ts'
import { storedAs } from './write-schema.ts'
import { splitTimestamps } from './write-timestamps.ts'

export interface WrittenColumn {
  streams: ColumnStreams
  /** For each group of rows. */
  summaries: Summary[]
}

/** For messages. */
interface Origin {
  path: string[]
  /** From 0. */
  rowOf(slot: number): number
}

const countTrue = (values: Uint8Array, start: number, end: number): number =>
  presentCount({ length: end - start, present: values.subarray(start, end) })

function lengthsOf(offsets: Int32Array): Int32Array {
  const lengths = unfilled(Int32Array, offsets.length - 1)
  for (let index = 0; index < lengths.length; index++) lengths[index] = offsets[index + 1] - offsets[index]
  return lengths
}

/** Unsigned ones get words of zeros on top, where they would look negative. */
function integersOf(type: DataType, { values }: Vector): Integers {
  const words = wordsOf(values)
  const step = isLongDecimal(type) ? 4 : values.BYTES_PER_ELEMENT / 4
  if (type.kind !== 'integer' || !type.unsigned || type.bits < 32) return { words, step }
  const wider = zeros(Int32Array, 2 * words.length)
  for (let at = 0; at < words.length; at++) wider[2 * at - (at % step)] = words[at]
  return { words: wider, step: 2 * step }
}

function writeTexts(streams: ColumnStreams, vector: Vector, isText: boolean): void {
  const dictionary = isText && dictionaryOf(vector)
  if (dictionary) {
    streams.integers('data', { words: dictionary.codes, step: 1 }, false)
    streams.entryLengths(lengthsOf(dictionary.offsets))
    streams.bytes('dictionary', dictionary.bytes)
    streams.encoding = 'DICTIONARY_V2'
    streams.dictionarySize = dictionary.offsets.length - 1
    return streams.measure((start, end) => measureCodes(dictionary, start, end))
  }
  const texts = textsOf(withoutCodes(vector))
  const { bytes, offsets } = texts
  streams.bytes('data', bytes.subarray(0, offsets.at(-1)), (value) => [offsets[value]])
  streams.integers('length', { words: lengthsOf(offsets), step: 1 }, false)
  streams.measure((start, end) =>
    isText ? measureTexts(texts, start, end) : { sum: offsets[end] - offsets[start] },
  )
}

function writeNumbers(streams: ColumnStreams, type: DataType, integers: Integers, origin: Origin): void {
  const { words, step } = integers
  if (type.kind === 'decimal') {
    streams.encoded(
      'data',
      (sink, start, end) => writeVarints(sink, integers, start, end),
      () => [],
    )
    streams.integers(
      'secondary',
      { words: unfilled(Int32Array, words.length / step).fill(type.scale), step: 1 },
      true,
    )
  } else if (type.kind === 'timestamp') {
    const [seconds, fractions] = [unfilled(Int32Array, words.length), unfilled(Int32Array, words.length)]
    const misfit = splitTimestamps(words, UNITS_PER_SECOND[type.unit], seconds, fractions)
    if (misfit >= 0)
      throw new SluiceError(
        'limit',
        `“${origin.path.join('.')}” in row ${formatCount(origin.rowOf(misfit) + 1)} is over 140 million years away, which is too far for ORC.`,
        { advice: 'Leave the column out, or choose another format.' },
      )
    streams.integers('data', { words: seconds, step }, true)
    streams.integers('secondary', { words: fractions, step }, false)
  } else if (type.kind === 'integer' && type.bits === 8) {
    const bytes = new Uint8Array(words)
    streams.encoded(
      'data',
      (sink, start, end) => writeByteRuns(sink, bytes, start, end),
      () => [0],
    )
  } else streams.integers('data', integers, true)
  streams.measure((start, end) => measureIntegers(integers, start, end))
}

/** Here `origin` takes the index of a present value. */
function writeValues(streams: ColumnStreams, type: DataType, vector: Vector, origin: Origin): void {
  const { values, offsets } = vector
  switch (type.kind) {
    case 'struct':
      return
    case 'list':
    case 'map': {
      const lengths = { words: lengthsOf(offsets!), step: 1 }
      streams.integers('length', lengths, false)
      return streams.measure((start, end) => measureIntegers(lengths, start, end))
    }
    case 'null':
      return writeTexts(streams, missingVector(storedAs(type), vector.length), true)
    case 'text':
    case 'binary':
      return writeTexts(streams, vector, type.kind === 'text')
    case 'boolean':
      streams.booleans('data', (values as Uint8Array).subarray(0, streams.bounds.at(-1)))
      return streams.measure((start, end) => ({ sum: countTrue(values as Uint8Array, start, end) }))
    case 'float':
      streams.bytes('data', bytesOf(values), (value) => [value * values.BYTES_PER_ELEMENT])
      return streams.measure((start, end) => measureFloats(values as Float64Array, start, end))
    default:
      return writeNumbers(streams, storedAs(type), integersOf(type, vector), origin)
  }
}

/** Writes a column and all within it, in the order of their ids. `bounds` are the slots at which groups of rows meet. */
export function writeColumn(
  sink: Sink,
  codec: WrittenCodec,
  type: DataType,
  vector: Vector,
  bounds: number[],
  origin: Origin,
): WrittenColumn[] {
  const { present, offsets } = vector
  const streams = new ColumnStreams(sink, codec, bounds)
  const summaries = streams.eachGroup((start, end) => {
    const count = present ? countTrue(present, start, end) : end - start
    return { count, hasNull: count < end - start }
  })
  if (summaries.some(({ hasNull }) => hasNull))
    streams.booleans('present', present!.subarray(0, vector.length))
  let total = 0
  streams.bounds = [0, ...summaries.map(({ count }) => (total += count))]

  const rowOf = (value: number): number =>
    origin.rowOf(present ? present.findIndex((isPresent) => isPresent === 1 && value-- === 0) : value)
  temporarily(() => writeValues(streams, type, vector, { ...origin, rowOf }))
  const innerBounds = offsets ? streams.bounds.map((value) => offsets[value]) : streams.bounds
  const children = childrenOf(type).flatMap(({ name, type }, place) =>
    writeColumn(sink, codec, type, vector.children[place], innerBounds, {
      path: [...origin.path, name],
      rowOf: (slot) => rowOf(offsets ? offsets.findLastIndex((start) => start <= slot) : slot),
    }),
  )
  return [
    { streams, summaries: summaries.map((summary, group) => ({ ...summary, ...streams.measures[group] })) },
    ...children,
  ]
}
