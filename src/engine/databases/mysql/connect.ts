import { connect } from 'node:net'
import { type Connection, createConnection } from 'mysql2/promise'
import type { Server } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { CONNECT_TIMEOUT_MS, KEEP_ALIVE_MS, logIn } from '../login.ts'

/**
 * In UTC and UTF-8, with big numbers, dates and JSON as text. With `loadsData`, a query's own `infileStreamFactory`
 * answers LOAD DATA LOCAL. No file is ever read because the server names it.
 */
export function connectMysql(server: Server, secrets: Secrets, loadsData = false): Promise<Connection> {
  return logIn(server, secrets, async ({ host, port, user, database, password, usesTls, ca }) => {
    const socket = { host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS }
    const connection = await createConnection({
      host,
      port,
      user,
      password,
      database: database || undefined,
      // The driver does not tell TLS of a host that is an IP address, whose certificate would be checked against `localhost`.
      stream: () => Object.assign(connect(socket), { _host: host }),
      ssl: usesTls ? { ca, rejectUnauthorized: true, verifyIdentity: true } : undefined,
      flags: loadsData ? ['LOCAL_FILES'] : ['-LOCAL_FILES'],
      charset: 'UTF8MB4_GENERAL_CI',
      connectTimeout: CONNECT_TIMEOUT_MS,
      supportBigNumbers: true,
      bigNumberStrings: true,
      dateStrings: true,
      jsonStrings: true,
    })
    // A lost connection fails the query that is under way, or the next.
    connection.on('error', () => {})
    try {
      await connection.query("SET NAMES utf8mb4, time_zone = '+00:00', net_write_timeout = 3600")
      return connection
    } catch (error) {
      connection.destroy()
      throw error
    }
  })
}
