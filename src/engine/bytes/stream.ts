import type { Notice } from '../../contract/dataset.ts'

/** Bytes, read once from start to end. Calls do not overlap. */
export interface ByteStream {
  /** Fills `target`, which may be shared memory, and gives the count. Fewer only at the end. */
  read(target: Uint8Array): Promise<number>
  /** Passes over bytes, without reading them where the source allows. */
  skip(count: number): Promise<void>
  /** Safe at any point, also before the end. */
  close(): Promise<void>
}

/** A source with its archives and codecs taken off. */
export interface OpenSource extends ByteStream {
  /** Archives and codecs, outermost first, such as `['7z', 'bzip2']` or `['gzip', 'tar']`. */
  readonly compression: string[]
  /** The exact number of bytes to come, where that is known without unpacking. */
  readonly size: number | null
  /** Marks a workbook's sheet. It is complete once the first bytes have been read. */
  readonly sheetNotices?: Notice[]
  /** How much has been handed out, from 0 to 1. */
  fraction(): number
}
