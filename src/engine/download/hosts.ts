import { setTimeout as sleep } from 'node:timers/promises'
import { SluiceError } from '../../contract/errors.ts'
import { counted } from '../text/words.ts'

const LONGEST_PAUSE_MINUTES = 15
/** After so many files in a row could not reach a host, the rest are not tried. */
const FILES_TO_GIVE_UP = 3

/** Which hosts may be asked, and when. */
export class Hosts {
  private readonly named: Set<string>
  private readonly pausedUntil = new Map<string, number>()
  private readonly unreached = new Map<string, number>()

  constructor(named: string[]) {
    this.named = new Set(named.map((host) => host.toLowerCase()))
  }

  /** `lead` starts the message, as in `It redirects`. */
  requireAllowed(from: URL, to: URL, lead: string): void {
    if (from.protocol === 'https:' && to.protocol !== 'https:')
      throw new SluiceError(
        'usage',
        `${lead} from https down to http, at ${to.host}, which is never followed.`,
      )
    const wildcards = [...to.host.matchAll(/\./g)].map(({ index }) => `*${to.host.slice(index)}`)
    if ([to.host, ...wildcards].some((host) => this.named.has(host))) return
    throw new SluiceError('usage', `${lead} to ${to.host}, a host that this feed does not name.`, {
      advice: `To allow it, add ${to.host} to “Other hosts” (allowedHosts in a recipe).`,
    })
  }

  /** A Retry-After holds for every file of that host. */
  pause(host: string, retryAfter: string, serverDate = ''): void {
    const wait = /^\d+$/.test(retryAfter)
      ? Number(retryAfter) * 1000
      : Date.parse(retryAfter) - (Date.parse(serverDate) || Date.now())
    if (wait > 0) this.pausedUntil.set(host, Math.max(Date.now() + wait, this.pausedUntil.get(host) ?? 0))
  }

  noteAnswer(host: string): void {
    this.unreached.delete(host)
  }

  noteUnreached(host: string): void {
    this.unreached.set(host, (this.unreached.get(host) ?? 0) + 1)
  }

  /** Waits out a pause of up to `patience` milliseconds. */
  async turn(
    host: string,
    signal: AbortSignal,
    patience: number = LONGEST_PAUSE_MINUTES * 60_000,
  ): Promise<void> {
    if ((this.unreached.get(host) ?? 0) >= FILES_TO_GIVE_UP)
      throw new SluiceError('not-found', `Not tried, since ${host} cannot be reached.`)
    for (let wait; (wait = (this.pausedUntil.get(host) ?? 0) - Date.now()) > 0;) {
      if (wait > patience)
        throw new SluiceError(
          'limit',
          `${host} asks to be left alone for ${counted(Math.ceil(wait / 60_000), 'minute')}.`,
          {
            advice: 'Run it again after that.',
          },
        )
      await sleep(wait, undefined, { signal })
    }
  }
}
