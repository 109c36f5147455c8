import { setTimeout as sleep } from 'node:timers/promises'
import { type Cluster, clusterLabel } from '../../../contract/cluster.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { causeOf } from '../../databases/login.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { type Answer, call, type Calls } from './calls.ts'
import { cancelled, connectionLost, notSpark, SparkError } from './faults.ts'
import { logInTo } from './log-in.ts'
import { readColumns, readRows, type SparkColumn, type SparkRow } from './rows.ts'
import { openWire, type Wire } from './wire.ts'

/** Whatever the cluster's own defaults are, these keep values, quoting and missing files from changing a result. */
const PINNED = {
  'spark.sql.session.timeZone': 'UTC',
  'spark.sql.datetime.java8API.enabled': 'true',
  'spark.sql.ansi.enabled': 'true',
  'spark.sql.variable.substitute': 'false',
  'spark.sql.parser.escapedStringLiterals': 'false',
  'spark.sql.files.ignoreCorruptFiles': 'false',
  'spark.sql.files.ignoreMissingFiles': 'false',
  'spark.sql.thriftServer.interruptOnCancel': 'true',
}
const PROTOCOL_V10 = 9
const INFO = { product: 17, version: 18 }
const SUCCESS_WITH_INFO = 1
const STATES = { finished: 2, cancelled: 3, closed: 4, failed: 5, timedOut: 8 }
const BATCH_ROWS = 10_000
/** The server answers a poll when the statement ends, or after five seconds. This pause is for one that does not wait. */
const POLL_PAUSE_MS = 20
const SILENCE_MS = 60_000
/** The first session starts the metastore, and a fetch may run a job. TCP's probes watch over those. */
const SLOW_CALLS = ['OpenSession', 'FetchResults']
const FAREWELL_MS = 5000

interface StatementOptions {
  /** Stops the statement on the server too. */
  signal?: AbortSignal
  batchRows?: number
}

interface SparkBatch {
  columns: SparkColumn[]
  rows: SparkRow[]
}

/** Runs any number of statements at once. A `SET` or a temporary view lasts as long as it does. */
export interface SparkSession extends AsyncDisposable {
  /** Such as `4.1.2`. */
  version: string
  /** Gives at least one batch, which may have no rows. Leaving the loop ends the statement. */
  stream(sql: string, options?: StatementOptions): AsyncGenerator<SparkBatch, void>
  run(sql: string, options?: StatementOptions): Promise<SparkBatch>
  /** False once it is closed or its connection is lost, after which every statement fails. */
  readonly isOpen: boolean
  /** Stops its statements, and never fails. */
  close(): Promise<void>
}

/** Fails with the signal's reason, and leaves the work to end unobserved. */
function until<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason instanceof SluiceError ? signal.reason : cancelled())
    if (signal.aborted) stop()
    signal.addEventListener('abort', stop)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop))
  })
}

export interface SessionOptions {
  settings?: Record<string, string>
  /** Gives up connecting. */
  signal?: AbortSignal
}

export async function openSpark(
  cluster: Cluster,
  secrets: Secrets,
  { settings, signal = new AbortController().signal }: SessionOptions = {},
): Promise<SparkSession> {
  const configuration = Object.fromEntries(
    Object.entries({ ...PINNED, ...settings }).map(([name, value]) => [`set:hiveconf:${name}`, value]),
  )
  return logInTo(cluster, secrets, async (login) => {
    const wire = openWire(login)
    try {
      const request = { client_protocol: PROTOCOL_V10, username: login.user, configuration }
      const opened = await until(signal, call(wire, 'OpenSession', request))
      if (opened.status.statusCode > SUCCESS_WITH_INFO) throw new SparkError(opened.status.errorMessage ?? '')
      const { sessionHandle } = opened
      const info = async (infoType: number): Promise<string> =>
        (await until(signal, call(wire, 'GetInfo', { sessionHandle, infoType }))).infoValue.stringValue
      const product = await info(INFO.product)
      // Hive speaks the same protocol, and would give the same SQL another meaning.
      if (product !== 'Spark SQL') throw notSpark(clusterLabel(cluster), product)
      return sessionOn(wire, opened, clusterLabel(cluster), await info(INFO.version))
    } catch (error) {
      wire.close()
      throw error
    }
  })
}

function sessionOn(
  wire: Wire,
  { sessionHandle }: Calls['OpenSession'][1],
  place: string,
  version: string,
): SparkSession {
  const life = new AbortController()

  function lose(cause: string): SluiceError {
    life.abort(connectionLost(place, cause))
    wire.close()
    return life.signal.reason as SluiceError
  }

  async function ask<Name extends keyof Calls>(name: Name, request: Calls[Name][0]): Promise<Answer<Name>> {
    life.signal.throwIfAborted()
    const silent = (): unknown => lose(`it has not answered for ${SILENCE_MS / 1000} seconds`)
    const timer = SLOW_CALLS.includes(name) ? undefined : setTimeout(silent, SILENCE_MS)
    const answer = await call(wire, name, request)
      .catch((error: unknown) => Promise.reject(lose(causeOf(error))))
      .finally(() => clearTimeout(timer))
    const { statusCode, errorMessage } = answer.status
    if (statusCode <= SUCCESS_WITH_INFO) return answer
    if (errorMessage?.includes('Invalid SessionHandle')) throw lose('the server has ended the session')
    throw new SparkError(errorMessage ?? '')
  }

  /** Waits only briefly for a server that may have gone. */
  const farewell = (work: Promise<unknown>): Promise<unknown> =>
    until(AbortSignal.timeout(FAREWELL_MS), work).catch(() => {})

  async function* stream(
    sql: string,
    { signal: given, batchRows = BATCH_ROWS }: StatementOptions = {},
  ): AsyncGenerator<SparkBatch, void> {
    const signal = AbortSignal.any(given ? [life.signal, given] : [life.signal])
    await until(signal, Promise.resolve())
    const starting = ask('ExecuteStatement', { sessionHandle, statement: sql, runAsync: true })
    let isRunning = true
    try {
      const { operationHandle } = await until(signal, starting)
      for (; ; await sleep(POLL_PAUSE_MS)) {
        const { operationState, errorMessage } = await until(
          signal,
          ask('GetOperationStatus', { operationHandle }),
        )
        if (!Object.values(STATES).includes(operationState)) continue
        isRunning = false
        if (operationState === STATES.finished) break
        const why =
          operationState === STATES.timedOut
            ? 'ran past the cluster’s time limit'
            : 'was stopped on the cluster'
        throw new SparkError(errorMessage ?? `The statement ${why}`, sql)
      }
      const columns = readColumns(
        (await until(signal, ask('GetResultSetMetadata', { operationHandle }))).schema,
      )
      for (let isFirst = true; ; isFirst = false) {
        const fetching = ask('FetchResults', { operationHandle, orientation: 0, maxRows: batchRows })
        const rows = readRows((await until(signal, fetching)).results)
        if (isFirst || rows.length > 0) yield { columns, rows }
        // Spark never says whether there are more, and may give fewer than were asked for.
        if (rows.length === 0) return
      }
    } finally {
      const ending = starting.then(async ({ operationHandle }) => {
        if (isRunning) await ask('CancelOperation', { operationHandle })
        await ask('CloseOperation', { operationHandle })
      })
      await farewell(ending)
    }
  }

  async function close(): Promise<void> {
    const closing = ask('CloseSession', { sessionHandle })
    life.abort(cancelled())
    await farewell(closing)
    wire.close()
  }

  return {
    version,
    stream,
    async run(sql, options) {
      const batches = await Array.fromAsync(stream(sql, options))
      return { columns: batches[0].columns, rows: batches.flatMap(({ rows }) => rows) }
    },
    get isOpen() {
      return !life.signal.aborted
    },
    close,
    [Symbol.asyncDispose]: close,
  }
}
