import { resolve } from 'node:path'
import { type Cluster, CLUSTER_CHECKS, type ClusterCheck, clusterSecrets } from '../contract/cluster.ts'
import { fromFailure, SluiceError, toFailure } from '../contract/errors.ts'
import { isBucketUrl } from '../contract/feeds/bucket.ts'
import { findSecrets, secretVariable } from '../engine/feeds/secrets.ts'
import { located } from '../engine/s3/locations.ts'
import { workspaceHome } from '../engine/workspace/home.ts'
import { Workspace } from '../engine/workspace/workspace.ts'
import { accessOf, type BucketFlags } from './bucket-options.ts'
import { alignedLines, EXIT, print, printJson, say, withOrderlyStop } from './terminal.ts'

type AddFlags = BucketFlags & Pick<Cluster, 'storage' | 'tls' | 'caFile'>

function inWorkspace<Result>(
  work: (workspace: Workspace) => Promise<Result>,
  home?: string,
): Promise<Result> {
  const workspace = new Workspace(home ? resolve(home) : workspaceHome())
  return work(workspace).finally(() => workspace.close())
}

export async function named(name: string, home?: string): Promise<Cluster> {
  const saved = await inWorkspace(({ documents }) => documents.documents('cluster'), home)
  const found = saved.find(({ id }) => id === name)
  if (found) return found.cluster
  // What was typed may be an address with a password in it.
  throw new SluiceError(
    'usage',
    `No cluster of that name is saved${saved.length > 0 ? `, only ${saved.map(({ id }) => id).join(', ')}` : ''}.`,
    {
      advice: 'Save one with sluice cluster add, or in the window.',
    },
  )
}

export async function add(
  name: string,
  url: string,
  { storage, tls, caFile, ...flags }: AddFlags,
): Promise<void> {
  const [{ clusterSchema }, { validated }] = await Promise.all([
    import('../engine/cluster/schema.ts'),
    import('../engine/recipes/validate.ts'),
  ])
  const s3 = isBucketUrl(storage) ? { credentials: { from: 'secret' }, ...accessOf(flags) } : undefined
  const given = {
    url,
    tls,
    caFile: caFile && resolve(caFile),
    storage: storage.includes('://') ? storage : located(storage),
    s3,
  }
  const cluster = await Promise.try(
    validated<Cluster>,
    clusterSchema,
    given,
    'The cluster was not saved',
  ).catch((error) => Promise.reject(fromFailure({ ...toFailure(error), kind: 'usage' })))
  await inWorkspace(({ documents }) => documents.saveDocument('cluster', { id: name, cluster }))
  say(`Saved ${name}. Try it with sluice cluster test.`)
  for (const { name, label, isOptional } of clusterSecrets(cluster))
    say(`${label}${isOptional ? ', if there is one' : ''}: set ${secretVariable(name)}.`)
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const saved = await inWorkspace(({ documents }) => documents.documents('cluster'))
  if (json) return printJson({ clusters: saved.map(({ id, cluster }) => ({ name: id, ...cluster })) })
  if (saved.length === 0) return say('No cluster is saved.')
  const rows = saved.map(({ id, cluster }) => [id, cluster.url, cluster.storage])
  print(alignedLines([['name', 'address', 'storage'], ...rows], [0, 1, 2]))
}

export async function remove(name: string): Promise<void> {
  await named(name)
  await inWorkspace(({ documents }) => documents.removeDocuments('cluster', [name]))
}

export async function test(name: string): Promise<void> {
  const cluster = await named(name)
  const { checkCluster } = await import('../engine/cluster/connection/checks.ts')
  const secrets = await findSecrets(clusterSecrets(cluster))
  const width = Math.max(...Object.values(CLUSTER_CHECKS).map(({ length }) => length))
  await withOrderlyStop((signal) =>
    inWorkspace(async (workspace) => {
      for (const [check, title] of Object.entries(CLUSTER_CHECKS)) {
        const line = (verdict: string, words: string): string =>
          `${verdict.padEnd(6)}  ${title.padEnd(width)}  ${words}`
        try {
          print([
            line('ok', await checkCluster(check as ClusterCheck, { workspace, cluster, secrets, signal })),
          ])
        } catch (error) {
          const { message, advice } = toFailure(error)
          print([line('FAILED', message), ...(advice ? [advice] : [])])
          process.exitCode = EXIT.failed
          return
        }
      }
    }),
  )
}
