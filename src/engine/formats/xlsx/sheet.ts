import type { Notice } from '../../../contract/dataset.ts'
import { type Codec, decoded } from '../../bytes/codecs/codec.ts'
import { CUT_SHORT } from '../../bytes/faults.ts'
import type { OpenSource } from '../../bytes/stream.ts'
import type { Pool } from '../../threads/pool.ts'
import { columnOfLetters } from './grid.ts'
import { type Lookups, RowScanner } from './rows.ts'
import { Tags } from './tags.ts'

const BYTE_ORDER_MARK = Buffer.from('\ufeff')
/** This much of a sheet is looked at before its first line is written. */
const SURVEYED_BYTES = 2 << 20
/** A sheet's stated range also covers cells that are only formatted, often up to the last column. */
const MOST_UNSEEN_COLUMNS = 64
const STATED_RANGE = /<(?:[\w.-]+:)?dimension\s+ref=["']([A-Z]{1,3})\d+:([A-Z]{1,3})/

function uncalculatedNotice(cell: string): Notice {
  return {
    level: 'warning',
    message: `The formula in ${cell} has no stored result. Such a cell is read as its formula, starting with “=”. Saving the workbook in a spreadsheet program stores the results.`,
  }
}

/** Finds the first and last columns that every line gets. */
function survey(tags: Tags, lookups: Lookups, label: string, notices: Notice[]): [number, number] {
  const scanner = new RowScanner(tags, lookups, label)
  let stop = scanner.scan()
  while (stop === 'full') stop = scanner.scan()
  tags.at = 0
  const { leftmost, rightmost, uncalculated } = scanner
  if (uncalculated) notices.push(uncalculatedNotice(uncalculated))
  if (stop === 'ended') return [leftmost, rightmost]
  const [, from = 'A', to = 'A'] = STATED_RANGE.exec(tags.window.bytes.toString('latin1', 0, 4096)) ?? []
  const last = Math.min(columnOfLetters(to), rightmost + MOST_UNSEEN_COLUMNS)
  return [Math.min(leftmost, columnOfLetters(from)), Math.max(rightmost, last)]
}

/** A sheet as UTF-8 in `SHEET_DIALECT`. Takes over `part`, its XML. */
export function sheetSource(
  part: OpenSource,
  lookups: Lookups,
  label: string,
  pool: Pool,
): Required<OpenSource> {
  const sheetNotices: Notice[] = []
  const asLines: Codec = {
    name: 'sheet',
    async *decode(input, decoding) {
      const tags = new Tags(input)
      await tags.slide(Math.min(SURVEYED_BYTES, (part.size ?? Infinity) + 1))
      const scanner = new RowScanner(tags, lookups, label, ...survey(tags, lookups, label, sheetNotices))
      for (let isFirst = true; ;) {
        const stop = scanner.scan()
        decoding.consumed = tags.passed + tags.at
        if (scanner.sink.length > 0) {
          if (isFirst) yield BYTE_ORDER_MARK
          isFirst = false
          yield scanner.sink.written()
        }
        // The read that reaches the end checks the checksum.
        if (stop === 'ended') return await input.skip(Infinity)
        if (stop === 'full') continue
        if (tags.isLast) throw scanner.fault(CUT_SHORT)
        await tags.slide()
      }
    },
  }
  return { ...decoded(part, asLines, label, pool), compression: ['xlsx'], sheetNotices }
}
