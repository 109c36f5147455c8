const DAMAGED = 'an LZO block is malformed'
/** A copy from this far back, in the form for far copies, ends the block. */
const END_DISTANCE = 1 << 14

/** Unpacks a bare LZO1X block of at most `most` bytes. */
export function unpackLzo(packed: Uint8Array, most: number): Uint8Array {
  const output = Buffer.allocUnsafe(Math.min(most, packed.length * 255))
  let at = 0
  let length = 0
  const next = (): number => {
    if (at >= packed.length) throw new Error(DAMAGED)
    return packed[at++]
  }
  /** A count of 0 continues in further bytes. */
  const countOf = (code: number, mask: number): number => {
    if (code & mask) return code & mask
    let count = mask
    for (; packed[at] === 0; at++) count += 255
    return count + next()
  }
  const copyLiterals = (count: number): void => {
    if (at + count > packed.length || length + count > output.length) throw new Error(DAMAGED)
    for (const end = at + count; at < end;) output[length++] = packed[at++]
  }

  // What a code under 16 means depends on how many literals came last.
  let literals = packed[0] > 17 ? next() - 17 : 0
  for (;;) {
    copyLiterals(literals)
    const code = next()
    if (code < 16 && literals === 0) {
      literals = countOf(code, 15) + 3
      continue
    }
    let count: number
    let distance: number
    let trailer = code
    if (code < 16) {
      count = literals > 3 ? 3 : 2
      distance = (next() << 2) + (code >> 2) + (literals > 3 ? 2049 : 1)
    } else if (code < 64) {
      count = countOf(code, code < 32 ? 7 : 31) + 2
      trailer = next() | (next() << 8)
      distance = (trailer >> 2) + (code < 32 ? END_DISTANCE + ((code & 8) << 11) : 1)
      if (code < 32 && distance === END_DISTANCE) return output.subarray(0, length)
    } else {
      count = (code >> 5) + 1
      distance = (next() << 3) + ((code >> 2) & 7) + 1
    }
    if (distance > length || length + count > output.length) throw new Error(DAMAGED)
    for (const end = length + count; length < end; length++) output[length] = output[length - distance]
    literals = trailer & 3
  }
}
