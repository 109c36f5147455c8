import type { Head } from '../text-format.ts'
import { opens, skipSpace, UNFINISHED, valueEnd } from './tokens.ts'

const SAMPLE_LINES = 20
/** Lines that people and programs put above JSON: comments, or the fence of a Markdown block. */
export const PREAMBLE = /^(?:\s*(?:\/\/|#|```).*\r?\n)*/

/** How the values at the top of a file lie. */
export interface Outline {
  /** Whether other values follow the first. */
  isSeveral: boolean
  isLines: boolean
  /** Where the first value that parses starts and ends, or else the first. */
  start: number
  end: number
}

/** For a file whose first value does not parse: whether most of its first lines do, each by itself. */
function firstWholeLine(
  { bytes, view }: Head,
  lineEnd: number,
  fewest: number,
): Pick<Outline, 'start' | 'end'> | null {
  const whole = []
  let lines = 0
  for (let from = 0; from < bytes.length && lines < SAMPLE_LINES; lines++) {
    const start = skipSpace(view, from, bytes.length)
    const stop = bytes.indexOf(lineEnd, start)
    from = stop < 0 ? bytes.length : stop + 1
    const end = opens(bytes[start]) ? valueEnd(view, start, from, 0) : -1
    if (end > 0 && skipSpace(view, end, from) === from) whole.push({ start, end })
  }
  return whole.length * 2 >= lines && whole.length >= fewest ? whole[0] : null
}

export function outlineOf(head: Head, lineEnd: number): Outline {
  const { bytes, view } = head
  const start = bytes.findIndex((byte) => byte > 0x20)
  const end = valueEnd(view, start, bytes.length, 0)
  const next = end < 0 ? 0 : skipSpace(view, end, bytes.length)
  // A key after the value shows a piece of a file that starts within a record.
  if (end >= 0 && opens(bytes[start]) && !/^,\s*"/.test(bytes.toString('latin1', next, next + 100))) {
    const isSeveral = bytes.includes(bytes[start], next) || (next < bytes.length && !head.complete)
    const firstBreak = bytes.indexOf(lineEnd, start)
    const isAlone = !isSeveral || (firstBreak >= 0 && firstBreak < next + 2) || !opens(bytes[next])
    return { isSeveral, isLines: (firstBreak < 0 || firstBreak >= end) && isAlone, start, end }
  }
  const line = firstWholeLine(head, lineEnd, end === UNFINISHED ? 2 : 1)
  if (line) return { isSeveral: true, isLines: true, ...line }
  const isSeveral = /^\}\s*^\{/m.test(bytes.toString('latin1'))
  return { isSeveral, isLines: false, start, end: end === UNFINISHED ? end : bytes.length }
}
