import type { Notice } from '../../../contract/dataset.ts'
import type { Codec } from '../../bytes/codecs/codec.ts'
import { chunksOf } from '../../bytes/reading.ts'
import { copyPadded } from '../../text/search.ts'
import { counted } from '../../text/words.ts'
import type { Head } from '../text-format.ts'
import { cutDelimited } from './cut.ts'
import { isValue } from './header.ts'
import type { Dialect } from './row.ts'
import { fieldsOf, type Sampled, type SampleRow, sampleRows, textsOf } from './sample.ts'

const MOST_CLOSING_ROWS = 12
/** The last rows are compared with about this many before them. */
const COMPARED_ROWS = 40
const PIECE_BYTES = 1 << 20
const TOTAL =
  /(?<!\p{L})((sub|grand)?tot(al[est]?|aal|aux)|sum(m[ae]|a)?|gesamt\p{L}*|insgesamt|razem|celkem|yhteensä|toplam|trailer|итого|всего)(?!\p{L})|[合総总總][計计]|합계/iu

interface Row extends SampleRow {
  fields: string[]
  filled: string[]
}

/** Whether a row is a total or a note, unlike each of the rows of the table. */
function closes({ fields, filled, fieldCount, followsGap }: Row, body: Row[]): boolean {
  const values = filled.filter(isValue).length
  const first = fields.findIndex(Boolean)
  if (values > 0 && TOTAL.test(filled[0])) return !body.some((row) => TOTAL.test(row.fields[first] ?? ''))
  if (values === filled.length) return first > 0 && body.every((row) => row.fields[0])
  if (values > 0 || body.some((row) => row.filled.length < filled.length * 2)) return false
  // A row that only lacks its values has a name where the others do.
  const isOutOfPlace = (row: Row): boolean => row.fieldCount > fieldCount || isValue(row.fields[first] ?? '')
  return followsGap || /\S \S+ \S/.test(filled[0]) || body.every(isOutOfPlace)
}

function countClosingRows(text: Sampled, dialect: Dialect, sample: SampleRow[]): number {
  const decoded = (row: SampleRow): Row => {
    const fields = fieldsOf(text, dialect, row)
    return { ...row, fields, filled: fields.filter(Boolean) }
  }
  // Nearly every file ends in data, which its last row shows by itself.
  if (sample.length < 3 || !closes(decoded(sample.at(-1)!), [])) return 0
  const rows = sample.slice(-COMPARED_ROWS - MOST_CLOSING_ROWS).map(decoded)
  let count = Math.min(MOST_CLOSING_ROWS, rows.length - 2)
  while (count > 0 && !rows.slice(-count).every((row) => closes(row, rows.slice(0, -count)))) count--
  return count
}

/** The rows in the last `length` bytes of some text, and one before them. */
function lastRows(text: Sampled, dialect: Dialect, length: number): SampleRow[] {
  const before = text.bytes.subarray(0, Math.max(0, text.bytes.length - length))
  const from = before.includes(dialect.lineEnd) ? cutDelimited(before, dialect) : 0
  return sampleRows(text, dialect, from, Infinity)
}

/** What to say of a table's last rows. `tail` ends with them, and `rowBytes` is their likely length. */
export function endingNotices(
  tail: Buffer,
  { decode }: Pick<Head, 'decode'>,
  dialect: Dialect,
  rowBytes: number,
  skipped?: number,
): Notice[] {
  if (skipped === 0) return []
  const length = Math.ceil(rowBytes * (COMPARED_ROWS + (skipped ?? 0)))
  const text = { ...copyPadded(tail.subarray(-2 * length)), decode, complete: true }
  const rows = lastRows(text, dialect, text.bytes.length < 2 * length ? Infinity : length)
  const closing = countClosingRows(text, dialect, rows)
  const count = skipped ?? closing
  if (count === 0 || rows.length === 0) return []
  const examples = textsOf(text, rows.slice(-count))
  const them = count > 1 ? 'them' : 'it'
  if (!skipped) {
    const subject =
      count > 1
        ? `The last ${count} rows look like totals or notes`
        : 'The last row looks like a total or a note'
    const choices = [{ label: `Skip ${them}`, change: { skipLastRows: count } }]
    return [{ level: 'warning', message: `${subject}, kept as data for now.`, examples, choices }]
  }
  // The choice is saved, and tomorrow's file may have no totals.
  const isData = closing < count
  const message = `Skipped ${counted(count, 'row')} at the end${isData ? ', which may be data' : ''}.`
  const choices = [{ label: `Keep ${them}`, change: { skipLastRows: 0 } }]
  return [{ level: isData ? 'warning' : 'info', message, examples, choices }]
}

/** Where the last `count` rows that are not empty start. `bytes` starts with a row. */
export function startOfLastRows(bytes: Buffer, dialect: Dialect, count: number): number {
  const rows = sampleRows({ ...copyPadded(bytes), complete: true }, dialect, 0, Infinity)
  return rows.at(-count - 1)?.next ?? 0
}

/** Passes text on once enough rows are known to follow it. */
export function withoutLastRows(dialect: Dialect, count: number): Codec {
  return {
    name: 'delimited',
    async *decode(input, decoding) {
      let held: Buffer[] = []
      let [heldBytes, triedBytes] = [0, 0]
      for await (const piece of chunksOf(input, PIECE_BYTES)) {
        decoding.consumed += piece.length
        held.push(piece)
        // Waiting for the text to double keeps long rows from being split over and over.
        if ((heldBytes += piece.length) < triedBytes * 2) continue
        const text = { ...copyPadded(Buffer.concat(held)), complete: false }
        const most = text.bytes.subarray(0, heldBytes - (heldBytes >> 3))
        const cut = most.includes(dialect.lineEnd) ? cutDelimited(most, dialect) : 0
        const passed = sampleRows(text, dialect, cut, count + 2).length > count + 1 ? cut : 0
        yield text.bytes.subarray(0, passed)
        held = [text.bytes.subarray(passed)]
        triedBytes = heldBytes -= passed
      }
      const rest = Buffer.concat(held)
      yield rest.subarray(0, startOfLastRows(rest, dialect, count))
    },
  }
}
