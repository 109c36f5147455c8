import { isDeepStrictEqual } from 'node:util'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { openWhole, readRest } from '../bytes/whole.ts'
import type { Earlier } from '../formats/text-format.ts'
import { findEncoding, isScannable } from '../text/encoding.ts'
import { Sink } from '../text/sink.ts'
import { inlineUnpackers } from '../bytes/unpackers.ts'
import { chunkRequest } from './chunk-request.ts'
import { type ChunkResult, encodeChunk } from './encode-chunk.ts'
import type { FileReading } from './lot.ts'
import type { Knowledge } from './scanned-chunk.ts'
import { isBlank, probeText, readingOf, type TextSource } from './text-source.ts'

/** A file with more text than this is better cut into chunks. */
const MAX_TEXT_BYTES = 24 << 20
/** A row group numbers its files in 16 bits, and a change to one has them all read again. */
const MAX_SHARING_FILES = 4096

export interface SmallFilesRequest {
  /** `settled` goes over the options, for this file. */
  files: { source: Source; name: string; settled?: ReadOptions }[]
  options: ReadOptions
  earlier: Earlier
  known: Knowledge
  countValues: boolean
  /** Neighbours with one layout share a row group, up to this much text. */
  sharedBytes: number
}

/** Some files that follow each other, and their row group. Empty files have no reading, and alone give no result. */
export interface Piece {
  files: { reading: FileReading | null; firstLine: number }[]
  result: ChunkResult | null
}

interface Loaded {
  /** Null for an empty file. */
  source: TextSource | null
  records: Buffer
}

const sink = new Sink()

async function load(
  { source: file, name, settled }: SmallFilesRequest['files'][0],
  { options, earlier }: SmallFilesRequest,
): Promise<Loaded | null> {
  const raw = await openWhole(file, MAX_TEXT_BYTES)
  if (!raw) return null
  const source = await probeText(raw, name, { ...options, ...settled }, inlineUnpackers, earlier)
  const records = await readRest(source.stream, MAX_TEXT_BYTES).finally(() => source.stream.close())
  if (!records) return null
  if (isBlank(source)) return { source: null, records: Buffer.alloc(0) }
  if (!source.encoding) {
    source.encoding = await findEncoding(records, true, earlier.codePage)
    if (source.encoding && !isScannable(source.encoding.name)) return null
  }
  // All files take one guess at their code page, so it is made in their order.
  return source.encoding?.notices.length && !earlier.codePage ? null : { source, records }
}

/** Keeps the first, and the last that raised no doubt, since a feed's next file nearly always opens like that one. */
function noteOpening(earlier: Earlier, source: TextSource | null): void {
  const { opening, notices } = source?.probe ?? {}
  const [first] = earlier.openings ?? []
  if (opening && (!first || notices?.length === 0)) earlier.openings = [first ?? opening, opening]
}

function canShare(first: TextSource, next: TextSource): boolean {
  const haveOneEncoding = !first.encoding || !next.encoding || first.encoding.name === next.encoding.name
  return first.format !== 'xml' && haveOneEncoding && isDeepStrictEqual(first.probe.plan, next.probe.plan)
}

/** The file whose encoding covers the others'. */
function leadOf(files: Loaded[]): TextSource | undefined {
  return (
    (files.find(({ source }) => source?.encoding) ?? files.find(({ source }) => source))?.source ?? undefined
  )
}

function encodeTogether(files: Loaded[], lead: TextSource, request: SmallFilesRequest): ChunkResult | null {
  const lineEnd = Uint8Array.of(lead.probe.lineEnd)
  sink.length = 0
  const partStarts = files.map(({ records }) => {
    const start = sink.length
    sink.append(records)
    if (records.length > 0 && records.at(-1) !== lineEnd[0]) sink.append(lineEnd)
    return start
  })
  const chunk = { bytes: sink.written(), isLast: true, state: '' }
  try {
    const result = encodeChunk({
      ...chunkRequest(lead, chunk, request.options, request.known),
      isOneOfMany: true,
      partStarts,
      countValues: request.countValues,
      room: new Uint8Array(),
    })
    return result.consumed === chunk.bytes.length && result.state === '' && !result.runsAcross ? result : null
  } catch {
    return null
  }
}

function piecesOf(files: Loaded[], request: SmallFilesRequest): (Piece | null)[] {
  if (files.length === 0) return []
  const lead = leadOf(files)
  const result = lead ? encodeTogether(files, lead, request) : null
  if (lead && !result) {
    const half = files.length >> 1
    return half === 0
      ? [null]
      : [files.slice(0, half), files.slice(half)].flatMap((some) => piecesOf(some, request))
  }
  const described = files.map(({ source }) => ({
    reading: source && readingOf(source),
    firstLine: source?.firstLine ?? 1,
  }))
  return [{ files: described, result }]
}

/**
 * Reads whole files on one thread. Null stands for one file that is left to the streaming reader, which also has the
 * words for whatever is wrong with it.
 */
export async function encodeSmallFiles(given: SmallFilesRequest): Promise<(Piece | null)[]> {
  const request = { ...given, earlier: { ...given.earlier } }
  const pieces: (Piece | null)[] = []
  let [waiting, waitingBytes] = [[] as Loaded[], 0]
  let lead: TextSource | undefined
  for (const file of request.files) {
    const loaded = await load(file, request).catch(() => null)
    const fits =
      loaded &&
      waiting.length < MAX_SHARING_FILES &&
      waitingBytes + loaded.records.length < request.sharedBytes &&
      (!lead || !loaded.source || canShare(lead, loaded.source))
    if (!fits) {
      pieces.push(...piecesOf(waiting, request))
      ;[waiting, waitingBytes, lead] = [[], 0, undefined]
    }
    if (!loaded) {
      pieces.push(null)
      continue
    }
    noteOpening(request.earlier, loaded.source)
    waiting.push(loaded)
    waitingBytes += loaded.records.length
    if (loaded.source && !lead?.encoding) lead = loaded.source
  }
  return [...pieces, ...piecesOf(waiting, request)]
}
