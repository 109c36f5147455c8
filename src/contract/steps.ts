import type { Column } from './columns.ts'
import type { Dataset, Notice } from './dataset.ts'
import type { Failure } from './errors.ts'
import type { ColumnOptions, ReadAs, ReadOptions, Source } from './recipe.ts'
import type { Filter, SortKey } from './view.ts'

/** A table by where it comes from, so that it can be made again. Its steps start from the columns' source names. */
export interface TableRef {
  source: Source
  read?: ReadOptions
  steps?: Step[]
}

export const AGGREGATES = {
  count: 'Count',
  distinct: 'Count of different values',
  sum: 'Sum',
  mean: 'Mean',
  median: 'Median',
  quantile: 'Quantile',
  min: 'Minimum',
  max: 'Maximum',
  stddev: 'Standard deviation',
  first: 'First',
  last: 'Last',
} as const

/** One figure for many rows. Missing values are left out, and quantiles are exact, interpolated linearly. */
export interface Measure {
  of: keyof typeof AGGREGATES
  /** Only `count` does without, and then counts rows. */
  column?: string
  /** For `quantile`: from 0 to 1. */
  at?: number
}

export const DATE_PARTS = {
  year: 'Year',
  quarter: 'Quarter',
  month: 'Month',
  week: 'ISO week',
  day: 'Day of the month',
  weekday: 'Weekday, Monday being 1',
  'day-of-year': 'Day of the year',
  hour: 'Hour',
  minute: 'Minute',
  second: 'Second',
  date: 'Date',
  'week-start': 'First day of the week',
  'month-start': 'First day of the month',
  'year-start': 'First day of the year',
} as const

export const UNIX_UNITS = ['seconds', 'milliseconds', 'microseconds'] as const

export const JOINS = {
  left: 'Keep all rows',
  inner: 'Keep rows that match',
  full: 'Keep all rows of both',
  anti: 'Keep rows that do not match',
} as const

/** Without it, a value that cannot be converted fails the step, which then gives examples. */
interface MayMisfit {
  misfits?: 'missing'
}

/**
 * What a step does, by its kind. Values are in their text form. A pattern is an RE2 regular expression, and an
 * expression is DuckDB SQL over one row. Where `name` is that of a column that exists, the result takes its place.
 */
export interface StepSettings {
  /** Keeps these, in this order. */
  choose: { columns: string[] }
  drop: { columns: string[] }
  rename: { names: { column: string; name: string }[] }
  /** Keeps the rows for which all hold, or `any`. `exclude` keeps exactly the others. */
  filter: { conditions: Filter[]; expression?: string; any?: boolean; exclude?: boolean }
  /** Missing values come last, and ties keep their order. */
  sort: { by: SortKey[] }
  /** Reads each value's text as an override in `ColumnOptions` does, so nothing is rounded to fit. */
  type: MayMisfit &
    Pick<ColumnOptions, 'decimalMark' | 'dateOrder' | 'dateFormat' | 'timeZone'> & {
      column: string
      to: ReadAs
    }
  /** Makes missing what equals one of the values, or whose whole text matches one of the patterns. */
  missing: { columns: string[]; values: string[]; patterns?: string[] }
  /** `value` is the value itself, or for `column` the name of the column to take it from. */
  fill: { column: string; from: 'value' | 'column' | 'previous' | 'mean' | 'median'; value?: string }
  /** Only `whole` suits columns that are not text. With `pattern`, `\1` in the replacement is the first group. */
  replace: { column: string; match: 'whole' | 'part' | 'pattern'; find: string; replacement: string }
  /** The last of `into` takes all that is left. With no names, the column becomes a list. */
  split: { column: string; separator: string; into: string[] }
  /** Takes white space off both ends. */
  trim: { columns: string[]; letterCase?: 'lower' | 'upper' }
  /** The pattern's first group, or all that it matches if it has none. Missing where it does not match. */
  extract: { column: string; pattern: string; name: string }
  compute: { name: string; expression: string }
  /** Of an instant, the part is that in `timeZone`, or else in UTC. */
  'date-part': { column: string; part: keyof typeof DATE_PARTS; name: string; timeZone?: string }
  'make-date': MayMisfit & { year: string; month: string; day: string; name: string }
  'unix-time': MayMisfit & { column: string; unit: (typeof UNIX_UNITS)[number]; name: string }
  /** Reads `hhmm` numbers. With a `date` column it gives timestamps, where 2400 and later is the next day. */
  clock: MayMisfit & { column: string; name: string; date?: string }
  /** Groups come in the order of their keys. `keepRows` adds each group's figures to its rows instead. */
  group: { by: string[]; measures: (Measure & { name: string })[]; keepRows?: boolean }
  /** A row for each group of `by`, and a column for each value of `column`. */
  pivot: { by: string[]; column: string; measure: Measure }
  /** Adds the other table's `columns`, or all but its keys. Missing keys match nothing. */
  join: {
    table: TableRef
    how: keyof typeof JOINS
    on: { left: string; right: string }[]
    columns?: string[]
  }
  /** Columns are matched by name. */
  append: { table: TableRef }
  /** Keeps the first of the rows that are equal in these columns, or in all if there are none. */
  distinct: { columns: string[] }
  /** The same seed picks the same rows, which keep their order. */
  sample: { size: number; unit: 'rows' | 'percent'; seed: number }
  limit: { rows: number }
  /** Spreads a struct into a column for each field. */
  flatten: { column: string }
  /** A row for each item of a list or entry of a map. A row that has none is kept, with a missing value. */
  unnest: { column: string }
  /** Numbers each column's values from 1, in their order. An export writes the code tables beside the data. */
  recode: { columns: string[] }
  /** Adds the values of the row before: the one with the same `by`, in the order of `order` and then of the rows. */
  previous: { by: string[]; order: string[]; columns: { column: string; name: string }[] }
}

export type StepKind = keyof StepSettings
export type StepOf<Kind extends StepKind> = {
  [Each in Kind]: { kind: Each; disabled?: boolean } & StepSettings[Each]
}[Kind]
export type Step = StepOf<StepKind>

export const STEP_LABELS: Record<StepKind, string> = {
  choose: 'Choose columns',
  drop: 'Remove columns',
  rename: 'Rename columns',
  filter: 'Filter rows',
  sort: 'Sort',
  type: 'Change type',
  missing: 'Treat as missing',
  fill: 'Fill missing',
  replace: 'Replace',
  split: 'Split text',
  trim: 'Trim text',
  extract: 'Extract text',
  compute: 'Computed column',
  'date-part': 'Date part',
  'make-date': 'Date from parts',
  'unix-time': 'Unix time',
  clock: 'Clock number',
  group: 'Group and aggregate',
  pivot: 'Pivot',
  join: 'Join',
  append: 'Append',
  distinct: 'Remove duplicates',
  sample: 'Sample',
  limit: 'First rows',
  flatten: 'Flatten',
  unnest: 'Unnest',
  recode: 'Recode as integers',
  previous: 'Previous row',
}

/** What steps make of a table, as far as they fit it. */
export interface Shape {
  /** After each step that fits, disabled ones too. `sourceName` is the same as `name`. */
  columns: Column[][]
  /** Of the first step that does not fit. */
  failure?: Failure
  /** One query that does all the steps that fit. */
  sql: string
}

export interface StepFacts {
  rows: number
  /** Such as how many values were made missing, or how many rows found no match. */
  notices: Notice[]
}

export interface StepsApi {
  shape(datasetId: string, steps: Step[], lane?: string): Promise<Shape>
  /** Of the last of these steps. */
  stepFacts(datasetId: string, steps: Step[], lane?: string): Promise<StepFacts>
}

/** The other tables that steps read, at any depth. */
export function tablesIn(steps: Step[] = []): TableRef[] {
  return steps.flatMap((step) =>
    'table' in step && !step.disabled ? [step.table, ...tablesIn(step.table.steps)] : [],
  )
}

/** A dataset as the window shows it: with its read options and its renames, and then these steps. */
export function tableRefOf(
  { source, options, columns }: Pick<Dataset, 'source' | 'options' | 'columns'>,
  steps: Step[] = [],
): Required<TableRef> {
  const names = columns.flatMap(({ name, sourceName }) =>
    name === sourceName ? [] : [{ column: sourceName, name }],
  )
  return { source, read: options, steps: names.length > 0 ? [{ kind: 'rename', names }, ...steps] : steps }
}
