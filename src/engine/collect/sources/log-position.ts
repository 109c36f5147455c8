import { closeSync, openSync, readSync } from 'node:fs'
import type { Arrival } from '../channel.ts'
import { tooLong, withoutLineEnd } from './frames.ts'
import type { Generation } from './rotations.ts'

const LF = 10
const MAX_LINE_BYTES = 1e6
const MARK_BYTES = 512

/** How far a log has been read. An inode may be reused and a file refilled, so its bytes say which file it is. */
export interface Position {
  inode: string
  offset: number
  /** The file's first bytes and those before the offset, in base64. */
  head: string
  tail: string
  modifiedAt: number
  /** Within a line that is too long. */
  isMidLine?: boolean
}

export interface Stretch {
  events: Arrival[]
  position: Position
  /** Bytes after the last whole line, if the file ends there. */
  unfinished: number
}

export const startAt = (modifiedAt: number): Position => ({
  inode: '',
  offset: 0,
  head: '',
  tail: '',
  modifiedAt,
})

function bytesAt(path: string, start: number, length: number): Buffer {
  const [file, bytes] = [openSync(path, 'r'), Buffer.allocUnsafe(length)]
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, length, start))
  } finally {
    closeSync(file)
  }
}

export const startsAlike = ({ path }: Generation, { head }: Position): boolean =>
  head !== '' && bytesAt(path, 0, Buffer.byteLength(head, 'base64')).toString('base64') === head

/** The next lines, or nothing if this is not the file of that position. With `isOver`, no line is waited for. */
export function readOn(file: Generation, from: Position, isOver = false): Stretch | undefined {
  const marked = Math.min(MARK_BYTES, from.offset)
  if (file.size < from.offset || (marked > 0 && !startsAlike(file, from))) return undefined
  // The mark is read with the lines, so that no truncation can come between the two.
  const bytes = bytesAt(
    file.path,
    from.offset - marked,
    marked + Math.min(file.size - from.offset, MAX_LINE_BYTES + 2),
  )
  if (bytes.toString('base64', 0, marked) !== from.tail) return undefined

  const events: Arrival[] = []
  const isAtEnd = from.offset - marked + bytes.length >= file.size
  let [at, isMidLine] = [marked, from.isMidLine]
  while (at < bytes.length) {
    // A writer that does not append leaves zeros where a truncated file's old lines were.
    while (bytes[at] === 0) at++
    const lineEnd = bytes.indexOf(LF, at) + 1
    const isLong = isMidLine || (!lineEnd && bytes.length - at > MAX_LINE_BYTES + 1)
    if (!lineEnd && !isLong && !(isOver && isAtEnd)) break
    const body = withoutLineEnd(bytes.subarray(at, (at = lineEnd || bytes.length)))
    const reason = isLong
      ? tooLong(MAX_LINE_BYTES)
      : lineEnd
        ? undefined
        : 'The log was rotated in the middle of it.'
    if (body.length > 0) events.push({ origin: file.name, body, reason })
    isMidLine = isLong && !lineEnd
  }
  const position = {
    inode: file.inode,
    offset: from.offset - marked + at,
    head: from.offset > MARK_BYTES ? from.head : bytes.toString('base64', 0, Math.min(at, MARK_BYTES)),
    tail: bytes.toString('base64', Math.max(0, at - MARK_BYTES), at),
    modifiedAt: file.modifiedAt,
    isMidLine,
  }
  return { events, position, unfinished: isAtEnd ? bytes.length - at : 0 }
}
