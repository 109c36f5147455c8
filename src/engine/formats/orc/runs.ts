// What the readers and the writers of run-length encodings agree on.

export const WORD = 2 ** 32
export const MIN_REPEAT = 3
export const MAX_RUN = 512

/** The top two bits of a run of integers in version 2. */
export const SHORT_REPEAT = 0
export const DIRECT = 1
export const PATCHED_BASE = 2
export const DELTA = 3

/** Widths in bits, by their code. */
export const WIDTHS = Uint8Array.from({ length: 32 }, (_, code) =>
  code < 24 ? code + 1 : [26, 28, 30, 32, 40, 48, 56, 64][code - 24],
)

/** The code of the narrowest width that holds so many bits, for 0 to 64. */
export const WIDTH_CODES = Uint8Array.from({ length: 65 }, (_, bits) =>
  WIDTHS.findIndex((width) => width >= bits),
)

/** Exact up to 53 bits. */
export function numberAt(words: Int32Array, at: number): number {
  return words[at + 1] * WORD + (words[at] >>> 0)
}
