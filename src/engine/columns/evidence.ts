import type { OddValue } from '../../contract/columns.ts'
import type { ColumnOptions } from '../../contract/recipe.ts'
import type { Reading } from './readings.ts'
import { formatCount } from '../text/words.ts'

/** How many different misfits are kept as examples. A reading with more is ruled out, unless the user chose it. */
export const MAX_ODD_VALUES = 8
export const MAX_EXAMPLES = 5

/** Such as `line 12`, or `line 12 of a.csv`. */
export function placeOf({ line, file }: OddValue): string {
  return `line ${formatCount(line)}${file ? ` of ${file}` : ''}`
}

/** How a column's values fit one reading. */
export interface Fit {
  /** Infinity once the reading is ruled out. */
  misfits: number
  odd: OddValue[]
  /** These three are of the values that fit. */
  traits: number
  wholeDigits: number
  scale: number
}

/** All that a column's type depends on. That of a whole source is the merge of its chunks'. */
export interface Evidence {
  /** Cells that are neither absent, blank nor a missing marker. */
  values: number
  /** Cells of empty text, or only spaces. */
  blanks: number
  markers: string[]
  /** How many cells hold each marker, and under `''` how many are absent or blank. */
  gaps: Record<string, number>
  fits: Partial<Record<Reading, Fit>>
  examples: string[]
  /** Where quotes tell text from other values: `STRINGS` and `LITERALS`, as far as they were seen. */
  quoting?: number
  /** Whether some values are a sheet's, whose text cells take no guessed convention. */
  isSheet?: boolean
}

export const STRINGS = 1
export const LITERALS = 2

export const RULED_OUT: Fit = { misfits: Infinity, odd: [], traits: 0, wholeDigits: 0, scale: 0 }
export const NO_EVIDENCE: Evidence = { values: 0, blanks: 0, markers: [], gaps: {}, fits: {}, examples: [] }

function mergeFits(first: Fit, second: Fit, options: ColumnOptions): Fit {
  const misfits = first.misfits + second.misfits
  if (misfits === Infinity) return RULED_OUT
  const odd = first.odd.concat(
    second.odd.filter(({ value }) => !first.odd.some((known) => known.value === value)),
  )
  if (odd.length > MAX_ODD_VALUES && !options.readAs) return RULED_OUT
  return {
    misfits,
    odd: odd.slice(0, MAX_ODD_VALUES),
    traits: first.traits | second.traits,
    wholeDigits: Math.max(first.wholeDigits, second.wholeDigits),
    scale: Math.max(first.scale, second.scale),
  }
}

/** Each text once, up to `most`. Thousands of columns are merged for each chunk, and mostly have nothing new. */
function united(first: string[], second: string[], most = Infinity): string[] {
  return second.length === 0 || first.length >= most
    ? first
    : [...new Set(first.concat(second))].slice(0, most)
}

export function mergeEvidence(first: Evidence, second: Evidence, options: ColumnOptions): Evidence {
  if (first === NO_EVIDENCE) return second
  const fits = { ...first.fits }
  for (const reading of Object.keys(second.fits) as Reading[]) {
    const [known, fit] = [fits[reading], second.fits[reading]!]
    fits[reading] = known ? mergeFits(known, fit, options) : fit
  }
  const gaps = { ...first.gaps }
  for (const spelling in second.gaps) gaps[spelling] = (gaps[spelling] ?? 0) + second.gaps[spelling]
  return {
    gaps,
    values: first.values + second.values,
    blanks: first.blanks + second.blanks,
    markers: united(first.markers, second.markers),
    fits,
    quoting: (first.quoting ?? 0) | (second.quoting ?? 0),
    isSheet: first.isSheet ?? second.isSheet,
    examples: united(first.examples, second.examples, MAX_EXAMPLES),
  }
}
