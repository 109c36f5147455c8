import { mkdir, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { MAX_PARTITIONS, type Output } from '../../contract/recipe.ts'
import type { StoredTable } from '../ingest/table.ts'
import { Meter } from '../jobs/meter.ts'
import { type Database, withDatabase } from '../query/database.ts'
import { between, columnAt, quoteName, readParquet, withLeadingZero } from '../query/sql.ts'
import { counted } from '../text/words.ts'
import type { ColumnPick } from './columns.ts'
import { writeManifest } from './manifest.ts'
import { partitionFolders } from './partition-names.ts'
import type { Written } from './write-output.ts'
import { copyToParquet } from './write-parquet.ts'
import { orderOf, queryOf, select, type Selected } from './write.ts'

const PART_FILE = 'part-0.parquet'
/** Each partition reads at least one row group of the sorted file. */
const SORTED_GROUP_ROWS = 16_384

/** In the order of `keys`. */
async function partitionsOf(
  database: Database,
  { from }: Selected,
  keys: string[],
  names: string[],
): Promise<{ file: string; rows: number }[]> {
  const groups = await database.rows(
    `SELECT count(*), ${keys} FROM ${from} GROUP BY ${keys} ORDER BY ${keys} LIMIT ${MAX_PARTITIONS + 1}`,
  )
  if (groups.length > MAX_PARTITIONS) {
    throw new SluiceError(
      'limit',
      `Partitioning by ${names.join(' and ')} would pass the limit of ${counted(MAX_PARTITIONS, 'partition')}.`,
      { advice: 'Partition by a column with fewer different values, or sort by this one.' },
    )
  }
  const folders = partitionFolders(
    names,
    groups.map((group) => group.slice(1) as (string | null)[]),
  )
  return groups.map(([rows], index) => ({
    file: [...folders[index], PART_FILE].join('/'),
    rows: Number(rows),
  }))
}

/**
 * Sorts the rows by partition, and then writes one file at a time. DuckDB's own partitioning neither keeps the order
 * nor tells apart folders that differ only in case, and its memory grows with their number.
 */
export function writePartitions(
  table: StoredTable,
  picks: ColumnPick[],
  output: Output,
  path: string,
  folder: string,
  meter: Meter,
): Promise<Written> {
  return withDatabase(folder, async (database) => {
    const names = output.partitionBy!
    const selected = await select(database, table, picks, output)
    const keys = names
      .map((key) => selected.columns.find(({ name }) => name === key)!)
      .map(({ value, type }) => `(${withLeadingZero(value, type)})::VARCHAR`)
    const partitions = await partitionsOf(database, selected, keys, names)
    await mkdir(path)
    if (partitions.length === 0) {
      // With no rows there are no folders, and this file says what the columns are.
      await copyToParquet(database, queryOf(selected), 0, output.codec, join(path, PART_FILE), meter)
      await writeManifest(path, [PART_FILE])
      return { rows: 0, partitions: 0 }
    }

    const columns = selected.columns.filter(({ name }) => !names.includes(name))
    const sorted = join(folder, 'sorted.parquet')
    const sorting = queryOf({ ...selected, columns }, [...keys, ...orderOf(selected, output)])
    const interim = { rowGroupRows: SORTED_GROUP_ROWS, stage: 'Sorting', isInterim: true }
    await copyToParquet(database, sorting, table.rows.kept, 'snappy', sorted, meter, interim)

    const values = columns.map(({ name }, place) => `${columnAt(place)} AS ${quoteName(name)}`)
    let written = 0
    for (const { file, rows } of partitions) {
      const part = join(path, file)
      await mkdir(dirname(part), { recursive: true })
      const query = `SELECT ${values} FROM ${readParquet(sorted, columns.length)} WHERE ${between(written, rows)}`
      written += await copyToParquet(database, query, rows, output.codec, part, new Meter(), output)
      meter.advance('Writing', written / table.rows.kept, (await stat(part)).size, rows)
    }
    await rm(sorted)
    await writeManifest(
      path,
      partitions.map(({ file }) => file),
    )
    return { rows: written, partitions: partitions.length }
  })
}
