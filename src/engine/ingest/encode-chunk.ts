import type { ColumnType } from '../../contract/columns.ts'
import type { SetAsideRow } from '../../contract/dataset.ts'
import { type ColumnOptions, READ_AS } from '../../contract/recipe.ts'
import { decide } from '../columns/decide.ts'
import { type Evidence, mergeEvidence, NO_EVIDENCE } from '../columns/evidence.ts'
import type { Reading } from '../columns/readings.ts'
import { typeEntries } from '../columns/typed.ts'
import { valueText } from '../columns/values.ts'
import {
  type ChunkFacts,
  type ColumnChunk,
  encodeColumn,
  missingChunk,
} from '../formats/parquet/column-chunk.ts'
import type { EncodedGroup } from '../formats/parquet/write.ts'
import { TEXT_FORMATS } from '../formats/table.ts'
import type { Remark, Scan, ScannedColumn } from '../formats/text-format.ts'
import { countEntries, type ValueCounts } from '../profile/tally.ts'
import { explainDecoding } from '../text/encoding.ts'
import { shortened } from '../text/words.ts'
import { type ChunkRequest, rowsOfCells, ScannedChunk } from './scanned-chunk.ts'

/** How one column of one row group was written, to be held against the final decision. */
export interface Encoded {
  type: ColumnType
  reading?: Reading
  /** The repeated elements that it was made a list by. */
  lists: string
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
  columns: Map<string, ColumnResult>
  setAside: Omit<SetAsideRow, 'file'>[]
  /** Values that an override made missing. */
  replaced: { line: number; column: string; value: string }[]
  remarks: Map<string, Remark>
}

/** Below this many cells, few repeats say little about the rest of the file. */
const CELLS_TO_JUDGE_VARIETY = 2000

/** The cells whose values do not fit their override, in order. */
function findMisfits(chunk: ScannedChunk, column: ScannedColumn): { row: number; value: string }[] {
  const { cells, lists, values, examined } = chunk.examine(column)
  const [parsed] = Object.values(examined.parsed)
  if (!parsed?.fit.misfits) return []
  return [...rowsOfCells(lists, chunk.scan.rowStarts.length)].flatMap((row, cell) => {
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
      if (!options.readAs || options.misfits !== policy) return []
      const type = READ_AS[options.readAs].toLowerCase()
      return findMisfits(chunk, column).map((misfit) => ({ ...misfit, name, type }))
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

function encode(request: ChunkRequest, countValues: boolean): ChunkResult {
  const chunk = new ScannedChunk(request)
  const replaced = settleMisfits(chunk)
  const { scan, lineAt } = chunk
  const rowCount = scan.rowStarts.length
  const scanned = new Map(scan.columns.map((column) => [column.key, column]))
  const columns = new Map<string, ColumnResult>()
  const chunks = new Map<string, ChunkFacts>()
  const parts: Uint8Array[] = []

  for (const [key, { options }] of chunk.names) {
    const lists = TEXT_FORMATS[request.format].listsAround(key, scan.repeated)
    const column = scanned.has(key) ? chunk.examine(scanned.get(key)!) : null
    const evidence = column?.examined.evidence ?? NO_EVIDENCE
    const decision = decide(
      mergeEvidence(request.known.evidence.get(key) ?? NO_EVIDENCE, evidence, options),
      options,
    )
    const encoded = { type: decision.type, reading: decision.reading, lists: lists.join(' '), options }
    const result: ColumnResult = {
      encoded,
      evidence,
      varied: request.known.varied.has(key),
      counts: { keys: [], weights: [] },
    }
    let written: ColumnChunk | undefined
    if (column) {
      const { cells, values, examined } = column
      const typed = typeEntries(values, examined, decision, options)
      written = encodeColumn({ ...column, type: decision.type, typed })
      result.varied =
        !cells.codes || (cells.count >= CELLS_TO_JUDGE_VARIETY && cells.entryCount > cells.count * 0.7)
      result.counts = countValues && lists.length === 0 ? countEntries(values, typed, decision.type) : null
    }
    written ??= missingChunk(rowCount, lists.length)
    parts.push(...written.parts)
    chunks.set(key, written.facts)
    columns.set(key, result)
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
    group: { rowCount, chunks, bytes: Buffer.concat(parts) },
    columns,
    setAside,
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
export function encodeChunk({
  countValues,
  ...request
}: ChunkRequest & { countValues: boolean }): ChunkResult {
  try {
    return encode(request, countValues)
  } catch (error) {
    throw explainDecoding(error, request.encoding ?? '')
  }
}
