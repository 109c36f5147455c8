import { createReadStream, createWriteStream } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { SetAsideRow } from '../../contract/dataset.ts'
import { MAX_REMARK_PLACES } from '../formats/text-format.ts'
import { shortened } from '../text/words.ts'
import type { ChunkResult } from './encode-chunk.ts'
import type { FileRecord } from './lot.ts'
import { MAX_LISTED_PADDED, PADDED_FILE, REJECTS_FILE, REPLACED_FILE } from './table.ts'
import { doubleQuoted } from '../../contract/text.ts'

export const SHOWN_ROWS = 100
/** Past those, each lot keeps a few, for when the earlier ones are gone. */
const SPARE_ROWS = 3
const SHOWN_CHARACTERS = 2000

export const LISTING_HEADERS = new Map([
  [REJECTS_FILE, 'file,line,reason,text\n'],
  [REPLACED_FILE, 'file,line,column,value\n'],
  [PADDED_FILE, 'file,line,row,text\n'],
])

export type Remarks = Map<string, { count: number; examples: string[] }>

/** What did not reach the table as it was written, in one lot. */
export interface Account {
  firstSetAside: SetAsideRow[]
  /** By kind. */
  remarks: Remarks
  /** By column: values that an override made missing. */
  replaced: Remarks
  /** Its bytes in each listing. */
  listed: Map<string, { start: number; length: number }>
}

/** Gives the file, and the line in it, for a line of a chunk. */
export type Locate = (line: number) => { record: FileRecord; line: number }

export function newAccount(): Account {
  return { firstSetAside: [], remarks: new Map(), replaced: new Map(), listed: new Map() }
}

export function addRemark(remarks: Remarks, kind: string, count: number, examples: string[]): void {
  const before = remarks.get(kind) ?? { count: 0, examples: [] }
  remarks.set(kind, {
    count: before.count + count,
    examples: [...before.examples, ...examples].slice(0, MAX_REMARK_PLACES),
  })
}

/** Accounts for every record that was read, and lists in full what did not reach the table as it was written. */
export class Ledger {
  private readonly folder: string
  private readonly nameFiles: boolean
  private readonly lengths = new Map<string, number>()
  private shownRows = 0

  constructor(folder: string, nameFiles: boolean) {
    this.folder = folder
    this.nameFiles = nameFiles
  }

  /** `records` are those of the result's parts. */
  async enter(account: Account, records: FileRecord[], result: ChunkResult, locate: Locate): Promise<void> {
    const placed = <Item extends { line: number }>(item: Item): Item & { file: string } => {
      const { record, line } = locate(item.line)
      return { ...item, file: record.name, line }
    }
    const place = ({ file, line }: { file: string; line: number }): string =>
      `${this.nameFiles ? `${file}, ` : ''}line ${line}`
    const [setAside, replaced] = [result.setAside.map(placed), result.replaced.map(placed)]
    const padded = result.parts.flatMap((part, index) => {
      const record = records[index]
      const listed = part.padded
        .slice(0, Math.max(0, MAX_LISTED_PADDED - record.padded))
        .map((row) => ({ ...placed(row), row: record.kept + row.row }))
      record.kept += part.rows
      record.padded += part.paddedCount
      return listed
    })
    for (const { line } of result.setAside) locate(line).record.setAside++

    const room = Math.max(SHOWN_ROWS - this.shownRows, SPARE_ROWS - account.firstSetAside.length, 0)
    for (const row of setAside.slice(0, room)) {
      account.firstSetAside.push({ ...row, text: shortened(row.text, SHOWN_CHARACTERS) })
      this.shownRows++
    }
    for (const [kind, { count, places }] of result.remarks) {
      const examples = places.map((line) => place(placed({ line })))
      addRemark(account.remarks, kind, count, examples)
    }
    for (const [column, values] of Map.groupBy(replaced, (value) => value.column)) {
      const examples = values
        .slice(0, MAX_REMARK_PLACES)
        .map((value) => `${place(value)}: ${shortened(value.value, 100)}`)
      addRemark(account.replaced, column, values.length, examples)
    }
    await this.list(account, REJECTS_FILE, setAside, ['file', 'line', 'reason', 'text'])
    await this.list(account, REPLACED_FILE, replaced, ['file', 'line', 'column', 'value'])
    await this.list(account, PADDED_FILE, padded, ['file', 'line', 'row', 'text'])
  }

  /** Takes over a lot's entries from the listings in another table's folder. */
  async takeOver(theirs: Account, folder: string): Promise<Account> {
    const account = { ...theirs, listed: new Map() }
    this.shownRows += theirs.firstSetAside.length
    for (const [file, { start, length }] of theirs.listed) {
      await this.allot(account, file, length)
      await pipeline(
        createReadStream(join(folder, file), { start, end: start + length - 1 }),
        createWriteStream(join(this.folder, file), { flags: 'a' }),
      )
    }
    return account
  }

  private async allot(account: Account, file: string, length: number): Promise<void> {
    const header = LISTING_HEADERS.get(file)!
    if (!this.lengths.has(file)) await appendFile(join(this.folder, file), header)
    const end = this.lengths.get(file) ?? header.length
    const { start } = account.listed.get(file) ?? { start: end }
    account.listed.set(file, { start, length: end + length - start })
    this.lengths.set(file, end + length)
  }

  private async list<Field extends string>(
    account: Account,
    file: string,
    rows: Record<Field, string | number>[],
    fields: Field[],
  ): Promise<void> {
    if (rows.length === 0) return
    const spell = (field: string | number): string | number =>
      typeof field === 'number' ? field : doubleQuoted(field)
    const lines = Buffer.from(rows.map((row) => `${fields.map((field) => spell(row[field]))}\n`).join(''))
    await this.allot(account, file, lines.length)
    await appendFile(join(this.folder, file), lines)
  }
}
