import { availableParallelism } from 'node:os'
import { promisify } from 'node:util'
import { zstdCompress } from 'node:zlib'
import type { Estimate, UnpackedSize } from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import { openStart } from '../bytes/outermost.ts'
import { take } from '../bytes/reading.ts'
import { measureFile, type Measuring, type SizedFile as LocalFile } from '../bytes/sizes/measure.ts'
import { type Pool, threadPool } from '../threads/pool.ts'
import { spread } from './spread.ts'

/** The work of a quick estimate, and the least and most of it for one file, in bytes unpacked from gzip. */
const [QUICK_WORK, LEAST_SAMPLE, MOST_SAMPLE] = [96 << 20, 4 << 20, 16 << 20]
/** So many unreadable files use up a quick estimate's work. */
const MAX_FAILURES = 200
/** And so many that are asked of a bucket. */
const MAX_REMOTE = 4
const PACKED_KIND = /\.(gz|tgz|bz2|xz|zst|zip|7z)$/i

const [SQUEEZED_FILES, SQUEEZED_BYTES] = [3, 1 << 18]
/** Tables of logs, flights and dumps measure up to 1.4 times the size of their text under zstd. */
const TABLE_FACTOR = 2
/** Of the text's size. A file's start may repeat itself more than the rest does. */
const LEAST_TABLE_SHARE = 0.05
/** For files that cannot be looked at. */
const USUAL_SHARE = 0.3
/** The old table stays until a widened or updated one is whole. */
const COPIES = 2
const [BYTES_PER_FILE, SPARE_BYTES] = [2 << 10, 16 << 20]

interface SizedFile extends LocalFile {
  /** For one that is not on this computer yet. */
  measureRemotely?(): Promise<UnpackedSize>
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/** One item of each list in turn. */
function* inTurn<Item>(lists: Generator<Item>[]): Generator<Item> {
  for (let list = lists.shift(); list; list = lists.shift()) {
    const { done, value } = list.next()
    if (done) continue
    yield value
    lists.push(list)
  }
}

/** Measures files until the work is used up. Only an exact measurement fails for a file that cannot be read. */
async function measureFiles(
  queue: Generator<SizedFile>,
  measuring: Measuring,
  exact: boolean,
): Promise<Map<SizedFile, UnpackedSize>> {
  const sizes = new Map<SizedFile, UnpackedSize>()
  // Leaving the loop ends the queue for all.
  const work = async (): Promise<void> => {
    for (const file of queue) {
      try {
        measuring.signal?.throwIfAborted()
        if (file.measureRemotely) measuring.spent += QUICK_WORK / MAX_REMOTE
        sizes.set(file, await (file.measureRemotely?.() ?? measureFile(file, measuring)))
      } catch (error) {
        if (exact || measuring.signal?.aborted) throw error
        measuring.spent += QUICK_WORK / MAX_FAILURES
      }
      if (!exact && measuring.spent > QUICK_WORK) return
    }
  }
  const stop = new AbortController()
  measuring.signal = AbortSignal.any([stop.signal, measuring.signal ?? []].flat())
  await Promise.allSettled(
    Array.from({ length: availableParallelism() + 1 }, () => work().catch((error) => stop.abort(error))),
  )
  stop.signal.throwIfAborted()
  return sizes
}

/** Files that were not measured are taken to be packed like those that were. */
function extrapolate(files: SizedFile[], sizes: Map<SizedFile, UnpackedSize>): number {
  const measured = files.filter((file) => sizes.has(file))
  const unpacked = sum(measured.map((file) => sizes.get(file)!.bytes))
  const [packed, all] = [measured, files].map((some) => sum(some.map(({ bytes }) => bytes)))
  return packed > 0 ? unpacked + Math.round((all - packed) * (unpacked / packed)) : unpacked + all
}

/** How much of their size the starts of some files keep under zstd. */
async function squeezedShare(files: SizedFile[], pool: Pool): Promise<number> {
  const squeeze = async ({ path }: SizedFile): Promise<[number, number]> => {
    const stream = await openStart({ path }, pool)
    const start = await take(stream, SQUEEZED_BYTES).finally(() => stream.close())
    return [start.length, (await promisify(zstdCompress)(start)).length]
  }
  const results = await Promise.allSettled(files.map(squeeze))
  const pairs = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
  const before = sum(pairs.map(([length]) => length))
  return before > 0 ? sum(pairs.map(([, length]) => length)) / before : USUAL_SHARE
}

/**
 * What files hold once unpacked, and the room that their table may need. Unless `exact` is set, the work is bounded
 * whatever their number and size, and the result says whether it is exact all the same.
 */
export async function estimateFiles(
  files: SizedFile[],
  exact: boolean,
  signal?: AbortSignal,
): Promise<Pick<Estimate, 'unpacked' | 'neededBytes'>> {
  const filled = files.filter(({ bytes }) => bytes > 0).sort((a, b) => b.bytes - a.bytes)
  // Names only tell which files are likely to be packed alike.
  const kinds = [
    ...Map.groupBy(filled, ({ path }) => PACKED_KIND.exec(path.slice(-4))?.[1].toLowerCase()).values(),
  ]
  const allowance = exact
    ? Infinity
    : Math.min(MOST_SAMPLE, Math.max(LEAST_SAMPLE, QUICK_WORK / filled.length))
  const pool = threadPool(undefined, false)
  try {
    const sizes = await measureFiles(
      inTurn(kinds.map(spread)),
      { pool, allowance, spent: 0, sightings: new Map(), signal },
      exact,
    )
    const bytes = sum(kinds.map((kind) => extrapolate(kind, sizes)))
    const isExact = sizes.size === filled.length && sizes.values().every((size) => size.isExact)
    const share = await squeezedShare([...spread(filled).take(SQUEEZED_FILES)], pool)
    signal?.throwIfAborted()
    const tableBytes = bytes * Math.min(1, Math.max(LEAST_TABLE_SHARE, TABLE_FACTOR * share))
    const neededBytes = Math.ceil(COPIES * (tableBytes + filled.length * BYTES_PER_FILE) + SPARE_BYTES)
    return { unpacked: { bytes, isExact }, neededBytes }
  } catch (error) {
    throw signal?.aborted ? new SluiceError('cancelled', 'Measuring the files was cancelled.') : error
  } finally {
    await pool.close()
  }
}
