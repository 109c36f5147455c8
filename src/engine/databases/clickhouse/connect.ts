import { Agent as HttpAgent } from 'node:http'
import { Agent as HttpsAgent } from 'node:https'
import { text } from 'node:stream/consumers'
import { type ClickHouseClient, ClickHouseLogLevel, createClient } from '@clickhouse/client'
import { hostAndPort, type Server } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { CONNECT_TIMEOUT_MS, KEEP_ALIVE_MS, logIn } from '../login.ts'

/** The longest that a timer takes. */
const NO_TIMEOUT_MS = 2 ** 31 - 1

/** Over HTTP, which has no connection to open: a first query proves the login. */
export function connectClickHouse(
  server: Server,
  secrets: Secrets,
): Promise<{ client: ClickHouseClient; version: string }> {
  return logIn(server, secrets, async (login) => {
    const { user, password, database, usesTls, ca } = login
    const sockets = { keepAlive: true, keepAliveMsecs: KEEP_ALIVE_MS, timeout: 2000 }
    const client = createClient({
      url: `${usesTls ? 'https' : 'http'}://${hostAndPort(login)}`,
      username: user,
      password,
      database: database || undefined,
      application: 'Sluice',
      http_agent: usesTls
        ? new HttpsAgent({ ...sockets, ca, rejectUnauthorized: true })
        : new HttpAgent(sockets),
      request_timeout: NO_TIMEOUT_MS,
      log: { level: ClickHouseLogLevel.OFF },
    })
    const deadline = AbortSignal.timeout(CONNECT_TIMEOUT_MS)
    try {
      const { stream } = await client.exec({ query: 'SELECT version()', abort_signal: deadline })
      return { client, version: (await text(stream)).trim() }
    } catch (error) {
      await client.close()
      throw deadline.aborted ? new Error('timed out') : error
    }
  })
}
