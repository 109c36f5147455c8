import type { SiteMark, SiteScope } from './stack-exchange.ts'
import type { Step } from './steps.ts'
import type { WikiMark, WikiScope } from './wiki.ts'

/** The rows behind a finding of the checks. Columns go by source name, and positions count from 0. */
export type CheckMark =
  /** `to` is not included. */
  | { kind: 'range'; from: number; to: number }
  | { kind: 'short' | 'reordered' }
  | { kind: 'odd' | 'gaps' | 'missing' | 'present' | 'absent' | 'retyped'; column: string }
  /** Equal in these columns to the row at `position`. With no columns, in all that the files have. */
  | { kind: 'alike'; position: number; columns?: string[] }
  | { kind: 'duplicates'; columns?: string[] }

/** The rows behind a mark of a report or a finding. `label` says in words which they are. */
export type Selection = { label: string } &
  /** It holds for one revision of its dataset. */
  (
    | { report: 'checks'; revision: string; mark: CheckMark }
    | { report: 'stackexchange'; scope: SiteScope; mark: SiteMark }
    | { report: 'mediawiki'; scope: WikiScope; mark: WikiMark }
  )

/** Values are in their text form, and are compared as the column's type. */
export type Filter =
  | { column: string; op: '=' | '!=' | '<' | '<=' | '>' | '>=' | 'contains'; value: string }
  | { column: string; op: 'missing' | 'present' }
  /** `from` is included; `to` is included only if `closed`. */
  | { column: string; op: 'between'; from: string; to: string; closed: boolean }
  /** Null stands for a missing value. */
  | { column: string; op: 'in' | 'not-in'; values: (string | null)[] }

export interface SortKey {
  column: string
  descending: boolean
}

/** Some of a dataset's rows, in some order. Columns go by `Column.name`. */
export interface View {
  datasetId: string
  /** The rest of the view is about their result. */
  steps?: Step[]
  /** All must hold. */
  filters: Filter[]
  /** Picks among the dataset's rows, before any steps. */
  selection?: Selection | null
  /** Keeps rows in which any column contains this text, in any letter case. */
  search: string
  /** Missing values come last either way, and ties keep the source's order. */
  sort: SortKey[]
}

export interface RowsRequest {
  view: View
  offset: number
  limit: number
  columns: string[]
  /** Longer values, but for numbers and times, are cut to this many characters, plus `…`. Whole values if left out. */
  maxLength?: number
  /** A newer request on the same lane makes an unfinished one fail as `cancelled`. */
  lane?: string
}

export interface Bin {
  from: string
  to: string
  /** Whether `to` belongs to the bin. */
  closed: boolean
  count: number
}

/** Exact statistics. Strings are values in their text form, which keeps every digit. Null where one does not apply. */
export interface ColumnProfile {
  nulls: number
  /** Leaves out null. */
  distinct: number
  min: string | null
  max: string | null
  sum: string | null
  mean: number | null
  /** Interpolated linearly for numbers; the earlier value for dates and times. */
  lowerQuartile: string | null
  median: string | null
  upperQuartile: string | null
  /** The sample's. */
  stddev: number | null
  /** Of text, in characters. */
  longest: number | null
  /** Most common first. A `cut` value is only the start of a long one. */
  top: { value: string; count: number; cut?: boolean }[]
  /** The histogram of numbers or the timeline of dates, with empty bins included. Empty for other types. */
  bins: Bin[]
}
