import type { Preview } from '../../contract/dataset.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { valueText } from '../columns/values.ts'
import { chunkRequest } from './chunk-request.ts'
import { emptyKnowledge, finalColumns } from './findings.ts'
import { type ExaminedColumn, rowsOfCells, ScannedChunk } from './scanned-chunk.ts'
import { layoutOf, type TextSource } from './text-source.ts'

const PREVIEW_ROWS = 200
const PREVIEW_CELLS = 40_000
const PREVIEW_BYTES = 400

function scanHead(source: TextSource, options: ReadOptions): ScannedChunk {
  const { head, probe } = source
  const chunk = { bytes: head.bytes.subarray(probe.dataStart), isLast: head.complete, state: '' }
  return new ScannedChunk(chunkRequest(source, chunk, options, emptyKnowledge()))
}

function firstCells(
  { cells, lists, values }: ExaminedColumn,
  rowCount: number,
  wanted: number,
): (string | null)[] {
  const rows = Array.from({ length: wanted }, (): (string | null)[] => [])
  rowsOfCells(lists, rowCount).forEach((row, cell) => {
    const entry = cells.codes ? cells.codes[cell] : cell
    rows[row]?.push(values.lengths[entry] < 0 ? null : valueText(values, entry, PREVIEW_BYTES))
  })
  return rows.map((texts) =>
    texts.every((text) => text === null) ? null : lists.length > 0 ? JSON.stringify(texts) : texts[0],
  )
}

/** The head's rows and the types that they suggest. */
export function previewOf(source: TextSource, options: ReadOptions): Preview {
  const chunk = scanHead(source, options)
  const rowCount = chunk.scan.rowStarts.length
  const wanted = Math.min(rowCount, PREVIEW_ROWS, Math.ceil(PREVIEW_CELLS / chunk.scan.columns.length))
  const known = { ...emptyKnowledge(), repeated: chunk.scan.repeated }
  const cells = new Map<string, (string | null)[]>()
  for (const scanned of chunk.scan.columns) {
    const column = chunk.examine(scanned)
    known.evidence.set(scanned.key, column.examined.evidence)
    for (const { odd } of new Set(Object.values(column.examined.evidence.fits)))
      for (const value of odd) value.line += source.firstLine
    cells.set(scanned.key, firstCells(column, rowCount, wanted))
  }
  const columns = finalColumns(known, source.format, options)
  const rows = Array.from({ length: wanted }, (_, row) => columns.map(({ key }) => cells.get(key)![row]))
  return { layout: layoutOf(source), columns: columns.map(({ column }) => column), rows }
}
