import { Sink } from '../../text/sink.ts'
import { type ENCODINGS, STREAM, type StreamKind } from './messages.ts'
import { appendStream, type WrittenCodec } from './output.ts'
import type { Measures } from './summary.ts'
import { packBooleans, writeByteRuns } from './write-bytes.ts'
import { type Integers, writeIntegers } from './write-integers.ts'

const unpacked = new Sink()

/** Writes one column's streams in a stripe, and notes where each group of rows starts in them. */
export class ColumnStreams {
  encoding: (typeof ENCODINGS)[number] = 'DIRECT'
  dictionarySize: number | undefined
  readonly streams: { kind: number; length: number }[] = []
  readonly positions: number[][]
  /** Where each group starts among the values at hand, and where the last ends. */
  bounds: number[]
  /** For each group that has values. */
  measures: Measures[] = []
  private readonly sink: Sink
  private readonly codec: WrittenCodec

  constructor(sink: Sink, codec: WrittenCodec, bounds: number[]) {
    this.sink = sink
    this.codec = codec
    this.bounds = bounds
    this.positions = bounds.slice(1).map(() => [])
  }

  measure(measure: (start: number, end: number) => Measures): void {
    this.measures = this.eachGroup((start, end) => (start < end ? measure(start, end) : {}))
  }

  /** `placeOf` gives the byte at which a value starts, and what else its position has. */
  bytes(kind: StreamKind, bytes: Uint8Array, placeOf?: (value: number, group: number) => number[]): void {
    const start = this.sink.length
    const positionOf = appendStream(this.sink, this.codec, bytes)
    this.streams.push({ kind: STREAM[kind], length: this.sink.length - start })
    if (!placeOf) return
    this.positions.forEach((position, group) => {
      const [offset, ...rest] = placeOf(this.bounds[group], group)
      position.push(...positionOf(offset), ...rest)
    })
  }

  /** Each group is encoded by itself, so it starts with a run. */
  encoded(
    kind: StreamKind,
    write: (sink: Sink, start: number, end: number) => void,
    rest: (value: number) => number[],
  ): void {
    unpacked.length = 0
    const offsets = this.eachGroup((start, end) => {
      const offset = unpacked.length
      write(unpacked, start, end)
      return offset
    })
    this.bytes(kind, unpacked.written(), (value, group) => [offsets[group], ...rest(value)])
  }

  integers(kind: StreamKind, integers: Integers, isSigned: boolean): void {
    this.encoding = 'DIRECT_V2'
    this.encoded(
      kind,
      (sink, start, end) => writeIntegers(sink, integers, start, end, isSigned),
      () => [0],
    )
  }

  /** A dictionary's, which have no positions. */
  entryLengths(words: Int32Array): void {
    unpacked.length = 0
    writeIntegers(unpacked, { words, step: 1 }, 0, words.length, false)
    this.bytes('length', unpacked.written())
  }

  booleans(kind: StreamKind, values: Uint8Array): void {
    const packed = packBooleans(values)
    // A byte that two groups share goes with the later one.
    const byteOf = (value: number): number => value >> 3
    let groupsLeft = this.positions.length
    this.encoded(
      kind,
      (sink, start, end) =>
        writeByteRuns(sink, packed, byteOf(start), --groupsLeft ? byteOf(end) : packed.length),
      (value) => [0, value & 7],
    )
  }

  eachGroup<Result>(work: (start: number, end: number) => Result): Result[] {
    return this.positions.map((_, group) => work(this.bounds[group], this.bounds[group + 1]))
  }
}
