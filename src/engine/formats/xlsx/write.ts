import type { Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { Sink } from '../../text/sink.ts'
import { counted, formatCount, shortened } from '../../text/words.ts'
import { type Batch, missingVector } from '../../vectors/vector.ts'
import type { TypedWriter, WrittenPiece } from '../typed-format.ts'
import { appendAscii } from '../../text/append.ts'
import { closingParts, openingParts, SHEET_END, sheetPart, sheetStart, STYLES } from './boilerplate.ts'
import { excelCaveats } from './caveats.ts'
import { cellWriter, columnWidth, textCell } from './cells.ts'
import { CELL_CHARACTERS, columnLetters, SHEET_COLUMNS, SHEET_ROWS } from './grid.ts'
import {
  deflatePiece,
  type Extent,
  isHuge,
  joinExtents,
  memberEnd,
  memberStart,
  NO_EXTENT,
  VERSION_PLACE,
  versionField,
  wholeMembers,
  zipIndex,
  type ZipMember,
} from './zip-records.ts'

export interface ExcelPlan {
  fields: Field[]
  /** Below the header. */
  rowsPerSheet: number
}

/** What a batch adds to one sheet. */
interface Share {
  /** Where in the batch's bytes the sheet's local header is, if it starts there. */
  start?: number
  extent: Extent
}

/** Rows are deflated in pieces of about this size. */
const PIECE_BYTES = 1 << 20

/** The bytes of some rows, which may end one sheet and start another. */
class Sheets {
  readonly parts: Uint8Array[] = []
  readonly shares: Share[] = [{ extent: NO_EXTENT }]
  private length = 0

  write(xml: string | Buffer): void {
    const { bytes, extent } = deflatePiece(typeof xml === 'string' ? Buffer.from(xml) : xml)
    const share = this.shares.at(-1)!
    share.extent = joinExtents(share.extent, extent)
    this.append(bytes)
  }

  /** An earlier sheet's checksum is not known here, so its end only takes up its room until `amend`. */
  start(index: number, fields: Field[], { columns }: Batch): void {
    if (index > 0) {
      this.write(SHEET_END)
      this.append(memberEnd(NO_EXTENT))
    }
    this.shares.push({ start: this.length, extent: NO_EXTENT })
    this.append(memberStart(sheetPart(index)))
    const widths = fields.map(({ name, type }, place) => columnWidth(name, type, columns[place]))
    const names = fields.map(
      ({ name }, place) => `<c r="${columnLetters(place)}1${textCell(name, ` s="${STYLES.header}"`)}`,
    )
    this.write(`${sheetStart(widths)}<row r="1">${names.join('')}</row>`)
  }

  private append(bytes: Uint8Array): void {
    this.parts.push(bytes)
    this.length += bytes.length
  }
}

function tooLong(what: string): SluiceError {
  return new SluiceError(
    'limit',
    `${what} is longer than the ${counted(CELL_CHARACTERS, 'character')} that a cell holds in Excel.`,
    {
      advice: 'Leave the column out, or choose another format.',
    },
  )
}

function checkFields(fields: Field[]): void {
  if (fields.length > SHEET_COLUMNS) {
    throw new SluiceError(
      'limit',
      `The table has ${counted(fields.length, 'column')}, and a sheet holds ${counted(SHEET_COLUMNS, 'column')}.`,
      { advice: 'Choose fewer columns, or another format.' },
    )
  }
  const long = fields.find(({ name }) => name.length > CELL_CHARACTERS)
  if (long) throw tooLong(`The name ${shortened(long.name, 40)}`)
}

function encodeRows(batch: Batch, { fields, rowsPerSheet }: ExcelPlan, firstRow: number): Sheets {
  const sheets = new Sheets()
  const columns = fields.map(({ name, type }, place) => ({
    name,
    opening: `<c r="${columnLetters(place)}`,
    present: batch.columns[place].present,
    write: cellWriter(type, batch.columns[place]),
    next: 0,
  }))
  const sink = new Sink()
  for (let slot = 0; slot < batch.rowCount; slot++) {
    const row = firstRow + slot
    const isFirst = row % rowsPerSheet === 0
    if (sink.length > (isFirst ? 0 : PIECE_BYTES)) {
      sheets.write(sink.written())
      sink.length = 0
    }
    if (isFirst) sheets.start(row / rowsPerSheet, fields, batch)
    const number = String((row % rowsPerSheet) + 2)
    for (const part of ['<row r="', number, '">']) appendAscii(sink, part)
    for (const column of columns) {
      if (column.present && !column.present[slot]) continue
      appendAscii(sink, column.opening)
      appendAscii(sink, number)
      if (!column.write(column.next++, sink))
        throw tooLong(`The text of ${column.name} in row ${formatCount(row + 1)}`)
    }
    appendAscii(sink, '</row>')
  }
  sheets.write(sink.written())
  return sheets
}

function sheetMembers(pieces: Pick<WrittenPiece<Share[]>, 'offset' | 'facts'>[]): ZipMember[] {
  const members: ZipMember[] = []
  for (const { offset, facts } of pieces) {
    for (const { start, extent } of facts) {
      if (start !== undefined)
        members.push({ name: sheetPart(members.length), offset: offset + start, ...NO_EXTENT })
      const member = members.at(-1)
      if (member) Object.assign(member, joinExtents(member, extent))
    }
  }
  return members
}

/** The end of the last sheet, which is also its start if the table has no rows, and then all the sheets. */
function closeSheets(
  { fields }: ExcelPlan,
  pieces: WrittenPiece<Share[]>[],
  offset: number,
): [Buffer, ZipMember[]] {
  const last = new Sheets()
  if (pieces.every(({ rowCount }) => rowCount === 0))
    last.start(0, fields, { rowCount: 0, columns: fields.map(({ type }) => missingVector(type, 0)) })
  last.write(SHEET_END)
  const sheets = sheetMembers([
    ...pieces.filter(({ rowCount }) => rowCount > 0),
    { offset, facts: last.shares },
  ])
  return [Buffer.concat([...last.parts, memberEnd(sheets.at(-1)!)]), sheets]
}

export const writer = {
  caveats(fields) {
    checkFields(fields)
    return excelCaveats(fields)
  },

  async start(fields) {
    checkFields(fields)
    return { plan: { fields, rowsPerSheet: SHEET_ROWS - 1 }, header: wholeMembers(openingParts(), 0)[0] }
  },

  async encode(batch, plan, firstRow) {
    const { parts, shares } = batch.rowCount > 0 ? encodeRows(batch, plan, firstRow) : new Sheets()
    return { parts, facts: shares }
  },

  async finish(plan, pieces, offset) {
    const [end, sheets] = closeSheets(plan, pieces, offset)
    const [closing, closingMembers] = wholeMembers(closingParts(sheets.length), offset + end.length)
    const members = [...wholeMembers(openingParts(), 0)[1], ...sheets, ...closingMembers]
    return Buffer.concat([end, closing, zipIndex(members, offset + end.length + closing.length)])
  },

  /** The checksums and sizes of the sheets before the last, and the mark on a sheet of over 4 GB. */
  amend(
    plan: ExcelPlan,
    pieces: WrittenPiece<Share[]>[],
    offset: number,
  ): { offset: number; bytes: Uint8Array }[] {
    const [, sheets] = closeSheets(plan, pieces, offset)
    const ends = sheets.slice(0, -1).map(memberEnd)
    return [
      ...ends.map((bytes, index) => ({ offset: sheets[index + 1].offset - bytes.length, bytes })),
      ...sheets
        .filter(isHuge)
        .map((sheet) => ({ offset: sheet.offset + VERSION_PLACE, bytes: versionField(true) })),
    ]
  },
} satisfies TypedWriter<ExcelPlan, Share[]>
