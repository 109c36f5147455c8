import { isUtf8 } from 'node:buffer'
import { SluiceError } from '../../../contract/errors.ts'
import { MAX_BLOCK_BYTES } from '../../bytes/blocks.ts'
import { asDamage, atByte, CUT_SHORT, damaged } from '../../bytes/faults.ts'
import { hasSignature } from '../../bytes/reading.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { formatCount } from '../../text/words.ts'
import { Cursor } from './cursor.ts'
import { type AvroType, parseSchemaText } from './schema.ts'
import { LONG_BYTES, longBytes, sizedBytes } from './varint.ts'

// The specification's "Object Container Files": a header, then blocks that each end with the header's sync marker.

const MAGIC = 'Obj\x01'
export const SYNC_BYTES = 16
export const SCHEMA_KEY = 'avro.schema'
export const CODEC_KEY = 'avro.codec'
export const WRITER_KEY = 'writer'
const MAX_HEADER_BYTES = 64 << 20
const WINDOW_BYTES = 64 << 10
/** Past a block of this size, reading ahead would fetch little but data that is not wanted. */
const SMALL_BLOCK_BYTES = 4 << 10

export interface Header {
  metadata: Map<string, Buffer>
  schemaText: string
  schema: AvroType
  codec: string
  sync: Uint8Array
  /** Where the first block starts. */
  end: number
}

export interface Block {
  /** From 1. */
  number: number
  start: number
  dataStart: number
  /** After its sync marker. */
  end: number
  rows: number
  /** Its data, if that was read along with the headers. */
  data?: Buffer
}

function parseHeader(input: Cursor): Pick<Header, 'metadata' | 'sync' | 'end'> {
  const metadata = new Map<string, Buffer>()
  input.pass(MAGIC.length)
  for (let count; (count = input.itemCount(false)) > 0;)
    for (; count > 0; count--) metadata.set(input.take(input.long()).toString(), input.take(input.long()))
  return { metadata, sync: Uint8Array.from(input.take(SYNC_BYTES)), end: input.at }
}

/** The header does not state its length, so ever more of the file is tried. */
function findHeader(file: SeekableFile): ReturnType<typeof parseHeader> {
  for (let length = WINDOW_BYTES; ; length *= 4) {
    const input = new Cursor(file.read(0, Math.min(length, file.size)))
    if (!hasSignature(input.bytes, MAGIC))
      throw damaged(file.name, atByte(0), 'it does not start as Avro does')
    try {
      return parseHeader(input)
    } catch (error) {
      const place = `in its header, ${atByte(input.at)}`
      if ((error as Error).message !== CUT_SHORT || length >= file.size)
        throw asDamage(error, file.name, place)
      if (length >= MAX_HEADER_BYTES)
        throw damaged(file.name, place, `the header runs past the limit of ${MAX_HEADER_BYTES >> 20} MB`)
    }
  }
}

export function readHeader(file: SeekableFile): Header {
  const header = findHeader(file)
  const { metadata } = header
  try {
    const json = metadata.get(SCHEMA_KEY)
    if (!json) throw new Error('there is none')
    if (!isUtf8(json)) throw new Error('it is not UTF-8')
    const schemaText = json.toString()
    const codec = metadata.get(CODEC_KEY)?.toString() || 'null'
    return { ...header, schemaText, schema: parseSchemaText(schemaText), codec }
  } catch (error) {
    throw asDamage(error, file.name, 'in its schema')
  }
}

export function headerBytes(metadata: Record<string, string>, sync: Uint8Array): Buffer {
  const texts = Object.entries(metadata).flat()
  const entries = texts.map((text) => sizedBytes(Buffer.from(text)))
  return Buffer.concat([Buffer.from(MAGIC), longBytes(texts.length / 2), ...entries, longBytes(0), sync])
}

export const blockPlace = ({ number, start }: Pick<Block, 'number' | 'start'>): string =>
  `in block ${formatCount(number)}, ${atByte(start)}`

/** Blocks from the first that is given up to `end`, by their headers and sync markers alone. */
export function* blocksOf(
  file: SeekableFile,
  sync: Uint8Array,
  { number, start }: Pick<Block, 'number' | 'start'>,
  end = file.size,
): Generator<Block> {
  const between = SYNC_BYTES + 2 * LONG_BYTES
  let window = new Cursor(file.read(start, Math.min(between, file.size - start)))
  let origin = start

  function nextBlock(): Block {
    const rows = window.long()
    const size = window.long()
    if (rows < 0 && hasSignature(window.bytes, MAGIC, start - origin))
      throw new Error('a second header starts here, as when files are joined end to end')
    if (rows < 0 || size < 0) throw new Error('its length is negative')
    const dataStart = origin + window.at
    const marker = dataStart + size
    if (marker + SYNC_BYTES > file.size) throw new Error(CUT_SHORT)
    const data = size <= window.bytes.length - window.at ? window.take(size) : undefined
    if (marker + between > origin + window.bytes.length) {
      const ahead = size < SMALL_BLOCK_BYTES ? WINDOW_BYTES : between
      window = new Cursor(file.read((origin = marker), Math.min(ahead, file.size - marker)))
    }
    window.at = marker - origin
    if (!window.take(SYNC_BYTES).equals(sync)) throw new Error('it does not end with the sync marker')
    return { number, start, dataStart, end: marker + SYNC_BYTES, rows, data }
  }

  for (; start < end; number++) {
    let block: Block
    try {
      block = nextBlock()
    } catch (error) {
      throw asDamage(error, file.name, blockPlace({ number, start }))
    }
    yield block
    start = block.end
  }
}

/** Still packed. */
export function blockData(file: SeekableFile, block: Block): Buffer {
  const size = block.end - SYNC_BYTES - block.dataStart
  if (size > MAX_BLOCK_BYTES)
    throw new SluiceError('limit', `A block is larger than the limit of ${MAX_BLOCK_BYTES >> 20} MB.`)
  return block.data ?? file.read(block.dataStart, size)
}
