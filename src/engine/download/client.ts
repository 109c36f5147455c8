import { setMaxListeners } from 'node:events'
import { readFileSync } from 'node:fs'
import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import https from 'node:https'
import { setTimeout as sleep } from 'node:timers/promises'
import project from '../../../package.json' with { type: 'json' }
import { SluiceError } from '../../contract/errors.ts'
import { DOWNLOAD_DEFAULTS, type DownloadAccess } from '../../contract/feeds/download.ts'
import { webUrl } from '../../contract/feeds/download-names.ts'
import { connectionFault, isPassing, PassingFault, Unreachable } from './faults.ts'
import { Hosts } from './hosts.ts'

const HEADERS = {
  'user-agent': `Sluice/${project.version} (desktop data workbench; downloads feed)`,
  accept: '*/*',
  'accept-encoding': 'identity',
}
const REDIRECTS = new Set([301, 302, 303, 307, 308])
const MAX_REDIRECTS = 10
const FIRST_WAIT_MS = 1000
const LONGEST_WAIT_MS = 60_000

export interface Answer {
  /** After any redirects. */
  url: URL
  response: IncomingMessage
}

/** Node's own client, since `fetch` unpacks what it gets, and a file must stay as it was served. */
export class Client {
  readonly hosts: Hosts
  readonly signal: AbortSignal
  private readonly agents: Record<string, http.Agent>
  private readonly retries: number
  private readonly stallSeconds: number

  constructor(named: URL[], access: DownloadAccess, signal: AbortSignal) {
    this.hosts = new Hosts([...named.map(({ host }) => host), ...(access.allowedHosts ?? [])])
    // Each request and each wait listens to it.
    this.signal = AbortSignal.any([signal])
    setMaxListeners(0, this.signal)
    this.retries = access.retries ?? DOWNLOAD_DEFAULTS.retries
    this.stallSeconds = access.stallSeconds ?? DOWNLOAD_DEFAULTS.stallSeconds
    const ca = access.caFile && readFileSync(access.caFile)
    this.agents = {
      'http:': new http.Agent({ keepAlive: true }),
      // Said outright, so that no variable of the environment turns it off.
      'https:': new https.Agent({ keepAlive: true, rejectUnauthorized: true, ca }),
    }
  }

  /** Follows the redirects that are allowed. The caller reads the response or destroys it. */
  async ask(method: 'GET' | 'HEAD', first: URL, headers: OutgoingHttpHeaders = {}): Promise<Answer> {
    for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      await this.hosts.turn(url.host, this.signal, this.retries === 0 ? 0 : undefined)
      const response = await this.send(method, url, headers)
      const { location, date, 'retry-after': retryAfter } = response.headers
      this.hosts.noteAnswer(url.host)
      if (retryAfter && isPassing(response)) this.hosts.pause(url.host, retryAfter, date)
      if (!location || !REDIRECTS.has(response.statusCode!)) return { url, response }
      response.destroy()
      const next = redirectTarget(location, url)
      this.hosts.requireAllowed(url, next, 'It redirects')
      url = next
    }
    throw new SluiceError('limit', `It redirects more than ${MAX_REDIRECTS} times.`)
  }

  /** Tries `work` again after a passing fault, with waits that double. `progress` going up starts the count afresh. */
  async persist<Result>(work: () => Promise<Result>, progress: () => number = () => 0): Promise<Result> {
    for (let failures = 0, furthest = progress(); ; failures++) {
      try {
        return await work()
      } catch (error) {
        this.signal.throwIfAborted()
        if (!(error instanceof PassingFault)) throw error
        if (progress() > furthest) [failures, furthest] = [0, progress()]
        if (failures >= this.retries) {
          if (error instanceof Unreachable) this.hosts.noteUnreached(error.host)
          throw error
        }
      }
      const wait = Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS)
      await sleep(wait * (0.75 + Math.random() / 2), undefined, { signal: this.signal })
    }
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy()
  }

  private send(method: string, url: URL, headers: OutgoingHttpHeaders): Promise<IncomingMessage> {
    const { signal, stallSeconds } = this
    const options = { method, signal, agent: this.agents[url.protocol], timeout: stallSeconds * 1000 }
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined
      const request = (url.protocol === 'https:' ? https : http).request(url, {
        ...options,
        headers: { ...HEADERS, ...headers },
      })
      request.on('response', (given) => resolve((response = given)))
      request.on('error', (error) => reject(connectionFault(error, url)))
      request.on('timeout', () => {
        const silence = `nothing for ${stallSeconds} s`
        const fault = request.socket?.connecting
          ? new Unreachable(url.host, `it answered ${silence}`)
          : new PassingFault('damaged', `${url.host} sent ${silence}.`, { advice: 'Run it again later.' })
        ;(response ?? request).destroy(fault)
      })
      request.end()
    })
  }
}

function redirectTarget(location: string, from: URL): URL {
  try {
    // Node reads a header's bytes as Latin-1, and servers send paths in UTF-8.
    return webUrl(Buffer.from(location, 'latin1').toString(), from)
  } catch {
    throw new SluiceError('unsupported', 'It redirects to something other than a plain http or https URL.')
  }
}

/** A response's bytes. Only the connection's own faults are reworded, not those of whoever takes the bytes. */
export async function* bodyOf({ url, response }: Answer): AsyncGenerator<Buffer> {
  try {
    yield* response
  } catch (error) {
    throw connectionFault(error, url)
  }
}
