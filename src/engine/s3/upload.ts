import { open, readFile, stat } from 'node:fs/promises'
import {
  AbortMultipartUploadCommand,
  type CompletedPart,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  PutObjectCommand,
  UploadPartCommand,
} from '@aws-sdk/client-s3'
import type { Bucket } from '../../contract/feeds/bucket.ts'
import type { Secrets } from '../feeds/kind.ts'
import { atOnce } from '../jobs/at-once.ts'
import { connect, type Connection } from './client.ts'
import { contentTypeOf } from './content-type.ts'

const PART_BYTES = 8 << 20
const MAX_PARTS = 10_000
const PARTS_AT_ONCE = 4

export interface UploadOptions {
  signal?: AbortSignal
  /** Has the service refuse the upload if the key is taken by then. */
  mustBeNew?: boolean
  /** Told of each further stretch that has arrived. */
  onBytes?(bytes: number): void
}

/** An object whose bytes have all arrived, and which nobody sees yet. Unless it was shown, disposing takes them back. */
export interface Unseen extends AsyncDisposable {
  show(): Promise<void>
}

/** The SDK's own uploader cannot wait before its last step. */
export async function uploadUnseen(
  { client, at, attempt }: Connection,
  key: string,
  path: string,
  { signal, mustBeNew, onBytes }: UploadOptions,
): Promise<Unseen> {
  signal?.throwIfAborted()
  await using file = await open(path)
  const { size } = await file.stat()
  const { UploadId } = await attempt('write', key, () =>
    client.send(new CreateMultipartUploadCommand({ ...at(key), ContentType: contentTypeOf(key) })),
  )
  const place = { ...at(key), UploadId }
  let isShown = false
  await using sending = new AsyncDisposableStack()
  sending.defer(async () => {
    // If the service is gone this fails too, and the first failure says more.
    if (!isShown) await client.send(new AbortMultipartUploadCommand(place)).catch(() => {})
  })

  const partBytes = Math.max(PART_BYTES, Math.ceil(size / MAX_PARTS))
  const Parts: CompletedPart[] = Array.from({ length: Math.ceil(size / partBytes) || 1 })
  // A part that is under way is let finish, since it could otherwise arrive after the rest were taken back.
  await atOnce(Parts.keys(), PARTS_AT_ONCE, signal, async (index) => {
    const start = index * partBytes
    const room = Buffer.allocUnsafe(Math.min(partBytes, size - start))
    const { bytesRead } = await file.read(room, { position: start })
    if (bytesRead < room.length) throw new Error(`${path} ended before its upload did.`)
    const part = { ...place, PartNumber: index + 1, Body: room }
    const { ETag } = await attempt('write', key, () => client.send(new UploadPartCommand(part)))
    Parts[index] = { PartNumber: part.PartNumber, ETag }
    onBytes?.(room.length)
  })

  const kept = sending.move()
  return {
    async show() {
      const whole = { ...place, MultipartUpload: { Parts }, IfNoneMatch: mustBeNew ? '*' : undefined }
      await attempt('write', key, () => client.send(new CompleteMultipartUploadCommand(whole)))
      isShown = true
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  }
}

/** The object appears whole or not at all, and the parts of a failed or cancelled upload are taken back first. */
export async function upload(
  connection: Connection,
  key: string,
  path: string,
  options: UploadOptions = {},
): Promise<void> {
  if ((await stat(path)).size > PART_BYTES) {
    await using object = await uploadUnseen(connection, key, path, options)
    return await object.show()
  }
  const { client, at, attempt } = connection
  const { signal, mustBeNew, onBytes } = options
  const Body = await readFile(path)
  signal?.throwIfAborted()
  const object = {
    ...at(key),
    Body,
    ContentType: contentTypeOf(key),
    IfNoneMatch: mustBeNew ? '*' : undefined,
  }
  await attempt('write', key, () => client.send(new PutObjectCommand(object)))
  onBytes?.(Body.length)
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
