import type { Anatomy } from '../../contract/anatomy.ts'
import type { Caveat, Field } from '../../contract/data-type.ts'
import type { Notice } from '../../contract/dataset.ts'
import type { Output, ReadOptions } from '../../contract/recipe.ts'
import type { SeekableFile } from '../bytes/seekable.ts'
import type { Allocate } from '../vectors/recycled.ts'
import type { Batch } from '../vectors/vector.ts'

/** A batch becomes a row group or a stripe. Readers end one at about this much memory, or this many rows. */
export const BATCH_BYTES = 32 << 20
export const BATCH_ROWS = 1 << 20

/** What a file's metadata says. `Plan` and `Slice` are plain data, which crosses to other threads. */
export interface TypedSource<Plan, Slice> {
  fields: Field[]
  plan: Plan
  codecs: string[]
  notices: Notice[]
  /** Parts that decode by themselves, in order, each with the bytes of the file that it covers. */
  slices: Iterable<{ slice: Slice; bytes: number }> | AsyncIterable<{ slice: Slice; bytes: number }>
}

export interface TypedReader<Plan = unknown, Slice = unknown> {
  open(file: SeekableFile, options: ReadOptions): Promise<TypedSource<Plan, Slice>>
  /** Runs on a worker thread. A batch need only stay valid until the next is asked for. `allocate` lasts for the slice. */
  decode(
    file: SeekableFile,
    plan: Plan,
    slice: Slice,
    allocate?: Allocate,
  ): AsyncIterable<Batch> | Iterable<Batch>
}

/** An encoded batch, and its place in the output. */
export interface WrittenPiece<Facts> {
  offset: number
  length: number
  rowCount: number
  facts: Facts
}

/** Writes a header, then each batch's bytes in order, then a footer. `Plan` and `Facts` are plain data. */
export interface TypedWriter<Plan = unknown, Facts = unknown> {
  /** What the format cannot hold as it is. Throws what `start` would. */
  caveats(fields: Field[], output: Output): Caveat[]
  start(fields: Field[], output: Output): Promise<{ plan: Plan; header: Uint8Array }>
  /** Runs on a worker thread. `firstRow` is the batch's place in the table. One part may be written straight into `room`. */
  encode(
    batch: Batch,
    plan: Plan,
    firstRow: number,
    memory: { room: Buffer; allocate: Allocate },
  ): Promise<{ parts: Uint8Array[]; facts: Facts }>
  /** `offset` is where the footer will start. */
  finish(plan: Plan, pieces: WrittenPiece<Facts>[], offset: number): Promise<Uint8Array>
  /** Bytes to write over some that only took up their room, once the footer is there. Its arguments are `finish`'s. */
  amend?(plan: Plan, pieces: WrittenPiece<Facts>[], offset: number): { offset: number; bytes: Uint8Array }[]
}

/** A format that declares its types. */
export interface TypedFormat {
  reader?: TypedReader
  writer?: TypedWriter
  describe?(file: SeekableFile): Promise<Anatomy>
}
