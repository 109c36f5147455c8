import { promisify } from 'node:util'
import { gunzip, type Zlib } from 'node:zlib'
import type { UnpackedSize } from '../../../contract/catalog.ts'
import type { Source } from '../../../contract/recipe.ts'
import type { Unpackers } from '../unpackers.ts'
import { gzip } from '../codecs/zlib.ts'
import { openFile } from '../file.ts'
import { listMembers, openSource, outerLayerOf } from '../open.ts'
import { type Outermost, withOutermost } from '../outermost.ts'
import { take } from '../reading.ts'
import type { OpenSource } from '../stream.ts'
import { storedSize } from './stored.ts'

export interface SizedFile {
  path: string
  bytes: number
}

export interface Measuring {
  pool: Unpackers
  /** How much work one file may take, in bytes unpacked from gzip. Infinity makes every size exact. */
  allowance: number
  /** The work done so far, in the same unit. */
  spent: number
  /** By the ending of their names: how many files were seen to hold content inside one codec, and none otherwise. */
  sightings: Map<string, number>
  signal?: AbortSignal
}

const STEP_BYTES = 1 << 20
/** Never read, so all can share it. */
const scratch = Buffer.allocUnsafe(STEP_BYTES)
/** Against gzip. */
const SLOWNESS: Partial<Record<string, number>> = { bzip2: 8, xz: 3, lzma: 3, lzma2: 3 }
const READING_SPEEDUP = 16
/** What opening a file, an archive's index, and a decoder each cost. */
const [FILE_COST, INDEX_COST, DECODER_COST] = [24 << 10, 128 << 10, 1 << 20]
/** Looking inside a codec makes it run some way ahead. */
const NESTING_COST = 4 << 20
const [MAX_SMALL_GZIP, MAX_SMALL_OUTPUT] = [128 << 10, 4 << 20]
const ENOUGH_SIGHTINGS = 3
const GZIP_WRAP = 2 ** 32
/** A stated size is believed if it is this close to what a sample suggests. */
const PLAUSIBLE_FACTOR = 1.5
const PACKED_NAME = /\.(gz|bz2|xz|zst)$/i

/** Unpacks a stream and keeps nothing. If the allowance ends first, the rest is taken to be like the start. */
async function unpack(stream: OpenSource, measuring: Measuring): Promise<UnpackedSize> {
  const slowness = Math.max(1, ...stream.compression.map((codec) => SLOWNESS[codec] ?? 1))
  measuring.spent += DECODER_COST
  for (let bytes = 0; ;) {
    measuring.signal?.throwIfAborted()
    const count = await stream.read(scratch)
    bytes += count
    measuring.spent += count * slowness
    if (count < STEP_BYTES) return { bytes, isExact: true }
    if (bytes * slowness >= measuring.allowance && stream.fraction() > 0)
      return { bytes: Math.round(bytes / stream.fraction()), isExact: false }
  }
}

async function unpackSource(source: Source, measuring: Measuring): Promise<UnpackedSize> {
  const stream = await openSource(source, measuring.pool)
  try {
    return stream.size === null ? await unpack(stream, measuring) : { bytes: stream.size, isExact: true }
  } finally {
    await stream.close()
  }
}

/** An index gives the size of each member, but not what a member that is itself compressed holds. */
async function measureMembers(path: string, measuring: Measuring): Promise<UnpackedSize> {
  const members = (await listMembers(path, measuring.pool)) ?? []
  measuring.spent += INDEX_COST
  const lastChance = measuring.spent + measuring.allowance
  const total = { bytes: 0, isExact: true }
  let ratio = 1
  for (const { name, bytes } of members) {
    const isPacked = PACKED_NAME.test(name)
    if (isPacked && measuring.spent <= lastChance) {
      const size = await unpackSource({ path, member: name }, measuring)
      ratio = size.bytes / (bytes || 1)
      total.bytes += size.bytes
      total.isExact &&= size.isExact
    } else {
      total.bytes += Math.round((bytes ?? 0) * (isPacked ? ratio : 1))
      total.isExact &&= !isPacked
    }
  }
  return total
}

async function measureCompressed(
  path: string,
  { stream, packedBytes, holds }: Outermost,
  measuring: Measuring,
): Promise<UnpackedSize> {
  const [codec] = stream.compression
  measuring.spent += INDEX_COST + (codec === 'zstd' ? packedBytes / READING_SPEEDUP : 0)
  const stated = (): Promise<UnpackedSize | null> =>
    storedSize(path, codec, packedBytes, measuring.allowance * READING_SPEEDUP, measuring.signal)
  const early = codec === 'gzip' ? null : await stated()
  if (holds !== 'content') measuring.spent += NESTING_COST
  if (early?.isExact && (holds === 'content' || early.bytes > measuring.allowance))
    return { bytes: early.bytes, isExact: holds === 'content' }
  const sampled = await unpack(stream, measuring)
  // A tar also holds its headers, and has now shown itself small enough to list.
  if (sampled.isExact) return holds === 'content' ? sampled : measureMembers(path, measuring)
  const hint = (codec === 'gzip' ? await stated() : early)?.bytes ?? 0
  const wraps = codec === 'gzip' ? Math.max(0, Math.round((sampled.bytes - hint) / GZIP_WRAP)) : 0
  const bytes = hint + wraps * GZIP_WRAP
  const isPlausible = Math.max(bytes / sampled.bytes, sampled.bytes / bytes) < PLAUSIBLE_FACTOR
  return isPlausible ? { bytes, isExact: false } : sampled
}

/** A few calls, where streams would spend most of the time on their buffers. Null if it needs a closer look. */
async function measureSmall(path: string, measuring: Measuring): Promise<UnpackedSize | null> {
  const file = await openFile(path)
  const packed = await take(file, Math.min(file.size, MAX_SMALL_GZIP)).finally(() => file.close())
  // It may have grown since it was listed.
  if (packed.length < file.size) return null
  const layer = outerLayerOf(packed)
  if (layer !== gzip) return layer ? null : { bytes: packed.length, isExact: true }
  const options = { info: true, maxOutputLength: MAX_SMALL_OUTPUT, chunkSize: 8 * packed.length + 64 }
  const result = await promisify(gunzip)(packed, options).catch(() => null)
  if (!result) return null
  const { buffer, engine } = result as unknown as { buffer: Buffer; engine: Zlib }
  measuring.spent += FILE_COST + buffer.length
  return engine.bytesWritten < packed.length || outerLayerOf(buffer)
    ? null
    : { bytes: buffer.length, isExact: true }
}

/** The size of a file without its archives and codecs. Nothing is written, and codecs run on other threads. */
export async function measureFile({ path, bytes }: SizedFile, measuring: Measuring): Promise<UnpackedSize> {
  measuring.spent += FILE_COST
  const isSmall = bytes <= (path.endsWith('.gz') ? MAX_SMALL_GZIP : FILE_COST)
  const small = isSmall && (await measureSmall(path, measuring))
  if (small) return small
  // Starting xz costs far more than reading its index, so a few files speak for all whose names end alike.
  const ending = /(\.[a-z]+)?\.(xz|zst)$/i.exec(path)?.[0]
  const { sightings, allowance, pool } = measuring
  const looksInside = !ending || allowance === Infinity || (sightings.get(ending) ?? 0) < ENOUGH_SIGHTINGS
  const measure = async (outermost: Outermost): Promise<UnpackedSize> => {
    const { stream, packedBytes, holds } = outermost
    if (ending) sightings.set(ending, holds === 'content' ? (sightings.get(ending) ?? 0) + 1 : -Infinity)
    if (holds === 'codec') return unpackSource({ path }, measuring)
    if (stream.compression.length > 0) return measureCompressed(path, outermost, measuring)
    return holds === 'content' ? { bytes: packedBytes, isExact: true } : measureMembers(path, measuring)
  }
  return withOutermost(path, pool, measure, looksInside)
}
