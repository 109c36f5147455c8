import { Encodings } from 'hyparquet/src/constants.js'
import { unconvertStatistics } from 'hyparquet-writer/src/unconvert.js'
import { Sink } from '../../text/sink.ts'
import type { ColumnChunk } from './column-chunk.ts'
import type { Leaf } from './schema.ts'
import { ThriftWriter } from './thrift.ts'

/** What the footer will say of some chunks. Those of all row groups are held until the end, so they are packed. */
export interface ChunkList {
  keys: string[]
  /** `NUMBERS` for each chunk, as `ListedChunk` has them. */
  numbers: Uint32Array
  /** Each chunk's, in Thrift. */
  statistics: Uint8Array
}

export interface EncodedGroup {
  rowCount: number
  /** The chunks' bytes, in their order. */
  bytes: Uint8Array
  chunks: ChunkList
}

export interface ListedChunk {
  /** In its group's bytes. */
  start: number
  bytes: number
  unpackedBytes: number
  /** 0 if there is no dictionary. */
  dictionaryBytes: number
  levelCount: number
  /** Of the data page, by Parquet's number. */
  encoding: number
  statistics: Uint8Array
}

const NUMBERS = 7

export function chunkAt({ numbers, statistics }: ChunkList, place: number): ListedChunk {
  const at = place * NUMBERS
  return {
    start: numbers[at],
    bytes: numbers[at + 1],
    unpackedBytes: numbers[at + 2],
    dictionaryBytes: numbers[at + 3],
    levelCount: numbers[at + 4],
    encoding: numbers[at + 5],
    statistics: statistics.subarray(numbers[at + 6], numbers[at + 6 + NUMBERS]),
  }
}

/** Lays chunks end to end, in `room` as long as they fit it. */
export class GroupWriter {
  private readonly pages: Sink
  private readonly keys: string[] = []
  private readonly numbers: number[] = []
  private readonly statistics = new ThriftWriter(Buffer.allocUnsafe(1 << 10))

  constructor(room?: Buffer) {
    this.pages = new Sink(room)
  }

  get count(): number {
    return this.keys.length
  }

  add(key: string, leaf: Leaf, { dictionary, data, levelCount, nullCount, bounds }: ColumnChunk): void {
    const { pages, statistics } = this
    const start = pages.length
    if (dictionary) {
      pages.append(dictionary.header)
      pages.append(dictionary.body)
    }
    const dictionaryBytes = pages.length - start
    pages.append(data.header)
    pages.append(data.body)
    this.keys.push(key)
    this.numbers.push(
      start,
      pages.length - start,
      (dictionary?.unpackedBytes ?? 0) + data.unpackedBytes,
      dictionaryBytes,
      levelCount,
      Encodings.indexOf(data.encoding),
      statistics.length,
    )
    const stated = unconvertStatistics(bounds, { name: key, ...leaf }) as StatedBounds
    statistics.open()
    statistics.i64(3, nullCount)
    statistics.binary(5, stated.field_5)
    statistics.binary(6, stated.field_6)
    statistics.boolean(7, stated.field_7)
    statistics.boolean(8, stated.field_8)
    statistics.close()
  }

  finish(rowCount: number): EncodedGroup {
    const { keys, numbers, statistics, pages } = this
    return {
      rowCount,
      bytes: pages.written(),
      chunks: { keys, numbers: Uint32Array.from(numbers), statistics: new Uint8Array(statistics.written()) },
    }
  }
}

/** The greatest and the least value, and whether each is exact. */
type StatedBounds = Partial<
  Record<'field_5' | 'field_6', Uint8Array> & Record<'field_7' | 'field_8', boolean>
>
