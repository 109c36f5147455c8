import { ListObjectsV2Command } from '@aws-sdk/client-s3'
import { SluiceError } from '../../contract/errors.ts'
import { type Bucket, bucketLabel } from '../../contract/feeds/bucket.ts'
import type { Secrets } from '../feeds/kind.ts'
import { connect, type Connection } from './client.ts'

export interface ListedObject {
  /** Below the bucket's prefix. */
  key: string
  bytes: number
  /** Milliseconds since 1970. */
  modifiedAt: number
  etag: string
}

/** The objects whose keys begin with `start`, a page at a time. */
export async function* listObjects(
  { bucket, client, at, attempt }: Connection,
  start = '',
  { signal, pageSize }: { signal?: AbortSignal; pageSize?: number } = {},
): AsyncGenerator<ListedObject[]> {
  const { Bucket, Key: Prefix } = at(start)
  const skipped = at('').Key.length
  let token: string | undefined
  do {
    // XML cannot hold every character that a key can.
    const request = {
      Bucket,
      Prefix,
      ContinuationToken: token,
      MaxKeys: pageSize,
      EncodingType: 'url' as const,
    }
    const page = await attempt('list', start, () =>
      client.send(new ListObjectsV2Command(request), { abortSignal: signal }),
    )
    const next = page.IsTruncated ? page.NextContinuationToken : undefined
    if (page.Name === undefined || (page.IsTruncated && (!next || next === token)))
      throw new SluiceError(
        'unsupported',
        `The listing of ${bucketLabel(bucket)} is not one that S3 would give.`,
        { advice: 'Check the endpoint.' },
      )
    yield (page.Contents ?? []).map(({ Key = '', Size = 0, LastModified, ETag = '' }) => ({
      key: (page.EncodingType ? decodeURIComponent(Key.replaceAll('+', ' ')) : Key).slice(skipped),
      bytes: Size,
      modifiedAt: LastModified?.getTime() ?? 0,
      etag: ETag,
    }))
    token = next
  } while (token)
}

/** For a connection test: lists one object and changes nothing. Gives what it found, in a sentence. */
export async function testBucket(bucket: Bucket, secrets: Secrets, signal?: AbortSignal): Promise<string> {
  using connection = connect(bucket, secrets)
  const { value } = await listObjects(connection, '', { signal, pageSize: 1 }).next()
  return `Reached ${bucketLabel(bucket)}, which ${value.length > 0 ? 'holds objects' : 'is empty'}.`
}
