export type ScalarKind =
  /** Holds only missing values, so has no type yet. */
  | 'empty'
  | 'boolean'
  | 'integer'
  | 'float'
  | 'decimal'
  | 'date'
  /** A wall-clock value, with no zone. */
  | 'timestamp'
  /** A point in time, shown in UTC. */
  | 'instant'
  | 'text'
  /** The rest come only from typed sources. `nested` is a struct or a map. */
  | 'time'
  | 'binary'
  | 'nested'

export interface ColumnType {
  kind: ScalarKind
  /** Of a decimal. */
  precision?: number
  scale?: number
  /** A timestamp or instant that is finer than microseconds. */
  nanoseconds?: boolean
  /** 1 for a list of `kind`, 2 for a list of lists, and so on. */
  listDepth?: number
}

export interface OddValue {
  value: string
  line: number
  /** Set where several files are read. */
  file?: string
}

export interface Column {
  /** The name that views, profiles and exports use. A rename changes it. */
  name: string
  /** The name as read, which keys `ReadOptions.columns`. */
  sourceName: string
  type: ColumnType
  /** Why the column has this type, as a sentence. */
  reason: string
  examples: string[]
  /** The spellings, such as `NA`, that were read as missing. */
  missingMarkers: string[]
  /** Made by Sluice from the names of the files, and in none of them. */
  isAdded?: boolean
  /** Added too, but from folders such as `year=2001`, so it is part of the data. */
  isPartition?: boolean
  /** Of a source of text: how many cells were empty (`''`) and how many held each marker, also if it stayed text. */
  gaps?: [spelling: string, count: number][]
  /** Of a text column that only a few different values keep from another type: where each first appears. */
  oddValues?: OddValue[]
}

export function typeLabel({ kind, precision, scale, listDepth = 0 }: ColumnType): string {
  return 'list of '.repeat(listDepth) + (kind === 'decimal' ? `decimal(${precision},${scale})` : kind)
}

export function isText({ type }: Pick<Column, 'type'>): boolean {
  return type.kind === 'text' && !type.listDepth
}

export function isNumeric({ kind, listDepth }: ColumnType): boolean {
  return !listDepth && (kind === 'integer' || kind === 'float' || kind === 'decimal')
}

export function isTemporal({ kind, listDepth }: ColumnType): boolean {
  return !listDepth && (kind === 'date' || kind === 'timestamp' || kind === 'instant')
}

/** Such a value's text form is JSON. */
export function isNested({ kind, listDepth }: ColumnType): boolean {
  return Boolean(listDepth) || kind === 'nested'
}
