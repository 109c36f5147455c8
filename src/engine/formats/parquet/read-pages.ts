import { crc32 } from 'node:zlib'
import type { CompressionCodec, Encoding, PageHeader } from 'hyparquet'
import { parquetHeader } from 'hyparquet/src/column.js'
import { type BlockCodec, mostUnpacked, unpackBlock } from '../../bytes/blocks.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { Allocate } from '../../vectors/recycled.ts'
import { bytesOf, viewOf } from '../../vectors/vector.ts'

const CODECS: Partial<Record<CompressionCodec, BlockCodec>> = {
  UNCOMPRESSED: 'none',
  SNAPPY: 'snappy',
  GZIP: 'gzip',
  BROTLI: 'brotli',
  ZSTD: 'zstd',
  LZ4_RAW: 'lz4',
}

export const isReadableCodec = (codec: CompressionCodec): boolean => codec in CODECS

export const mostInPages = (codec: CompressionCodec, bytes: number): number =>
  mostUnpacked(CODECS[codec] ?? 'lz4', bytes)

export interface UnpackedPage {
  isDictionary: boolean
  count: number
  encoding: Encoding
  repetitions: Buffer
  definitions: Buffer
  values: Buffer
}

function unpacked(codec: CompressionCodec, bytes: Buffer, size: number, allocate?: Allocate): Buffer {
  if (!CODECS[codec]) throw new SluiceError('unsupported', `It uses the codec ${codec}.`)
  const page = size === 0 ? Buffer.alloc(0) : bytesOf(unpackBlock(CODECS[codec], bytes, size, allocate))
  if (page.length !== size) throw new Error('a page is not as long as its header says')
  return page
}

function* storedPages(chunk: Buffer): Generator<[PageHeader, Buffer]> {
  const reader = { view: viewOf(chunk), offset: 0 }
  while (reader.offset < chunk.length) {
    const header = parquetHeader(reader)
    yield [header, chunk.subarray(reader.offset, (reader.offset += Math.max(0, header.compressed_page_size)))]
  }
}

/** By the headers of a column chunk's pages alone. */
export function hasLevels(chunk: Buffer, count: number): boolean {
  return storedPages(chunk).some(
    ([header]) => (count -= (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0) <= 0,
  )
}

/** The pages of a column chunk. `has` says which kinds of level it has. */
export function* pagesOf(
  chunk: Buffer,
  codec: CompressionCodec,
  has: { repetitions: boolean; definitions: boolean },
  allocate?: Allocate,
): Generator<UnpackedPage> {
  for (const [header, stored] of storedPages(chunk)) {
    const {
      data_page_header: first,
      data_page_header_v2: second,
      dictionary_page_header: dictionary,
    } = header
    let rest = stored
    if (header.crc !== undefined && crc32(rest) !== header.crc >>> 0)
      throw new Error('a page fails its checksum')
    const details = dictionary ?? first ?? second
    if (!details) continue
    const next = (length: number): Buffer => {
      const taken = rest.subarray(0, length)
      rest = rest.subarray(length)
      return taken
    }
    const levels = (isThere: boolean, encoding?: Encoding): Buffer => {
      if (isThere && encoding === 'BIT_PACKED')
        throw new SluiceError('unsupported', 'It uses the old BIT_PACKED levels.')
      return next(isThere && encoding ? next(4).readUInt32LE() : 0)
    }
    if (!second) rest = unpacked(codec, rest, header.uncompressed_page_size, allocate)
    const repetitions = second
      ? next(second.repetition_levels_byte_length)
      : levels(has.repetitions, first?.repetition_level_encoding)
    const definitions = second
      ? next(second.definition_levels_byte_length)
      : levels(has.definitions, first?.definition_level_encoding)
    const size = header.uncompressed_page_size - repetitions.length - definitions.length
    const values = second?.is_compressed ? unpacked(codec, rest, size, allocate) : rest
    yield {
      isDictionary: Boolean(dictionary),
      count: details.num_values,
      encoding: details.encoding,
      repetitions,
      definitions,
      values,
    }
  }
}
