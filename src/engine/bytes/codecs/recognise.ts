import { bzip2 } from '../bzip2/codec.ts'
import { BLOCK_MAGIC, MAGIC_BITS, STREAM_HEADER, STREAM_HEADER_BYTES } from '../bzip2/format.ts'
import { hasSignature } from '../reading.ts'
import type { Codec } from './codec.ts'
import { XZ_SIGNATURE, xz } from './lzma.ts'
import { gzip } from './zlib.ts'
import { startsZstd, zstd } from './zstd.ts'

/** A text can start with "BZh9". A zero byte gives away an empty stream, or one whose first magic is damaged. */
function startsBzip2(head: Buffer): boolean {
  if (!STREAM_HEADER.test(head.toString('latin1'))) return false
  // A file may be cut short within its first magic.
  const magic = head.toString('hex', STREAM_HEADER_BYTES, STREAM_HEADER_BYTES + MAGIC_BITS / 8)
  return head.includes(0) || BLOCK_MAGIC.toString(16).startsWith(magic)
}

export function recogniseCodec(head: Buffer): Codec | undefined {
  if (hasSignature(head, '\x1f\x8b')) return gzip
  if (hasSignature(head, XZ_SIGNATURE)) return xz
  if (startsZstd(head)) return zstd
  return startsBzip2(head) ? bzip2 : undefined
}
