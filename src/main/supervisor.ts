import { MessageChannelMain, type MessagePortMain } from 'electron'
import { connectRpc } from '../contract/rpc.ts'
import { channelOf } from './channel.ts'
import type { QueryNotice, QueryRequest } from './messages.ts'
import { forkUtility, type Utility } from './utility.ts'
import { vault } from './vault.ts'

/** A process that dies younger than this is started again more slowly each time. */
const SETTLED_MS = 10_000
const MAX_RESTART_DELAY_MS = 5000
const CLOSE_TIMEOUT_MS = 5000

type QueryProcess = Utility<QueryNotice, QueryRequest>

export interface Supervisor {
  /** A new port to the query process, or null while that is down. */
  connect(): MessagePortMain | null
  close(): Promise<void>
}

/** Starts the query process and forks its jobs. `gone` resolves once it and all of them have ended. */
function startQueryProcess(): { query: QueryProcess; gone: Promise<unknown> } {
  const query: QueryProcess = forkUtility('query')
  const jobs = new Map<number, Utility<null, never>>()
  const toVault = new MessageChannelMain()
  connectRpc(vault, channelOf(toVault.port1))
  query.post({ type: 'vault' }, toVault.port2)

  query.onMessage(({ type, job }) => {
    if (type === 'kill-job') return jobs.get(job)?.kill()
    // The two talk over a channel of their own, so that no data passes through this process.
    const { port1, port2 } = new MessageChannelMain()
    const child = forkUtility<null, never>('job')
    jobs.set(job, child)
    child.post(null, port1)
    query.post({ type: 'job-forked', job }, port2)
    void child.exited.then((cause) => {
      jobs.delete(job)
      query.post({ type: 'job-exited', job, cause })
    })
  })

  const gone = query.exited.then(() => {
    for (const orphan of jobs.values()) orphan.kill()
    return Promise.all(jobs.values().map(({ exited }) => exited))
  })
  return { query, gone }
}

/** Keeps a query process running until `close`. */
export function superviseEngine(on: { stopped(cause: string): void; restarted(): void }): Supervisor {
  let running: ReturnType<typeof startQueryProcess> | null = null
  let closing = false
  let restartDelay = 0

  function start(): void {
    const startedAt = Date.now()
    const { query, gone } = (running = startQueryProcess())
    void query.exited.then(async (cause) => {
      running = null
      if (closing) return
      on.stopped(cause)
      await gone
      const settled = Date.now() - startedAt > SETTLED_MS
      restartDelay = settled ? 0 : Math.min(restartDelay * 2 + 100, MAX_RESTART_DELAY_MS)
      setTimeout(() => {
        if (closing) return
        start()
        on.restarted()
      }, restartDelay)
    })
  }
  start()

  return {
    connect() {
      if (!running) return null
      const { port1, port2 } = new MessageChannelMain()
      running.query.post({ type: 'window' }, port1)
      return port2
    },
    async close() {
      closing = true
      if (!running) return
      running.query.post({ type: 'close' })
      const timer = setTimeout(running.query.kill, CLOSE_TIMEOUT_MS)
      await running.gone
      clearTimeout(timer)
    },
  }
}
