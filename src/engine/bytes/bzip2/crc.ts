// bzip2's CRC is zlib's with the bits of every byte in the opposite order. Mirroring the bytes and using zlib's
// hardware CRC is quicker than any table in JavaScript.
import { crc32 } from 'node:zlib'

const BATCH_BYTES = 1 << 14
const batch = new Uint8Array(BATCH_BYTES)
const batchWords = new Int32Array(batch.buffer)

function mirrorBatch(): void {
  const words = batchWords
  for (let index = 0; index < BATCH_BYTES / 4; index++) {
    const word = words[index]
    const pairs = ((word >> 1) & 0x55555555) | ((word & 0x55555555) << 1)
    const nibbles = ((pairs >> 2) & 0x33333333) | ((pairs & 0x33333333) << 2)
    words[index] = ((nibbles >> 4) & 0x0f0f0f0f) | ((nibbles & 0x0f0f0f0f) << 4)
  }
}

function mirrorWord(word: number): number {
  let mirrored = 0
  for (let bit = 0; bit < 32; bit++) mirrored = (mirrored << 1) | ((word >>> bit) & 1)
  return mirrored >>> 0
}

/** Continues from `crc`, which is 0 at the start of a block. */
export function blockCrc(bytes: Uint8Array, crc: number): number {
  let mirrored = mirrorWord(crc)
  for (let start = 0; start < bytes.length; start += BATCH_BYTES) {
    const part = bytes.subarray(start, start + BATCH_BYTES)
    batch.set(part)
    mirrorBatch()
    mirrored = crc32(batch.subarray(0, part.length), mirrored)
  }
  return mirrorWord(mirrored)
}
