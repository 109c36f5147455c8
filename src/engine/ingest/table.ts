import { basename, join } from 'node:path'
import type { Dataset } from '../../contract/dataset.ts'
import { partitionedName } from '../../contract/partitions.ts'
import type { DateRange, Source } from '../../contract/recipe.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { type ClusterParts, notOnThisComputer, outlineOf } from '../cluster/table.ts'

/** The files in a table's folder. The listings exist only if they have something to list. */
export const DATA_FILE = 'data.parquet'
export const REJECTS_FILE = 'rejects.csv'
export const REPLACED_FILE = 'replaced.csv'
/** Short rows: `file,line,row,text`, where `row` counts the file's kept rows from 0. */
export const PADDED_FILE = 'padded.csv'
/** So many of one file's short rows are listed. */
export const MAX_LISTED_PADDED = 10_000

/** One file to read. */
export interface Input extends Source {
  /** For listings, messages and the column of files. Made from the path if left out. */
  name?: string
  /** As `CatalogFile.date`. */
  date?: string | null
}

/** What reading sources gives. */
export interface Table extends Pick<
  Dataset,
  'layout' | 'columns' | 'rows' | 'setAside' | 'notices' | 'sourceBytes'
> {
  /** A Parquet source that is queried where it lies. Otherwise the rows are in the folder's `DATA_FILE`. */
  inPlace: string | null
  /** Set if the rows are on a cluster, and so not on this computer. */
  onCluster?: ClusterParts
  /** Of a part: how many of the whole table's rows come before its own. */
  rowsBefore?: number
  /** Of a query's result: how many rows its tables had set aside. */
  setAsideBefore?: number
}

/** By source name, for the columns whose profile came free with reading them. */
export type Profiles = Map<string, ColumnProfile>

export interface StoredTable extends Table {
  folder: string
  /** Of its source's fingerprint, as it was read. */
  stamp?: string
}

export function parquetOf({ inPlace, folder, onCluster }: StoredTable): string {
  if (onCluster) throw notOnThisComputer(onCluster)
  return inPlace ?? join(folder, DATA_FILE)
}

/** What queries call a table. For one on a cluster there is no such file, and the query must be sent there. */
export const queriedParquetOf = (table: StoredTable): string =>
  table.onCluster ? join(table.folder, DATA_FILE) : parquetOf(table)

/** A Parquet file on this computer that has the table's columns, though perhaps not its rows. */
export const schemaParquetOf = (table: StoredTable): string =>
  table.onCluster ? outlineOf(table) : parquetOf(table)

/** Parts of one dump differ only in their number and page range: `enwiki-20260101-pages-articles7.xml-p10p20.bz2`. */
export function wikiDumpName(path: string): string {
  return (
    basename(path)
      .replace(/-?p\d+p\d+/, '')
      .replace(/((?<!\d)\d{1,3})?(\.xml.*)?(\.(bz2|gz|7z|xz|zst|zip))*$/i, '') || basename(path)
  )
}

/** Lists where the pages of a multi-stream dump start. It lies among the parts, but is none. */
export function isWikiIndex(path: string): boolean {
  return basename(path).includes('multistream-index')
}

function rangeInWords({ from, to }: DateRange): string {
  if (from && to) return from === to ? `, ${from}` : `, ${from} to ${to}`
  return from ? `, from ${from}` : to ? `, up to ${to}` : ''
}

export function sourceName({ path, member, parts, category, query }: Source): string {
  if (query) return query.name
  if (category) return category.name + rangeInWords(category)
  if (!parts?.length) return member ?? basename(path)
  return partitionedName({ path, parts }) || `${wikiDumpName(path)} (${parts.length + 1} parts)`
}

/** A source as single files. */
export function partsOf({ parts = [], ...first }: Source): Source[] {
  return [first, ...parts.map((path) => ({ path }))]
}
