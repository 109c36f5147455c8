import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { columnTypeOf } from '../../contract/data-type.ts'
import { isPartitioned, isTextFormat, type Output } from '../../contract/recipe.ts'
import type { TypedFormatName } from '../formats/typed-table.ts'
import type { StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import type { TypedPick } from './columns.ts'
import { hasPlainLines, needsReshaping } from './routes.ts'

export interface Written {
  rows: number
  partitions?: number
  /** These two are set by a cluster. */
  parts?: number
  bytes?: number
}

/** The table that a Parquet file of these columns is. */
export function tableAt(
  path: string,
  table: StoredTable,
  picks: TypedPick[],
  rows = table.rows.kept,
): [StoredTable, TypedPick[]] {
  const columns = picks.map(({ name, place, type, within }) => ({
    ...table.columns[place],
    name,
    sourceName: name,
    ...(within && { type: columnTypeOf(type) }),
  }))
  return [
    { ...table, columns, inPlace: path, rows: { read: rows, kept: rows, setAside: 0 } },
    picks.map(({ name, type }, place) => ({ name, type, place })),
  ]
}

/** Encodes some of a table's columns to `path`. `folder` is for what is needed on the way. */
export async function writeOutput(
  table: StoredTable,
  picks: TypedPick[],
  output: Output,
  path: string,
  folder: string,
  meter: Meter,
): Promise<Written> {
  const { format, sort = [] } = output
  if (isPartitioned(output))
    return (await import('./write-partitions.ts')).writePartitions(table, picks, output, path, folder, meter)
  const isFlatLines = hasPlainLines(output) && (await import('./fields.ts')).arePlain(table, picks)
  if (format === 'parquet' || (isTextFormat(format) && !isFlatLines && sort.length === 0))
    return { rows: await (await import('./write.ts')).writeTable(table, picks, output, path, folder, meter) }
  if (!needsReshaping(picks, output)) {
    const typed = { ...output, format: format as TypedFormatName }
    return {
      rows: await (await import('./write-typed.ts')).writeTyped(table, picks, typed, path, folder, meter),
    }
  }
  const reshaped = join(folder, 'reshaped.parquet')
  await (await import('./write.ts')).writeInterim(table, picks, { sort }, reshaped, folder, meter)
  const rest = { ...output, sort: [] }
  return writeOutput(...tableAt(reshaped, table, picks), rest, path, folder, meter).finally(() =>
    rm(reshaped),
  )
}
