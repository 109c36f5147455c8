import type { DuckDBDataChunk } from '@duckdb/node-api'
import { SluiceError } from '../../../contract/errors.ts'
import { type TableName, tableLabel } from '../../../contract/feeds/server.ts'
import type { Meter } from '../../jobs/meter.ts'
import { counted } from '../../text/words.ts'
import { readable } from '../../workspace/in-place.ts'
import { causeOf } from '../login.ts'
import type { Plan } from './plan.ts'
import type { Rows } from './rows.ts'
import type { Target } from './target.ts'

export const LOADING = 'Loading'

export interface Load extends Plan {
  action: 'create' | 'replace' | 'append'
  rows: Rows
  meter: Meter
}

/** The last step before a load shows. `arrived` is the server's own count. */
export async function confirm({ rows }: Load, arrived: number): Promise<void> {
  await readable(rows.table)
  rows.signal?.throwIfAborted()
  if (arrived === rows.count) return
  throw new SluiceError(
    'changed',
    `The database counts ${counted(arrived, 'row')}, where ${rows.count} were sent.`,
    {
      advice:
        'Nothing was loaded. Look for a trigger or a rule that drops rows, and check that the source has not changed.',
    },
  )
}

/** For a server's refusal of the rows themselves, such as a duplicate key. */
export const refusedRows = (title: string, error: unknown): SluiceError =>
  new SluiceError('misfit', `${title} refused the rows: ${causeOf(error)}.`, {
    advice: 'Nothing was loaded.',
  })

export function checkName({ naming }: Target, table: TableName): void {
  if (naming.legal(table.name, '') === table.name) return
  throw new SluiceError('usage', `A table cannot be named “${table.name}”, since ${naming.rule}.`, {
    advice: 'Choose another name.',
  })
}

/** Puts a driver's failure into words. */
export async function atTable<Result>(
  { title }: Target,
  table: TableName,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof SluiceError || (error as { path?: string }).path) throw error
    throw new SluiceError('usage', `${title} failed at the table ${tableLabel(table)}: ${causeOf(error)}.`, {
      advice: 'Check that the server is running, and that the user may create tables and add rows.',
    })
  }
}

/** Hands the rows over a few thousand at a time. `take` gives the bytes that it has sent. */
export async function eachChunk(
  { rows, meter }: Load,
  values: string[],
  take: (chunk: DuckDBDataChunk) => number | Promise<number>,
): Promise<void> {
  const { database, from, count, signal } = rows
  // To keep the order, several threads would hold whole row groups.
  await database.rows('SET threads = 1')
  // Whatever is thrown within would be taken for DuckDB's own fault.
  let fault: { error: unknown } | undefined
  await database.use(async (connection) => {
    let done = 0
    for await (const chunk of await connection.stream(`SELECT ${values} FROM ${from}`)) {
      try {
        signal?.throwIfAborted()
        meter.advance(LOADING, (done += chunk.rowCount) / count, await take(chunk), chunk.rowCount)
      } catch (error) {
        fault = { error }
        return
      }
    }
  }, signal)
  if (fault) throw fault.error
}
