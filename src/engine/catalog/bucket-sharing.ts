import { SHARED_FILE } from '../../contract/catalog.ts'
import type { Bucket } from '../../contract/feeds/bucket.ts'
import type { Connection } from '../s3/client.ts'
import type { Catalog } from './catalog.ts'
import { type Setup, sharedFrom, sharedText } from './shared-file.ts'

/** Null if the prefix has no saved catalog. */
export async function readBucketShared(connection: Connection): Promise<Setup | null> {
  const { describeObject, isThere, readRange } = await import('../s3/ranges.ts')
  if (!(await isThere(connection, SHARED_FILE))) return null
  const object = await describeObject(connection, SHARED_FILE)
  return sharedFrom(object.url, object.bytes, async () =>
    new TextDecoder().decode(await readRange(connection, object, 0, object.bytes)),
  )
}

/** Saves a store's rules and settings below a prefix, where whoever adds that as a store finds them. */
export async function publishShared(
  catalog: Catalog,
  store: string,
  bucket: Bucket,
  replace: boolean,
): Promise<void> {
  const file = { name: SHARED_FILE, text: sharedText(catalog.table.get(store)) }
  using connection = await catalog.buckets.connect(bucket)
  // One that cannot be read holds somebody's work, which must not be replaced unseen.
  await readBucketShared(connection)
  await (await import('../s3/publish.ts')).publishTexts(connection, [file], replace, catalog.scratch)
}
