import { IntList } from '../../columns/int-list.ts'
import { countByte } from '../../text/search.ts'
import { MAX_SET_ASIDE, type Remark, remark, type Scan, type ScanRequest } from '../text-format.ts'
import { columnsOf } from './columns.ts'
import { type JsonPlan, OPENERS } from './plan.ts'
import { RecordReader } from './records.ts'
import { HALF_CHARACTER, kindOfUnread, REPEATED_KEY } from './remarks.ts'
import { LETTER_N, noticed, OPEN_OBJECT, valueEnd } from './tokens.ts'
import { unescapeScalar } from './unescape.ts'
import { type Frame, type Visitor, Walk } from './walk.ts'

/** Values are coded whenever this many rows and bytes have been read. */
const BLOCK_ROWS = 32
const BLOCK_BYTES = 1 << 17

class JsonScanner implements Visitor {
  readonly records: RecordReader
  readonly rowStarts = new IntList()
  readonly rowEnds = new IntList()
  readonly setAside: Scan['setAside'] = []
  readonly remarks = new Map<string, Remark>()
  private readonly request: ScanRequest
  private readonly opener: number | null
  private isOfOtherKind = false
  private codedRows = 0
  private codedBytes = 0

  constructor(request: ScanRequest, plan: JsonPlan) {
    this.request = request
    this.opener = OPENERS[plan.kind]
    this.records = new RecordReader(request, plan)
  }

  takeRecord(start: number, at: number): number {
    const { bytes, view } = this.request
    noticed.halfCharacter = false
    this.isOfOtherKind = this.opener !== null && bytes[at] !== this.opener && bytes[at] !== LETTER_N
    return this.isOfOtherKind ? valueEnd(view, at, bytes.length, 0) : this.records.take(start, at)
  }

  dropRecord(start: number): void {
    if (!this.isOfOtherKind) this.records.drop(start)
  }

  keepRecord(start: number, end: number): boolean {
    const { records, rowStarts, remarks } = this
    const { refused } = this.request
    if (this.isOfOtherKind) {
      const kind = this.opener === OPEN_OBJECT ? 'an object' : 'an array'
      return this.refuse(start, end, `It is not ${kind}, as the other records are.`)
    }
    if (refused.size > 0 && refused.has(start)) {
      records.drop(start)
      return this.refuse(start, end, refused.get(start)!)
    }
    if (records.hasRepeatedKey) remark(remarks, REPEATED_KEY, start)
    if (noticed.halfCharacter) remark(remarks, HALF_CHARACTER, start)
    rowStarts.push(start)
    this.rowEnds.push(end)
    if (end - this.codedBytes >= BLOCK_BYTES && rowStarts.length - this.codedRows >= BLOCK_ROWS) {
      records.codeRecent(end)
      this.codedBytes = end
      this.codedRows = rowStarts.length
    }
    return true
  }

  refuse(start: number, end: number, reason: string): boolean {
    return this.setAside.push({ start, end, reason }) <= MAX_SET_ASIDE
  }

  pass(within: Frame, path: string, start: number, at: number): void {
    const kind = kindOfUnread(within, path, this.request.bytes[at], this.remarks)
    if (kind) remark(this.remarks, kind, start)
  }
}

export function scanJson(request: ScanRequest, plan: JsonPlan): Scan {
  const scanner = new JsonScanner(request, plan)
  const walk = new Walk(request, plan, scanner)
  const consumed = walk.run()
  const { records, rowStarts, rowEnds, setAside, remarks } = scanner
  records.codeRecent(request.bytes.length)
  return {
    ...columnsOf(records.root, request, plan),
    rowStarts,
    rowEnds,
    setAside,
    remarks,
    repeated: request.repeated,
    consumed,
    full: setAside.length > MAX_SET_ASIDE && consumed < request.bytes.length,
    lineCount: countByte(request.bytes, 0, consumed, plan.lineEnd),
    state: walk.state(),
    unescape: unescapeScalar,
  }
}
