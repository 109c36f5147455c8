import { join } from 'node:path'
import { type MessagePortMain, utilityProcess } from 'electron'
import { SECRET_PREFIX } from '../contract/feeds/secrets.ts'

export interface Utility<Sent, Received> {
  post(message: Sent, port?: MessagePortMain): void
  onMessage(listener: (message: Received) => void): void
  kill(): void
  /** Resolves with the cause, in words. */
  exited: Promise<string>
}

/** Starts one of the built entry points in a utility process. */
export function forkUtility<Sent, Received>(entry: 'query' | 'job'): Utility<Sent, Received> {
  // A job is handed only the secrets that it needs.
  const inherited = Object.entries(process.env).filter(
    ([name]) => entry === 'query' || !name.startsWith(SECRET_PREFIX),
  )
  const child = utilityProcess.fork(join(import.meta.dirname, `${entry}.js`), [], {
    serviceName: `Sluice ${entry}`,
    // With Node's four threads, four slow queries would stall all file access.
    env: { ...Object.fromEntries(inherited), UV_THREADPOOL_SIZE: '16' },
  })
  let fatal: string | undefined
  child.on('error', (_type, location) => (fatal = `it hit a fatal error in ${location}`))

  // A busy process is slow to heed the polite signal that `child.kill` sends.
  function kill(): void {
    try {
      if (child.pid) process.kill(child.pid, 'SIGKILL')
      else child.once('spawn', kill)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error
    }
  }

  return {
    post: (message, port) => child.postMessage(message, port ? [port] : []),
    onMessage: (listener) => child.on('message', listener),
    kill,
    exited: new Promise((resolve) => child.once('exit', (code) => resolve(fatal ?? describeExit(code)))),
  }
}

/** Electron reports a signal's number as the exit code. */
function describeExit(code: number): string {
  return code === 9 ? 'it was killed, perhaps for lack of memory' : `it ended with code ${code}`
}
