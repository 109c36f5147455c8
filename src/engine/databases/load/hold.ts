/** The first and the last day. */
export type Days = [string, string]

export const years = (first: number, last: number): Days => [
  `${String(first).padStart(4, '0')}-01-01`,
  `${last}-12-31`,
]

/** What a server's column holds exactly. */
export type Hold =
  | { kind: 'boolean' }
  | { kind: 'integer'; bits: number; unsigned?: boolean }
  /** Without a precision it holds any. */
  | { kind: 'decimal'; precision?: number; scale?: number }
  | { kind: 'float'; bits: 32 | 64; lacks?: 'NaN' | 'NaN or infinity' }
  | { kind: 'date'; days: Days; hasInfinity?: boolean }
  /** `digits` are those of a second's fraction. */
  | { kind: 'timestamp'; digits: number; days: Days; hasInfinity?: boolean; isInstant?: boolean }
  | { kind: 'time'; digits: number }
  | TextHold
  | { kind: 'binary'; maxBytes?: number; isPadded?: boolean }
  | { kind: 'list'; item: Hold; isItemRequired?: boolean }

export interface TextHold {
  kind: 'text'
  maxCharacters?: number
  maxBytes?: number
  lacksNul?: boolean
  /** Spaces at the end are lost. */
  isPadded?: boolean
  /** A text that looks like a number would become one. */
  lacksNumbers?: boolean
  isJson?: boolean
  choices?: string[]
}

/** `decimal(10, 2) unsigned` has the name `decimal unsigned` and two sizes. */
export function typeParts(type: string): { name: string; sizes: number[] } {
  const sizes = /\(([-\d, ]+)/.exec(type)?.[1].match(/-?\d+/g) ?? []
  return { name: type.replace(/\(.*\)/s, ''), sizes: sizes.map(Number) }
}
