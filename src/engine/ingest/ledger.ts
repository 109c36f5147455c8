import { createReadStream, createWriteStream } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Notice, RowAccounting, SetAsideRow } from '../../contract/dataset.ts'
import { TEXT_FORMATS } from '../formats/table.ts'
import { MAX_REMARK_PLACES } from '../formats/text-format.ts'
import { counted, shortened } from '../text/words.ts'
import type { ChunkResult } from './encode-chunk.ts'
import { REJECTS_FILE, REPLACED_FILE } from './table.ts'
import type { TextSource } from './text-source.ts'

const SHOWN_ROWS = 100
const SHOWN_CHARACTERS = 2000

const HEADERS = new Map([
  [REJECTS_FILE, 'file,line,reason,text\n'],
  [REPLACED_FILE, 'file,line,column,value\n'],
])

/** Adds one table's listing to that of several. */
export function appendListing(from: string, to: string, withHeader: boolean): Promise<void> {
  const start = withHeader ? 0 : HEADERS.get(basename(from))!.length
  return pipeline(createReadStream(from, { start }), createWriteStream(to, { flags: 'a' }))
}

/** Accounts for every record that was read, and lists in full what did not reach the table as it was written. */
export class Ledger {
  readonly rows: RowAccounting = { read: 0, kept: 0, setAside: 0 }
  readonly firstSetAside: SetAsideRow[] = []
  private readonly folder: string
  private readonly nameFiles: boolean
  private readonly started = new Set<string>()
  private readonly remarks = new Map<
    string,
    { count: number; examples: string[]; describe(count: number): Notice | null }
  >()

  constructor(folder: string, nameFiles: boolean) {
    this.folder = folder
    this.nameFiles = nameFiles
  }

  async enter({ name: file, format }: TextSource, result: ChunkResult, firstLine: number): Promise<void> {
    const place = (line: number): string => `${this.nameFiles ? `${file}, ` : ''}line ${firstLine + line}`
    this.rows.kept += result.group.rowCount
    this.rows.setAside += result.setAside.length
    this.rows.read += result.group.rowCount + result.setAside.length
    for (const { line, reason, text } of result.setAside.slice(0, SHOWN_ROWS - this.firstSetAside.length)) {
      this.firstSetAside.push({
        file,
        line: firstLine + line,
        reason,
        text: shortened(text, SHOWN_CHARACTERS),
      })
    }
    for (const [kind, { count, places }] of result.remarks) {
      this.note(`remark ${kind}`, count, places.map(place), (total) =>
        TEXT_FORMATS[format].describeRemark(kind, total),
      )
    }
    for (const [column, values] of Map.groupBy(result.replaced, (value) => value.column)) {
      const examples = values
        .slice(0, MAX_REMARK_PLACES)
        .map(({ line, value }) => `${place(line)}: ${shortened(value, 100)}`)
      this.note(`replaced ${column}`, values.length, examples, (total) => ({
        level: 'warning',
        column,
        message: `Made ${counted(total, 'value')} of ${column} missing, for not fitting the type you chose.`,
      }))
    }
    await this.list(
      REJECTS_FILE,
      result.setAside.map(({ line, reason, text }) => [file, firstLine + line, reason, text]),
    )
    await this.list(
      REPLACED_FILE,
      result.replaced.map(({ line, column, value }) => [file, firstLine + line, column, value]),
    )
  }

  notices(): Notice[] {
    return this.described().map(({ notice }) => notice)
  }

  /** The path that most elements outside the records had. */
  mostSkipped(): { path: string; count: number } | undefined {
    const skipped = this.described().flatMap(({ notice: { choices }, count }) => {
      const change = choices?.[0].change
      return change?.recordPath && !change.rowElement ? { path: change.recordPath, count } : []
    })
    return skipped.sort((a, b) => b.count - a.count)[0]
  }

  private described(): { notice: Notice; count: number }[] {
    return [...this.remarks.values()].flatMap(({ count, examples, describe }) => {
      const notice = describe(count)
      return notice ? { notice: { ...notice, examples }, count } : []
    })
  }

  private note(
    kind: string,
    count: number,
    examples: string[],
    describe: (count: number) => Notice | null,
  ): void {
    const before = this.remarks.get(kind) ?? { count: 0, examples: [] }
    this.remarks.set(kind, {
      count: before.count + count,
      examples: [...before.examples, ...examples].slice(0, MAX_REMARK_PLACES),
      describe,
    })
  }

  private async list(file: string, rows: (string | number)[][]): Promise<void> {
    if (rows.length === 0) return
    const lines = rows.map(
      (row) =>
        `${row.map((field) => (typeof field === 'number' ? field : `"${field.replaceAll('"', '""')}"`)).join(',')}\n`,
    )
    await appendFile(
      join(this.folder, file),
      (this.started.has(file) ? '' : HEADERS.get(file)) + lines.join(''),
    )
    this.started.add(file)
  }
}
