import type { DataType } from '../../../contract/data-type.ts'
import { LF, TAB } from '../../text/search.ts'
import { type Rows, RowWriter } from '../rows/rows.ts'

/** A failure after the first rows arrives as more text. This ends every row, so that none is taken for one. */
export const ROW_END = '.'

const code = (character: string): number => character.charCodeAt(0)
const [BACKSLASH, QUOTE, COMMA, CAPITAL_N] = [...`\\',N`].map(code)
const UNESCAPED = Uint8Array.from({ length: 256 }, (_, byte) => byte)
for (const [letter, byte] of Object.entries({ 0: 0, a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 }))
  UNESCAPED[code(letter)] = byte

/** Writes a cell up to the byte `stop`, or up to `end`. Gives the place where it ended. */
function putCell(
  writer: RowWriter,
  type: DataType,
  text: Buffer,
  at: number,
  end: number,
  stop: number,
): number {
  const start = writer.startCell()
  writer.reserve(end - at)
  const { bytes } = writer
  let to = start
  for (; at < end && text[at] !== stop; at++)
    bytes[to++] = text[at] === BACKSLASH ? UNESCAPED[text[++at]] : text[at]
  writer.length = to
  writer.endCell(start)
  // Old versions print the first day of 1970 as zeros.
  const isDated = type.kind === 'date' || type.kind === 'timestamp'
  if (isDated && to - start >= 10 && bytes.toString('latin1', start, start + 10) === '0000-00-00')
    bytes.write('1970-01-01', start)
  return at
}

/** From `[1,NULL]` or `['a','b']`, where `at` is after the first bracket and `end` at the last. */
function putList(writer: RowWriter, item: DataType, text: Buffer, at: number, end: number): void {
  const start = writer.startCell()
  for (const word of [1, 0, 0, 0, 1]) writer.putWord(word)
  let count = 0
  for (; at < end; at++, count++) {
    if (text[at] === QUOTE) at = putCell(writer, item, text, at + 1, end, QUOTE) + 1
    else if (text[at] !== CAPITAL_N) at = putCell(writer, item, text, at, end, COMMA)
    else {
      writer.putValue(null)
      at += 'NULL'.length
    }
  }
  writer.view.setInt32(start + 12, count)
  writer.endCell(start)
}

/** Tells whether the line, which ends before `end`, is a row. */
function putRow(writer: RowWriter, types: DataType[], text: Buffer, at: number, end: number): boolean {
  if (text[end - 1] !== code(ROW_END) || text[end - 2] !== TAB) return false
  writer.startRow()
  for (const type of types) {
    if (at >= end) return false
    if (text[at] === BACKSLASH && text[at + 1] === CAPITAL_N) {
      writer.putValue(null)
      at += 3
    } else if (type.kind === 'list') {
      const tab = text.indexOf(TAB, at)
      putList(writer, type.item, text, at + 1, tab - 1)
      at = tab + 1
    } else at = putCell(writer, type, text, at, end, TAB) + 1
  }
  return at === end - 1
}

export async function* tabSeparatedRows(
  chunks: AsyncIterable<Buffer>,
  types: DataType[],
): AsyncGenerator<Rows> {
  const writer = new RowWriter()
  let rest: Buffer[] = []
  let hasFailed = false
  for await (const chunk of chunks) {
    rest.push(chunk)
    if (hasFailed || !chunk.includes(LF)) continue
    const text = Buffer.concat(rest)
    let at = 0
    for (let end; !hasFailed && (end = text.indexOf(LF, at)) >= 0;) {
      if (putRow(writer, types, text, at, end)) at = end + 1
      else hasFailed = true
    }
    rest = [text.subarray(at)]
    if (writer.isFull && !hasFailed) yield writer.take()
  }
  const left = Buffer.concat(rest).toString()
  if (left) throw new Error(/Code: \d+.*/s.exec(left)?.[0] ?? 'Connection lost within a row')
  yield writer.take()
}
