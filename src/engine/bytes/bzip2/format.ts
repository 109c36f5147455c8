/** The most bytes a block holds before its runs are expanded, at level 9. */
export const MAX_BLOCK = 900_000
/** A block of 20-bit codes with the largest tables still fits. */
export const MAX_PACKED_BLOCK = 2_400_000
/** Bit readers load whole words, so their input has this many spare bytes behind it. */
export const PADDING = 16

export const MAGIC_BITS = 48
export const CRC_BITS = 32
export const BLOCK_MAGIC = 0x314159265359
export const END_MAGIC = 0x177245385090
export const STREAM_HEADER = /^BZh[1-9]/
export const STREAM_HEADER_BYTES = 4

/** Up to 48 bits, most significant first. */
export function bitsAt(input: DataView, bit: number, count: number): number {
  if (count > 24) return bitsAt(input, bit, count - 24) * 2 ** 24 + bitsAt(input, bit + count - 24, 24)
  return (input.getInt32(bit >>> 3) << (bit & 7)) >>> (32 - count)
}
