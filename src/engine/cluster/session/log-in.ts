import { type Cluster, clusterAddress, clusterLabel, clusterPassword } from '../../../contract/cluster.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { logInAt } from '../../databases/login.ts'
import type { Secrets } from '../../feeds/kind.ts'
import { type Login, NEEDS_KERBEROS, NOT_THRIFT } from './wire.ts'

function explain(cluster: Cluster, { httpPath, usesTls }: Login, error: Error & { code?: string }): Error {
  const place = clusterLabel(cluster)
  if (error.message === NEEDS_KERBEROS) {
    return new SluiceError(
      'unsupported',
      `Spark at ${place} asks for Kerberos, which Sluice does not support.`,
      {
        advice: 'Connect through a gateway that takes a user and a password, such as Apache Knox.',
      },
    )
  }
  const isHangUp = error.code === 'ECONNRESET' || error.code?.startsWith('HPE_')
  if (!error.message.startsWith(NOT_THRIFT) && !isHangUp) return error
  const way = `${httpPath ? 'over HTTP' : 'in binary'}, ${usesTls ? 'with' : 'without'} TLS`
  const other = httpPath
    ? 'Check the path, or leave it out for binary.'
    : 'For HTTP, add its path, such as /cliservice.'
  return new SluiceError(
    'usage',
    `What listens at ${place} does not answer as a Thrift server does ${way}.`,
    {
      advice: `Give the Thrift server’s port, and not the master’s. Check whether it uses TLS. ${other}`,
    },
  )
}

/** Runs a way of connecting, and puts its failure into words. */
export function logInTo<Connection>(
  cluster: Cluster,
  secrets: Secrets,
  connect: (login: Login) => Promise<Connection>,
): Promise<Connection> {
  const address = clusterAddress(cluster)
  const at = { product: 'Spark', address, caFile: cluster.caFile, secret: clusterPassword(cluster)!.name }
  return logInAt(at, secrets, (login) =>
    connect(login).catch((error: Error) => Promise.reject(explain(cluster, login, error))),
  )
}
