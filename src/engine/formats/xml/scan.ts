import { LIMITS } from '../../../contract/limits.ts'
import { IntList } from '../../columns/int-list.ts'
import { countByte, findByte, isSpace, LF, sameBytes } from '../../text/search.ts'
import { MAX_SET_ASIDE, type Remark, remark, type Scan, type ScanRequest } from '../text-format.ts'
import { columnsOf, placesIn } from './columns.ts'
import type { KnownReading } from './known-dumps.ts'
import {
  BANG,
  CDATA_START,
  DOUBLE_QUOTE,
  EQUALS,
  findTag,
  GREATER,
  IN_NAME,
  LESS,
  markupEnd,
  QUESTION,
  SINGLE_QUOTE,
  SLASH,
  startsWith,
} from './markup.ts'
import { kindOfUnread, limitedKind, STRAY_TEXT } from './remarks.ts'
import { Tree, type XmlNode } from './tree.ts'
import { xmlUnescaper } from './unescape.ts'

export interface XmlPlan extends Pick<KnownReading, 'rowElement' | 'derivations' | 'expected'> {
  recordPath: string
  nested: boolean
  /** `<row` and `</posts`, as the source spells them. */
  recordTag: Uint8Array
  parentEndTag: Uint8Array
  entities: Map<string, string>
}

/** A record that seems to hold this many records, or to nest them to the limit, has lost its end tag. */
const MOST_RECORDS_WITHIN = 1000

/** Each step gives the offset after it, or one of these. */
const UNFINISHED = -1
const MALFORMED = -2

class XmlScanner {
  readonly tree: Tree
  readonly rowStarts = new IntList()
  readonly rowEnds = new IntList()
  readonly setAside: Scan['setAside'] = []
  readonly remarks = new Map<string, Remark>()
  /** The innermost open element. */
  open: XmlNode

  private readonly request: ScanRequest
  private readonly plan: XmlPlan
  private readonly bytes: Buffer
  private readonly view: DataView
  private recordStart = 0
  private fault = ''
  /** As last searched for, so that many faults before it do not each search again. Negative if there is none. */
  private nextRecord = 0
  /** Kinds of markup, by their third byte, that nothing in the rest of the chunk ends. */
  private readonly endless = new Set<number>()
  private readonly recordName: string
  full = false

  constructor(request: ScanRequest, plan: XmlPlan) {
    this.request = request
    this.plan = plan
    this.bytes = request.bytes
    this.view = request.view
    this.recordName = plan.recordPath.split('/').at(-1)!
    this.tree = new Tree(plan.recordPath, plan.rowElement)
    this.open = this.tree.document
    for (const name of request.state.split('/').filter(Boolean)) this.open = this.tree.add(this.open, name)
  }

  /** Gives how much was consumed. */
  run(): number {
    const { bytes, request } = this
    for (let position = 0; ;) {
      const tag = this.takeText(position)
      const wasInRecord = this.open.recorded
      if (tag === bytes.length && !wasInRecord) {
        if (!request.isLast && this.skipSpace(position) < tag) return position
        this.noteStrayText(this.open, position, tag)
        return tag
      }
      if (!wasInRecord) this.recordStart = tag
      const outer = wasInRecord ? this.tree.record!.parent! : this.open
      const next = tag === bytes.length ? UNFINISHED : this.takeMarkup(tag)
      if (next >= 0) {
        if (!wasInRecord) this.noteStrayText(outer, position, tag)
        position = next
        continue
      }
      this.tree.rollBack(this.recordStart)
      this.open = outer
      const resume = next === MALFORMED || request.isLast ? this.findResumption(this.recordStart + 1) : -1
      if (resume < 0 && (next === UNFINISHED || !request.isLast))
        return wasInRecord ? this.recordStart : position
      position = resume < 0 ? bytes.length : resume
      this.refuse(position, next === MALFORMED ? this.fault : 'A tag, quote or comment in it is not closed.')
      this.full = this.setAside.length > MAX_SET_ASIDE && position < bytes.length
      if (this.full) return position
    }
  }

  private noteStrayText(within: XmlNode, start: number, end: number): void {
    const text = this.skipSpace(start)
    if (text < end && within.place === 'above') remark(this.remarks, STRAY_TEXT, text)
  }

  /** After a fault, scanning goes on at the next record, or at the end of the element that holds the records. */
  private findResumption(from: number): number {
    if (this.nextRecord >= 0 && this.nextRecord < from)
      this.nextRecord = findTag(this.bytes, this.plan.recordTag, from)
    const record = this.nextRecord
    const parentEnd = findTag(
      this.bytes.subarray(0, record < 0 ? undefined : record),
      this.plan.parentEndTag,
      from,
    )
    return parentEnd < 0 ? record : parentEnd
  }

  private refuse(end: number, reason: string): void {
    while (isSpace(this.bytes[end - 1])) end--
    this.setAside.push({ start: this.recordStart, end, reason })
  }

  private malformed(at: number, fault: string): number {
    this.fault = fault
    return at >= this.bytes.length ? UNFINISHED : MALFORMED
  }

  private skipSpace(at: number): number {
    while (at < this.bytes.length && isSpace(this.bytes[at])) at++
    return at
  }

  /** Finds the next markup, and notes whether any text came before it. */
  private takeText(from: number): number {
    const first = this.skipSpace(from)
    if (first === this.bytes.length || this.bytes[first] === LESS) return first
    this.open.hasText = true
    return findByte(this.request, first, LESS)
  }

  private takeMarkup(at: number): number {
    const kind = this.view.getUint8(at + 1)
    if (kind === SLASH) return this.takeEndTag(at)
    if (kind !== BANG && kind !== QUESTION) return this.takeStartTag(at)
    const family = kind === QUESTION ? kind : this.view.getUint8(at + 2)
    const end = this.endless.has(family) ? -1 : markupEnd(this.request, at)
    if (end < 0) {
      this.endless.add(family)
      return UNFINISHED
    }
    if (startsWith(this.bytes, at, CDATA_START)) this.open.hasText = true
    else if (kind === BANG && this.open.parent && !startsWith(this.bytes, at, '<!--'))
      return this.malformed(at, 'It holds a declaration, which belongs before the root.')
    return end
  }

  private isNamed(node: XmlNode | null, at: number): node is XmlNode {
    if (node === null || node.nameLength < 0 || at + node.nameLength >= this.bytes.length) return false
    return (
      IN_NAME[this.bytes[at + node.nameLength]] === 0 &&
      sameBytes(this.view, at, node.nameStart, node.nameLength)
    )
  }

  private nameEnd(at: number): number {
    while (at < this.bytes.length && IN_NAME[this.bytes[at]]) at++
    return at
  }

  /** The slow way, for when the guess was wrong. Null if there is no whole name. */
  private lookUp(parent: XmlNode, at: number, prefix: string): XmlNode | null {
    const end = this.nameEnd(at)
    if (end === at || end === this.bytes.length) return null
    const known = parent.childNamed(this.view, at, end - at, prefix)
    if (known) return known
    const name = prefix + this.request.decode(this.bytes.subarray(at, end))
    const node = parent.children.get(name) ?? this.tree.add(parent, name)
    parent.spell(node, this.view, at, end - at, prefix)
    return node
  }

  private takeStartTag(tag: number): number {
    const { bytes, open: parent } = this
    const previous = parent.lastChild
    const guess = previous ? previous.following : parent.firstChild
    const node = this.isNamed(guess, tag + 1) ? guess : this.lookUp(parent, tag + 1, '')
    if (!node) return this.malformed(this.nameEnd(tag + 1), 'It has a “<” that starts no tag.')
    if (previous) previous.following = node
    else parent.firstChild = node
    parent.lastChild = node
    if (node.place === 'inside' && node.name === this.recordName) {
      if (++parent.recordsWithin > MOST_RECORDS_WITHIN || node.depth > LIMITS.nesting - 10)
        return this.malformed(tag, `Its end tag is missing.`)
    }

    const { recorded } = node
    if (recorded) {
      node.owners.push(parent.owners.length - 1)
      node.starts.push(tag)
      node.ends.push(tag)
    }
    const end = this.takeAttributes(node, tag + 1 + node.nameLength)
    if (end < 0) return end
    const isEmpty = bytes[end - 2] === SLASH
    if (recorded) node.starts.items[node.starts.length - 1] = end - 1
    else this.noteUnread(node, tag, end)
    node.recordsWithin = 0
    node.lastChild = null
    node.hasText = false
    this.open = node
    return isEmpty ? this.close(end, end) : end
  }

  private noteUnread(node: XmlNode, tag: number, end: number): void {
    const { recordPath, expected } = this.plan
    const kind = kindOfUnread(node, () => this.bytes.toString('latin1', tag, end), recordPath, expected)
    const limited = kind && limitedKind(kind, this.remarks)
    if (limited) remark(this.remarks, limited, tag)
  }

  private takeAttributes(element: XmlNode, from: number): number {
    const { bytes, view } = this
    const owner = element.owners.length - 1
    let previous: XmlNode | null = null
    for (let at = this.skipSpace(from); ; at = this.skipSpace(from)) {
      const byte = at < bytes.length ? bytes[at] : 0
      if (byte === GREATER) return at + 1
      if (byte === SLASH)
        return at + 1 < bytes.length && bytes[at + 1] === GREATER
          ? at + 2
          : this.malformed(at + 1, 'A “/” in a tag is not followed by “>”.')
      if (at === from) return this.malformed(at, 'A tag or a quoted value does not end where it should.')

      const guess: XmlNode | null = previous ? previous.following : element.firstAttribute
      const node: XmlNode | null = this.isNamed(guess, at) ? guess : this.lookUp(element, at, '@')
      if (!node) return this.malformed(this.nameEnd(at), 'A tag is not closed.')
      if (previous) previous.following = node
      else element.firstAttribute = node
      previous = node

      const equals = this.skipSpace(at + node.nameLength)
      if (view.getUint8(equals) !== EQUALS) return this.malformed(equals, 'An attribute has no value.')
      const start = this.skipSpace(equals + 1)
      const quote = view.getUint8(start)
      if (quote !== DOUBLE_QUOTE && quote !== SINGLE_QUOTE)
        return this.malformed(start, 'An attribute’s value has no quotes.')
      const end = findByte(this.request, start + 1, quote)
      if (end === bytes.length) return UNFINISHED
      from = end + 1
      if (!element.recorded) continue
      if (node.owners.last() === owner)
        return this.malformed(at, `It has the attribute ${node.name.slice(1)} twice.`)
      node.owners.push(owner)
      node.starts.push(start)
      node.ends.push(end)
    }
  }

  private takeEndTag(tag: number): number {
    const { open } = this
    const nameEnd = this.isNamed(open, tag + 2) ? tag + 2 + open.nameLength : this.nameEndIfOpen(tag + 2)
    const last = this.skipSpace(nameEnd < 0 ? this.nameEnd(tag + 2) : nameEnd)
    if (nameEnd >= 0 && last < this.bytes.length && this.bytes[last] === GREATER)
      return this.close(tag, last + 1)
    return this.malformed(
      last,
      this.open.parent
        ? `<${this.open.name}> is not closed by its own end tag.`
        : 'An end tag closes nothing.',
    )
  }

  /** For an element that was opened in an earlier chunk. */
  private nameEndIfOpen(at: number): number {
    const end = this.nameEnd(at)
    return this.open.parent && this.request.decode(this.bytes.subarray(at, end)) === this.open.name ? end : -1
  }

  private close(contentEnd: number, end: number): number {
    const node = this.open
    this.open = node.parent!
    if (!node.recorded) return end
    // Space between child elements is layout, not text.
    const hasText = node.lastChild === null || node.hasText
    node.ends.items[node.ends.length - 1] = hasText ? contentEnd : node.starts.last()
    if (node.place === 'inside') return end
    const reason = this.request.refused.get(this.recordStart)
    if (reason === undefined) {
      for (let rows = this.tree.finishRows(end); rows > 0; rows--) {
        this.rowStarts.push(this.recordStart)
        this.rowEnds.push(end)
      }
    } else {
      this.tree.rollBack(this.recordStart)
      this.refuse(end, reason)
    }
    return end
  }
}

export function scanXml(request: ScanRequest, plan: XmlPlan): Scan {
  const scanner = new XmlScanner(request, plan)
  const consumed = scanner.run()
  const { tree, rowStarts, rowEnds, setAside, remarks, open } = scanner

  const repeated = new Set(request.repeated)
  tree.findRepeats(repeated)
  for (const [key, derivation] of plan.derivations) if (derivation === 'tags') repeated.add(key)
  const unescape = xmlUnescaper(plan.entities, request.bytes.length)
  return {
    columns: columnsOf(tree, request, repeated, plan, unescape),
    placesAt: placesIn(tree),
    rowStarts,
    rowEnds,
    setAside,
    remarks,
    repeated,
    consumed,
    full: scanner.full,
    lineCount: countByte(request.bytes, 0, consumed, LF),
    state: open.path(),
    unescape,
  }
}
