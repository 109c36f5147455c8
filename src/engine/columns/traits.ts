/** What a parser says of a value, as bits, so that a column's traits are the OR of its values'. */
export const MISFIT = -1

/** Would be another value, or none, under the other decimal mark or date order. */
export const BY_CONVENTION = 1 << 0

export const FINITE = 1 << 1
/** Spelled with a decimal mark or an exponent. */
export const POINTED = 1 << 2
export const FRACTIONAL = 1 << 3
/** A 64-bit float would change it. */
export const BEYOND_FLOAT = 1 << 4
export const BEYOND_INT64 = 1 << 5
export const BEYOND_DECIMAL = 1 << 6
export const NOT_FINITE = 1 << 7
/** Has a leading zero or plus sign, as codes and phone numbers do. */
export const CODE_LIKE = 1 << 8

export const HAS_CLOCK = 1 << 9
export const PAST_MIDNIGHT = 1 << 10
export const ZONED = 1 << 11
export const UNZONED = 1 << 12
export const SUB_MICROSECOND = 1 << 13
/** Outside the years that 64 bits of nanoseconds can count. */
export const BEYOND_NANOSECONDS = 1 << 14
/** The chosen zone's clocks showed this time twice, or never. */
export const REPEATED_TIME = 1 << 15
export const SKIPPED_TIME = 1 << 16

/** Where parsers leave what they found, so that none allocates. */
export const parsed = new Float64Array(16)
/** A number, 0 or 1 for a boolean, or seconds since 1970. */
export const VALUE = 0
export const NANOSECONDS = 1
/** Of a whole number that `VALUE` holds only nearly. No value is both, so it shares the place. */
export const LOW_BITS = 1
export const WHOLE_DIGITS = 2
export const SCALE = 3

/** Reads text that has no space around it. Gives its traits, or `MISFIT`. */
export type Parser = (bytes: Buffer, start: number, end: number) => number

export function isDigit(byte: number): boolean {
  return byte >= 0x30 && byte <= 0x39
}
