import { LIMITS } from '../../../contract/limits.ts'
import { IntList } from '../../columns/int-list.ts'
import { tooManyColumns } from '../../columns/limit.ts'
import { ITEM } from '../../columns/nesting.ts'
import { hashOfName, isSpace, sameBytes } from '../../text/search.ts'
import type { ScanRequest } from '../text-format.ts'
import { AS_JSON, OWN_KEY, stepTo } from './keys.ts'
import { BARE, type Guess, JsonNode, OTHER, STRING, VALUE_INTS } from './node.ts'
import { type JsonPlan, MEMBERS } from './plan.ts'
import {
  bareEnd,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  keyEnd,
  LETTER_N,
  missingComma,
  noticed,
  OPEN_ARRAY,
  OPEN_OBJECT,
  opens,
  QUOTE,
  shortIntegerEnd,
  skipSpace,
  stringEnd,
  tooDeep,
  UNFINISHED,
  valueEnd,
  valueStart,
} from './tokens.ts'
import { keyAt } from './unescape.ts'

/** Many places turn out to be no columns, as they lie within what is kept as JSON text. */
const MAX_NODES = 20 * LIMITS.columns
const FEWER_FIELDS = `If its keys are ids, choose the record path ${MEMBERS}, or read the object that has them as text.`
const VALUE = stepTo('value')

/** For at least 4 bytes of JSON. Floats compare 8 at a time, and text that reads as NaN only takes the slow way. */
function repeatsText(view: DataView, at: number, earlier: number, length: number): boolean {
  if (length < 8) {
    const last = (length - 4) | 0
    return (
      view.getInt32(at, true) === view.getInt32(earlier, true) &&
      view.getInt32((at + last) | 0, true) === view.getInt32((earlier + last) | 0, true)
    )
  }
  const last = (length - 8) | 0
  for (let done = 8; done < last; done = (done + 8) | 0)
    if (view.getFloat64((at + done) | 0, true) !== view.getFloat64((earlier + done) | 0, true)) return false
  return (
    view.getFloat64(at, true) === view.getFloat64(earlier, true) &&
    view.getFloat64((at + last) | 0, true) === view.getFloat64((earlier + last) | 0, true)
  )
}

/** Sorts the values of records into a tree of their places. Its steps give what those of `tokens.ts` give. */
export class RecordReader {
  readonly root = new JsonNode(null, '', 0)
  /** Of the record last taken. */
  hasRepeatedKey = false
  private readonly request: ScanRequest
  private readonly plan: JsonPlan
  private readonly view: DataView
  private readonly end: number
  private readonly knownKeys: Set<string>
  private nodeCount = 0
  private nodesBeforeRecord = 0

  constructor(request: ScanRequest, plan: JsonPlan) {
    this.request = request
    this.plan = plan
    this.view = request.view
    this.end = request.bytes.length
    this.knownKeys = new Set(request.keys)
  }

  /** Takes a record of the plan's kind, or null. If it is a member of an object, `start` is at its key. */
  take(start: number, at: number): number {
    const { root, view, end } = this
    const row = (root.lastOwner = root.count)
    this.hasRepeatedKey = false
    this.nodesBeforeRecord = this.nodeCount
    if (start < at) this.takeValue(this.member(root, OWN_KEY, start), row, start)
    const { kind } = this.plan
    let after: number
    if (kind === 'value') after = this.takeValue(this.member(root, VALUE, at), row, at)
    else if (!opens(view.getUint8(at))) after = valueEnd(view, at, end, 0)
    else after = kind === 'object' ? this.takeObject(root, at) : this.takeFields(at)
    root.add(start, after, row, OTHER)
    return after > end ? UNFINISHED : after
  }

  /** Forgets the record last taken, which began at `start`. */
  drop(start: number): void {
    this.nodeCount = this.nodesBeforeRecord
    this.root.rollBack(this.request.bytes, this.root.count - 1, start)
  }

  /** Codes the scalars of the records so far, which end at `position`, while their text is still in cache. */
  codeRecent(position: number, node = this.root): void {
    const isScalar = node !== this.root && node.objectCount + node.arrayCount === 0
    if (isScalar && node.recentLength > 0) {
      const expected = Math.ceil((1.05 * (node.recentLength / VALUE_INTS) * this.end) / position)
      node.code((node.cells ??= this.request.newCells(node.id, expected)))
    }
    if (node.item) this.codeRecent(position, node.item)
    if (node.members.size > 0) for (const member of node.members.values()) this.codeRecent(position, member)
  }

  private newNode(parent: JsonNode, step: string, offset: number): JsonNode {
    if (++this.nodeCount > MAX_NODES || parent.members.size >= LIMITS.columns)
      throw tooManyColumns(FEWER_FIELDS)
    const node = new JsonNode(parent, parent.id + step, offset)
    node.isJson = this.knownKeys.has(node.id + AS_JSON)
    return node
  }

  private member(parent: JsonNode, step: string, offset: number): JsonNode {
    if (!parent.members.has(step)) parent.members.set(step, this.newNode(parent, step, offset))
    return parent.members.get(step)!
  }

  private takeValue(node: JsonNode, owner: number, at: number): number {
    const { view, end } = this
    node.lastOwner = owner
    if (at >= end) return UNFINISHED
    const first = view.getUint8(at)
    let after: number
    if (first === QUOTE) {
      noticed.escape = false
      after = stringEnd(view, at, end)
      node.add(at, (after - 1) | 0, owner, noticed.escape ? OTHER : STRING)
    } else if ((first | 0x20) === OPEN_OBJECT || first <= 0x20) return this.takeOther(node, owner, at, first)
    else {
      after = bareEnd(view, at, end, first)
      if (first !== LETTER_N) node.add(at, after, owner, BARE)
    }
    return after
  }

  /** An object, an array, or more space than was guessed. */
  private takeOther(node: JsonNode, owner: number, at: number, first: number): number {
    const { view, end } = this
    if (isSpace(first)) return this.takeValue(node, owner, skipSpace(view, at, end))
    if (node.depth >= LIMITS.nesting) throw tooDeep()
    if (first === OPEN_OBJECT) node.objectCount++
    else if (first === OPEN_ARRAY) node.arrayCount++
    let after: number
    if (!opens(first) || node.isOpaque()) after = valueEnd(view, at, end, node.depth)
    else after = first === OPEN_ARRAY ? this.takeArray(node, at) : this.takeObject(node, at)
    node.add(at, after, owner, OTHER)
    return after
  }

  /** Most objects repeat the keys and the spacing of the one before, which one comparison then checks. */
  private takeObject(node: JsonNode, from: number): number {
    const { view, end } = this
    const owner = node.count
    let guess = node.first
    for (let at = from; at >= 0;) {
      let member = guess.node
      const { length } = guess
      if (member !== null && at + length < end && repeatsText(view, at, guess.start, length))
        at = (at + length) | 0
      else {
        const mark = at === from ? at : skipSpace(view, at, end)
        if (mark >= end) return UNFINISHED
        if (view.getUint8(mark) === CLOSE_OBJECT) return mark + 1
        if (at !== from && view.getUint8(mark) !== COMMA) return missingComma(mark, end, CLOSE_OBJECT)
        const key = skipSpace(view, mark + 1, end)
        if (at === from && key < end && view.getUint8(key) === CLOSE_OBJECT) return key + 1
        at = this.findMember(node, guess, at, key)
        if (at < 0) return at
        member = guess.node
      }
      if (member === null) at = valueEnd(view, at, end, node.depth + 1)
      else {
        if (member.lastOwner === owner) this.dropEarlier(member, owner)
        const first = view.getUint8(at)
        const after = first === QUOTE ? 0 : shortIntegerEnd(view, at, first)
        if (after === 0) at = this.takeValue(member, owner, at)
        else {
          member.lastOwner = owner
          member.add(at, after, owner, BARE)
          at = after
        }
        guess = member.next
      }
      if (at < 0) return at
    }
    return UNFINISHED
  }

  /** Makes the member whose key is at `key` the guess, or none if the object has too many. Gives its value's start. */
  private findMember(node: JsonNode, guess: Guess, lead: number, key: number): number {
    const { view, end } = this
    const afterKey = keyEnd(view, key, end)
    const value = valueStart(view, afterKey, end)
    if (value < 0) return value
    guess.node = node.isOpaque() ? null : this.memberSpelled(node, key, afterKey - key)
    guess.start = lead
    guess.length = value - lead
    return value
  }

  private memberSpelled(parent: JsonNode, start: number, length: number): JsonNode {
    const hash = hashOfName(this.view, start, length)
    const spellings = parent.spellings.get(hash) ?? []
    for (const spelling of spellings)
      if (spelling.length === length && sameBytes(this.view, start, spelling.start, length))
        return spelling.node
    const node = this.member(parent, stepTo(keyAt(this.request, start, start + length)), start)
    spellings.push({ start, length, node })
    parent.spellings.set(hash, spellings)
    return node
  }

  /** As in JavaScript and Python, the last value of a key is the one that counts. */
  private dropEarlier(member: JsonNode, owner: number): void {
    this.hasRepeatedKey = true
    const last = member.recentLength - VALUE_INTS
    if (last >= 0 && member.recent[last + 2] === owner)
      member.rollBack(this.request.bytes, owner, member.recent[last])
  }

  private takeArray(node: JsonNode, from: number): number {
    const { view, end } = this
    const item = (node.item ??= this.newNode(node, ITEM, from))
    const arrays = (node.arrays ??= new IntList())
    arrays.push(node.count)
    arrays.push(node.itemCount)
    let at = skipSpace(view, from + 1, end)
    if (at < end && view.getUint8(at) === CLOSE_ARRAY) return at + 1
    for (; ; at = skipSpace(view, at + 1, end)) {
      at = this.itemEnd(this.takeValue(item, node.itemCount++, at))
      if (at < 0) return at
      if (view.getUint8(at) === CLOSE_ARRAY) return at + 1
    }
  }

  /** Takes an array whose items are a row's columns. */
  private takeFields(from: number): number {
    const { root, view, end } = this
    let at = skipSpace(view, from + 1, end)
    if (at < end && view.getUint8(at) === CLOSE_ARRAY) return at + 1
    for (let place = 1, guess = root.first; ; place++, at = skipSpace(view, at + 1, end)) {
      const field = (guess.node ??= this.member(root, stepTo(`column_${place}`), at))
      guess = field.next
      at = this.itemEnd(this.takeValue(field, root.count, at))
      if (at < 0) return at
      if (view.getUint8(at) === CLOSE_ARRAY) return at + 1
    }
  }

  /** From the end of an item, or a fault, to the comma or the bracket after it. */
  private itemEnd(from: number): number {
    if (from < 0) return from
    const at = skipSpace(this.view, from, this.end)
    if (at >= this.end) return UNFINISHED
    const byte = this.view.getUint8(at)
    return byte === COMMA || byte === CLOSE_ARRAY ? at : missingComma(at, this.end, CLOSE_ARRAY)
  }
}
