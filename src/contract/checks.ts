import type { SaveTarget } from './desktop.ts'
import type { ReadOptions } from './recipe.ts'
import type { CheckMark, View } from './view.ts'

/** In the order shown, which is also from quick to slow. */
export const CHECKS = {
  fieldCounts: 'Rows as written',
  schemaDrift: 'Schema drift',
  missingMarkers: 'Missing markers',
  oddValues: 'Odd values',
  flatColumns: 'Constant and empty columns',
  duplicateKeys: 'Duplicate keys',
  duplicateRows: 'Duplicate rows',
} as const
export type CheckName = keyof typeof CHECKS

/** The lists of what did not reach the table as it was written. */
export type Listing = 'set-aside' | 'short' | 'replaced'

/** A value that a finding is about, or the first of some equal rows. */
export interface Example {
  /** In its text form, and cut if long. Null for a missing one. */
  value: string | null
  count: number
  /** Where it first appears, such as `a.csv, line 7`. */
  place?: string
  rows?: CheckMark
}

export interface Finding {
  /** A `warning` can make an analysis wrong. A `note` is worth knowing. */
  level: 'warning' | 'note'
  /** The name of the column that it is about. */
  column?: string
  message: string
  /** How many rows it concerns. */
  count: number
  /** Absent where they are not in the table. */
  rows?: CheckMark
  /** The most common first. */
  examples?: Example[]
  /** How many more there are than the examples show. */
  moreExamples?: number
  listing?: Listing
  /** Each is applied by reading again with `change` merged into the options. */
  fixes?: { label: string; change: ReadOptions }[]
}

export interface CheckResult {
  /** What was checked, or why there was nothing to check, as a sentence. */
  checked: string
  skipped?: boolean
  /** Warnings come first. */
  findings: Finding[]
}

export interface Paging {
  offset: number
  limit: number
}

export interface Paged<Item> {
  items: Item[]
  total: number
  /** Set where only the first so many can be had, as in an exported page. */
  available?: number
}

export interface FileRows {
  name: string
  date: string | null
  kept: number
  setAside: number
  /** Of the kept rows. */
  short: number
  rows: CheckMark
}

export interface FilesPage extends Paged<FileRows> {
  /** Of all files that match the search. */
  sums: Pick<FileRows, 'kept' | 'setAside' | 'short'>
  mostKept: number
}

export interface DriftCell {
  /** `empty` where the files hold no value of the column, and null where they lack it. */
  type: string | null
  /** What differs from the files before. */
  changes: ('added' | 'missing' | 'retyped' | 'moved')[]
}

/** Files in a row that have the same columns. */
export interface DriftRun {
  first: Pick<FileRows, 'name' | 'date'>
  last: Pick<FileRows, 'name' | 'date'>
  files: number
  kept: number
  rows: CheckMark
  cells: DriftCell[]
}

export interface DriftPage extends Paged<DriftRun> {
  /** One for each of a run's cells. */
  columns: string[]
  /** A wide table leaves out the columns that never differ, and then those past a limit. */
  leftOut: { alike: number; differing: number }
}

export interface ListedRow {
  file: string
  line: number
  /** Why it was set aside, or the column of a replaced value. */
  detail: string
  /** Cut if long. */
  text: string
}

export interface FrequencyQuery {
  view: View
  column: string
  /** Keeps the values that contain this text, in any letter case. */
  search: string
  by: 'count' | 'value'
  descending: boolean
}

export interface Frequency {
  /** In its text form. Null stands for the missing values. */
  value: string | null
  /** The value is only the start of a long one. */
  cut: boolean
  count: number
  rows: CheckMark
}

export interface FrequencyPage extends Paged<Frequency> {
  /** In the view, whatever the search. */
  rowCount: number
  /** The rows that hold the values found. */
  matched: number
  highest: number
}

/** Every figure is of all rows. A newer request on a lane makes an unfinished one fail as `cancelled`. */
export interface ChecksApi {
  /** The result is stored with the dataset, so only the first call can be slow. */
  check(datasetId: string, name: CheckName, lane?: string): Promise<CheckResult>
  /** Whether these columns together tell all rows apart. */
  checkKey(datasetId: string, columns: string[], lane?: string): Promise<CheckResult>
  cancelLane(lane: string): Promise<void>
  driftMatrix(datasetId: string, paging: Paging): Promise<DriftPage>
  fileRows(datasetId: string, search: string, paging: Paging): Promise<FilesPage>
  listedRows(datasetId: string, listing: Listing, paging: Paging): Promise<Paged<ListedRow>>
  frequencies(query: FrequencyQuery, paging: Paging, lane?: string): Promise<FrequencyPage>
  /** Writes every value found, whole, as CSV. Gives their number. */
  exportFrequencies(
    query: FrequencyQuery,
    target: SaveTarget & { forSpreadsheets?: boolean },
    lane?: string,
  ): Promise<number>
}
