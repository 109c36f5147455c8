import type { ColumnType } from '../../contract/columns.ts'
import type { Layout, Notice } from '../../contract/dataset.ts'
import type { ColumnOptions, ReadOptions, Source } from '../../contract/recipe.ts'
import type { StoredGroup } from '../formats/parquet/write.ts'
import type { TextFormatName } from '../formats/table.ts'
import type { Encoding } from '../text/encoding.ts'
import type { Fingerprint } from '../workspace/fingerprint.ts'
import type { Written } from './findings.ts'
import type { Account } from './ledger.ts'
import type { Span } from './passes.ts'
import type { Knowledge } from './scanned-chunk.ts'

/** A file to read, as it was found on disk. */
export interface InputFile extends Fingerprint {
  source: Source
  name: string
  date: string | null
}

/** How a file was read. */
export interface FileReading {
  layout: Layout & { format: TextFormatName }
  notices: Notice[]
  encoding: Encoding | null
  dotIsDecimal: boolean
  textColumns?: string[]
}

export interface FileRecord extends Pick<InputFile, 'name' | 'stamp'> {
  /** Null for an empty file. */
  reading: FileReading | null
  /** By key, in the file's order: what each column would be in this file alone. */
  kinds: Map<string, ColumnType['kind']>
  kept: number
  setAside: number
  padded: number
}

export interface Group {
  stored: StoredGroup
  written: Map<string, Written>
  /** Absent where whole files were read at once. */
  span?: Span
}

/** One file, or a run of small ones, with all that it gave. It stands by itself, so that a later table can take it over. */
export interface Lot {
  files: FileRecord[]
  groups: Group[]
  known: Knowledge
  account: Account
}

/** What a probe takes from the other files, which must not come out differently when a file is read again. */
export function settledBy({ reading }: FileRecord): ReadOptions {
  const { headerRows, recordPath } = reading?.layout.settings ?? {}
  return { headerRows, recordPath }
}

/** By key: the options that its columns were read with. */
export function optionsIn({ groups }: Lot): Map<string, ColumnOptions> {
  return new Map([...(groups.at(-1)?.written ?? [])].map(([key, { options }]) => [key, options]))
}
