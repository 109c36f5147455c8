import { SluiceError } from '../../../contract/errors.ts'
import { atByte, CUT_SHORT, damaged } from '../../bytes/faults.ts'
import type { OpenSource } from '../../bytes/stream.ts'
import type { Padded } from '../../text/search.ts'
import { Sink } from '../../text/sink.ts'
import { appendByte, appendUtf8 } from '../../text/append.ts'
import { unescapeText } from './escapes.ts'
import { tagNamed, Tags } from './tags.ts'

const MAX_SHARED_BYTES = 400 << 20

const [QUOTE, AMPERSAND, LESS, UNDERSCORE, LETTER_X, CR] = [34, 38, 60, 95, 120, 13]
const [TABLE, ITEM, TEXT, PHONETIC_RUN] = ['sst', 'si', 't', 'rPh'].map(tagNamed)

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

/** Appends an element's content as the inside of a quoted field. */
export function appendContent({ bytes }: Padded, start: number, end: number, sink: Sink): void {
  sink.reserve(2 * (end - start))
  const out = sink.bytes
  let to = sink.length
  for (let at = start; at < end; at++) {
    const byte = bytes[at]
    out[to++] = byte
    if (byte > UNDERSCORE) continue
    if (byte === QUOTE) out[to++] = QUOTE
    else if (
      byte === AMPERSAND ||
      byte === LESS ||
      byte === CR ||
      (byte === UNDERSCORE && bytes[at + 1] === LETTER_X)
    ) {
      return appendUtf8(sink, unescapeText(utf8.decode(bytes.subarray(start, end))).replaceAll('"', '""'))
    }
  }
  sink.length = to
}

/** Appends the runs of the string element that has just started, as one quoted field. False if the window ends first. */
export function appendString(tags: Tags, sink: Sink): boolean {
  const { name: element } = tags
  appendByte(sink, QUOTE)
  for (let isOpen = !tags.isEmpty, isPhonetic = false, textStart = tags.at; isOpen;) {
    if (!tags.next()) return false
    const { name, isEnd } = tags
    if (name === TEXT && !isPhonetic) {
      if (isEnd) appendContent(tags.window, textStart, tags.start, sink)
      textStart = tags.at
    } else if (name === PHONETIC_RUN) isPhonetic = !isEnd && !tags.isEmpty
    else if (name === element) isOpen = false
  }
  appendByte(sink, QUOTE)
  return true
}

/** The texts that a workbook's cells refer to by number, each as a quoted field. */
export class SharedStrings {
  count = 0
  private readonly fields = new Sink()
  /** Where each field ends, in four bytes, after a 0. */
  private readonly ends = new Sink()

  constructor() {
    this.noteEnd()
  }

  append(index: number, sink: Sink): void {
    const { view } = this.ends
    sink.copy(this.fields.view, view.getInt32(4 * index, true), view.getInt32(4 * index + 4, true))
  }

  /** `name` is for messages. */
  async load(part: OpenSource, name: string): Promise<void> {
    // Pages that are never written take no memory, and growing by copies would take twice as much.
    this.fields.reserve(Math.min(part.size ?? 0, MAX_SHARED_BYTES + (16 << 20)))
    const tags = new Tags(part)
    for (await tags.slide(); !this.take(tags); await tags.slide()) {
      if (tags.isLast)
        throw damaged(name, `${atByte(tags.passed + tags.at)} of its shared strings`, CUT_SHORT)
      if (this.fields.length + this.ends.length > MAX_SHARED_BYTES) {
        throw new SluiceError(
          'limit',
          `The distinct texts of ${name} are past the limit of ${MAX_SHARED_BYTES >> 20} MB.`,
          { advice: 'Save its sheets as separate workbooks, or as CSV.' },
        )
      }
    }
    // The read that reaches the end checks the checksum.
    await part.skip(Infinity)
  }

  /** Says whether the table has ended. */
  private take(tags: Tags): boolean {
    while (tags.next()) {
      if (tags.name === TABLE && (tags.isEnd || tags.isEmpty)) return true
      if (tags.name !== ITEM || tags.isEnd) continue
      const { start } = tags
      const { length } = this.fields
      if (!appendString(tags, this.fields)) {
        tags.at = start
        this.fields.length = length
        break
      }
      this.noteEnd()
      this.count++
    }
    return false
  }

  private noteEnd(): void {
    this.ends.reserve(4)
    this.ends.view.setInt32(this.ends.length, this.fields.length, true)
    this.ends.length += 4
  }
}
