import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { SluiceError } from '../../../contract/errors.ts'
import type { RunContext } from '../../feeds/kind.ts'
import { jsonDigest } from '../../text/digest.ts'
import { writeWhole } from '../../workspace/durable.ts'
import type { Load } from './load.ts'
import type { Target } from './target.ts'

/** A feed's latest try at an append. */
interface Try {
  at: number
  /** The same for all tries until a run has ended well. */
  series: string
  /** Of the series and the rows. */
  key: string
}

const noteIn = (stateFolder: string): string => join(stateFolder, 'append.json')

const lastTry = (stateFolder: string): Promise<Try | undefined> =>
  readFile(noteIn(stateFolder), 'utf8').then(JSON.parse, () => undefined)

/** The same for the same rows, in any order. */
async function sumOfRows({ rows, columns }: Load): Promise<string> {
  const [[sum]] = await rows.database.rows(
    `SELECT sum(hash(${columns.map(({ given }) => given.text)}))::VARCHAR FROM ${rows.from}`,
    rows.signal,
  )
  return `${rows.count} ${sum}`
}

/** Drops the tables that a feed's killed load has left beside the user's. */
export async function clearAfterKill(target: Target, stateFolder: string): Promise<void> {
  await target.dropStaging?.(stateFolder)
  const last = await lastTry(stateFolder)
  if (!last || !target.dropStaging) return
  // First, since ClickHouse tells by that table whether the rows arrived.
  await target.hasBatch(last.key).then(
    () => target.dropStaging!(last.key),
    () => {},
  )
}

/**
 * Appends, unless a run that did not live to say so has added these very rows. Tells whether they were added now. The
 * database notes them in the same step as it takes them.
 */
export async function appendUnlessThere(
  target: Target,
  load: Load,
  { stateFolder, unfinishedSince = Infinity }: RunContext,
): Promise<boolean> {
  const last = await lastTry(stateFolder)
  const series = last && last.at >= unfinishedSince ? last.series : crypto.randomUUID()
  const key = jsonDigest([series, await sumOfRows(load)])
  const note: Try = { at: Date.now(), series, key }
  await writeWhole(noteIn(stateFolder), (partial) => writeFile(partial, JSON.stringify(note)))
  // Undefined for a user who may add rows, but not keep the table of batches.
  const isThere = await target
    .makeBatchTable()
    .then(() => target.hasBatch(key))
    .catch(() => undefined)
  if (isThere !== undefined) return !isThere && target.appendBatch(load, key)
  if (key === last?.key) {
    await rm(noteIn(stateFolder))
    throw new SluiceError('changed', 'The last run was cut short, and may have added these rows already.', {
      advice: 'Count the table’s rows. If these are not among them, run the feed again.',
    })
  }
  await target.append(load, stateFolder).catch(async (error) => {
    // The server's refusal leaves no doubt.
    if (error instanceof SluiceError) await rm(noteIn(stateFolder))
    throw error
  })
  return true
}
