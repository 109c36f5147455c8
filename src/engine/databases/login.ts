import { readFileSync } from 'node:fs'
import { SluiceError } from '../../contract/errors.ts'
import {
  addressOf,
  type Endpoint,
  hostAndPort,
  type NetworkAddress,
  type Server,
  SERVER_KINDS,
  serverSecret,
} from '../../contract/feeds/server.ts'
import type { Secrets } from '../feeds/kind.ts'
import { secretVariable } from '../feeds/secrets.ts'
import { shortened } from '../text/words.ts'

export const CONNECT_TIMEOUT_MS = 15_000
/** A query may take hours, so it has no time-out. Probes this far apart tell when its server has gone. */
export const KEEP_ALIVE_MS = 30_000

const UNREACHED = 'Check the host and the port, and that the server is running.'
const NETWORK_FAULTS: [RegExp, string][] = [
  [/ECONNREFUSED/, 'nothing answers there'],
  [/ENOTFOUND|EAI_AGAIN/, 'no host of that name was found'],
  [/E(HOST|NET)UNREACH/, 'there is no route to it'],
  [/ETIMEDOUT|timeout|timed out/i, `it did not answer within ${CONNECT_TIMEOUT_MS / 1000} seconds`],
]
const BAD_CERTIFICATE = /certificate|CERT_|altnames/i
const NO_TLS = /not support (SSL|secure)|wrong.version.number|EPROTO|packet length too long/i
const BAD_LOGIN = /password|access denied|authentication|unknown user|ORA-01017/i

export interface Credentials {
  password: string
  /** Absent for the usual authorities. */
  ca?: Buffer
}
export type Login = NetworkAddress & Credentials

/** A driver's or a server's own words. */
export function causeOf(error: unknown): string {
  const { message, code } = error as { message?: string; code?: string }
  return shortened((message || code || String(error)).trim().replace(/\.$/, ''), 600)
}

/** Runs a driver's way of connecting, and puts its failure into words. */
export async function logIn<Connection>(
  server: Server,
  secrets: Secrets,
  connect: (login: Login) => Promise<Connection>,
): Promise<Connection> {
  const address = addressOf(server) as NetworkAddress
  const product = SERVER_KINDS[address.kind]
  return logInAt(
    { product, address, caFile: server.caFile, secret: serverSecret(server)!.name },
    secrets,
    connect,
  )
}

export async function logInAt<At extends Endpoint, Connection>(
  {
    product,
    address,
    caFile,
    secret: name,
  }: { product: string; address: At; caFile?: string; secret: string },
  secrets: Secrets,
  connect: (login: At & Credentials) => Promise<Connection>,
): Promise<Connection> {
  const ca = address.usesTls && caFile ? readFileSync(caFile) : undefined
  try {
    return await connect({ ...address, password: secrets[name] ?? '', ca })
  } catch (error) {
    if (error instanceof SluiceError) throw error
    const cause = causeOf(error)
    const clues = `${(error as { code?: string }).code} ${cause}`
    const place = `${product} at ${hostAndPort(address)}`
    const unreached = NETWORK_FAULTS.find(([pattern]) => pattern.test(clues))
    if (unreached)
      throw new SluiceError('not-found', `${place} cannot be reached: ${unreached[1]}.`, {
        advice: UNREACHED,
      })
    if (NO_TLS.test(clues)) {
      throw new SluiceError('usage', `${place} does not offer TLS.`, {
        advice: 'Check the port. Turn TLS off only on a network that you trust.',
      })
    }
    if (BAD_CERTIFICATE.test(clues)) {
      throw new SluiceError('usage', `The certificate of ${place} cannot be trusted: ${cause}.`, {
        advice: 'Use the host name that it was made for, and give the certificate of its authority.',
      })
    }
    throw new SluiceError('usage', `${place} refused the connection: ${cause}.`, {
      advice: BAD_LOGIN.test(clues)
        ? `Check the user and the password. Without the window, the password comes from ${secretVariable(name)}.`
        : 'Check the address.',
    })
  }
}
