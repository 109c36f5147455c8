import { SluiceError } from '../../../contract/errors.ts'
import { asDamage } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { unpack } from './codecs.ts'
import { Cursor, type Header, placeOf, type Span, startBlock, startRecord } from './container.ts'
import type { Fill, Input } from './fill.ts'
import { viewOf } from '../../vectors/vector.ts'
import { vintAt, vintBytes } from './vint.ts'

/** A run of records takes about this many bytes, once unpacked. */
const RUN_BYTES = 1 << 20

const inputOf = (bytes: Buffer): Input => ({ bytes, view: viewOf(bytes), at: 0, end: bytes.length })

/** A block holds its keys' lengths, then its keys, and the same for its values. */
function fillFromBlock(lengths: Buffer, contents: Buffer, count: number, fill: Fill): void {
  const input = inputOf(contents)
  let at = 0
  let start = 0
  for (let row = 0; row < count; row++) {
    const end = start + vintAt(lengths, at)
    if (!(end >= start && end <= contents.length)) throw new Error('its lengths do not match its contents')
    at += vintBytes(lengths[at])
    input.at = start
    input.end = start = end
    fill(input)
  }
  if (at !== lengths.length || start !== contents.length) throw new Error('it holds more than its records')
}

/** Hands each key and value of a span to `key` and `value`, and pauses after each run with its number of records. */
export async function* readRecords(
  file: SeekableFile,
  header: Header,
  span: Span,
  key: Fill,
  value: Fill,
): AsyncGenerator<number> {
  const { codec, hasBlocks } = header
  const cursor = new Cursor(file, span.start, Math.min(span.end - span.start, RUN_BYTES))
  const input = inputOf(cursor.bytes)
  let start = span.start

  /** Leaves `input` at the record's value. False after a mere sync marker. */
  function readKey(): boolean {
    start = cursor.at
    const length = startRecord(cursor, header, file)
    if (length < 0) return false
    const keyLength = cursor.int()
    if (keyLength < 0 || keyLength > length) throw new Error('its key is longer than itself')
    const at = cursor.take(length)
    input.bytes = cursor.bytes
    input.view = cursor.view
    input.at = at
    input.end = at + keyLength
    key(input)
    input.at = at + keyLength
    input.end = at + length
    return true
  }

  function plainRun(): number {
    const stop = Math.min(span.end, cursor.at + RUN_BYTES)
    let rows = 0
    while (cursor.at < stop) {
      if (!readKey()) continue
      value(input)
      rows++
    }
    return rows
  }

  async function packedRun(): Promise<number> {
    let rows = 0
    for (let size = 0; size < RUN_BYTES && cursor.at < span.end;) {
      if (!readKey()) continue
      const bytes = await unpack(codec!, input.bytes.subarray(input.at, input.end), file.name)
      value(inputOf(bytes))
      size += cursor.at - start + bytes.length
      rows++
    }
    return rows
  }

  async function block(): Promise<number> {
    start = cursor.at
    const count = startBlock(cursor, header, file)
    if (count < 0) return 0
    const nextBuffer = (): Buffer | Promise<Buffer> => unpack(codec!, cursor.slice(cursor.vint()), file.name)
    for (const fill of [key, value]) fillFromBlock(await nextBuffer(), await nextBuffer(), count, fill)
    return count
  }

  try {
    while (cursor.at < span.end) yield await (hasBlocks ? block() : codec ? packedRun() : plainRun())
  } catch (error) {
    // The bzip2 decoder names a place within the buffer that it was given.
    const isRelative = error instanceof SluiceError && error.failure.kind === 'damaged' && codec === 'bzip2'
    throw asDamage(
      isRelative ? new Error('its bzip2 data is not sound') : error,
      file.name,
      placeOf(header, start),
    )
  }
}
