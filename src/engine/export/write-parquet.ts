import { statSync } from 'node:fs'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import type { OutputCodec, ParquetSettings } from '../../contract/recipe.ts'
import type { Meter } from '../jobs/meter.ts'
import type { Database } from '../query/database.ts'
import { runWithProgress } from '../query/progress.ts'
import { quoteText } from '../query/sql.ts'
import { counted } from '../text/words.ts'

/** Each thread holds a whole row group. Past this many rows, two would only make each other spill. */
const LARGE_GROUP_ROWS = 2 ** 17

interface Tuning extends ParquetSettings {
  stage?: string
  /** For a file of our own, whose row groups may end early. */
  isInterim?: boolean
}

function copyOptions(codec: OutputCodec, { rowGroupRows, pageBytes, dictionary, isInterim }: Tuning): string {
  const options = [
    `FORMAT parquet, COMPRESSION ${codec === 'none' ? 'uncompressed' : codec}, PRESERVE_ORDER true`,
    // The file is staged under a name of our own already.
    'USE_TMP_FILE false',
    rowGroupRows && `ROW_GROUP_SIZE ${Math.trunc(rowGroupRows)}`,
    // A limit in bytes keeps row groups of long text within memory.
    (!rowGroupRows || isInterim) && "ROW_GROUP_SIZE_BYTES '32MB'",
    pageBytes && `DATA_PAGE_SIZE_LIMIT ${Math.trunc(pageBytes)}`,
    dictionary === false && 'DICTIONARY_SIZE_LIMIT 0',
  ]
  return options.filter(Boolean).join(', ')
}

function explain(error: unknown, { rowGroupRows, isInterim }: Tuning): unknown {
  if (!rowGroupRows || isInterim || toFailure(error).kind !== 'limit') return error
  return new SluiceError(
    'limit',
    `A row group of ${counted(rowGroupRows, 'row')} does not fit in the job’s memory.`,
    {
      advice: 'Choose smaller row groups.',
    },
  )
}

/** Writes a query's rows, of which about `rowCount` are expected. Gives their number. */
export function copyToParquet(
  database: Database,
  query: string,
  rowCount: number,
  codec: OutputCodec,
  path: string,
  meter: Meter,
  tuning: Tuning = {},
): Promise<number> {
  const options = copyOptions(codec, tuning)
  const copy = database.use(async (connection) => {
    if ((tuning.rowGroupRows ?? 0) > LARGE_GROUP_ROWS) await connection.run('SET threads = 1')
    // DuckDB takes a limit in bytes only with this off. The copy's own option keeps the order.
    await connection.run('SET preserve_insertion_order = false')
    let [bytes, rows] = [0, 0]
    function tell(fraction: number): void {
      const [nowBytes, nowRows] = [
        statSync(path, { throwIfNoEntry: false })?.size ?? 0,
        Math.round(fraction * rowCount),
      ]
      meter.advance(tuning.stage ?? 'Writing', fraction, nowBytes - bytes, nowRows - rows)
      ;[bytes, rows] = [nowBytes, nowRows]
    }
    try {
      return await runWithProgress(connection, `COPY (${query}) TO ${quoteText(path)} (${options})`, tell)
    } finally {
      await connection.run('RESET preserve_insertion_order')
    }
  })
  return copy.catch((error) => Promise.reject(explain(error, tuning)))
}
