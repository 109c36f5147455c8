// A workspace notes what it puts in a cluster's storage before it does so, and can so clear it after any ending.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Bucket, bucketSecrets, isBucketUrl } from '../../../contract/feeds/bucket.ts'
import { MANIFEST } from '../../export/manifest.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { writeJson } from '../../workspace/write-json.ts'
import { type ClusterAccess, claimsFolder } from './access.ts'

/** Names the claim that a folder holds. It moves with the folder, when that becomes a dataset's. */
const HOLDER_FILE = 'claim'

interface Claim {
  /** On this computer. The locations are kept while it, or the dataset that it became, is there. */
  holder: string
  /** The first holds the leases. */
  locations: string[]
  buckets: Bucket[]
  /** Parts in S3 whose names hold `mark`. They stay if their folder's manifest has come to list them. */
  output?: { folder: string; mark: string }
}

export function claim(
  { claims, buckets }: ClusterAccess,
  id: string,
  holder: string,
  locations: string[],
  output?: Claim['output'],
): void {
  writeFileSync(join(holder, HOLDER_FILE), id)
  mkdirSync(claims, { recursive: true, mode: 0o700 })
  writeJson(join(claims, `${id}.json`), { holder, locations, buckets, output } satisfies Claim)
}

export const release = ({ claims }: Pick<ClusterAccess, 'claims'>, id: string): void =>
  rmSync(join(claims, `${id}.json`), { force: true })

/** Another process may remove the file at any moment. */
function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8')
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!)) return undefined
    throw error
  }
}

function lapsedClaims(home: string): [string, Claim][] {
  const [claims, datasets] = [claimsFolder(home), join(home, 'datasets')]
  const unheld = readdirSync(claims).flatMap((name): [string, Claim][] => {
    const [id, text] = [name.replace(/\.json$/, ''), name.endsWith('.json') && textOf(join(claims, name))]
    const found: Claim | undefined = text ? JSON.parse(text) : undefined
    return found && textOf(join(found.holder, HOLDER_FILE)) !== id ? [[id, found]] : []
  })
  // Only now, so that a folder that is being renamed is seen in one place or the other.
  const held = new Set(readdirSync(datasets).map((name) => textOf(join(datasets, name, HOLDER_FILE))))
  return unheld.filter(([id]) => !held.has(id))
}

async function clear(
  { buckets: access }: Workspace['stores'],
  { locations, buckets, output }: Claim,
): Promise<void> {
  const { Storage } = await import('../storage.ts')
  using storage = new Storage(buckets, await access.secrets(buckets.flatMap(bucketSecrets)))
  for (const location of locations) await storage.remove(location)
  if (!output || (await storage.read(`${output.folder}/${MANIFEST}`))?.includes(output.mark)) return
  for (const name of await storage.list(output.folder))
    if (name.includes(output.mark)) await storage.remove(`${output.folder}/${name}`)
}

async function sweep(stores: Workspace['stores']): Promise<void> {
  const claims = claimsFolder(stores.home)
  if (!existsSync(claims)) return
  const clearing = lapsedClaims(stores.home).map(async ([id, lapsed]) => {
    if (lapsed.output || lapsed.locations.some(isBucketUrl)) await clear(stores, lapsed)
    else if (!existsSync(join(lapsed.locations[0], '..'))) return
    else for (const path of lapsed.locations) rmSync(path, { recursive: true, force: true, maxRetries: 5 })
    release({ claims }, id)
  })
  await Promise.allSettled(clearing)
}

/**
 * Clears the storage of tables that were removed or replaced, and of jobs that never ended. What is out of reach is
 * left for the next time. Folders are cleared before this returns, so that it serves a command that is interrupted.
 */
export const sweepClusters = ({ stores }: Workspace): Promise<void> => sweep(stores).catch(() => {})
