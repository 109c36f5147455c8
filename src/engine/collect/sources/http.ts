import { hash, timingSafeEqual } from 'node:crypto'
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type Server } from 'node:http'
import type { LineListener } from '../../../contract/feeds/collect.ts'
import { byteSize } from '../../text/words.ts'
import type { Arrival } from '../channel.ts'
import type { Intake } from '../intake.ts'
import { Framer } from './frames.ts'
import type { Rate } from './rate.ts'

const MAX_BODY_BYTES = 8e6
const MAX_KEY_LENGTH = 255
const KEY_TOPIC = 'idempotency-key'
const KEYS_KEPT_MS = 7 * 86_400_000
const PRUNE_EVERY_MS = 3_600_000
const TIMEOUTS = { headersTimeout: 10_000, requestTimeout: 60_000, connectionsCheckingInterval: 2000 }

interface Door {
  listener: LineListener
  intake: Intake
  rate: Rate
  token: string
}

type Answer = [status: number, body: object, headers?: OutgoingHttpHeaders]

/** Of a request that had a key. */
interface Receipt {
  digest: string
  accepted: number
}

declare global {
  interface JSON {
    rawJSON(text: string): unknown
  }
}

const digestOf = (text: string): Buffer => hash('sha256', text, 'buffer')
const later = (status: number, error: string, milliseconds: number): Answer => [
  status,
  { error },
  { 'retry-after': String(Math.ceil(milliseconds / 1000)) },
]
const TOO_LARGE: Answer = [413, { error: `A request may hold at most ${byteSize(MAX_BODY_BYTES)}.` }]

/** An array, or an object spread over lines, as a line for each record. Numbers keep their digits. */
function asJsonLines(body: Buffer): Buffer {
  const start = body.toString('latin1', 0, 1000)
  if (!/^\s*(\[|\{[^}\n]*\n)/.test(start)) return body
  try {
    const exactly = (_: string, value: unknown, context?: { source: string }): unknown =>
      typeof value === 'number' ? JSON.rawJSON(context!.source) : value
    const records = [JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body), exactly)].flat()
    return Buffer.from(records.map((record) => JSON.stringify(record)).join('\n'))
  } catch {
    // Then it is lines, of which the bad ones are set aside.
    return body
  }
}

function refusalOf({ method, headers }: IncomingMessage, token: string): Answer | undefined {
  const given = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? ''
  if (!token || !timingSafeEqual(digestOf(given), digestOf(token)))
    return [
      401,
      { error: 'Send the token as “Authorization: Bearer TOKEN”.' },
      { 'www-authenticate': 'Bearer' },
    ]
  if (method !== 'POST') return [405, { error: 'Send events with POST.' }, { allow: 'POST' }]
  if ((headers['content-encoding'] ?? 'identity') !== 'identity')
    return [415, { error: 'Send the body uncompressed.' }]
  if (Number(headers['content-length']) > MAX_BODY_BYTES) return TOO_LARGE
  if ((headers['idempotency-key']?.length ?? 0) > MAX_KEY_LENGTH)
    return [400, { error: `An Idempotency-Key may have at most ${MAX_KEY_LENGTH} characters.` }]
}

/** Nothing, if it is too large. */
async function bodyOf(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = []
  let length = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    if ((length += chunk.length) > MAX_BODY_BYTES) return undefined
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function eventsOf(body: Buffer, origin: string, { lines, maxEventKilobytes }: LineListener): Arrival[] {
  const framer = new Framer(origin, maxEventKilobytes * 1000)
  return framer.push(lines.as === 'json' ? asJsonLines(body) : body).concat(framer.end(true))
}

/** `track` is handed each request's work, which fails only if the channel cannot be written. */
export function httpServer(
  { listener, intake, rate, token }: Door,
  track: (work: Promise<void>) => void,
): Server {
  const { channel } = intake
  const uncommitted = new Map<string, Receipt>()
  let prunedAt = 0

  function keep(key: string, receipt: Receipt): void {
    channel.setNote(KEY_TOPIC, key, receipt)
    uncommitted.delete(key)
    if (Date.now() - prunedAt > PRUNE_EVERY_MS)
      channel.dropNotes(KEY_TOPIC, (prunedAt = Date.now()) - KEYS_KEPT_MS)
  }

  async function take(body: Buffer, origin: string, key?: string): Promise<Answer> {
    const digest = key ? hash('sha256', body, 'base64') : ''
    const earlier = key && (uncommitted.get(key) ?? channel.note<Receipt>(KEY_TOPIC, key))
    if (earlier) {
      if (earlier.digest !== digest)
        return [422, { error: 'This Idempotency-Key was used for another body.' }]
      await intake.flush()
      return [200, { accepted: earlier.accepted, repeated: true }]
    }
    if (intake.signal.aborted) return later(503, 'The collector is stopping.', 5000)
    if (!intake.hasRoom()) return later(503, 'The channel is full.', 1000)
    const { wait } = rate
    if (wait > 0) return later(429, 'The limit on events a second was reached.', wait)
    const events = eventsOf(body, origin, listener)
    if (events.some(({ reason }) => reason))
      return [413, { error: `An event may hold at most ${listener.maxEventKilobytes} kB. None was taken.` }]
    rate.spend(events.length || 1)
    const receipt = { digest, accepted: events.length }
    if (key) uncommitted.set(key, receipt)
    await intake.put(events, key ? () => keep(key, receipt) : undefined)
    return [200, { accepted: events.length }]
  }

  return createServer(TIMEOUTS, (request, response) => {
    function send([status, body, headers]: Answer): void {
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(`${JSON.stringify(body)}\n`)
      // A sender that is still writing would miss the answer if the connection ended here.
      request.resume()
    }
    const refusal = refusalOf(request, token)
    if (refusal?.[0] === 401) intake.tally.warn('A request without the right token was refused.')
    if (refusal) return send(refusal)
    const [origin, key] = [
      request.socket.remoteAddress ?? '',
      request.headers['idempotency-key'] as string | undefined,
    ]
    track(
      bodyOf(request).then(
        async (body) => send(body ? await take(body, origin, key) : TOO_LARGE),
        // The sender has gone, and nothing of its request was taken.
        () => {},
      ),
    )
  })
}
