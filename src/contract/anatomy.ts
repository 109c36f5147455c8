import type { DataType } from './data-type.ts'

export interface SchemaNode {
  name: string
  /** In the format's own words, such as `INT64 (TIMESTAMP, micros)` or `varchar(20)`. */
  declared: string
  children: SchemaNode[]
}

/** One column's bytes in one row group or stripe. Null where the file does not say. */
export interface ChunkAnatomy {
  bytes: number
  unpackedBytes: number | null
  encodings: string[]
  /** In the grid's text form. */
  min: string | null
  max: string | null
  nulls: number | null
  /** Of floats, where the file counts them. NaN is in no bound. */
  nans?: number
}

export interface GroupAnatomy {
  offset: number
  bytes: number
  rows: number | null
  /** One for each of `Anatomy.columns`. Empty in a format that stores rows. */
  chunks: ChunkAnatomy[]
}

/** How a file is built, from its metadata alone. */
export interface Anatomy {
  format: 'parquet' | 'orc' | 'avro' | 'sequencefile' | 'arrow'
  version: string | null
  writer: string | null
  codecs: string[]
  bytes: number
  rows: number | null
  metadata: [key: string, value: string][]
  schema: SchemaNode[]
  /** Those that take bytes of their own. `path` starts with the table's column. */
  columns: {
    path: string[]
    type: DataType
    /** Its bounds are not in the order of `type`, as those of a long decimal that is read as text. */
    hasOwnOrder?: boolean
  }[]
  groupNoun: 'row group' | 'stripe' | 'block' | 'batch'
  groups: GroupAnatomy[]
  /** What lies outside the groups, if the format can name its parts. */
  overhead?: [label: string, bytes: number][]
}
