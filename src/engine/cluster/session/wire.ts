import { once } from 'node:events'
import { type IncomingMessage, Agent as HttpAgent, request } from 'node:http'
import { Agent as HttpsAgent } from 'node:https'
import { connect, isIP, type Socket } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { connect as connectSecurely } from 'node:tls'
import type { ClusterAddress } from '../../../contract/cluster.ts'
import { CONNECT_TIMEOUT_MS, type Credentials, KEEP_ALIVE_MS } from '../../databases/login.ts'

// The driver's own transports accept any certificate, and leave a call unanswered for ever when the server goes.

export type Login = ClusterAddress & Credentials

/** Carries Thrift messages, any number at once. */
export interface Wire {
  exchange(message: Buffer): Promise<Buffer>
  /** Fails every exchange that is under way. */
  close(): void
}

export const NOT_THRIFT = 'it does not answer as a Thrift server does'
const BAD_PASSWORD = 'the user or the password is wrong'
export const NEEDS_KERBEROS = 'it asks for Kerberos'

const SASL = { start: 1, ok: 2, bad: 3, error: 4, complete: 5 }
/** Spark's server takes a user without a password, but no empty password. */
const NO_PASSWORD = 'none'

function frame(payload: Buffer): Buffer {
  const length = Buffer.alloc(4)
  length.writeUInt32BE(payload.length)
  return Buffer.concat([length, payload])
}

/** An error reaches whoever waits for the socket, or reads next. */
function dial({ host, port, usesTls, ca }: Login): Socket {
  const servername = isIP(host) ? undefined : host
  const socket = usesTls
    ? connectSecurely({ host, port, ca, servername, rejectUnauthorized: true })
    : connect({ host, port })
  return socket.on('error', () => {})
}

const connected = (socket: Socket, { usesTls }: Login): Promise<unknown> =>
  once(socket, usesTls ? 'secureConnect' : 'connect')

/** Connects, verifies any certificate, and hangs up. */
export function knock(login: Login): Promise<unknown> {
  const socket = dial(login)
  socket.setTimeout(CONNECT_TIMEOUT_MS, () => socket.destroy(new Error('timed out')))
  return connected(socket, login).finally(() => socket.destroy())
}

/** Gives a way to read exact numbers of bytes. */
function reading(socket: Socket): (count: number) => Promise<Buffer> {
  const chunks = socket[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>
  let rest: Buffer = Buffer.alloc(0)
  return async (count) => {
    const parts = [rest]
    for (let length = rest.length; length < count; length += parts.at(-1)!.length) {
      const { value } = await chunks.next()
      if (!value) throw new Error('it closed the connection')
      parts.push(value)
    }
    const bytes = parts.length > 1 ? Buffer.concat(parts) : rest
    rest = bytes.subarray(count)
    return bytes.subarray(0, count)
  }
}

/** Signs in by SASL's PLAIN, which servers without authentication expect too. */
async function signIn(socket: Socket, login: Login): Promise<Wire['exchange']> {
  const { user, password } = login
  await connected(socket, login)
  socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS)
  const read = reading(socket)
  const readFrame = async (): Promise<Buffer> => read((await read(4)).readUInt32BE())
  const step = (status: number, text: string): Buffer[] => [Buffer.of(status), frame(Buffer.from(text))]
  socket.write(
    Buffer.concat([...step(SASL.start, 'PLAIN'), ...step(SASL.ok, `\0${user}\0${password || NO_PASSWORD}`)]),
  )
  const [status] = await read(1).catch((error: Error) => {
    throw new Error(NOT_THRIFT, { cause: error })
  })
  if (![SASL.complete, SASL.bad, SASL.error].includes(status)) throw new Error(NOT_THRIFT)
  const words = (await readFrame()).toString()
  if (status !== SASL.complete) throw new Error(/mechanism/i.test(words) ? NEEDS_KERBEROS : BAD_PASSWORD)
  return (message) => {
    socket.write(frame(message))
    return readFrame()
  }
}

/** A connection carries one call at a time, so a cancel gets another. The server ends a session with its connection. */
function binaryWire(login: Login): Wire {
  const sockets: Socket[] = []
  const idle: Wire['exchange'][] = []
  async function open(): Promise<Wire['exchange']> {
    const socket = dial(login)
    sockets.push(socket)
    const timer = setTimeout(() => socket.destroy(new Error('timed out')), CONNECT_TIMEOUT_MS)
    return signIn(socket, login).finally(() => clearTimeout(timer))
  }
  return {
    async exchange(message) {
      const exchange = idle.pop() ?? (await open())
      const answer = await exchange(message)
      idle.push(exchange)
      return answer
    },
    close: () => sockets.forEach((socket) => socket.destroy(new Error('it was closed'))),
  }
}

function httpWire({ host, port, httpPath, usesTls, ca, user, password }: Login): Wire {
  // Idle connections are dropped before the server would drop them under a call.
  const sockets = { keepAlive: true, keepAliveMsecs: KEEP_ALIVE_MS, timeout: 2000 }
  const agent = usesTls
    ? new HttpsAgent({ ...sockets, ca, rejectUnauthorized: true })
    : new HttpAgent(sockets)
  const options = {
    ...{ agent, protocol: usesTls ? 'https:' : 'http:', host, port, path: httpPath, method: 'POST' },
    ...{ auth: `${user}:${password || NO_PASSWORD}`, headers: { 'Content-Type': 'application/x-thrift' } },
  }
  return {
    async exchange(message) {
      const sending = request(options).on('error', () => {})
      const timer = setTimeout(() => sending.destroy(new Error('timed out')), CONNECT_TIMEOUT_MS)
      const sent = (): void => clearTimeout(timer)
      sending.once('finish', sent).once('close', sent).end(message)
      const [response] = (await once(sending, 'response')) as [IncomingMessage]
      const body = await buffer(response)
      const { statusCode, headers } = response
      if (statusCode === 401)
        throw new Error(/negotiate/i.test(headers['www-authenticate'] ?? '') ? NEEDS_KERBEROS : BAD_PASSWORD)
      if (statusCode !== 200 || !headers['content-type']?.includes('thrift'))
        throw new Error(`${NOT_THRIFT}, but gives the HTTP status ${statusCode}`)
      return body
    },
    close: () => agent.destroy(),
  }
}

export const openWire = (login: Login): Wire => (login.httpPath ? httpWire(login) : binaryWire(login))
