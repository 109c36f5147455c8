import { writeFile } from 'node:fs/promises'
import { hostname } from 'node:os'
import { join } from 'node:path'
import type { Preview } from '../../../contract/dataset.ts'
import { toFailure } from '../../../contract/errors.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import { openSource } from '../../bytes/open.ts'
import { closingOnFailure, peek } from '../../bytes/reading.ts'
import type { OpenSource } from '../../bytes/stream.ts'
import { SIGNATURE_BYTES, typedFormatOf } from '../../formats/recognise.ts'
import type { Opening } from '../../formats/text-format.ts'
import { Hindsight } from '../../ingest/hindsight.ts'
import type { FileReading } from '../../ingest/lot.ts'
import { previewOf } from '../../ingest/preview.ts'
import { Readers } from '../../ingest/readers.ts'
import { isBlank, readingOf } from '../../ingest/text-source.ts'
import { atOnce } from '../../jobs/at-once.ts'
import { inlinePool } from '../../threads/pool.ts'
import type { Attempt } from './protocol.ts'
import type { SharedFile } from './shares.ts'
import { type Common, jobOf, requireSeen } from './sources.ts'

const FILES_AT_ONCE = 8

/** The first file of text that holds something, by which the others are read. */
export interface FirstFile {
  place: number
  reading: FileReading
  opening?: Opening
  preview: Preview
}

interface Check {
  /** Those that this task must find. */
  files?: SharedFile[]
  /** All of the job's, for the task that looks at the first. */
  all?: SharedFile[]
  /** A folder that it must be able to write. */
  output?: string
}

interface Checked {
  host: string
  /** Why it cannot write the output. */
  unwritable?: string
  isTyped?: boolean
  first?: FirstFile
}

/** An object is fetched whole only if its start does not do. */
async function openStart({ object, source }: SharedFile, attempt: Attempt): Promise<OpenSource> {
  if (!object) return openSource(source, inlinePool)
  const [connection] = await (await attempt.storage.s3()).reach(object.url)
  const { openObjectStart } = await import('../../s3/starts.ts')
  const whole = async (): Promise<OpenSource> =>
    openSource({ ...source, path: await attempt.fetch(object.url, object) }, inlinePool)
  if (source.member) return whole()
  return openObjectStart(connection, object, join(await attempt.newFolder(), 'start')).catch((error) =>
    toFailure(error).kind === 'limit' ? whole() : Promise.reject(error),
  )
}

async function lookAtFirst(
  common: Common,
  files: SharedFile[],
  attempt: Attempt,
): Promise<Omit<Checked, 'host'>> {
  for (const [place, file] of files.entries()) {
    if (file.size === 0) continue
    if (!file.object) await requireSeen(file)
    const raw = await openStart(file, attempt)
    const [start, opened] = await closingOnFailure(raw, () => peek(raw, SIGNATURE_BYTES))
    if (typedFormatOf(start)) return opened.close().then(() => ({ isTyped: true }))
    await using job = await jobOf(common, [{ ...file, size: 0 }], attempt)
    const hindsight = new Hindsight(common.options)
    const first = await new Readers({ ...job, opened }, hindsight).withSource(0, async (source) => {
      if (isBlank(source)) return undefined
      const reading = readingOf(source)
      hindsight.presetAsText(reading.textColumns)
      return { place, reading, opening: source.probe.opening, preview: previewOf(source, hindsight.options) }
    })
    if (first) return { first }
  }
  return {}
}

/** Shows that an executor runs the engine, writes the storage and reads the sources, before any work is begun. */
async function check(
  common: Common | undefined,
  { files = [], all, output }: Check,
  attempt: Attempt,
): Promise<Checked> {
  const trial = join(await attempt.newFolder(), 'trial')
  await writeFile(trial, '')
  await attempt.keep(trial)
  const location = `${output}/.trial-${crypto.randomUUID()}`
  try {
    if (output) await attempt.storage.put(trial, location).then(() => attempt.storage.remove(location))
  } catch (error) {
    const { kind, message } = toFailure(error)
    const isUnseen = kind === 'not-found' && !isBucketUrl(location)
    return { host: hostname(), unwritable: isUnseen ? 'It does not see that folder.' : message }
  }
  await atOnce(files, FILES_AT_ONCE, undefined, async (file) => {
    if (!file.object) return requireSeen(file)
    const [connection] = await (await attempt.storage.s3()).reach(file.object.url)
    await (await import('../../s3/ranges.ts')).readRange(connection, file.object, 0, Math.min(1, file.size))
  })
  return { host: hostname(), ...(all && (await lookAtFirst(common!, all, attempt))) }
}

export const checkTasks = { check }
