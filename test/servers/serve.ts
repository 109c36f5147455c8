import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { requireSystemPackages } from '../../scripts/system-packages.ts'
import { type Server, serverSecret } from '../../src/contract/feeds/server.ts'

// Real servers, each on a free port of the loopback interface and in a folder of its own. Vitest, Playwright and the
// benchmarks all start them from here.

/** None of them runs as root. */
export const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {}
/** With marks that a URL and a shell would take for their own. */
export const PASSWORD = 'p@ss/w0rd:#1 é'
const START_TIMEOUT_MS = 60_000

/** Runs SQL through the server's own client, and gives what that prints: a line for each row, with no header. */
export type Query = (sql: string, input?: string | Buffer) => Promise<string>

export interface TestServer {
  server: Server
  port: number
  password: string
  /** As a feed's context has them. */
  secrets: Record<string, string>
  /** With `tls`: the authority of a certificate for 127.0.0.1 alone. */
  caFile?: string
  query: Query
  stop(): Promise<void>
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as { port: number }
  await once(server.close(), 'close')
  return port
}

export interface Place {
  folder: string
  port: number
  caFile?: string
}

/** With `tls`, the folder holds `server.crt` and `server.key`. */
export async function place(tls = false): Promise<Place> {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-server-'))
  if (USER.uid) chownSync(folder, USER.uid, USER.gid)
  if (tls) requireSystemPackages(['openssl'])
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt`
  if (tls) execFileSync('openssl', request.split(' '), { ...USER, cwd: folder, stdio: 'pipe' })
  return { folder, port: await freePort(), caFile: tls ? join(folder, 'server.crt') : undefined }
}

export function output(
  [program, ...args]: string[],
  input: string | Buffer = '',
  variables: Record<string, string> = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env: { PATH: process.env.PATH, LC_ALL: 'C.UTF-8', ...variables }, maxBuffer: 1 << 30 }
    execFile(program, args, options, (error, stdout) => (error ? reject(error) : resolve(stdout)))
      .stdin!.on('error', () => {})
      .end(input)
  })
}

interface Supervised {
  /** Repeats `attempt` until it works. If the server ends or the time is up, stops it and fails. */
  whenUp(attempt: () => Promise<unknown>): Promise<void>
  /** Also removes its folder. */
  stop(): Promise<void>
}

/** Looks after a server that has just been started, which then does not outlive this process. */
export function supervise(
  child: ChildProcess,
  folder: string,
  {
    stopSignal = 'SIGKILL',
    timeoutMs = START_TIMEOUT_MS,
  }: { stopSignal?: NodeJS.Signals; timeoutMs?: number },
): Supervised {
  const deadline = Date.now() + timeoutMs
  const closed = once(child, 'close')
  const end = (): boolean => child.kill(stopSignal)
  process.once('exit', end)
  async function stop(): Promise<void> {
    process.off('exit', end)
    end()
    await closed
    rmSync(folder, { recursive: true, force: true })
  }
  async function whenUp(attempt: () => Promise<unknown>): Promise<void> {
    for (; ; await sleep(100)) {
      try {
        return void (await attempt())
      } catch (error) {
        if (Date.now() < deadline && child.exitCode === null) continue
        await stop()
        throw error
      }
    }
  }
  return { whenUp, stop }
}

export async function serve(
  { folder, port, caFile }: Place,
  [program, ...args]: string[],
  url: string,
  query: Query,
  stopSignal?: NodeJS.Signals,
): Promise<TestServer> {
  const child = spawn(program, args, { ...USER, cwd: folder, stdio: 'ignore' })
  const { whenUp, stop } = supervise(child, folder, { stopSignal })
  await whenUp(() => query('SELECT 1'))
  const secrets = { [serverSecret({ url })!.name]: PASSWORD }
  return { server: { url }, port, password: PASSWORD, secrets, caFile, query, stop }
}
