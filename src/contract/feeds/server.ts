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
