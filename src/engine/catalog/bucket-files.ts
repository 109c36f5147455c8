import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import type { CategoryProbe, CategorySettings, Estimate } from '../../contract/catalog.ts'
import type { Bucket } from '../../contract/feeds/bucket.ts'
import type { Input } from '../ingest/table.ts'
import type { Buckets } from '../s3/buckets.ts'
import { type ObjectVersion, plainName } from '../s3/copies.ts'
import { measureObject, openObjectStart } from '../s3/starts.ts'
import { estimateFiles } from './estimate.ts'
import { openInput } from './look.ts'
import { probeFiles } from './probe.ts'

/** Some files of a store that is a bucket. Those that have been fetched are read from their copies. */
export interface BucketFiles {
  buckets: Buckets
  bucket: Bucket
  objects: ObjectVersion[]
}

export async function probeObjects(
  { buckets, bucket, objects }: BucketFiles,
  inputs: Input[],
  settings: CategorySettings,
  scratch: string,
): Promise<CategoryProbe> {
  using connection = await buckets.connect(bucket)
  return await probeFiles(inputs, settings, scratch, async (input) => {
    const object = objects[inputs.indexOf(input)]
    if (buckets.copies.has(object)) return openInput({ path: buckets.copies.pathOf(object.url) })
    const path = join(await mkdtemp(join(scratch, 'file-')), plainName(object.url))
    return { path, raw: await openObjectStart(connection, object, path) }
  })
}

/** The room includes that for the copies. An exact size fetches them. */
export async function estimateObjects(
  { buckets, bucket, objects }: BucketFiles,
  exact: boolean,
  signal?: AbortSignal,
): Promise<Pick<Estimate, 'unpacked' | 'neededBytes'>> {
  if (exact) await buckets.fetch(bucket, objects, bucket.url)
  const lacking = new Set(objects.filter((object) => !buckets.copies.has(object)))
  using connection = lacking.size > 0 ? await buckets.connect(bucket) : undefined
  const files = objects.map((object) => ({
    path: buckets.copies.pathOf(object.url),
    bytes: object.bytes,
    measureRemotely: lacking.has(object) ? () => measureObject(connection!, object, signal) : undefined,
  }))
  const { unpacked, neededBytes } = await estimateFiles(files, exact, signal)
  return { unpacked, neededBytes: [...lacking].reduce((sum, { bytes }) => sum + bytes, neededBytes) }
}
