import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { Upload } from '@aws-sdk/lib-storage'
import type { Bucket } from '../../contract/feeds/bucket.ts'
import type { Secrets } from '../feeds/kind.ts'
import { connect, type Connection } from './client.ts'
import { contentTypeOf } from './content-type.ts'

const PART_BYTES = 8 << 20
const MAX_PARTS = 10_000

export interface UploadOptions {
  signal?: AbortSignal
  /** Has the service refuse the upload if the key is taken by then. */
  mustBeNew?: boolean
  /** Told of each further stretch that has arrived. */
  onBytes?(bytes: number): void
}

/** The object appears whole or not at all, and the parts of a failed or cancelled upload are taken back first. */
export async function upload(
  { client, at, attempt }: Connection,
  key: string,
  path: string,
  { signal, mustBeNew, onBytes }: UploadOptions = {},
): Promise<void> {
  signal?.throwIfAborted()
  const { size } = await stat(path)
  // Cancelling fails the body. The library's own abort would return before it has taken back the parts.
  const body = createReadStream(path, { signal, highWaterMark: 1 << 20 }).on('error', () => {})
  const sending = new Upload({
    client,
    params: {
      ...at(key),
      Body: body,
      ContentType: contentTypeOf(key),
      IfNoneMatch: mustBeNew ? '*' : undefined,
    },
    partSize: Math.max(PART_BYTES, Math.ceil(size / MAX_PARTS)),
  })
  let sent = 0
  sending.on('httpUploadProgress', ({ loaded = 0 }) => {
    onBytes?.(loaded - sent)
    sent = loaded
  })
  try {
    await attempt('write', key, () => sending.done())
  } catch (error) {
    signal?.throwIfAborted()
    throw error
  } finally {
    body.destroy()
  }
}

/** `key` is below the bucket's prefix. An object of that key is replaced. */
export async function uploadFile(
  bucket: Bucket,
  key: string,
  path: string,
  secrets: Secrets,
  signal?: AbortSignal,
): Promise<void> {
  using connection = connect(bucket, secrets)
  await upload(connection, key, path, { signal })
}
