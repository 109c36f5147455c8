// An executor's view of the sources.

import { open } from 'node:fs/promises'
import { hostname } from 'node:os'
import { SluiceError, toFailure } from '../../../contract/errors.ts'
import type { TextIngest } from '../../ingest/ingest-text.ts'
import { atOnce } from '../../jobs/at-once.ts'
import { inlinePool, threadPool } from '../../threads/pool.ts'
import type { Attempt } from './protocol.ts'
import { loadOf, type SharedFile } from './shares.ts'

const FILES_AT_ONCE = 4
/** Some file systems keep times only so finely. */
const CLOCK_GRAIN_MS = 2000
/** Less than this is read before a thread could start. */
const SMALL_BYTES = 1 << 20

/** What all of an ingest's tasks are told. */
export type Common = Pick<TextIngest, 'options' | 'isMerge' | 'countValues'>

/** Fails unless this machine can read the very file that the desktop means. */
export async function requireSeen({ source: { path }, size, modifiedAt }: SharedFile): Promise<void> {
  const advice = 'Keep the sources in S3, or in a folder that has the same path on every machine.'
  await using file = await open(path).catch((error) => {
    const cause = error.code === 'ENOENT' ? 'does not see' : 'may not read'
    if (toFailure(error).kind === 'internal') throw error
    throw new SluiceError('unsupported', `The executor ${hostname()} ${cause} ${path}.`, { advice })
  })
  const found = await file.stat()
  if (found.size === size && Math.abs(found.mtimeMs - modifiedAt!) <= CLOCK_GRAIN_MS) return
  throw new SluiceError('changed', `${path} is not the same on the executor ${hostname()} as it was here.`, {
    advice: `If it is being written, wait until it is whole. ${advice}`,
  })
}

/** The files with paths on this machine, to which objects are copied. */
export async function withinReach(files: SharedFile[], { fetch }: Attempt): Promise<SharedFile[]> {
  const reached = [...files]
  await atOnce(files.entries(), FILES_AT_ONCE, undefined, async ([place, file]) => {
    const { object, source } = file
    if (object) reached[place] = { ...file, source: { ...source, path: await fetch(object.url, object) } }
    else await requireSeen(file)
  })
  return reached
}

/** The ingest of some files as the desktop would run it, on the task's threads. */
export async function jobOf(
  common: Common,
  files: SharedFile[],
  { threads, meter, newFolder }: Attempt,
): Promise<TextIngest & AsyncDisposable> {
  const pool = loadOf({ files }).bytes < SMALL_BYTES ? inlinePool : threadPool(undefined, threads > 1)
  return {
    ...common,
    files,
    pool,
    meter,
    folder: await newFolder(),
    [Symbol.asyncDispose]: () => pool.close(),
  }
}
