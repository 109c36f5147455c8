import { textSlices } from '../../export/text-slices.ts'
import type { Hold } from './hold.ts'
import { type Load, LOADING } from './load.ts'

/** DuckDB's SQL for a value as the server reads it, before it is escaped. */
export type Spelling = (value: string, hold: Hold) => string

const ESCAPES = [
  ["'\\'", '\\\\'],
  ['chr(9)', '\\t'],
  ['chr(10)', '\\n'],
  ['chr(13)', '\\r'],
]

const escaped = (text: string): string =>
  ESCAPES.reduce((inner, [from, to]) => `replace(${inner}, ${from}, '${to}')`, text)

/** The text that both COPY and LOAD DATA take by default: tabs, backslashes, and `\N` for a missing value. */
export async function* tabSeparated({ rows, columns, meter }: Load, spell: Spelling): AsyncGenerator<Buffer> {
  const cells = columns.map(({ value, hold }) => {
    const text = spell(value, hold)
    return `coalesce(${['text', 'binary', 'list'].includes(hold.kind) ? escaped(text) : text}, '\\N')`
  })
  const slices = textSlices(
    rows.database,
    rows,
    () => `concat_ws(chr(9), ${cells})`,
    rows.folder,
    (done) => meter.advance(LOADING, done.fraction, done.bytes, done.rows),
  )
  for await (const piece of slices) {
    rows.signal?.throwIfAborted()
    yield piece
  }
}
