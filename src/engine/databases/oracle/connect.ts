import oracledb from 'oracledb'
import { SluiceError } from '../../../contract/errors.ts'
import { hostAndPort, type Server } from '../../../contract/feeds/server.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { CONNECT_TIMEOUT_MS, logIn } from '../login.ts'

/** In thin mode, and in UTC. The address is whole, so no tnsnames.ora is consulted. */
export function connectOracle(server: Server, secrets: Secrets): Promise<oracledb.Connection> {
  return logIn(server, secrets, async (login) => {
    if (login.ca) {
      throw new SluiceError(
        'unsupported',
        'Oracle’s driver takes no certificate of an authority by itself.',
        {
          advice: 'Name the file in the environment variable NODE_EXTRA_CA_CERTS instead.',
        },
      )
    }
    const connection = await oracledb.getConnection({
      user: login.user,
      password: login.password,
      connectString: `${login.usesTls ? 'tcps' : 'tcp'}://${hostAndPort(login)}/${login.database}`,
      sslServerDNMatch: true,
      connectTimeout: CONNECT_TIMEOUT_MS / 1000,
      expireTime: 1,
    })
    try {
      await connection.execute("ALTER SESSION SET TIME_ZONE = '+00:00' NLS_NUMERIC_CHARACTERS = '.,'")
      return connection
    } catch (error) {
      await connection.close().catch(() => {})
      throw error
    }
  })
}
