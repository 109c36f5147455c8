import { SluiceError } from '../errors.ts'
import type { SecretNeed } from './feed.ts'

export const SERVER_KINDS = {
  postgresql: 'PostgreSQL',
  mysql: 'MySQL or MariaDB',
  sqlite: 'SQLite',
  clickhouse: 'ClickHouse',
  oracle: 'Oracle',
} as const
export type ServerKind = keyof typeof SERVER_KINDS

/** A database. Its password is a secret, and never part of this. */
export interface Server {
  /** `KIND://USER@HOST:PORT/DATABASE`, or `sqlite:PATH`. */
  url: string
  /** Unless it is given, TLS is used and verified for every host but this computer. */
  tls?: 'verify' | 'off'
  /** The certificate of an authority to trust, as PEM. */
  caFile?: string
}

export interface TableName {
  schema?: string
  name: string
}

export const newServer = (): Server => ({ url: '' })

export const tableLabel = ({ schema, name }: TableName): string => (schema ? `${schema}.${name}` : name)

/** With nothing left for a driver to fill in. */
export interface NetworkAddress {
  kind: Exclude<ServerKind, 'sqlite'>
  user: string
  /** An IPv6 address has no brackets. */
  host: string
  port: number
  /** Empty for MySQL's and ClickHouse's default. */
  database: string
  usesTls: boolean
}
export type Address = NetworkAddress | { kind: 'sqlite'; path: string }

const SCHEMES = new Map<string, NetworkAddress['kind']>([
  ['postgresql', 'postgresql'],
  ['postgres', 'postgresql'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
  ['clickhouse', 'clickhouse'],
  ['oracle', 'oracle'],
])

export const DEFAULT_PORTS: Record<NetworkAddress['kind'], { plain: number; tls: number }> = {
  postgresql: { plain: 5432, tls: 5432 },
  mysql: { plain: 3306, tls: 3306 },
  clickhouse: { plain: 8123, tls: 8443 },
  oracle: { plain: 1521, tls: 2484 },
}

export const isThisComputer = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host)

export const hostAndPort = ({ host, port }: NetworkAddress): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`

/** Gives what is wrong instead, as the end of a sentence. That never quotes the URL, which may hold a password. */
export function readAddress({ url, tls }: Server): Address | string {
  if (url.startsWith('sqlite:')) {
    const path = url.replace(/^sqlite:(\/\/)?/, '')
    return path ? { kind: 'sqlite', path } : 'must name the file, as in sqlite:PATH'
  }
  const parsed = URL.parse(url)
  const kind = SCHEMES.get(parsed?.protocol.slice(0, -1) ?? '')
  if (!parsed || !kind)
    return 'must be KIND://USER@HOST:PORT/DATABASE, where KIND is postgresql, mysql, clickhouse or oracle; or sqlite:PATH'
  if (parsed.password) return 'cannot hold a password'
  if (parsed.search || parsed.hash) return 'cannot have options after ? or #'
  const host = parsed.hostname.replace(/^\[|\]$/g, '').toLowerCase()
  if (!/^[\w.:-]+$/.test(host)) return 'must name a host'
  let user, database
  try {
    ;[user, database] = [parsed.username, parsed.pathname.slice(1)].map(decodeURIComponent)
  } catch {
    return 'must spell % as %25'
  }
  if (`${user}${database}`.includes('\0')) return 'cannot hold %00'
  if (kind === 'clickhouse') user ||= 'default'
  if (!user) return 'must name a user'
  if (kind === 'postgresql') database ||= user
  if (kind === 'oracle' && !/^[\w.$#-]+$/.test(database)) return 'must end in the name of a service'
  const usesTls = tls ? tls === 'verify' : !isThisComputer(host)
  const port = Number(parsed.port) || DEFAULT_PORTS[kind][usesTls ? 'tls' : 'plain']
  return { kind, user, host, port, database, usesTls }
}

export function addressOf(server: Server): Address {
  const address = readAddress(server)
  if (typeof address === 'string') throw new SluiceError('usage', `The database’s address ${address}.`)
  return address
}

/** The name tells how the password travels too, so that no recipe can take TLS off it, or trust another authority. */
export function serverSecret(server: Server): SecretNeed | undefined {
  const address = readAddress(server)
  if (typeof address === 'string' || address.kind === 'sqlite') return undefined
  const { kind, user, host, usesTls } = address
  const way = usesTls ? (server.caFile ? ` trusting ${server.caFile}` : '') : ' without TLS'
  const place = `${hostAndPort(address)}${isThisComputer(host) ? '' : way}`
  return {
    name: `${kind}://${encodeURIComponent(user)}@${place}`,
    label: `Password of ${user} at ${place}`,
    isOptional: true,
  }
}
