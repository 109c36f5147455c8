import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { type Bucket, bucketSecrets, newBucket } from '../../contract/feeds/bucket.ts'
import type { SecretNeed } from '../../contract/feeds/feed.ts'
import type { Secrets } from '../feeds/kind.ts'
import { secretsFor } from '../feeds/secrets.ts'
import { Meter } from '../jobs/meter.ts'
import { writeJson } from '../workspace/write-json.ts'
import type { Connection } from './client.ts'
import { Copies, type ObjectVersion } from './copies.ts'
import { bucketNameOf, located } from './locations.ts'

const MAX_DESTINATIONS = 100

export type Transfer = (signal: AbortSignal | undefined, meter: Meter) => Promise<void>

/** How a workspace reaches `s3://` URLs. A recipe names only the URL, so it can choose neither a host nor a key. */
export class Buckets {
  readonly copies: Copies
  /** The window's replaces this one, which knows only the environment. */
  secrets = (needs: SecretNeed[]): Promise<Secrets> => secretsFor(needs)
  /** The window's replaces this one, to show a fetch as a job. */
  transfer = (_title: string, work: Transfer): Promise<void> => work(undefined, new Meter())
  private readonly stores: () => Bucket[]
  private readonly destinationsFile: string

  constructor(home: string, stores: () => Bucket[]) {
    this.copies = new Copies(home)
    this.stores = stores
    this.destinationsFile = join(this.copies.folder, 'destinations.json')
  }

  /** For a job or a command: fetches show on its meter, and keys are those that it was handed, if any. */
  serve(meter: Meter, secrets?: Secrets): void {
    this.transfer = (_, work) => work(undefined, meter)
    if (secrets) this.secrets = async () => secrets
  }

  /** The places that the window last wrote to, the latest first, and then the stores. */
  known(): Bucket[] {
    return [...this.destinations(), ...this.stores()]
  }

  /** As the nearest of `known` above it is reached, or else as any in the same bucket. */
  accessTo(url: string, known = this.known()): Bucket {
    const same = known.filter((other) => bucketNameOf(other.url) === bucketNameOf(url))
    const above = same.filter((other) => `${url}/`.startsWith(`${other.url}/`))
    const [nearest = same[0] ?? newBucket()] = above.sort((a, b) => b.url.length - a.url.length)
    return { ...nearest, url }
  }

  /** To read from: a store's own way counts before that of an output. */
  sourceAccessTo(url: string): Bucket {
    return this.accessTo(url, [...this.stores(), ...this.destinations()])
  }

  remember(given: Bucket): void {
    const bucket = { ...given, url: located(given.url) }
    const others = this.destinations().filter(({ url }) => url !== bucket.url)
    mkdirSync(this.copies.folder, { recursive: true, mode: 0o700 })
    writeJson(this.destinationsFile, [bucket, ...others].slice(0, MAX_DESTINATIONS))
  }

  async connect(bucket: Bucket): Promise<Connection> {
    await checkBucket(bucket)
    return (await import('./client.ts')).connect(bucket, await this.secrets(bucketSecrets(bucket)))
  }

  /** Brings the copies of objects below a prefix up to date. It reaches nothing if they all are. */
  async fetch(bucket: Bucket, objects: ObjectVersion[], title: string): Promise<void> {
    const lacking = objects.filter((object) => !this.copies.has(object))
    if (lacking.length === 0) return
    using connection = await this.connect(bucket)
    const { fetchObjects } = await import('./fetch.ts')
    await this.transfer(title, (signal, meter) =>
      fetchObjects(connection, lacking, this.copies, meter, signal),
    )
  }

  /** Gives the path of a copy of the object as it is now. */
  async fetchOne(bucket: Bucket, name: string): Promise<string> {
    using connection = await this.connect(bucket)
    const object = await (await import('./ranges.ts')).describeObject(connection, name)
    await this.fetch(bucket, [object], name)
    return this.copies.pathOf(object.url)
  }

  private destinations(): Bucket[] {
    return existsSync(this.destinationsFile) ? JSON.parse(readFileSync(this.destinationsFile, 'utf8')) : []
  }
}

const FIELDS: Record<string, string> = { url: 'address', path: 'key file', profile: 'profile’s name' }

export async function checkBucket(bucket: Bucket): Promise<void> {
  const [issue] = (await import('./bucket.ts')).bucketSchema.safeParse(bucket).error?.issues ?? []
  if (!issue) return
  const field = String(issue.path.at(-1))
  throw new SluiceError('usage', `The bucket’s ${FIELDS[field] ?? field} ${issue.message}.`)
}
