import { LIMITS } from '../../../contract/limits.ts'
import type { RawText } from '../../columns/values.ts'
import { BOM_BYTES, findByte, isBomAt, isSpace } from '../../text/search.ts'
import { ITEMS, type JsonPlan, membersOf, pathBelow, WHOLE } from './plan.ts'
import { resumeByBrackets, resumeByIndent } from './resume.ts'
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  closes,
  COMMA,
  keyEnd,
  LETTER_N,
  MALFORMED,
  malformed,
  noticed,
  OPEN_OBJECT,
  opens,
  tooDeep,
  UNFINISHED,
  valueEnd,
  valueStart,
} from './tokens.ts'
import { keyAt } from './unescape.ts'

/** Comes before each value of a JSON text sequence (RFC 7464). */
const RECORD_SEPARATOR = 0x1e
const NO_CLOSER = -1

/** An open object or array outside the records, or the file itself. */
export interface Frame {
  closer: number
  path: string
  /** Frames `above` lead to the one that holds the `records`. */
  place: 'above' | 'beside' | 'records'
}

/** In these, `start` is at a member's key, and `at` is at the value. */
export interface Visitor {
  /** Gives the record's end, or a fault. */
  takeRecord(start: number, at: number): number
  /** Takes back the last record. */
  dropRecord(start: number): void
  /** The last record is whole. False stops the walk after it. */
  keepRecord(start: number, end: number): boolean
  /** For what does not parse. False stops the walk after it. */
  refuse(start: number, end: number, reason: string): boolean
  /** For a value that is no record: each member of an object, and each item of an array that leads to none. */
  pass(within: Frame, path: string, start: number, at: number, end?: number): void
}

export interface WalkedText extends Omit<RawText, 'unescape'> {
  state: string
  isLast: boolean
}

/**
 * Finds the records. Outside them a comma counts as space, since no value depends on one. So all that a later chunk
 * needs to know is which frames are open.
 */
export class Walk {
  readonly frames: Frame[]
  private readonly text: WalkedText
  private readonly plan: JsonPlan
  private readonly visitor: Visitor
  /** The path of the value that is the records, or holds them. */
  private readonly target: string | null
  private isStopped = false

  constructor(text: WalkedText, plan: JsonPlan, visitor: Visitor) {
    this.text = text
    this.plan = plan
    this.visitor = visitor
    this.target = plan.recordPath === ITEMS ? '' : plan.recordPath
    const file: Frame = {
      closer: NO_CLOSER,
      path: '',
      place: plan.recordPath === WHOLE ? 'records' : 'above',
    }
    this.frames = [file, ...(text.state ? JSON.parse(text.state) : [])]
  }

  state(): string {
    return this.frames.length > 1 ? JSON.stringify(this.frames.slice(1)) : ''
  }

  /** Gives how much was consumed. */
  run(): number {
    const { frames } = this
    const { bytes } = this.text
    for (let at = 0; ;) {
      while (
        at < bytes.length &&
        (isSpace(bytes[at]) || bytes[at] === COMMA || bytes[at] === RECORD_SEPARATOR)
      )
        at++
      if (at === bytes.length || this.isStopped) return at
      if (isBomAt(bytes, at)) {
        at += BOM_BYTES
        continue
      }
      const frame = frames[frames.length - 1]
      if (bytes[at] === frame.closer) {
        frames.pop()
        at++
        continue
      }
      let next = this.take(frame, at)
      if (next === MALFORMED || (next === UNFINISHED && this.text.isLast)) next = this.refuse(frame, at, next)
      if (next < 0) return at
      at = next
    }
  }

  private take(frame: Frame, start: number): number {
    const { text, target, visitor } = this
    const { bytes, view } = text
    const isMember = frame.closer === CLOSE_OBJECT
    const afterKey = isMember ? keyEnd(view, start, bytes.length) : start
    const at = isMember ? valueStart(view, afterKey, bytes.length) : start
    if (at < 0) return at
    if (at === bytes.length) return UNFINISHED
    if (frame.place === 'records') return this.takeRecord(frame, start, at)

    const first = bytes[at]
    const path = isMember ? pathBelow(frame.path, keyAt(text, start, afterKey)) : frame.path
    const isAbove = frame.place === 'above'
    const holdsRecords = isAbove && (first === OPEN_OBJECT ? membersOf(path) : path) === target
    if (isAbove && path === target && first !== LETTER_N && (first === OPEN_OBJECT || !opens(first)))
      return this.takeRecord(frame, start, at, at)
    if (!opens(first) || (!isAbove && !isMember)) {
      const end = this.checked(frame, at, valueEnd(view, at, bytes.length, 0))
      if (end >= 0 && path !== target) visitor.pass(frame, path, start, at, end)
      return end
    }
    if (this.frames.length > LIMITS.nesting) throw tooDeep()
    const leadsOn = isAbove && (path === '' || Boolean(target?.startsWith(`${path}/`)))
    const place = holdsRecords ? 'records' : leadsOn ? 'above' : 'beside'
    if (place === 'beside' || target === null) visitor.pass(frame, path, start, at)
    this.frames.push({ closer: first === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY, path, place })
    return at + 1
  }

  private takeRecord(frame: Frame, start: number, at: number, from = start): number {
    const end = this.checked(frame, at, this.visitor.takeRecord(from, at))
    if (end < 0) this.visitor.dropRecord(from)
    else this.isStopped = !this.visitor.keepRecord(from, end)
    return end
  }

  /** Sees to it that the value from `start` to `end` is not just the start of something else. */
  private checked(frame: Frame, start: number, end: number): number {
    const { bytes, isLast } = this.text
    const { isLines, lineEnd } = this.plan
    if (end < 0) return end
    let at = end
    if (isLines && frame.closer === NO_CLOSER) {
      while (at < bytes.length && bytes[at] !== lineEnd && (isSpace(bytes[at]) || bytes[at] === COMMA)) at++
      if (at < bytes.length && (bytes[at] === lineEnd || opens(bytes[at]) || bytes[at] === RECORD_SEPARATOR))
        return end
    } else if (opens(bytes[start])) return end
    else if (at < bytes.length && (isSpace(bytes[at]) || bytes[at] === COMMA || closes(bytes[at]))) return end
    return at === bytes.length && isLast && frame.closer === NO_CLOSER
      ? end
      : malformed(at, bytes.length, 'Other text follows its value.')
  }

  private refuse(frame: Frame, start: number, fault: number): number {
    const { text, plan } = this
    const { bytes } = text
    const isAtTop = frame.closer === NO_CLOSER
    let next: number
    if (plan.isLines && isAtTop) next = findByte(text, start, plan.lineEnd)
    else if (plan.indent >= 0 && frame.place === 'records') next = resumeByIndent(text, start, plan)
    else next = resumeByBrackets(text, start, plan.lineEnd)
    if (next < 0 || (next === bytes.length && plan.isLines)) {
      if (!text.isLast || !isAtTop) return UNFINISHED
      next = bytes.length
    }
    let end = next
    while (isSpace(bytes[end - 1]) || (!isAtTop && end > start + 1 && bytes[end - 1] === COMMA)) end--
    // What the lines after it hold is not its fault.
    const isCutShort =
      fault === UNFINISHED || (opens(bytes[start]) && valueEnd(text.view, start, end, 0) === UNFINISHED)
    this.isStopped = !this.visitor.refuse(start, end, isCutShort ? 'It is cut short.' : noticed.fault)
    return next
  }
}
