import { createReadStream, createWriteStream } from 'node:fs'
import { mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { pack } from 'tar-stream'
import { SluiceError } from '../../../contract/errors.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import type { Meter } from '../../jobs/meter.ts'
import { buildKit, PLATFORM } from './kit.ts'

async function archive(kit: string, path: string): Promise<void> {
  const tar = pack()
  async function addAll(): Promise<void> {
    for (const entry of await readdir(kit, { recursive: true, withFileTypes: true })) {
      const file = join(entry.parentPath, entry.name)
      if (!entry.isFile()) continue
      const { size, mode } = await stat(file)
      await pipeline(createReadStream(file), tar.entry({ name: relative(dirname(kit), file), size, mode }))
    }
    tar.finalize()
  }
  await Promise.all([pipeline(tar, createGzip({ level: 1 }), createWriteStream(path)), addAll()])
}

/** Puts this release's kit into a folder of kits, or makes a `.tar.gz` to unpack in one. Gives its path. */
export async function prepareKit(target: string, meter: Meter, signal?: AbortSignal): Promise<string> {
  if (process.platform !== 'linux' || isBucketUrl(target)) {
    const fault = isBucketUrl(target)
      ? 'No program runs from S3.'
      : `This is ${PLATFORM}, and has no Node or libraries for Linux.`
    throw new SluiceError('unsupported', fault, {
      advice: 'Run it on a machine like the executors’, with a folder or a .tar.gz as the target.',
    })
  }
  if (!/\.(tar\.gz|tgz)$/.test(target)) return buildKit(target, meter, signal)
  const staging = await mkdtemp(join(dirname(target), '.sluice-kit-'))
  try {
    await archive(await buildKit(staging, meter, signal), join(staging, 'archive'))
    signal?.throwIfAborted()
    await rename(join(staging, 'archive'), target)
  } finally {
    await rm(staging, { recursive: true, force: true })
  }
  return target
}
