import { unpackBlock } from '../../bytes/blocks.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import type { Allocate } from '../../vectors/recycled.ts'
import { NO_VALUES } from '../../vectors/vector.ts'
import { type ArrowField, type Layout, VERSIONS } from './layout.ts'
import { int64At, LENGTH_BYTES, SMALL_BODY_BYTES, type StoredBatch } from './messages.ts'

/** One field's part of a batch. Buffers are numbered within the batch. */
export interface ArrowArray {
  field: ArrowField
  length: number
  nullCount: number
  validity: number | null
  /** Those after the validity bitmap. */
  buffers: number[]
  children: ArrowArray[]
}

const BUFFER_COUNTS: Record<Layout['kind'], number> = {
  null: 0,
  runs: 0,
  struct: 0,
  'fixed-list': 0,
  bits: 1,
  fixed: 1,
  dictionary: 1,
  list: 1,
  views: 1,
  union: 1,
  bytes: 2,
  'list-views': 2,
}

const MISMATCH = 'the batch does not match the schema'

/** Deals a batch's flat lists of arrays and buffers out to the fields. */
export function arraysOf(fields: ArrowField[], batch: StoredBatch): ArrowArray[] {
  const next = { node: 0, buffer: 0, views: 0 }
  function take(count: number): number[] {
    if (!(count >= 0 && next.buffer + count <= batch.unpackedLengths.length)) throw new Error(MISMATCH)
    const buffers: number[] = []
    while (buffers.length < count) buffers.push(next.buffer++)
    return buffers
  }
  function arrayOf(field: ArrowField): ArrowArray {
    const { layout } = field
    const length = batch.nodes[next.node++]
    const nullCount = batch.nodes[next.node++]
    const hasValidity =
      layout.kind === 'union' ? batch.version < VERSIONS.V5 : layout.kind !== 'null' && layout.kind !== 'runs'
    const validity = hasValidity ? take(1)[0] : null
    const buffers = take(BUFFER_COUNTS[layout.kind] + Number(layout.kind === 'union' && layout.isDense))
    const data = layout.kind === 'views' ? take(batch.viewBufferCounts[next.views++]) : []
    const children = field.children.map(arrayOf)
    return { field, length, nullCount, validity, buffers: buffers.concat(data), children }
  }
  const arrays = fields.map(arrayOf)
  const isUsedUp = next.node === batch.nodes.length && next.buffer === batch.unpackedLengths.length
  if (!isUsedUp || arrays.some(({ length }) => length !== batch.rowCount)) throw new Error(MISMATCH)
  return arrays
}

/** A batch's buffers. Plain ones are read a range at a time, so a batch may be larger than memory. */
export class Body {
  private readonly file: SeekableFile
  private readonly batch: StoredBatch
  private readonly allocate?: Allocate
  private readonly whole: Buffer | null
  private readonly unpacked: Uint8Array[] = []

  constructor(file: SeekableFile, batch: StoredBatch, allocate?: Allocate) {
    this.allocate = allocate
    this.file = file
    this.batch = batch
    this.whole = batch.bodyLength <= SMALL_BODY_BYTES ? file.read(batch.bodyOffset, batch.bodyLength) : null
  }

  /** The result starts at a multiple of `alignment`, so that typed arrays can view it. */
  read(buffer: number, start: number, end: number, alignment = 1): Uint8Array {
    if (start === end) return NO_VALUES
    if (!(start >= 0 && start < end && end <= this.batch.unpackedLengths[buffer]))
      throw new Error('a buffer is shorter than its values need')
    const bytes = this.batch.codec
      ? (this.unpacked[buffer] ??= this.unpack(buffer)).subarray(start, end)
      : this.stored(buffer, start, end)
    return bytes.byteOffset % alignment === 0 ? bytes : new Uint8Array(bytes)
  }

  private stored(buffer: number, start: number, end: number): Buffer {
    const at = this.batch.regions[2 * buffer] + start
    return (
      this.whole?.subarray(at, at + end - start) ??
      this.file.read(this.batch.bodyOffset + at, end - start, this.allocate)
    )
  }

  private unpack(buffer: number): Uint8Array {
    const stored = this.stored(buffer, 0, this.batch.regions[2 * buffer + 1])
    const length = this.batch.unpackedLengths[buffer]
    const codec = int64At(stored, 0) === -1 ? 'none' : this.batch.codec!
    const bytes = unpackBlock(codec, stored.subarray(LENGTH_BYTES), length, this.allocate)
    if (bytes.length !== length) throw new Error('a buffer does not unpack to its stated length')
    return bytes
  }
}
