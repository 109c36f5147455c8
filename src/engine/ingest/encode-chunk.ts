import type { ColumnType } from '../../contract/columns.ts'
import type { SetAsideRow } from '../../contract/dataset.ts'
import { LIMITS } from '../../contract/limits.ts'
import { type ColumnOptions, READ_AS } from '../../contract/recipe.ts'
import { temporarily } from '../columns/arena.ts'
import type { Cells } from '../columns/cells.ts'
import { decide } from '../columns/decide.ts'
import { type Evidence, mergeEvidence, NO_EVIDENCE } from '../columns/evidence.ts'
import { kindsOfParts } from '../columns/kinds-of-parts.ts'
import type { Reading } from '../columns/readings.ts'
import { typeEntries } from '../columns/typed.ts'
import { valueText } from '../columns/values.ts'
import { absentChunk, type ColumnChunk, encodeColumn, missingChunk } from '../formats/parquet/column-chunk.ts'
import { type EncodedGroup, GroupWriter } from '../formats/parquet/row-group.ts'
import { leafOf } from '../formats/parquet/schema.ts'
import type { Remark, Scan, ScannedColumn } from '../formats/text-format.ts'
import { countEntries, type ValueCounts } from '../profile/tally.ts'
import { explainDecoding } from '../text/encoding.ts'
import { shortened } from '../text/words.ts'
import { bytesOf } from '../vectors/vector.ts'
import { levelsOf } from './naming.ts'
import { type Part, partsOfChunk, rowBounds, runsAcross } from './parts.ts'
import { type ChunkRequest, type ExaminedColumn, rowsOfCells, ScannedChunk } from './scanned-chunk.ts'

/** How one column of one row group was written, to be held against the final decision. */
export interface Encoded {
  type: ColumnType
  reading?: Reading
  /** As `levelsOf` gives them. */
  levels: string
  options: ColumnOptions
}

export interface ColumnResult {
  encoded: Encoded
  /** Of this chunk alone. */
  evidence: Evidence
  varied: boolean
  /** Null if they were not asked for, or are too many. */
  counts: ValueCounts | null
}

/** Line numbers count from 0, at the chunk's start. */
export interface ChunkResult extends Pick<Scan, 'consumed' | 'full' | 'lineCount' | 'state' | 'repeated'> {
  group: EncodedGroup
  /** Also those that only other chunks have. */
  columns: Map<string, ColumnResult>
  /** Its own columns, in its order. */
  keys: string[]
  parts: Part[]
  /** Whether a row joins two parts, which spoils the result. */
  runsAcross: boolean
  setAside: Omit<SetAsideRow, 'file'>[]
  /** The line of a record that is past the limit. */
  overlong?: number
  /** Values that an override made missing. */
  replaced: { line: number; column: string; value: string }[]
  remarks: Map<string, Remark>
}

export interface EncodeRequest extends ChunkRequest {
  countValues: boolean
  /** Where each file starts, in a chunk of several. */
  partStarts?: number[]
  /** Shared memory for the row group, which nearly always fits it. */
  room: Uint8Array
}

/** A dictionary of fewer entries costs little, however few repeats it finds. */
const ENTRIES_TO_JUDGE_VARIETY = 2000
/** A chunk with less text and fewer cells than these may be short of repeats only for being one of the first. */
const BYTES_TO_JUDGE_VARIETY = 5 << 20
const CELLS_TO_JUDGE_VARIETY = 30_000

function isVaried({ codes, count, entryCount }: Cells, chunkBytes: number): boolean {
  const isSmall = chunkBytes < BYTES_TO_JUDGE_VARIETY && count < CELLS_TO_JUDGE_VARIETY
  return !codes || entryCount > Math.max(ENTRIES_TO_JUDGE_VARIETY, count * (isSmall ? 0.9 : 0.3))
}

/** The cells whose values do not fit their override, in order. */
function findMisfits(chunk: ScannedChunk, column: ScannedColumn): { row: number; value: string }[] {
  const found = chunk.examine(column)
  const { cells, values, examined } = found
  const [parsed] = Object.values(examined.parsed)
  if (!parsed?.fit.misfits) return []
  return [...rowsOfCells(found, chunk.scan.rowStarts.length)].flatMap((row, cell) => {
    const entry = cells.codes ? cells.codes[cell] : cell
    return examined.starts[entry] < examined.ends[entry] && !parsed.present[entry]
      ? [{ row, value: valueText(values, entry) }]
      : []
  })
}

function settleMisfits(chunk: ScannedChunk): ChunkResult['replaced'] {
  const overridden = (policy: ColumnOptions['misfits']) =>
    chunk.scan.columns.flatMap((column) => {
      const { name, options } = chunk.names.get(column.key)!
      if (!options.readAs || options.leaveOut || options.misfits !== policy) return []
      const type = READ_AS[options.readAs].toLowerCase()
      return temporarily(() => findMisfits(chunk, column)).map((misfit) => ({ ...misfit, name, type }))
    })
  chunk.refuseRows(
    new Map(
      overridden('set-aside').map(({ row, value, name, type }) => [
        row,
        `“${shortened(value, 60)}” in ${name} does not fit the type ${type}.`,
      ]),
    ),
  )
  return overridden('missing')
    .sort((a, b) => a.row - b.row)
    .map(({ row, name, value }) => ({
      line: chunk.lineAt(chunk.scan.rowStarts.items[row]),
      column: name,
      value,
    }))
}

/** `scanned` is absent for a column that only other chunks have. */
function encodeOne(
  chunk: ScannedChunk,
  key: string,
  scanned: ScannedColumn | undefined,
  { bytes, known, countValues }: EncodeRequest,
  onExamined: (column: ExaminedColumn) => void,
): [ColumnResult, ColumnChunk] {
  const named = chunk.names.get(key)!
  const { options, lists = [] } = named
  const nesting = chunk.nestingOf(key)
  // Even pages that the footer does not list would leave its values in the file.
  const column = scanned && !options.leaveOut ? chunk.examine(scanned) : undefined
  const evidence = column?.examined.evidence ?? NO_EVIDENCE
  const decision = decide(mergeEvidence(known.evidence.get(key) ?? NO_EVIDENCE, evidence, options), options)
  const { type, reading } = decision
  const encoded = { type, reading, levels: levelsOf(named), options }
  if (!column) {
    const result = { encoded, evidence, varied: known.varied.has(key), counts: { keys: [], weights: [] } }
    return [result, nesting ? absentChunk(nesting) : missingChunk(chunk.scan.rowStarts.length, lists.length)]
  }
  onExamined(column)
  const { cells, values, examined } = column
  const typed = typeEntries(values, examined, decision, options)
  const varied = isVaried(cells, bytes.length)
  const counts = countValues && lists.length === 0 && !nesting ? countEntries(values, typed, type) : null
  return [{ encoded, evidence, varied, counts }, encodeColumn({ ...column, type, typed })]
}

/** The first cell of each of some rows, which rise up to the number of rows. */
function cellBounds(column: ExaminedColumn, bounds: number[]): number[] {
  if (!column.nesting && column.lists.length === 0) return bounds
  const rows = rowsOfCells(column, bounds.at(-1)!)
  let cell = 0
  return bounds.map((row) => {
    while (cell < rows.length && rows[cell] < row) cell++
    return cell
  })
}

function lineOfOverlong({
  scan: { consumed, rowStarts, rowEnds, setAside },
  lineAt,
}: ScannedChunk): number | undefined {
  if (consumed <= LIMITS.recordBytes) return undefined
  const isOverlong = (start: number, end: number): boolean => end - start > LIMITS.recordBytes
  const start =
    rowStarts.items
      .subarray(0, rowStarts.length)
      .find((start, row) => isOverlong(start, rowEnds.items[row])) ??
    setAside.find(({ start, end }) => isOverlong(start, end))?.start
  return start === undefined ? undefined : lineAt(start)
}

function encode(request: EncodeRequest): ChunkResult {
  const chunk = new ScannedChunk(request)
  const replaced = settleMisfits(chunk)
  const { scan, lineAt } = chunk
  const rowCount = scan.rowStarts.length
  const scanned = new Map(scan.columns.map((column) => [column.key, column]))
  const columns = new Map<string, ColumnResult>()
  const group = new GroupWriter(bytesOf(request.room))
  const { partStarts = [0] } = request
  const bounds = rowBounds(scan, partStarts)
  const parts = partsOfChunk(chunk, partStarts, bounds)
  const kinds = new Map<string, ColumnType['kind'][]>()

  for (const key of chunk.names.keys()) {
    const noteKinds = (column: ExaminedColumn): void => {
      if (parts.length === 1) return
      const { values, examined, circumstances } = column
      kinds.set(key, kindsOfParts(values, examined, circumstances, cellBounds(column, bounds)))
    }
    temporarily(() => {
      const [result, written] = encodeOne(chunk, key, scanned.get(key), request, noteKinds)
      group.add(key, leafOf(result.encoded.type), written)
      columns.set(key, result)
    })
  }
  const keys = [...scanned.keys()]
  if (parts.length > 1) {
    for (const [index, part] of parts.entries())
      part.kinds = new Map(keys.map((key) => [key, kinds.get(key)?.[index] ?? 'empty']))
  }

  const { consumed, full, lineCount, state, repeated } = scan
  const setAside = scan.setAside.map(({ start, end, reason }) => ({
    line: lineAt(start),
    reason,
    text: chunk.rawText(start, end),
  }))
  const remarks = new Map(
    [...scan.remarks].map(([kind, { count, places }]) => [kind, { count, places: places.map(lineAt) }]),
  )
  return {
    group: group.finish(rowCount),
    columns,
    keys,
    parts,
    runsAcross: runsAcross(scan, partStarts, bounds),
    setAside,
    overlong: lineOfOverlong(chunk),
    replaced,
    remarks,
    consumed,
    full,
    lineCount,
    state,
    repeated,
  }
}

/** Turns a chunk of text into a Parquet row group. Each column gets the type that all values seen so far allow. */
export function encodeChunk(request: EncodeRequest): ChunkResult {
  try {
    return encode(request)
  } catch (error) {
    throw explainDecoding(error, request.encoding ?? '')
  }
}
