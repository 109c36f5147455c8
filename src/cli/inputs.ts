import { statSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import type { Cluster } from '../contract/cluster.ts'
import { SluiceError } from '../contract/errors.ts'
import { isBucketUrl } from '../contract/feeds/bucket.ts'
import { partitionedTable } from '../contract/partitions.ts'
import type { DateRange, Source } from '../contract/recipe.ts'
import { located, splitUrl } from '../engine/s3/locations.ts'
import { accessOf, type BucketFlags } from './bucket-options.ts'
import type { ReadFlags } from './read-options.ts'

export interface InputFlags extends ReadFlags, DateRange, BucketFlags {
  output?: string
  store?: string
  category?: string
  /** Commander has looked its name up. */
  cluster?: Cluster
}

/** What a source or a query takes of `--cluster`. */
export const clusterOf = ({ cluster }: { cluster?: Cluster }): { cluster?: Cluster } =>
  cluster ? { cluster } : {}

export function refuseMember({ member }: ReadFlags): void {
  if (member !== undefined)
    throw new SluiceError('usage', '--member is for an archive, and not for a category.')
}

/** The flags are for an output in a bucket, if there is one. A source that the workspace knows then keeps its own way. */
async function sourceFlags(url: string, flags: InputFlags): Promise<BucketFlags> {
  if (!isBucketUrl(url) || !isBucketUrl(flags.output ?? '')) return flags
  const { withCatalog } = await import('./catalog.ts')
  const stores = await withCatalog(async ({ table }) => table.list())
  return stores.some(({ path }) => `${located(url)}/`.startsWith(`${path}/`)) ? {} : flags
}

/** The file that an argument names. An object in a bucket is fetched, unless the workspace's copy is up to date. */
async function inputPath(input: string, flags: InputFlags): Promise<string> {
  if (!isBucketUrl(input)) return resolve(input)
  const { folder, name } = splitUrl(input)
  const access = accessOf(await sourceFlags(input, flags))
  const { withCatalog } = await import('./catalog.ts')
  return withCatalog(({ buckets }) =>
    buckets.fetchOne({ ...buckets.sourceAccessTo(folder), ...access }, name),
  )
}

/** A partitioned folder stands for its files. */
async function withPartitions(path: string): Promise<string[]> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path]
  const { filesBelow } = await import('../engine/workspace/contents.ts')
  const files = await filesBelow(path)
  const table = partitionedTable(files.map((file) => ({ name: relative(path, file), path: file })))
  return table ? [table.path, ...(table.parts ?? [])] : [path]
}

export async function inputPaths(inputs: string[], flags: InputFlags): Promise<string[]> {
  const paths = []
  for (const input of inputs) paths.push(...(await withPartitions(await inputPath(input, flags))))
  return paths
}

/** The category that the flags name, with its store rescanned. Undefined if the input is files. */
export async function categoryInput(inputs: string[], flags: InputFlags): Promise<Source | undefined> {
  const { store, category, from, to } = flags
  if ([store, category, from, to].every((flag) => flag === undefined) && inputs.length > 0) return undefined
  if (store === undefined || category === undefined || inputs.length > 0) {
    throw new SluiceError('usage', 'The input must be either files, or --store and --category.', {
      advice: '--from and --to go with a category.',
    })
  }
  refuseMember(flags)
  const { applyAccess, useStore, withCatalog } = await import('./catalog.ts')
  await applyAccess(store, await sourceFlags(store, flags))
  const { path } = await withCatalog((catalog) => useStore(catalog, store, true))
  return { path, category: { name: category, from, to }, ...clusterOf(flags) }
}

/** What the arguments and flags name, as the source of one table. */
export async function sourceOf(inputs: string[], flags: InputFlags): Promise<Source> {
  const [path, ...parts] = await inputPaths(inputs, flags)
  return (
    (await categoryInput(inputs, flags)) ?? {
      path,
      member: flags.member,
      ...(parts.length > 0 && { parts }),
      ...clusterOf(flags),
    }
  )
}
