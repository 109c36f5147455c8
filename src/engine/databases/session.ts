import { SluiceError } from '../../contract/errors.ts'
import type { SourceColumn, SourceTable } from '../../contract/feeds/import.ts'
import {
  addressOf,
  type Server,
  SERVER_KINDS,
  type ServerKind,
  type TableName,
} from '../../contract/feeds/server.ts'
import type { Secrets } from '../feeds/kind.ts'
import { causeOf } from './login.ts'
import type { Rows } from './rows/rows.ts'
import type { Selection } from './selection.ts'

/** One connection that only reads, within one transaction where the database has them. */
export interface Session {
  kind: ServerKind
  /** Such as `PostgreSQL 15.4`. */
  product: string
  tables(): Promise<SourceTable[]>
  /** The columns of the primary key, if that is unique. */
  keyOf(table: TableName): Promise<string[]>
  /** Of a `selectSql` with no limit, from the declarations. No row is read. */
  describe(query: string): Promise<SourceColumn[]>
  /** Where a declaration may leave the type open. */
  settle?(columns: SourceColumn[], selection: Selection): SourceColumn[]
  /** A small result, as text. */
  rows(query: string): Promise<(string | null)[][]>
  /** Each piece is valid until the next is asked for. */
  read(columns: SourceColumn[], selection: Selection): AsyncIterable<Rows>
  /** A name by which other sessions can see just what this one does. */
  shareSnapshot?(): Promise<string>
  /** Does not wait for a query that is under way, which fails. */
  close(): void | Promise<void>
}

export type OpenSession = Session & AsyncDisposable

const DRIVERS: Record<
  ServerKind,
  () => Promise<{ open(server: Server, secrets: Secrets, snapshot?: string): Promise<Session> }>
> = {
  postgresql: () => import('./postgresql/session.ts'),
  mysql: () => import('./mysql/session.ts'),
  sqlite: () => import('./sqlite/session.ts'),
  clickhouse: () => import('./clickhouse/session.ts'),
  oracle: () => import('./oracle/session.ts'),
}

const MISSING = /no such table|(table|relation|view) .*does(n't| not) exist/i
const LOST = /ECONNRESET|EPIPE|ETIMEDOUT|terminat|connection lost|closed state|aborted|not queryable/i

function explain(kind: ServerKind, error: unknown): SluiceError {
  if (error instanceof SluiceError) return error
  const cause = causeOf(error)
  return LOST.test(cause)
    ? new SluiceError('not-found', `The connection to ${SERVER_KINDS[kind]} was lost: ${cause}.`, {
        advice: 'Try again once the server answers.',
      })
    : new SluiceError(
        MISSING.test(cause) ? 'not-found' : 'usage',
        `${SERVER_KINDS[kind]} answered: ${cause}.`,
        {
          advice: 'Check the names and the SQL, and that the user may read them.',
        },
      )
}

/** The signal closes it. Failures come in words. */
export async function openSession(
  server: Server,
  secrets: Secrets,
  signal?: AbortSignal,
  snapshot?: string,
): Promise<OpenSession> {
  const { kind } = addressOf(server)
  const fail = (error: unknown): never => {
    throw signal?.aborted ? signal.reason : Object.assign(explain(kind, error), { cause: error })
  }
  const session = await (await DRIVERS[kind]()).open(server, secrets, snapshot).catch(fail)
  let closed: Promise<void> | undefined
  function close(): Promise<void> {
    signal?.removeEventListener('abort', close)
    return (closed ??= Promise.try(session.close).catch(() => {}))
  }
  signal?.addEventListener('abort', close)
  if (signal?.aborted) await close().then(fail)
  return {
    ...session,
    tables: () => session.tables().catch(fail),
    keyOf: (table) => session.keyOf(table).catch(fail),
    describe: (query) => session.describe(query).catch(fail),
    rows: (query) => session.rows(query).catch(fail),
    async *read(columns, selection) {
      try {
        yield* session.read(columns, selection)
      } catch (error) {
        fail(error)
      }
      signal?.throwIfAborted()
    },
    close,
    [Symbol.asyncDispose]: close,
  }
}
