import { isDelimited, type OutputFormat, type OutputSettings } from '../../contract/recipe.ts'
import type { LineFormatName } from '../formats/lines/styles.ts'
import { isTextSource } from '../formats/recognise.ts'
import type { Table } from '../ingest/table.ts'
import type { ColumnPick } from './columns.ts'
import { isTuned } from './settings.ts'

/** Whether the rows or their fields are rearranged, which takes DuckDB. */
export function needsReshaping(picks: ColumnPick[], { sort = [] }: OutputSettings): boolean {
  return sort.length > 0 || picks.some(({ within }) => within)
}

export const isLineFormat = (format: OutputFormat): format is LineFormatName =>
  format === 'jsonl' || isDelimited(format)

/** Whether Sluice's own threads write the lines, given plain columns. DuckDB spells all other text. */
export function hasPlainLines({ format, codec, forSpreadsheets, missingAs }: OutputSettings): boolean {
  return isLineFormat(format) && codec === 'none' && !forSpreadsheets && !missingAs
}

export function isWholeTable({ columns }: Table, picks: ColumnPick[]): boolean {
  return (
    picks.length === columns.length &&
    picks.every(({ name, place }, index) => name === columns[index].sourceName && place === index)
  )
}

/**
 * Sluice stores what it reads as zstd Parquet, so for that output the pages serve as they are. A lone
 * Parquet source is not stored so, but the table of several is, as is the result of steps: `isRewritten` says that.
 */
export function keepsStoredPages(
  table: Table,
  picks: ColumnPick[],
  settings: OutputSettings,
  isRewritten = false,
): boolean {
  const { format } = table.layout
  return (
    settings.format === 'parquet' &&
    settings.codec === 'zstd' &&
    !isTuned(settings) &&
    !needsReshaping(picks, settings) &&
    (isTextSource(format) || (isWholeTable(table, picks) && (format !== 'parquet' || isRewritten)))
  )
}
