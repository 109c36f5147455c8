import { GetObjectCommand, HeadObjectCommand } from '@aws-sdk/client-s3'
import { SluiceError } from '../../contract/errors.ts'
import { objectUrl } from '../../contract/feeds/bucket.ts'
import type { OpenSource } from '../bytes/stream.ts'
import type { Connection } from './client.ts'
import { type ObjectVersion, versionOf } from './copies.ts'
import { changedObject } from './failures.ts'

const TRIES = 3
const [FIRST_STEP, LONGEST_STEP] = [512 << 10, 1 << 20]

export async function describeObject(
  { bucket, client, at, attempt }: Connection,
  key: string,
): Promise<ObjectVersion> {
  const head = await attempt('read', key, () => client.send(new HeadObjectCommand(at(key))))
  return { url: objectUrl(bucket, key), bytes: head.ContentLength ?? 0, version: versionOf(head.ETag ?? '') }
}

export const isThere = ({ client, at, attempt }: Connection, key: string): Promise<boolean> =>
  attempt('read', key, () =>
    client.send(new HeadObjectCommand(at(key))).then(
      () => true,
      (error) => (error.name === 'NotFound' ? false : Promise.reject(error)),
    ),
  )

/** Every answer's ETag is checked, so that no two ranges come from different versions of an object. */
export function readRange(
  { bucket, client, at, attempt }: Connection,
  { url, bytes, version }: ObjectVersion,
  start: number,
  length: number,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  if (length === 0) return Promise.resolve(new Uint8Array())
  const key = url.slice(objectUrl(bucket).length)
  return attempt('read', key, async () => {
    for (let tries = 1; ; tries++) {
      const request = new GetObjectCommand({ ...at(key), Range: `bytes=${start}-${start + length - 1}` })
      const {
        Body,
        ETag = '',
        ContentLength,
        ContentRange,
      } = await client.send(request, { abortSignal: signal })
      const isSame =
        versionOf(ETag) === version && Number(ContentRange?.split('/')[1] ?? ContentLength) === bytes
      if (!isSame || ContentLength !== length) {
        await Body!.transformToWebStream().cancel()
        throw isSame
          ? new SluiceError('unsupported', `The service that holds ${url} does not serve ranges.`)
          : changedObject(url)
      }
      // The SDK tries again only until the answer has begun.
      try {
        return await Body!.transformToByteArray()
      } catch (error) {
        if (tries === TRIES || signal?.aborted) throw error
      }
    }
  })
}

/** An object as a stream that asks only for what is read, in steps that grow. */
export function openObject(connection: Connection, object: ObjectVersion, signal?: AbortSignal): OpenSource {
  let [position, heldFrom, step] = [0, 0, FIRST_STEP]
  let held: Uint8Array = new Uint8Array()
  return {
    compression: [],
    size: object.bytes,
    fraction: () => (object.bytes === 0 ? 1 : position / object.bytes),
    async read(target) {
      let filled = 0
      while (filled < target.length && position < object.bytes) {
        if (position >= heldFrom + held.length) {
          held = await readRange(
            connection,
            object,
            position,
            Math.min(step, object.bytes - position),
            signal,
          )
          heldFrom = position
          step = Math.min(LONGEST_STEP, 2 * step)
        }
        const piece = held.subarray(position - heldFrom, position - heldFrom + target.length - filled)
        target.set(piece, filled)
        filled += piece.length
        position += piece.length
      }
      return filled
    },
    async skip(count) {
      position = Math.min(object.bytes, position + count)
    },
    async close() {},
  }
}
