import { join } from 'node:path'
import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3'
import { type Bucket, bucketSecrets } from '../../contract/feeds/bucket.ts'
import type { Secrets } from '../feeds/kind.ts'
import { secretsFor } from '../feeds/secrets.ts'
import { connect, type Connection } from '../s3/client.ts'
import { type ObjectVersion, plainName } from '../s3/copies.ts'
import { fetchRange } from '../s3/fetch.ts'
import { bucketNameOf } from '../s3/locations.ts'
import { listObjects } from '../s3/objects.ts'
import { deleteObjects } from '../s3/publish.ts'
import { describeObject } from '../s3/ranges.ts'
import { upload } from '../s3/upload.ts'

/** The half of `Storage` that is in S3. A bucket is reached as the first of `buckets` that lies in it. */
export class BucketStorage implements Disposable {
  private readonly buckets: Bucket[]
  private readonly secrets?: Secrets
  private readonly connections = new Map<string, Connection>()

  constructor(buckets: Bucket[], secrets?: Secrets) {
    this.buckets = buckets
    this.secrets = secrets
  }

  /** A connection to the whole bucket, and the URL's key in it. */
  async reach(url: string): Promise<[Connection, string]> {
    const name = bucketNameOf(url)
    const root = `s3://${name}`
    const bucket = { ...this.buckets.find((each) => bucketNameOf(each.url) === name)!, url: root }
    const secrets = this.secrets ?? (await secretsFor(bucketSecrets(bucket)))
    if (!this.connections.has(name)) this.connections.set(name, connect(bucket, secrets))
    return [this.connections.get(name)!, url.slice(root.length + 1)]
  }

  async read(url: string): Promise<Buffer | undefined> {
    const [{ client, at, attempt }, key] = await this.reach(url)
    return attempt('read', key, () =>
      client.send(new GetObjectCommand(at(key))).then(
        async ({ Body }) => Buffer.from(await Body!.transformToByteArray()),
        (error) => (error.name === 'NoSuchKey' ? undefined : Promise.reject(error)),
      ),
    )
  }

  async write(url: string, Body: string | Uint8Array): Promise<void> {
    const [{ client, at, attempt }, key] = await this.reach(url)
    await attempt('write', key, () => client.send(new PutObjectCommand({ ...at(key), Body })))
  }

  async put(file: string, url: string): Promise<void> {
    await upload(...(await this.reach(url)), file)
  }

  async fetch(url: string, folder: string, version?: ObjectVersion): Promise<string> {
    const [connection, key] = await this.reach(url)
    const object = version ?? (await describeObject(connection, key))
    const path = join(folder, plainName(key))
    await fetchRange(connection, object, [0, object.bytes], path)
    return path
  }

  async list(folder: string): Promise<string[]> {
    const [connection, key] = await this.reach(folder)
    const pages = await Array.fromAsync(listObjects(connection, `${key}/`))
    return pages.flat().map((object) => object.key.slice(key.length + 1))
  }

  async remove(url: string): Promise<void> {
    const [connection, key] = await this.reach(url)
    await deleteObjects(connection, [...(await this.list(url)).map((name) => `${key}/${name}`), key])
  }

  [Symbol.dispose](): void {
    for (const connection of this.connections.values()) connection[Symbol.dispose]()
  }
}
