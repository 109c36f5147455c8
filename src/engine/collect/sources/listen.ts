import { createSocket, type Socket as UdpSocket } from 'node:dgram'
import { type EventEmitter, once } from 'node:events'
import { createServer, isIPv6, type Server, type Socket } from 'node:net'
import { setImmediate } from 'node:timers/promises'
import { SluiceError } from '../../../contract/errors.ts'
import { isLoopback, type Listener } from '../../../contract/feeds/collect.ts'
import { hostAndPort } from '../../../contract/feeds/server.ts'
import { counted } from '../../text/words.ts'
import type { Intake } from '../intake.ts'
import { pause } from '../pause.ts'
import { Framer, tooLong, withoutLineEnd } from './frames.ts'
import { httpServer } from './http.ts'
import { Rate } from './rate.ts'

/** Holds a burst while a commit is under way. The system may allow less. */
const UDP_BUFFER_BYTES = 4 << 20
/** Any web page can make a browser send this to a port of this computer. */
const BROWSER_REQUEST = /^[A-Z]+ \S+ HTTP\/1\.1\r\nHost: /
const BIND_FAULTS: Record<string, [string, string]> = {
  EADDRINUSE: [
    'the port is in use',
    'Stop what listens there, which may be this feed, or choose another port.',
  ],
  EACCES: ['the system does not allow that port', 'Choose a port above 1023.'],
  EADDRNOTAVAIL: ['this computer has no such address', 'Use 127.0.0.1, or 0.0.0.0 for every network.'],
}

function protocolsOf(listener: Listener): ('HTTP' | 'TCP' | 'UDP')[] {
  if (listener.from !== 'syslog') return [listener.from === 'http' ? 'HTTP' : 'TCP']
  return listener.over === 'both' ? ['UDP', 'TCP'] : [listener.over === 'udp' ? 'UDP' : 'TCP']
}

export const placeOf = (listener: Listener): string =>
  `${hostAndPort(listener)} (${protocolsOf(listener).join(' and ')})`

const udpSocket = ({ host }: Listener): UdpSocket =>
  createSocket({ type: isIPv6(host) ? 'udp6' : 'udp4', recvBufferSize: UDP_BUFFER_BYTES })

async function bind(server: Server | UdpSocket, { host, port }: Listener): Promise<void> {
  const bound: EventEmitter = 'bind' in server ? server.bind(port, host) : server.listen(port, host)
  await once(bound, 'listening').catch((error) => {
    const [why, advice] = BIND_FAULTS[error.code] ?? [error.message]
    throw new SluiceError('usage', `Sluice cannot listen on ${hostAndPort({ host, port })}: ${why}.`, {
      advice,
    })
  })
}

/** Binds and lets go at once. */
export async function checkPort(listener: Listener): Promise<void> {
  for (const protocol of protocolsOf(listener)) {
    const server = protocol === 'UDP' ? udpSocket(listener) : createServer((socket) => socket.destroy())
    await bind(server, listener).finally(() => server.close())
  }
}

/** Reads no further until the last chunk is on disk, so a full channel or the rate holds the sender back. */
async function readLines(socket: Socket, listener: Listener, intake: Intake, rate: Rate): Promise<void> {
  const framer = new Framer(
    socket.remoteAddress ?? '',
    listener.maxEventKilobytes * 1000,
    listener.from === 'syslog',
  )
  const chunks = socket.on('error', () => {}).iterator({ destroyOnReturn: false })
  for (let isFirst = true; ; isFirst = false) {
    const next = await chunks.next().catch(() => undefined)
    if (!next || next.done) return intake.put(framer.end(Boolean(next)))
    if (isFirst && BROWSER_REQUEST.test(next.value.toString('latin1')))
      return intake.tally.drop('connection', 'an HTTP request came to a port for plain lines')
    const events = framer.push(next.value)
    while (rate.wait > 0 && !intake.signal.aborted) await pause(rate.wait, intake.signal)
    rate.spend(events.length)
    await intake.room()
    await intake.put(events)
  }
}

function takeDatagram(
  datagram: Buffer,
  origin: string,
  listener: Listener,
  intake: Intake,
  rate: Rate,
): Promise<void> | void {
  const [body, limit] = [withoutLineEnd(datagram), listener.maxEventKilobytes * 1000]
  if (body.length === 0) return
  if (!intake.hasRoom()) return intake.tally.drop('UDP message', 'the channel was full')
  if (rate.wait > 0) return intake.tally.drop('UDP message', 'the limit on events a second was reached')
  rate.spend(1)
  return intake.put([{ origin, body, reason: body.length > limit ? tooLong(limit) : undefined }])
}

/** Until the intake's signal, or until the channel cannot be written. */
export async function listen(listener: Listener, intake: Intake, token = ''): Promise<void> {
  const { tally, signal } = intake
  const rate = new Rate(listener.maxEventsPerSecond)
  const ended = Promise.withResolvers<void>()
  const working = new Set<Promise<void>>()
  const sockets = new Set<Socket>()
  const servers: (Server | UdpSocket)[] = []

  function track(work: Promise<void> | void): void {
    if (!work || working.has(work)) return
    working.add(work)
    void work.catch(ended.reject).finally(() => working.delete(work))
  }

  function serverFor(protocol: string): Server | UdpSocket {
    if (protocol === 'UDP')
      return udpSocket(listener).on('message', (datagram, { address }) =>
        track(takeDatagram(datagram, address, listener, intake, rate)),
      )
    const server: Server =
      listener.from === 'http'
        ? httpServer({ listener, intake, rate, token }, track)
        : // The sender sees the end of the connection only once its last line is on disk.
          createServer({ allowHalfOpen: true, keepAlive: true, keepAliveInitialDelay: 60_000 }, (socket) =>
            track(readLines(socket, listener, intake, rate).finally(() => socket.destroy())),
          )
    server.maxConnections = listener.maxConnections
    return server
      .on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
      .on('drop', () =>
        tally.drop(
          'connection',
          `the limit of ${counted(listener.maxConnections, 'connection')} was reached`,
        ),
      )
  }

  signal.addEventListener('abort', () => ended.resolve())
  try {
    for (const protocol of protocolsOf(listener)) {
      servers.push(serverFor(protocol))
      await bind(servers.at(-1)!, listener)
      servers.at(-1)!.on('error', ended.reject)
    }
    tally.say({ level: 'info', message: `Listening on ${placeOf(listener)}.` })
    if (!isLoopback(listener.host))
      tally.warn('Other computers can reach this listener, and nothing sent to it is encrypted.')
    if (!signal.aborted) await ended.promise
  } finally {
    for (const server of servers) server.close()
    // Those whose events are being committed get their answer first.
    await intake.flush().catch(() => {})
    await setImmediate()
    for (const socket of sockets) socket.destroy()
    await Promise.allSettled(working)
  }
}
