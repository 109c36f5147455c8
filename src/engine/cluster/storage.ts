import { chmod, copyFile, mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { type Cluster, storageBucket } from '../../contract/cluster.ts'
import { type Bucket, isBucketUrl } from '../../contract/feeds/bucket.ts'
import type { Secrets } from '../feeds/kind.ts'
import type { ObjectVersion } from '../s3/copies.ts'
import type { BucketStorage } from './bucket-storage.ts'

const MODE_BITS = 0o7777

const isAbsent = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'ENOENT'

/** What is written is never seen torn. Its folder must be there, so that a straggler cannot bring a removed one back. */
async function writeWhole(path: string, write: (staged: string) => Promise<void>): Promise<void> {
  const staged = join(dirname(path), `.${crypto.randomUUID()}`)
  try {
    await write(staged)
    await rename(staged, path)
  } finally {
    await rm(staged, { force: true })
  }
}

/** The desktop and the executors are seldom one user, so whoever may write the folder above may write this one. */
export async function makeSharedFolder(path: string, bits = MODE_BITS): Promise<void> {
  const { mode } = await stat(dirname(path))
  await mkdir(path).then(
    () => chmod(path, mode & bits),
    (error) => (error.code === 'EEXIST' ? undefined : Promise.reject(error)),
  )
}

/** Files that this computer and the executors both reach. A location is a full path or an `s3://` URL. */
export class Storage implements Disposable {
  private readonly buckets: Bucket[]
  private readonly secrets?: Secrets
  private remote?: BucketStorage

  /** Without `secrets`, keys come from the environment. */
  constructor(buckets: Bucket[], secrets?: Secrets) {
    this.buckets = buckets
    this.secrets = secrets
  }

  /** Undefined if there is no such file. */
  async read(location: string): Promise<Buffer | undefined> {
    if (isBucketUrl(location)) return (await this.s3()).read(location)
    return readFile(location).catch((error) => (isAbsent(error) ? undefined : Promise.reject(error)))
  }

  async write(location: string, content: string | Uint8Array): Promise<void> {
    if (isBucketUrl(location)) return (await this.s3()).write(location, content)
    await writeWhole(location, (staged) => writeFile(staged, content))
  }

  async put(file: string, location: string): Promise<void> {
    if (isBucketUrl(location)) return (await this.s3()).put(file, location)
    await writeWhole(location, (staged) => copyFile(file, staged))
  }

  /** As `put`, for a file that is not needed afterwards. */
  async move(file: string, location: string): Promise<void> {
    if (isBucketUrl(location)) return this.put(file, location)
    await rename(file, location).catch((error) =>
      error.code === 'EXDEV' ? this.put(file, location) : Promise.reject(error),
    )
  }

  /** Gives a path to read. An object is copied into `folder`, and must be of that `version` if one is given. */
  async fetch(location: string, folder: string, version?: ObjectVersion): Promise<string> {
    return isBucketUrl(location) ? (await this.s3()).fetch(location, folder, version) : location
  }

  /** The names of a folder's files, apart from those that are being written. */
  async list(folder: string): Promise<string[]> {
    if (isBucketUrl(folder)) return (await this.s3()).list(folder)
    return (await readdir(folder)).filter((name) => !name.startsWith('.'))
  }

  /** Makes the folders `names`, each within the one before, and gives the last. */
  async makeFolder(within: string, ...names: string[]): Promise<string> {
    for (const name of names) {
      within = `${within}/${name}`
      if (!isBucketUrl(within)) await makeSharedFolder(within)
    }
    return within
  }

  /** A file, or a folder with all that it holds. */
  async remove(location: string): Promise<void> {
    if (isBucketUrl(location)) return (await this.s3()).remove(location)
    await rm(location, { recursive: true, force: true, maxRetries: 5 })
  }

  async s3(): Promise<BucketStorage> {
    const { BucketStorage } = await import('./bucket-storage.ts')
    return (this.remote ??= new BucketStorage(this.buckets, this.secrets))
  }

  [Symbol.dispose](): void {
    this.remote?.[Symbol.dispose]()
  }
}

export const storageOf = (cluster: Cluster, secrets: Secrets): Storage =>
  new Storage([storageBucket(cluster) ?? []].flat(), secrets)
