import type { Notice } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Server, ServerKind } from '../../contract/feeds/server.ts'
import { describeColumns } from '../databases/columns.ts'
import { type Selection, selectSql, subquery } from '../databases/selection.ts'
import { openSession, type Session } from '../databases/session.ts'
import { writeParquet } from '../databases/to-parquet.ts'
import type { Secrets } from '../feeds/kind.ts'
import type { Meter } from '../jobs/meter.ts'
import { serverFault } from './server-faults.ts'

export interface ServerQuery {
  server: Server
  sql: string
  secrets?: Secrets
  signal?: AbortSignal
}

const COMMENT = String.raw`--[^\n]*|/\*[^]*?\*/`
export const LEAD = new RegExp(String.raw`^(?:\s|\(|${COMMENT})*`)
export const LAST_SEMICOLON = /;(?=(?:\s|--[^\n']*(?:\n|$))*$)/
const CANCEL_WAIT_MS = 3000

function checkIsQuery(sql: string): void {
  const { length } = LEAD.exec(sql)![0]
  if (/^(select|with|values|table)\b/i.test(sql.slice(length))) return
  throw new SluiceError('usage', 'Only a query can be run on a server: SELECT, WITH or VALUES.', {
    advice: 'SQL changes nothing there. An export to a database loads a table.',
    position: length,
  })
}

/** MySQL drops the order of a query within another, unless it has a limit. */
function keepingOrder(kind: ServerKind, sql: string): string {
  const needsLimit =
    kind === 'mysql' &&
    /\border\s+by\b/i.test(sql) &&
    !/\b(limit\s+\d|fetch\s+(first|next)\s)[^()]*$/i.test(sql)
  return needsLimit ? `${sql}\nLIMIT 18446744073709551615` : sql
}

/** A server goes on with a query whose client has left. Gives the statement by which another session stops it. */
async function cancelling({ kind, rows }: Session, mark: string): Promise<string | undefined> {
  if (kind === 'postgresql')
    return `SELECT pg_cancel_backend(${(await rows('SELECT pg_backend_pid()'))[0][0]})`
  if (kind === 'mysql') return `KILL QUERY ${(await rows('SELECT connection_id()'))[0][0]}`
  if (kind === 'clickhouse')
    return `KILL QUERY WHERE position(query, '${mark}') > 0 AND query NOT LIKE 'KILL%' ASYNC`
  return undefined
}

/** In a session that can only read. A failure has its place in the query. */
async function onServer<Result>(
  { server, sql, secrets = {}, signal }: ServerQuery,
  work: (session: Session, selection: Selection) => Promise<Result>,
): Promise<Result> {
  checkIsQuery(sql)
  let [stop, sent]: (string | undefined)[] = []
  try {
    await using session = await openSession(server, secrets, signal)
    const mark = crypto.randomUUID()
    stop = await cancelling(session, mark)
    const selection = {
      from: subquery(`/* ${mark} */${keepingOrder(session.kind, sql.replace(LAST_SEMICOLON, ' '))}`),
    }
    sent = selectSql(session.kind, ['*'], selection)
    return await work(session, selection)
  } catch (error) {
    if (!signal?.aborted) throw sent ? serverFault(error, sql, sent) : error
    // The user may lack the right to, or the query may have ended.
    if (stop) await runOnce(server, secrets, stop).catch(() => {})
    throw new SluiceError('cancelled', 'The query was cancelled.')
  }
}

async function runOnce(server: Server, secrets: Secrets, statement: string): Promise<void> {
  await using session = await openSession(server, secrets, AbortSignal.timeout(CANCEL_WAIT_MS))
  await session.rows(statement)
}

/** Fails as the query would for its syntax and its names, and reads no row. */
export const checkOnServer = (query: ServerQuery): Promise<unknown> => onServer(query, describeColumns)

/** Writes the result as Parquet. */
export const writeFromServer = (
  query: ServerQuery,
  path: string,
  meter: Meter,
  limit?: number,
): Promise<Notice[]> =>
  onServer(query, async (session, all) => {
    const described = await describeColumns(session, all)
    const columns = session.settle?.(described, all) ?? described
    return (await writeParquet([{ session, selection: { ...all, limit } }], columns, path, { meter })).notices
  })
