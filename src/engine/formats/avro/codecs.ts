import { crc32 } from 'node:zlib'
import { packBlock, unpackBlock } from '../../bytes/blocks.ts'
import { type StreamCodec, unpackStream } from '../../bytes/unpack-stream.ts'
import { CUT_SHORT } from '../../bytes/faults.ts'

/** Our names, by Avro's. */
const CODECS = {
  null: 'none',
  deflate: 'deflate',
  snappy: 'snappy',
  zstandard: 'zstd',
  bzip2: 'bzip2',
  xz: 'xz',
} as const
const CRC_BYTES = 4

export type AvroCodec = keyof typeof CODECS
export type WrittenCodec = Exclude<AvroCodec, 'bzip2' | 'xz'>

export const isAvroCodec = (name: string): name is AvroCodec => Object.hasOwn(CODECS, name)
export const codecLabel = (name: string): string => (isAvroCodec(name) ? CODECS[name] : name)
export const avroCodecOf = (label: string): string | undefined =>
  Object.keys(CODECS).find((name) => codecLabel(name) === label)

export const streamCodecOf = (codec: Exclude<AvroCodec, 'null' | 'snappy'>): StreamCodec => CODECS[codec]

/** A zstd block that is cut short may give no error here, but then lacks some of its rows. */
export function unpack(codec: AvroCodec, data: Buffer, name: string): Uint8Array | Promise<Uint8Array> {
  if (codec === 'bzip2' || codec === 'xz') return unpackStream(codec, data, name)
  if (codec !== 'snappy') return unpackBlock(CODECS[codec], data)
  if (data.length <= CRC_BYTES) throw new Error(CUT_SHORT)
  const bytes = unpackBlock(codec, data.subarray(0, -CRC_BYTES))
  if (crc32(bytes) !== data.readUInt32BE(data.length - CRC_BYTES)) throw new Error('its checksum is wrong')
  return bytes
}

/** The parts may share memory with `bytes`. */
export function pack(codec: WrittenCodec, bytes: Uint8Array): Uint8Array[] {
  const packed = packBlock(CODECS[codec], bytes)
  if (codec !== 'snappy') return [packed]
  const checksum = Buffer.alloc(CRC_BYTES)
  checksum.writeUInt32BE(crc32(bytes))
  return [packed, checksum]
}
