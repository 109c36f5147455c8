import pg from 'pg'
import type { Server } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { CONNECT_TIMEOUT_MS, KEEP_ALIVE_MS, logIn } from '../login.ts'

const SETTINGS = `SET client_encoding = 'UTF8'; SET standard_conforming_strings = on; SET TimeZone = 'UTC';
  SET DateStyle = 'ISO'; SET extra_float_digits = 3`

/** In UTC and UTF-8. Every value of a result comes as the server's text. */
export function connectPostgres(server: Server, secrets: Secrets): Promise<pg.Client> {
  return logIn(server, secrets, async ({ host, port, user, database, password, usesTls, ca }) => {
    const client = new pg.Client({
      host,
      port,
      user,
      database,
      // An empty text would send the driver to PGPASSWORD and ~/.pgpass.
      password: () => password || Promise.reject(new Error('it wants a password')),
      ssl: usesTls && { host, ca, rejectUnauthorized: true },
      sslnegotiation: 'postgres',
      client_encoding: 'utf8',
      application_name: 'Sluice',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
      types: { getTypeParser: () => (text: string) => text },
    })
    // The driver takes these two from the environment unless they have a value, which poolers would refuse.
    Object.assign(Reflect.get(client, 'connectionParameters'), { options: '', replication: '' })
    // A lost connection fails the query that is under way, or the next.
    client.on('error', () => {})
    try {
      await client.connect()
      await client.query(SETTINGS)
      return client
    } catch (error) {
      client.connection.stream.destroy()
      throw error
    }
  })
}
