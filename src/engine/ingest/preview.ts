import { type Preview, previewRows } from '../../contract/dataset.ts'
import type { ColumnOptions, ReadOptions } from '../../contract/recipe.ts'
import type { Evidence } from '../columns/evidence.ts'
import { valueText } from '../columns/values.ts'
import { shortened } from '../text/words.ts'
import { chunkRequest } from './chunk-request.ts'
import { emptyKnowledge, finalColumns } from './findings.ts'
import { placeValues } from './nested-preview.ts'
import { type ExaminedColumn, rowsOfCells, ScannedChunk } from './scanned-chunk.ts'
import { layoutOf, type TextSource } from './text-source.ts'

const PREVIEW_BYTES = 400

function scanHead(source: TextSource, options: ReadOptions): ScannedChunk {
  const { head, probe } = source
  const chunk = {
    bytes: head.bytes.subarray(probe.dataStart, probe.dataEnd),
    isLast: head.complete,
    state: '',
  }
  return new ScannedChunk(chunkRequest(source, chunk, options, emptyKnowledge()))
}

function firstCells(column: ExaminedColumn, rowCount: number, wanted: number): (string | null)[] {
  const { cells, lists, values } = column
  const rows = Array.from({ length: wanted }, (): (string | null)[] => [])
  rowsOfCells(column, rowCount).forEach((row, cell) => {
    const entry = cells.codes ? cells.codes[cell] : cell
    rows[row]?.push(values.lengths[entry] < 0 ? null : valueText(values, entry, PREVIEW_BYTES))
  })
  return rows.map((texts) =>
    texts.every((text) => text === null) ? null : lists.length > 0 ? JSON.stringify(texts) : texts[0],
  )
}

/** What the head shows of one column. */
export interface HeadColumn {
  evidence: Evidence
  options: ColumnOptions
  /** Of the first rows, as written. For a leaf within a struct or a list, they are its whole column's, as JSON. */
  cells: (string | null)[]
}

/** `columns` go by key. */
export function examineHead(
  source: TextSource,
  options: ReadOptions,
): { columns: Map<string, HeadColumn>; repeated: Set<string>; shownRows: number } {
  const chunk = scanHead(source, options)
  const rowCount = chunk.scan.rowStarts.length
  const shownRows = Math.min(rowCount, previewRows(chunk.scan.columns.length))
  const columns = new Map<string, HeadColumn>()
  const nestedRows = Array.from({ length: shownRows }, () => Object.create(null))
  const nestedCells = new Map<string, HeadColumn['cells']>()
  for (const scanned of chunk.scan.columns) {
    const column = chunk.examine(scanned)
    const { evidence } = column.examined
    const { path, optional, options: chosen } = chunk.names.get(scanned.key)!
    const name = column.nesting && path![0].name!
    if (name && !nestedCells.has(name)) nestedCells.set(name, [])
    if (name && !chosen.leaveOut && (!optional || evidence.values > 0))
      placeValues(nestedRows, column, path!, PREVIEW_BYTES)
    for (const { odd } of new Set(Object.values(evidence.fits)))
      for (const value of odd) value.line += source.firstLine
    columns.set(scanned.key, {
      evidence,
      options: column.circumstances.options,
      cells: name ? nestedCells.get(name)! : firstCells(column, rowCount, shownRows),
    })
  }
  for (const [name, cells] of nestedCells)
    cells.push(
      ...nestedRows.map((row) =>
        (row[name] ?? null) === null ? null : shortened(JSON.stringify(row[name]), PREVIEW_BYTES),
      ),
    )
  return { columns, repeated: chunk.scan.repeated, shownRows }
}

/** The head's rows and the types that they suggest. */
export function previewOf(source: TextSource, options: ReadOptions): Preview {
  const head = examineHead(source, options)
  const evidence = new Map([...head.columns].map(([key, column]) => [key, column.evidence]))
  const known = { ...emptyKnowledge(), evidence, repeated: head.repeated }
  const columns = finalColumns(known, source.format, options).filter((column) => !column.options.leaveOut)
  const rows = Array.from({ length: head.shownRows }, (_, row) =>
    columns.map(({ key }) => head.columns.get(key)!.cells[row]),
  )
  return { layout: layoutOf(source), columns: columns.map(({ column }) => column), rows }
}
