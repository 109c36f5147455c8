import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Notice } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import type { NamedTable, Query } from '../../contract/sql.ts'
import type { Secrets } from '../feeds/kind.ts'
import { ingest, type Ingested } from '../ingest/ingest.ts'
import { DATA_FILE, sourceName, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import type { Resolve } from '../steps/shaper.ts'
import { counted } from '../text/words.ts'
import { BoundQuery } from './bound-query.ts'

export interface QueryIngest {
  query: Query
  resolve: Resolve
  /** Only those of columns apply. */
  options: ReadOptions
  /** An empty folder for the table's files. */
  folder: string
  meter: Meter
  limit?: number
  /** For a query on a server or a cluster. */
  secrets?: Secrets
  signal?: AbortSignal
}

function setAsideNotices(inputs: Map<string, StoredTable>): Notice[] {
  return [...inputs]
    .filter(([, { rows }]) => rows.setAside > 0)
    .map(([name, { rows }]) => ({
      level: 'warning',
      message: `The query does not see ${counted(rows.setAside, 'row')} of ${name}, set aside when it was read.`,
    }))
}

async function writeResult(
  { query, meter, limit, secrets, signal }: QueryIngest,
  resolve: Resolve,
  scratch: string,
  path: string,
): Promise<{ tables: NamedTable[]; notices: Notice[] }> {
  const { server, cluster, sql } = query
  if (cluster) {
    const { writeFromCluster } = await import('./cluster-query.ts')
    return writeFromCluster({ ...query, cluster }, { resolve, scratch, secrets, signal, meter, limit }, path)
  }
  if (server) {
    const { writeFromServer } = await import('./server-query.ts')
    return {
      tables: [],
      notices: await writeFromServer({ server, sql, secrets, signal }, path, meter, limit),
    }
  }
  using bound = await BoundQuery.open(query, resolve, scratch, signal)
  await bound.write(path, { limit, meter })
  return { tables: bound.tables, notices: [] }
}

/** Makes a table of a query's result, and tells which of its tables the query named. */
export async function ingestQuery(job: QueryIngest): Promise<Ingested & { tables: NamedTable[] }> {
  const { query, options, folder, meter } = job
  const scratch = join(folder, 'query')
  const path = join(scratch, 'result')
  const inputs = new Map<string, StoredTable>()
  const resolve: Resolve = async (input) => {
    const table = await job.resolve(input)
    inputs.set(sourceName(input.source), table)
    return table
  }
  await mkdir(scratch)
  try {
    const { tables, notices } = await writeResult(job, resolve, scratch, path)
    const sources = [{ path, name: query.name }]
    const { table, ...rest } = await ingest({
      sources,
      options: { columns: options.columns },
      folder,
      meter,
      countValues: true,
    })
    if (table.inPlace) await rename(path, join(folder, DATA_FILE))
    return {
      ...rest,
      tables,
      table: {
        ...table,
        inPlace: null,
        setAsideBefore: inputs
          .values()
          .reduce((sum, input) => sum + input.rows.setAside + (input.setAsideBefore ?? 0), 0),
        layout: { format: 'query', compression: [], settings: {} },
        columns: table.columns.map((column) => ({
          ...column,
          reason: column.reason.replace(/^The file declares/, 'The query gives'),
        })),
        notices: [...setAsideNotices(inputs), ...notices, ...table.notices],
      },
    }
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}
