import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { MAX_BLOCK_BYTES } from '../../bytes/blocks.ts'
import { asDamage, atByte, CUT_SHORT, unsupported } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { Sink } from '../../text/sink.ts'
import { codecClass, codecOfClass, type HadoopCodec } from './codecs.ts'
import { appendInt, appendSized, vintAt, vintBytes } from './vint.ts'

/** The first versions to have each part. */
const SINCE = { sync: 2, compression: 3, blocks: 4, codecs: 5, metadata: 6 }
const VERSION = SINCE.metadata
const MAGIC = 'SEQ'
export const SYNC_BYTES = 16
/** In place of a record's length, it announces the sync marker. */
export const SYNC_ESCAPE = -1
/** A record starts with its length and its key's. */
export const RECORD_HEADER_BYTES = 8
const MAX_HEADER_BYTES = 16 << 20

export interface Header {
  version: number
  keyClass: string
  valueClass: string
  codec: HadoopCodec | null
  /** With a codec but no blocks, each value is packed by itself. */
  hasBlocks: boolean
  metadata: [key: string, value: string][]
  sync: Uint8Array
  /** Where the records start. */
  end: number
}

/** Reads on through a file, a window at a time. */
export class Cursor {
  at: number
  bytes: Buffer = Buffer.alloc(0)
  view: DataView = new DataView(this.bytes.buffer, 0, 0)
  private start = 0
  private readonly file: SeekableFile
  private readonly windowBytes: number

  constructor(file: SeekableFile, at: number, windowBytes: number) {
    this.file = file
    this.at = at
    this.windowBytes = windowBytes
  }

  skip(length: number): void {
    if (!(length >= 0)) throw new Error('a length is negative')
    if ((this.at += length) > this.file.size) throw new Error(CUT_SHORT)
  }

  /** Passes over so many bytes, and gives their place in `bytes`, which it may replace. */
  take(length: number): number {
    const { at } = this
    this.skip(length)
    if (this.at > this.start + this.bytes.length) {
      this.bytes = this.file.read(at, Math.min(Math.max(length, this.windowBytes), this.file.size - at))
      this.view = new DataView(this.bytes.buffer)
      this.start = at
    }
    return at - this.start
  }

  slice(length: number): Buffer {
    const place = this.take(length)
    return this.bytes.subarray(place, place + length)
  }

  int(): number {
    const place = this.take(4)
    return this.view.getInt32(place)
  }

  vint(): number {
    const size = vintBytes(this.slice(1)[0])
    this.at--
    return vintAt(this.slice(size), 0)
  }
}

function parseHeader(cursor: Cursor, name: string): Header {
  if (cursor.slice(MAGIC.length).toString() !== MAGIC) throw new Error('it does not start as a SequenceFile')
  const [version] = cursor.slice(1)
  if (version > VERSION) throw unsupported(name, `version ${version} of SequenceFile`)
  const text = (): string => {
    const length = version < SINCE.blocks ? cursor.slice(2).readUInt16BE() : cursor.vint()
    if (cursor.at + length > MAX_HEADER_BYTES) throw new Error('a length is impossible')
    return cursor.slice(length).toString()
  }
  const flag = (since: number): boolean => version >= since && cursor.slice(1)[0] !== 0
  const [keyClass, valueClass] = [text(), text()]
  const [isPacked, hasBlocks] = [flag(SINCE.compression), flag(SINCE.blocks)]
  if (hasBlocks && !isPacked) throw new Error('it has blocks but no codec')
  const className = isPacked && version >= SINCE.codecs ? text() : codecClass('zlib')
  const codec = codecOfClass(className)
  if (!codec) {
    throw new SluiceError('unsupported', `${name} uses the codec ${className}, which Sluice does not read.`, {
      advice: 'Have it written with the default codec, gzip, bzip2, snappy, lz4 or zstd.',
    })
  }
  const count = version >= SINCE.metadata ? cursor.int() : 0
  if (count < 0) throw new Error('a count is negative')
  const metadata: Header['metadata'] = []
  while (metadata.length < count) metadata.push([text(), text()])
  const sync = new Uint8Array(cursor.slice(version >= SINCE.sync ? SYNC_BYTES : 0))
  return {
    version,
    keyClass,
    valueClass,
    codec: isPacked ? codec : null,
    hasBlocks,
    metadata,
    sync,
    end: cursor.at,
  }
}

export function readHeader(file: SeekableFile): Header {
  const cursor = new Cursor(file, 0, 4096)
  try {
    return parseHeader(cursor, file.name)
  } catch (error) {
    throw asDamage(error, file.name, `in its header, ${atByte(Math.min(cursor.at, file.size))}`)
  }
}

export function headerBytes({
  keyClass,
  valueClass,
  codec,
  metadata,
  sync,
}: Omit<Header, 'version' | 'hasBlocks' | 'end'>): Buffer {
  const sink = new Sink()
  const text = (value: string): void => appendSized(sink, Buffer.from(value))
  sink.append(Uint8Array.of(...Buffer.from(MAGIC), VERSION))
  text(keyClass)
  text(valueClass)
  sink.append(codec ? Uint8Array.of(1, 1) : Uint8Array.of(0, 0))
  if (codec) text(codecClass(codec))
  appendInt(sink, metadata.length)
  metadata.flat().forEach(text)
  sink.append(sync)
  return sink.written()
}

function checkSync(cursor: Cursor, { sync }: Header): void {
  if (sync.length === 0 || !cursor.slice(SYNC_BYTES).equals(sync)) throw new Error('a sync marker is wrong')
}

/** Reads up to a record's key length. Gives the length of its key and value, or -1 after a mere sync marker. */
export function startRecord(cursor: Cursor, header: Header, file: SeekableFile): number {
  const length = cursor.int()
  if (length === SYNC_ESCAPE) checkSync(cursor, header)
  else if (length < 0) throw new Error('a length is negative')
  else if (length > LIMITS.recordBytes && cursor.at + length < file.size) {
    const limit = `the limit of ${LIMITS.recordBytes >> 20} MB`
    throw new SluiceError('limit', `${file.name}: The record ${atByte(cursor.at - 4)} is over ${limit}.`)
  }
  return length
}

/** Reads up to a block's four buffers. Gives its number of records, or -1 after a mere sync marker. */
export function startBlock(cursor: Cursor, header: Header, file: SeekableFile): number {
  if (cursor.int() !== SYNC_ESCAPE) throw new Error('a sync marker is missing')
  checkSync(cursor, header)
  if (cursor.at === file.size) return -1
  const count = cursor.vint()
  if (count < 0) throw new Error('a count is negative')
  return count
}

export interface Span {
  start: number
  end: number
  rows: number
}

export const placeOf = ({ hasBlocks }: Header, start: number): string =>
  `in the ${hasBlocks ? 'block' : 'record'} ${atByte(start)}`

/**
 * Runs of whole records or blocks, each ending once it has `bytes` or `rows`. It follows the lengths, where Hadoop
 * searches for the sync marker: a value or the metadata may hold the same bytes, and a file may have no marker.
 */
export function* spansOf(file: SeekableFile, header: Header, bytes: number, rows: number): Generator<Span> {
  const cursor = new Cursor(file, header.end, header.hasBlocks ? 512 : 1 << 18)
  while (cursor.at < file.size) yield nextSpan(file, header, cursor, bytes, rows)
}

function nextSpan(file: SeekableFile, header: Header, cursor: Cursor, bytes: number, mostRows: number): Span {
  const start = cursor.at
  const stop = Math.min(start + bytes, file.size)
  let rows = 0
  let at = start
  try {
    for (; at < stop && rows < mostRows; at = cursor.at) {
      const size = header.hasBlocks ? startBlock(cursor, header, file) : startRecord(cursor, header, file)
      if (size < 0) continue
      rows += header.hasBlocks ? size : 1
      if (!header.hasBlocks) cursor.skip(4 + size)
      else for (let buffer = 0; buffer < 4; buffer++) cursor.skip(cursor.vint())
      if (cursor.at - at > MAX_BLOCK_BYTES) throw new Error('a length is impossible')
    }
  } catch (error) {
    throw asDamage(error, file.name, placeOf(header, at))
  }
  return { start, end: at, rows }
}
