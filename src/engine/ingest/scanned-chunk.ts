import { isUtf8 } from 'node:buffer'
import { LIMITS } from '../../contract/limits.ts'
import type { ReadOptions } from '../../contract/recipe.ts'
import { resetArena } from '../columns/arena.ts'
import { Cells } from '../columns/cells.ts'
import { type Evidence, NO_EVIDENCE } from '../columns/evidence.ts'
import { type Circumstances, examine, type Examined, isSurelyText } from '../columns/examine.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { type Level, type Nesting, nestingFinder, rowsOfSlots } from '../columns/nesting.ts'
import { readValues, type RawText, type Values } from '../columns/values.ts'
import { TEXT_FORMATS, type TextFormatName } from '../formats/table.ts'
import type { Probe, Scan, ScannedColumn } from '../formats/text-format.ts'
import { strictDecoder, UTF8 } from '../text/encoding.ts'
import { lineCounter, overPadded } from '../text/search.ts'
import { nameColumns, type NamedColumn } from './naming.ts'

/** What the chunks so far have shown. It saves later ones work, and redoing. */
export interface Knowledge {
  /** By key, in order of appearance. */
  evidence: Map<string, Evidence>
  repeated: Set<string>
  varied: Set<string>
}

export interface ChunkRequest extends Pick<Probe<unknown>, 'plan' | 'lineEnd' | 'dotIsDecimal'> {
  bytes: Uint8Array
  isLast: boolean
  state: string
  format: TextFormatName
  /** Null if the bytes are known to be ASCII. */
  encoding: string | null
  options: Pick<ReadOptions, 'columns' | 'nested'>
  known: Knowledge
  /** Makes the evidence hold by itself, so that it tells the file's own types and outlasts the other files. */
  isOneOfMany?: boolean
}

export interface ExaminedColumn {
  cells: Cells
  lists: Int32Array[]
  /** For a leaf within a struct or a list. */
  nesting?: Nesting
  /** Valid until the next column is examined. */
  values: Values
  examined: Examined
  circumstances: Circumstances
}

/** A chunk split into columns. Its line numbers count from 0. It is valid until the next one is made. */
export class ScannedChunk {
  scan!: Scan
  names!: Map<string, NamedColumn>
  readonly lineAt: (offset: number) => number
  private readonly request: ChunkRequest
  private readonly source: Omit<RawText, 'unescape'>
  private findNesting!: (path: Level[]) => Nesting
  private readonly refused = new Map<number, string>()

  constructor(request: ChunkRequest) {
    const { encoding } = request
    this.request = request
    this.source = {
      ...overPadded(request.bytes),
      decoder: encoding && encoding !== UTF8.name ? strictDecoder(encoding) : null,
    }
    this.lineAt = lineCounter(this.source.bytes, request.lineEnd)
    this.split()
    if (encoding === UTF8.name && !isUtf8(request.bytes.subarray(0, this.scan.consumed)))
      this.refuseInvalidText()
  }

  /** Scans again without these rows, which are given by index with the reason. */
  refuseRows(rows: Map<number, string>): void {
    if (rows.size === 0) return
    for (const [row, reason] of rows) this.refused.set(this.scan.rowStarts.items[row], reason)
    this.split()
  }

  /** Undefined for a column that lies in no struct or list. */
  nestingOf(key: string): Nesting | undefined {
    const { path } = this.names.get(key)!
    return path && path.length > 1 ? this.findNesting(path) : undefined
  }

  examine({ key, build }: ScannedColumn): ExaminedColumn {
    const { cells: own, lists, text, verbatim, joined } = build()
    const { options, path } = this.names.get(key)!
    const nesting = this.nestingOf(key)
    const slots = nesting?.slots ?? this.scan.rowStarts.length
    const cells =
      path && own.count < slots
        ? own.spread(this.scan.placesAt!(path.at(-1)!.id, path.at(-2)?.id), slots)
        : own
    const { known, isOneOfMany, dotIsDecimal, format } = this.request
    const circumstances: Circumstances = {
      options,
      isSheet: this.scan.isSheet,
      known: (!isOneOfMany && known.evidence.get(key)) || NO_EVIDENCE,
      dotIsDecimal,
      quotesText: TEXT_FORMATS[format].quotesText,
      lineOf: (entry) => (text ? 0 : this.lineAt(cells.starts[entry])),
    }
    const source = text ?? { ...this.source, unescape: this.scan.unescape, verbatim, joined }
    const values = readValues(cells, source, options.missing)
    return { cells, lists, nesting, values, examined: examine(values, circumstances), circumstances }
  }

  /** The source's text as it is. Bytes that are no text are spelled `\xNN`. */
  rawText(start: number, end: number): string {
    const bytes = this.source.bytes.subarray(start, end)
    if (this.source.decoder || isUtf8(bytes)) return this.decode(bytes)
    return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
      const runBytes = Buffer.from(run, 'latin1')
      return isUtf8(runBytes) ? runBytes.toString() : runBytes.toString('hex').replace(/../g, '\\x$&')
    })
  }

  private decode(bytes: Uint8Array): string {
    return this.source.decoder?.decode(bytes) ?? Buffer.from(bytes).toString()
  }

  private split(): void {
    const { format, known, options } = this.request
    const scan = (this.scan = this.runScan())
    const keys = new Set([...known.evidence.keys(), ...scan.columns.map(({ key }) => key)])
    this.names = nameColumns(format, [...keys], scan.repeated, options)
    const isColumn = ([key, { optional }]: [string, NamedColumn]): boolean =>
      !optional || Boolean(known.evidence.get(key)?.values)
    if (this.names.size > LIMITS.columns && [...this.names].filter(isColumn).length > LIMITS.columns)
      throw tooManyColumns()
    this.findNesting = nestingFinder(scan.rowStarts.length, scan.placesAt!)
  }

  private runScan(): Scan {
    resetArena()
    const { format, plan, state, isLast, known } = this.request
    const { bytes, view, decoder } = this.source
    const hasFillByte = this.source.decoder !== null && bytes.includes(0xff)
    const newCells = (key: string, count: number, text = view): Cells =>
      new Cells(text, count, !known.varied.has(key), !hasFillByte).givingUpEarly(count)
    const decode = (text: Uint8Array): string => this.decode(text)
    return TEXT_FORMATS[format].scan(
      {
        bytes,
        view,
        decoder,
        state,
        isLast,
        refused: this.refused,
        repeated: known.repeated,
        keys: [...known.evidence.keys()],
        newCells,
        isSurelyText: (key) => isSurelyText(known.evidence.get(key) ?? NO_EVIDENCE),
        decode,
      },
      plan,
    )
  }

  private refuseInvalidText(): void {
    const { rowStarts, rowEnds } = this.scan
    const rows = new Map<number, string>()
    for (let row = 0; row < rowStarts.length; row++) {
      // Rows of one record share its text.
      if (row > 0 && rowStarts.items[row] === rowStarts.items[row - 1]) continue
      if (!isUtf8(this.source.bytes.subarray(rowStarts.items[row], rowEnds.items[row])))
        rows.set(row, 'It holds bytes that are not UTF-8.')
    }
    this.refuseRows(rows)
  }
}

/** The row of each cell. */
export function rowsOfCells({ lists, nesting }: ExaminedColumn, rowCount: number): Int32Array {
  if (nesting) return rowsOfSlots(nesting)
  let rows = Int32Array.from({ length: rowCount }, (_, row) => row)
  for (const sizes of lists) {
    const inner = new Int32Array(sizes.reduce((sum, size) => sum + size, 0))
    let at = 0
    sizes.forEach((size, index) => inner.fill(rows[index], at, (at += size)))
    rows = inner
  }
  return rows
}
