import { SluiceError } from '../../../contract/errors.ts'
import { crc32 } from 'node:zlib'
import { CUT_SHORT, windowTooLarge } from '../faults.ts'
import { chunksOf } from '../reading.ts'
import { type Codec, type Decoding, MAX_WINDOW_BYTES } from './codec.ts'

export const XZ_SIGNATURE = '\xfd7zXZ\0'
/** The library queues 16 inputs, so small ones keep the progress true. */
const INPUT_BYTES = 1 << 16
/** Pieces are 64 KB at most. */
const PIECES_AHEAD = 128
const MIN_DICTIONARY = 4096

/** Only the library's `decompressStream` runs in bounded memory. It decodes on a thread of its own. */
async function* decompress(
  format: 'xz' | 'lzma',
  chunks: AsyncIterable<Buffer>,
  decoding: Decoding,
): AsyncGenerator<Uint8Array> {
  const { default: library } = await import('@napi-rs/lzma').catch(() => {
    throw new SluiceError('internal', 'The LZMA decoder is not installed.', {
      advice: 'Install Sluice again.',
    })
  })
  // The library would pass on only the text of an error from its input.
  let inputFailure: unknown
  async function* guarded(): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of chunks) {
        decoding.consumed += chunk.length
        yield chunk
      }
    } catch (error) {
      inputFailure = error
    }
  }
  const ahead = new TransformStream<Buffer, Buffer>({}, {}, { highWaterMark: PIECES_AHEAD })
  try {
    yield* library[format].decompressStream(ReadableStream.from(guarded())).pipeThrough(ahead)
  } catch (error) {
    inputFailure ??= /fill whole buffer|unexpected (end|eof)/i.test(String(error))
      ? new Error(CUT_SHORT)
      : error
  }
  if (inputFailure) throw inputFailure
}

async function* between(
  before: Buffer,
  chunks: AsyncIterable<Buffer>,
  after?: Buffer,
): AsyncGenerator<Buffer> {
  yield before
  yield* chunks
  if (after) yield after
}

export const xz: Codec = {
  name: 'xz',
  decode: (input, decoding) => decompress('xz', chunksOf(input, INPUT_BYTES), decoding),
}

/** Bare LZMA, as archives hold it: `properties` is its settings byte and its dictionary size. */
export function lzma(properties: Buffer, size: number): Codec {
  return {
    name: 'lzma',
    async *decode(input, decoding) {
      const header = Buffer.alloc(13, properties[0])
      const dictionary = Math.max(MIN_DICTIONARY, Math.min(properties.readUInt32LE(1), size))
      if (dictionary > MAX_WINDOW_BYTES) throw windowTooLarge(decoding.name, MAX_WINDOW_BYTES)
      header.writeUInt32LE(dictionary, 1)
      header.writeBigUInt64LE(BigInt(size), 5)
      yield* decompress('lzma', between(header, chunksOf(input, INPUT_BYTES)), decoding)
    },
  }
}

function littleEndian(value: number): number[] {
  return [0, 8, 16, 24].map((shift) => (value >>> shift) & 255)
}
const crcOf = (bytes: number[]): number[] => littleEndian(crc32(Buffer.from(bytes)))
const withCrc = (bytes: number[]): number[] => [...bytes, ...crcOf(bytes)]
const paddingAfter = (length: number): number[] => Array(-length & 3).fill(0)
const varint = (value: number): number[] =>
  value < 128 ? [value] : [128 | (value % 128), ...varint(Math.floor(value / 128))]

/**
 * Bare LZMA2. The library's own reader for it refuses dictionaries over 64 MB, which 7-Zip's higher levels use.
 * Its xz reader has no such limit, so the data is framed as an xz stream of one block.
 */
export function lzma2(properties: Buffer, size: number, packedSize: number): Codec {
  // No dictionary need be larger than the data. Each code is half a doubling, from 4 KB.
  const sufficient = Math.max(0, 2 * (Math.ceil(Math.log2(size)) - 12))
  const dictionaryCode = Math.min(properties[0], sufficient)
  const dictionary = (2 + (dictionaryCode & 1)) * 2 ** ((dictionaryCode >> 1) + 11)
  const noCheck = [0, 0]
  const blockHeader = withCrc([2, 0, 0x21, 1, dictionaryCode, 0, 0, 0])
  const records = [0, 1, ...varint(blockHeader.length + packedSize), ...varint(size)]
  const index = withCrc([...records, ...paddingAfter(records.length)])
  const footer = [...littleEndian(index.length / 4 - 1), ...noCheck]
  const before = Buffer.from([...Buffer.from(XZ_SIGNATURE, 'latin1'), ...withCrc(noCheck), ...blockHeader])
  const after = Buffer.from([
    ...paddingAfter(packedSize),
    ...index,
    ...crcOf(footer),
    ...footer,
    ...Buffer.from('YZ'),
  ])
  return {
    name: 'lzma2',
    async *decode(input, decoding) {
      if (dictionary > MAX_WINDOW_BYTES) throw windowTooLarge(decoding.name, MAX_WINDOW_BYTES)
      yield* decompress('xz', between(before, chunksOf(input, INPUT_BYTES), after), decoding)
    },
  }
}
