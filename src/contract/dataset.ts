import type { Column } from './columns.ts'
import type { DumpFacts, Site } from './dumps.ts'
import type { ReadOptions, Source } from './recipe.ts'

/** Something the user should know about how a source was read. */
export interface Notice {
  /** A `warning` is a guess, a doubt or rows set aside. An `offer` suggests a better reading. */
  level: 'warning' | 'offer' | 'info'
  /** The source name of the column it is about. */
  column?: string
  message: string
  /** Set on the one that tells which files were read to bring the table up to date. */
  isUpdate?: boolean
  /** Set on the one that tells what was taken over from an interrupted read. */
  isResumed?: boolean
  /** Lines or values that show the point, as text. */
  examples?: string[]
  /** Each is settled by reading again with `change` merged into the options. */
  choices?: { label: string; change: ReadOptions; preview?: string[] }[]
}

/** How a source was read. */
export interface Layout {
  format: 'delimited' | 'xml' | 'json' | 'parquet' | 'avro' | 'orc' | 'sequencefile' | 'arrow' | 'query'
  /** Archives and codecs, outermost first, such as `['7z', 'bzip2']`. */
  compression: string[]
  /** The options in force, found or given. Only those that apply to the format are present. */
  settings: Omit<ReadOptions, 'columns'>
  /** Other XML paths that could be the record, best first. */
  recordPaths?: string[]
  /** Set for a known dump, while it is read in the way that its report needs. */
  dump?: DumpFacts
}

/** `read` is always `kept + setAside`. */
export interface RowAccounting {
  read: number
  kept: number
  setAside: number
}

export interface SetAsideRow {
  file: string
  line: number
  reason: string
  text: string
}

export interface Dataset {
  /** The same for every read of one source. */
  id: string
  /** Differs after each read, so anything cached by it stays right. */
  revision: string
  name: string
  source: Source
  /** Set for a table of a Stack Exchange site. */
  site?: Site
  /** What the user chose, as opposed to what was found. */
  options: ReadOptions
  layout: Layout
  columns: Column[]
  rows: RowAccounting
  /** The first rows set aside. A conversion writes all of them beside its output. */
  setAside: SetAsideRow[]
  notices: Notice[]
  sourceBytes: number
  /** Space taken in the workspace. */
  storedBytes: number
  /** Milliseconds since 1970. */
  openedAt: number
  /** A `changed` source is read again by `open`. The stored table of a `missing` one still opens. */
  sourceState: 'current' | 'changed' | 'missing'
}

/** The start of a source, shown while the rest is read. */
export interface Preview {
  layout: Layout
  columns: Column[]
  /** Row by row, as written in the source. */
  rows: (string | null)[][]
}

/** How many rows a preview has at most. */
export const previewRows = (columnCount: number): number => Math.min(200, Math.ceil(40_000 / columnCount))

export interface Member {
  name: string
  /** Unpacked, where the archive says. */
  bytes: number | null
}
