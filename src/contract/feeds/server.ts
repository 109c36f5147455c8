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
export interface Endpoint {
  user: string
  /** An IPv6 address has no brackets. */
  host: string
  port: number
  usesTls: boolean
}

export interface NetworkAddress extends Endpoint {
  kind: Exclude<ServerKind, 'sqlite'>
  /** Empty for MySQL's and ClickHouse's default. */
  database: string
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

const DEFAULT_PORTS: Record<NetworkAddress['kind'], { plain: number; tls: number }> = {
  postgresql: { plain: 5432, tls: 5432 },
  mysql: { plain: 3306, tls: 3306 },
  clickhouse: { plain: 8123, tls: 8443 },
  oracle: { plain: 1521, tls: 2484 },
}

const isThisComputer = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host)

export const hostAndPort = ({ host, port }: Pick<Endpoint, 'host' | 'port'>): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`

/**
 * What a URL names, where the user and the path may be empty and the port 0. Gives what is wrong instead, as the end
 * of a sentence. That never quotes the URL, which may hold a password.
 */
export function readUrl(parsed: URL, tls: Server['tls']): (Endpoint & { path: string }) | string {
  if (parsed.password) return 'cannot hold a password'
  if (parsed.search || parsed.hash) return 'cannot have options after ? or #'
  const host = parsed.hostname.replace(/^\[|\]$/g, '').toLowerCase()
  if (!/^[\w.:-]+$/.test(host)) return 'must name a host'
  let user, path
  try {
    ;[user, path] = [parsed.username, parsed.pathname.slice(1)].map(decodeURIComponent)
  } catch {
    return 'must spell % as %25'
  }
  if (`${user}${path}`.includes('\0')) return 'cannot hold %00'
  const usesTls = tls ? tls === 'verify' : !isThisComputer(host)
  return { user, host, port: Number(parsed.port), path, usesTls }
}

/** Gives what is wrong instead, as `readUrl` does. */
export function readAddress({ url, tls }: Server): Address | string {
  if (url.startsWith('sqlite:')) {
    const path = url.replace(/^sqlite:(\/\/)?/, '')
    return path ? { kind: 'sqlite', path } : 'must name the file, as in sqlite:PATH'
  }
  const parsed = URL.parse(url)
  const kind = SCHEMES.get(parsed?.protocol.slice(0, -1) ?? '')
  if (!parsed || !kind)
    return 'must be KIND://USER@HOST:PORT/DATABASE, where KIND is postgresql, mysql, clickhouse or oracle; or sqlite:PATH'
  const named = readUrl(parsed, tls)
  if (typeof named === 'string') return named
  const { host, usesTls } = named
  const user = named.user || (kind === 'clickhouse' ? 'default' : '')
  if (!user) return 'must name a user'
  const database = named.path || (kind === 'postgresql' ? user : '')
  if (kind === 'oracle' && !/^[\w.$#-]+$/.test(database)) return 'must end in the name of a service'
  const port = named.port || DEFAULT_PORTS[kind][usesTls ? 'tls' : 'plain']
  return { kind, user, host, port, database, usesTls }
}

export function addressOf(server: Server): Address {
  const address = readAddress(server)
  if (typeof address === 'string') throw new SluiceError('usage', `The database’s address ${address}.`)
  return address
}

/** The name tells how the password travels too, so that no recipe can take TLS off it, or trust another authority. */
export function passwordAt(kind: string, endpoint: Endpoint, caFile?: string): SecretNeed {
  const { user, host, usesTls } = endpoint
  const way = usesTls ? (caFile ? ` trusting ${caFile}` : '') : ' without TLS'
  const place = `${hostAndPort(endpoint)}${isThisComputer(host) ? '' : way}`
  return {
    name: `${kind}://${encodeURIComponent(user)}@${place}`,
    label: `Password of ${user} at ${place}`,
    isOptional: true,
  }
}

export function serverSecret(server: Server): SecretNeed | undefined {
  const address = readAddress(server)
  if (typeof address === 'string' || address.kind === 'sqlite') return undefined
  return passwordAt(address.kind, address, server.caFile)
}
