import type { Anatomy, ChunkAnatomy, GroupAnatomy } from './anatomy.ts'
import type { Paged, Paging } from './checks.ts'
import type { Caveat } from './data-type.ts'
import type { Layout } from './dataset.ts'
import type { SaveTarget } from './desktop.ts'
import type { Source } from './recipe.ts'
import type { View } from './view.ts'

/** A packed file has to be copied out before it is inspected, and one that holds more is refused. */
export const MAX_UNPACKED_BYTES = 2_000_000_000

export const hasAnatomy = (format: Layout['format']): boolean =>
  ['parquet', 'orc', 'avro', 'sequencefile', 'arrow'].includes(format)

/** Their groups keep the bounds of each column. */
export const hasBounds = (format: Layout['format']): boolean => format === 'parquet' || format === 'orc'

export const groupsCalled = (noun: Anatomy['groupNoun'], count = 2): string =>
  count === 1 ? noun : noun === 'batch' ? 'batches' : `${noun}s`

/** A column over all groups. A figure is null unless every group gives it. */
export interface ColumnSummary extends Omit<ChunkAnatomy, 'nans'> {
  path: string[]
}

/** Some of a file's bytes. Those of its children add up to its own. */
export interface BytePart {
  name: string
  bytes: number
  /** Its place in `AnatomySummary.columns`. */
  column?: number
  /** It holds no values. */
  isOverhead?: boolean
  children: BytePart[]
}

export interface AnatomySummary extends Omit<Anatomy, 'columns' | 'groups' | 'overhead'> {
  /** Archives and codecs around the file, outermost first. `bytes` is its size without them. */
  packing: string[]
  groupCount: number
  columns: ColumnSummary[]
  /** They add up to `bytes`. */
  parts: BytePart[]
}

export interface GroupRow extends Omit<GroupAnatomy, 'chunks'> {
  /** From 1. */
  number: number
  /** Of the columns that were asked for. */
  chunks: ChunkAnatomy[]
}

export interface Amount {
  groups: number
  rows: number
  bytes: number
}

/** Which groups cannot hold a row that passes some filters. */
export interface Skipping {
  all: Amount
  skipped: Amount
  /** For each group, the place in `filtered` of the first column that rules it out, or -1 if it has to be read. */
  ruledOutBy: number[]
  filtered: {
    name: string
    /** Its place in `AnatomySummary.columns`, if the file has statistics for it. */
    column: number | null
    /** How many groups its filters rule out by themselves. */
    groups: number
    /** Why that is not more, where the file or the filter is the cause and not the values. */
    limits: string[]
  }[]
}

export const DIALECTS = {
  postgresql: { label: 'PostgreSQL', extension: '.sql' },
  clickhouse: { label: 'ClickHouse', extension: '.sql' },
  hive: { label: 'Hive', extension: '.sql' },
  avro: { label: 'Avro', extension: '.avsc' },
  orc: { label: 'ORC', extension: '.txt' },
  'json-schema': { label: 'JSON Schema', extension: '.json' },
} as const
export type Dialect = keyof typeof DIALECTS

export interface SchemaRequest {
  dialect: Dialect
  /** Whether types fit the values that the dataset has, or are as wide as it declares them. */
  narrow: boolean
  /** Of the table or record. Made from the source's name if it is empty. */
  name?: string
}

export interface SchemaText {
  name: string
  text: string
  caveats: Caveat[]
}

/** A dataset, or the path of an `.avsc` file. */
export type SchemaSource = { datasetId: string } | { path: string }

export interface FieldChange {
  kind: 'added' | 'removed' | 'retyped' | 'renamed'
  path: string[]
  /** Its type in Avro's words, or for a renamed field its name. */
  older: string | null
  newer: string | null
}

export interface SchemaComparison {
  changes: FieldChange[]
  /** Why a reader with the newer schema cannot read all older data. Empty if it can. */
  backward: string[]
  /** Why a reader with the older schema cannot read all newer data. */
  forward: string[]
  assumptions: string[]
}

/** `file` is one file or member, which need not have been read. */
export interface InspectApi {
  /** The first of a dataset's files whose names contain `search`. */
  datasetFiles(datasetId: string, search: string): Promise<Paged<{ name: string; file: Source }>>
  /** Asking about another file cancels the work on this one. */
  anatomy(file: Source): Promise<AnatomySummary>
  /** `columns` are places in `AnatomySummary.columns`. */
  anatomyGroups(file: Source, columns: number[], paging: Paging): Promise<GroupRow[]>
  skipping(file: Source, view: Pick<View, 'datasetId' | 'filters'>): Promise<Skipping>
  /** Narrow types need every column's profile, so the first call can be slow. */
  schemaText(datasetId: string, request: SchemaRequest, lane?: string): Promise<SchemaText>
  /** Never over one of the dataset's sources. */
  saveSchema(datasetId: string, target: SaveTarget, text: string): Promise<void>
  /** With `requireFilled`, a table's columns that have no missing value count as required. */
  compareSchemas(
    older: SchemaSource,
    newer: SchemaSource,
    requireFilled: boolean,
    lane?: string,
  ): Promise<SchemaComparison>
}
