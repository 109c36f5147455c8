import { SluiceError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { TEXT_FORMATS } from '../formats/table.ts'
import { type Encoding, findEncoding, isScannable, UTF8 } from '../text/encoding.ts'
import { countByte } from '../text/search.ts'
import type { Pool } from '../threads/pool.ts'
import { chunkRequest } from './chunk-request.ts'
import { type Chunk, ChunkReader, roomBeside, type SharedBuffers } from './chunks.ts'
import type { ChunkResult } from './encode-chunk.ts'
import { StartOver } from './hindsight.ts'
import type { Knowledge } from './scanned-chunk.ts'
import { recordLimit, type TextSource } from './text-source.ts'
import { formatCount } from '../text/words.ts'

export interface Pass {
  source: TextSource
  options: ReadOptions
  pool: Pool
  buffers: SharedBuffers
  /** The caller keeps it current as results arrive. */
  known: Knowledge
  countValues: boolean
  isMerge: boolean
  codePage?: Encoding
  /** Overrides the size that suits the source. */
  chunkBytes?: number
}

/** Enough to scan the same text again in the same way. */
export interface Span {
  offset: number
  length: number
  isLast: boolean
  state: string
}

/** A chunk becomes a row group, and these are sizes that readers of Parquet do well with. */
const MAX_CHUNK_BYTES = 32 << 20
const MIN_CHUNK_BYTES = 1 << 20
const LINES_PER_CHUNK = 350_000
/** Each column of each chunk has a fixed cost, which matters in a very wide table. */
const FEWEST_LINES = 5000
/** Large chunks spread the cost of their dictionaries. Without those, one that stays in cache is quicker. */
const VARIED_CHUNK_BYTES = 10 << 20
const FIRST_CHUNK_BYTES = 4 << 20
/** Columns that were too varied for a dictionary get another try this often. */
const RETRY_VARIED = 32

function cutShort(line: number): SluiceError {
  const message = `What is open on line ${formatCount(line)} is never closed, so the file is cut short.`
  return new SluiceError('damaged', message, { advice: 'Download or export it again.' })
}

function chunkSizes({ head, probe, stream }: TextSource, threads: number): { least: number; most: number } {
  const sample = Math.min(head.bytes.length, 1 << 17)
  const lineBytes = probe.rowBytes ?? sample / (1 + countByte(head.bytes, 0, sample, probe.lineEnd))
  const bytesFor = (lines: number, floor: number): number =>
    Math.min(MAX_CHUNK_BYTES, Math.max(floor, Math.round(lineBytes * lines)))
  const least = bytesFor(FEWEST_LINES, FIRST_CHUNK_BYTES)
  // Where even the smallest chunks are large, each thread gets as many of them.
  const share = (stream.size ?? 0) / threads
  const even = Math.ceil(share / Math.ceil(share / least) + lineBytes)
  return {
    least: least > FIRST_CHUNK_BYTES && share > 0 ? Math.max(FIRST_CHUNK_BYTES, even) : least,
    most: bytesFor(LINES_PER_CHUNK, MIN_CHUNK_BYTES),
  }
}

function start(pass: Pass, chunk: Chunk, state: string, known: Knowledge = pass.known): Promise<ChunkResult> {
  const result = pass.pool.run('encodeChunk', {
    ...chunkRequest(pass.source, { ...chunk, state }, pass.options, known),
    countValues: pass.countValues,
    isOneOfMany: pass.isMerge,
    room: roomBeside(chunk.bytes),
  })
  // A result that is found to be based on a wrong cut is never awaited.
  result.catch(() => {})
  return result
}

async function settleEncoding({ source, codePage }: Pass, chunk: Chunk): Promise<void> {
  if (source.encoding) return
  // A chunk that found no record boundary may end inside a character.
  const endsCleanly = chunk.isLast || chunk.bytes.at(-1)! < 0x80
  source.encoding = (await findEncoding(chunk.bytes, endsCleanly, codePage)) ?? (endsCleanly ? null : UTF8)
  // Such text has to be decoded before it is scanned.
  if (source.encoding && !isScannable(source.encoding.name)) throw new StartOver()
}

/** Chunks with their scans under way, each begun on the guess that the cut before it was a record boundary. */
async function* scansAhead(
  pass: Pass,
): AsyncGenerator<{ chunk: Chunk; state: string; result: Promise<ChunkResult> }> {
  const { source, pool } = pass
  const reader = new ChunkReader(source.stream, pass.buffers)
  const { least, most } = chunkSizes(source, pool.size)
  const capacity = pass.chunkBytes ?? most
  const cut = (bytes: Buffer): number => TEXT_FORMATS[source.format].cut(bytes, source.probe.plan)
  const ahead = []
  for (let index = 0, offset = 0; ; index++) {
    // Smaller chunks at the start get every thread going sooner, and at the end let them finish together.
    const left = ((source.stream.size ?? Infinity) - offset) / pool.size
    const paced = pool.size === 1 ? capacity : index < 2 * pool.size ? 0 : Math.ceil(left * 0.6)
    const wanted = Math.min(paced, pass.known.varied.size > 0 ? VARIED_CHUNK_BYTES : capacity)
    const chunk = await reader.next(Math.min(capacity, Math.max(least, wanted)), cut)
    if (!chunk) break
    offset += chunk.bytes.length
    await settleEncoding(pass, chunk)
    const state = index === 0 ? '' : source.probe.stateAtCut
    const known =
      index % RETRY_VARIED === RETRY_VARIED - 1 ? { ...pass.known, varied: new Set<string>() } : pass.known
    ahead.push({ chunk, state, result: start(pass, chunk, state, known) })
    if (ahead.length > pool.size || pool.size === 1) yield ahead.shift()!
  }
  yield* ahead
}

/**
 * Encodes all of a source, in order. A scan that did not end where the next one began hands on the rest of its
 * text, and that next chunk is scanned again with it.
 */
export async function* firstPass(
  pass: Pass,
): AsyncGenerator<{ result: ChunkResult; span: Span; firstLine: number }> {
  const { buffers } = pass
  let [state, offset, line] = ['', 0, pass.source.firstLine]
  let carried: Buffer[] = []
  let [carriedBytes, triedBytes] = [0, 0]
  for await (const ahead of scansAhead(pass)) {
    const { isLast } = ahead.chunk
    let { bytes } = ahead.chunk
    let scanning = ahead.result
    if (carriedBytes > 0 || state !== ahead.state) {
      await scanning.catch(() => {})
      carried.push(Buffer.from(bytes))
      carriedBytes += bytes.length
      buffers.release(bytes)
      // Waiting for the text to double keeps one long record from being scanned over and over.
      if (!isLast && carriedBytes < Math.min(triedBytes * 2, LIMITS.recordBytes)) continue
      bytes = buffers.take(carriedBytes)
      carried.reduce((at, piece) => at + piece.copy(bytes, at), 0)
      scanning = start(pass, { bytes, isLast }, state)
    }
    for (;;) {
      const result = await scanning
      if (result.overlong !== undefined) throw recordLimit(line + result.overlong)
      yield { result, span: { offset, length: bytes.length, isLast, state }, firstLine: line }
      state = result.state
      offset += result.consumed
      line += result.lineCount
      bytes = bytes.subarray(result.consumed)
      if (!result.full) break
      scanning = start(pass, { bytes, isLast }, state)
    }
    if (bytes.length > LIMITS.recordBytes) throw recordLimit(line)
    if (isLast && (bytes.length > 0 || state !== '')) throw cutShort(line)
    carried = [Buffer.from(bytes)]
    carriedBytes = triedBytes = bytes.length
    buffers.release(bytes)
  }
}

/** Encodes some spans of the first pass again, in order. */
export async function* secondPass(pass: Pass, spans: Span[]): AsyncGenerator<ChunkResult> {
  const reader = new ChunkReader(pass.source.stream, pass.buffers)
  const ahead: { bytes: Buffer; result: Promise<ChunkResult> }[] = []
  for (const [index, { offset, length, isLast, state }] of spans.entries()) {
    const bytes = await reader.reread(offset, length, ahead.at(-1)?.bytes ?? null)
    ahead.push({ bytes, result: start(pass, { bytes, isLast }, state) })
    while (ahead.length > (index === spans.length - 1 ? 0 : pass.pool.size)) {
      const done = ahead.shift()!
      yield await done.result
      pass.buffers.release(done.bytes)
    }
  }
}
