import { byteSize } from '../../text/words.ts'
import type { Arrival } from '../channel.ts'

const [LF, CR] = [10, 13]
/** RFC 6587's octet counting. The `<` tells it from a line that starts with a number. */
const COUNT = /^([1-9]\d{0,8}) </
const MAYBE_COUNT = /^[1-9]\d{0,8} ?$/
const COUNT_BYTES = 11

export const tooLong = (limit: number): string => `It is longer than the limit of ${byteSize(limit)}.`

export function withoutLineEnd(line: Buffer): Buffer {
  let end = line.length
  if (line[end - 1] === LF) end--
  if (line[end - 1] === CR) end--
  return end === line.length ? line : line.subarray(0, end)
}

/** Cuts a stream into events. Empty lines are none, and of one that is too long only the start is kept. */
export class Framer {
  private readonly origin: string
  private readonly limit: number
  private readonly mayCount: boolean
  private pieces: Buffer[] = []
  private length = 0
  /** What a counted frame still lacks. */
  private lacking = 0
  /** The start of a frame that is too short to tell its kind. */
  private undecided?: Buffer

  constructor(origin: string, limit: number, mayCount = false) {
    this.origin = origin
    this.limit = limit
    this.mayCount = mayCount
  }

  push(chunk: Buffer): Arrival[] {
    const bytes = this.undecided ? Buffer.concat([this.undecided, chunk]) : chunk
    this.undecided = undefined
    const events: Arrival[] = []
    for (let at = 0; at < bytes.length;) {
      if (this.mayCount && this.length === 0 && this.lacking === 0) {
        const start = bytes.toString('latin1', at, at + COUNT_BYTES)
        if (MAYBE_COUNT.test(start)) {
          this.undecided = bytes.subarray(at)
          break
        }
        const count = COUNT.exec(start)?.[1]
        if (count) [this.lacking, at] = [Number(count), at + count.length + 1]
      }
      const isCounted = this.lacking > 0
      const frameEnd = isCounted ? at + this.lacking : bytes.indexOf(LF, at) + 1 || Infinity
      const end = Math.min(frameEnd, bytes.length)
      this.keep(bytes.subarray(at, end))
      if (isCounted) this.lacking -= end - at
      if (end === frameEnd) this.finish(events)
      at = end
    }
    return events
  }

  /** Gives what is left. A last line needs no line break if the sender ended in good order. */
  end(isOrderly: boolean): Arrival[] {
    const events: Arrival[] = []
    if (this.undecided) this.keep(this.undecided)
    this.finish(
      events,
      isOrderly && this.lacking === 0 ? undefined : 'The connection ended in the middle of it.',
    )
    return events
  }

  private keep(piece: Buffer): void {
    // With room for a line end.
    if (this.length < this.limit + 2) this.pieces.push(piece)
    this.length += piece.length
  }

  private finish(events: Arrival[], reason?: string): void {
    const { origin, limit, pieces, length } = this
    const body = withoutLineEnd(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces))
    this.pieces = []
    this.length = 0
    if (body.length > limit || length > limit + 2)
      events.push({
        origin,
        body: body.subarray(0, limit),
        reason: `${tooLong(limit)} Only so much is kept.`,
      })
    else if (body.length > 0) events.push({ origin, body, reason })
  }
}
