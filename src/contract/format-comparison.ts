import type { Failure } from './errors.ts'
import { type FormatChoice, OUTPUT_FORMATS, type OutputFormat } from './recipe.ts'

export interface ComparisonRequest {
  choices: FormatChoice[]
  /** Takes only the first so many. */
  rows?: number
  /** The numbers to average. The first such column if left out. */
  column?: string
}

/** How much of a file is read for one column. */
export const COLUMN_READS = {
  column: 'Reads that column alone',
  file: 'Reads the whole file, and decodes that column alone',
  everything: 'Reads and decodes every column',
} as const
export type ColumnRead = keyof typeof COLUMN_READS

export interface FormatFigures {
  bytes: number
  writeSeconds: number
  readSeconds: number
  /** Null if the table has no column of numbers. `value` is null if that column has no finite one. */
  average: { seconds: number; value: number | null; reads: ColumnRead } | null
}

export type FormatResult = FormatChoice & (FormatFigures | { failure: Failure })

export interface FormatComparison {
  rows: number
  columns: number
  /** The one that was averaged, and its average in the table itself. A format that gives another has failed. */
  average: { column: string; value: number | null } | null
  results: FormatResult[]
}

/** Each format with its usual codec, but for those that few would store a table in. */
export const USUAL_CHOICES: FormatChoice[] = [
  ...(['parquet', 'orc', 'avro', 'arrow', 'csv', 'jsonl'] satisfies OutputFormat[]).map((format) => ({
    format,
    codec: OUTPUT_FORMATS[format].codecs[0],
  })),
  { format: 'csv', codec: 'gzip' },
]

export const COMPARISON_METHOD = [
  'Each file is written from the stored table, on all cores: Parquet and most text by DuckDB, the rest by Sluice.',
  'It is read by Sluice’s own readers, on one core, from the system’s warm cache. Other programs and cold disks will differ.',
  'A full read decodes every value. Text and Excel must also be typed, and Sluice stores that result as it goes, which is counted.',
  'The average leaves out missing values, NaN and infinities, and must equal the table’s own.',
  'A step that takes under a second is run up to three times, and its best time counts.',
]
