import { existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { totalmem } from 'node:os'
import { join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { queriedParquetOf, type StoredTable } from '../ingest/table.ts'
import { type Database, JOB_MEGABYTES, plainRows } from '../query/database.ts'
import { columnAt, quoteText, readParquet, ROW } from '../query/sql.ts'
import { flushFile, PARTIAL } from '../workspace/durable.ts'

/** Raise it when a definition changes, and stored facts are worked out anew. */
const FACTS_VERSION = 1
const BYTES_PER_ROW = 45

/** Runs a report's query, and gives its rows with every number as a JavaScript one. */
export type Ask = <Row>(sql: string) => Promise<Row[]>

export function asker(database: Database, signal?: AbortSignal): Ask {
  return async <Row>(sql: string) => {
    const result = await database.result(sql, signal)
    return plainRows(result).map(
      (row) =>
        Object.fromEntries(
          row.map((value, index) => [
            result.columns[index].name,
            typeof value === 'bigint' ? Number(value) : value,
          ]),
        ) as Row,
    )
  }
}

/** A dump's table, whose columns go by their names as read. Dumps differ, so any column may be absent. */
export class DumpTable {
  readonly from: string
  private readonly table: StoredTable

  constructor(table: StoredTable) {
    this.table = table
    this.from = readParquet(queriedParquetOf(table), table.columns.length)
  }

  has(name: string): boolean {
    return this.table.columns.some(({ sourceName }) => sourceName === name)
  }

  require(...names: string[]): void {
    const absent = names.find((name) => !this.has(name))
    if (absent)
      throw new SluiceError('unsupported', `The report needs the column ${absent}, which this table lacks.`)
  }

  /** A column's text at some positions. */
  async textsAt(
    ask: Ask,
    name: string,
    positions: (number | null)[],
  ): Promise<Map<number | null, string | null>> {
    const wanted = [...new Set(positions)].filter((position) => position !== null).join() || 'NULL'
    const found = await ask<{ position: number; text: string | null }>(
      `SELECT ${ROW} AS position, ${this.column(name, 'VARCHAR')} AS text FROM ${this.from} WHERE ${ROW} IN (${wanted})`,
    )
    return new Map(found.map(({ position, text }) => [position, text]))
  }

  /** A value that is not of the type, such as a damaged date, is null. */
  column(name: string, type: 'BIGINT' | 'VARCHAR' | 'VARCHAR[]' | 'BOOLEAN' | 'TIMESTAMP'): string {
    const index = this.table.columns.findIndex(({ sourceName }) => sourceName === name)
    if (index < 0) return `NULL::${type}`
    // Text may carry an offset, which a cast straight to a timestamp would drop.
    const isZonedText = type === 'TIMESTAMP' && this.table.columns[index].type.kind === 'text'
    return `TRY_CAST(${isZonedText ? `TRY_CAST(${columnAt(index)} AS TIMESTAMPTZ)` : columnAt(index)} AS ${type})`
  }
}

function factsPath({ folder }: StoredTable, name: string): string {
  return join(folder, `${name}-${FACTS_VERSION}.parquet`)
}

/** Small tables derived from a dataset and kept beside it, so that a report's queries need no join and no long text. */
export function factsOf(table: StoredTable, name: string): string {
  return readParquet(factsPath(table, name))
}

const underWay = new Map<string, Promise<void>>()

/**
 * Writes the facts unless they are there. They come from one query, or from several that each give a slice.
 * Cancelling one who waits for them stops the work only on a cluster.
 */
export async function prepareFacts(
  database: Database,
  table: StoredTable,
  name: string,
  queries: () => Promise<string[]>,
  signal?: AbortSignal,
): Promise<void> {
  const path = factsPath(table, name)
  if (table.onCluster) {
    const query = async (): Promise<string> => (await queries()).join(' UNION ALL ')
    return (await database.clusters!.runner()).keepForGood(database, query, path, table.onCluster, signal)
  }
  if (existsSync(path)) return
  const partials: string[] = []
  async function copy(query: string): Promise<void> {
    partials.push(`${path}.${crypto.randomUUID()}${PARTIAL}`)
    await database.rows(`COPY (${query}) TO ${quoteText(partials.at(-1)!)} (FORMAT parquet)`)
  }
  async function write(): Promise<void> {
    try {
      for (const query of await queries()) await copy(query)
      if (partials.length > 1) await copy(`FROM ${readParquet([...partials])}`)
      await flushFile(partials.at(-1)!)
      await rename(partials.at(-1)!, path)
    } finally {
      underWay.delete(path)
      for (const partial of partials) await rm(partial, { force: true })
    }
  }
  if (!underWay.has(path)) underWay.set(path, write())
  await underWay.get(path)
}

/** Exact medians and counts of different values need memory for each row, so a very large dump is given more. */
export async function allowMemoryFor(database: Database, { rows, onCluster }: StoredTable): Promise<void> {
  if (onCluster) return
  const megabytes = Math.max(JOB_MEGABYTES, Math.min(rows.kept * BYTES_PER_ROW, totalmem() / 2) / 1e6)
  await database.rows(`SET memory_limit = '${Math.round(megabytes)}MB'`)
}
