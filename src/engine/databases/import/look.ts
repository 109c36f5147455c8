import { columnTypeOf, type DataType } from '../../../contract/data-type.ts'
import type { FeedPreview } from '../../../contract/feeds/feed.ts'
import type { ImportSettings } from '../../../contract/feeds/import.ts'
import type { FeedContext } from '../../feeds/kind.ts'
import { Sink } from '../../text/sink.ts'
import { counted, shortened } from '../../text/words.ts'
import { speller } from '../../vectors/value-texts.ts'
import type { Vector } from '../../vectors/vector.ts'
import { decodeRows } from '../rows/decode.ts'
import { widening } from '../rows/oddities.ts'
import { openSession } from '../session.ts'
import { planRead } from './read.ts'
import { openSource } from './source.ts'

const PREVIEW_ROWS = 100
const PREVIEW_CHARACTERS = 1000
/** The largest values of a date and of a timestamp, as they are spelled. */
const INFINITY = /^(-?)(5881580-07-11|5877641-06-24|294247-01-10|290308-12-21)/

export async function testImport(
  settings: ImportSettings,
  { secrets, signal }: FeedContext,
): Promise<string[]> {
  await using session = await openSession(settings.server, secrets, signal)
  const { columns, key, check } = planRead(await openSource(session, settings), settings)
  const sentences = [
    `Connected to ${session.product}, to read only.`,
    `The ${settings.table ? 'table' : 'query'} gives ${counted(columns.length, 'column')}.`,
  ]
  if (check)
    sentences.push(
      `Rows are told apart by ${key.join(' and ') || 'all their values, since there is no key'}.`,
    )
  return sentences
}

function textsOf(type: DataType, vector: Vector): (string | null)[] {
  const spell = speller(type, vector)
  const isTime = type.kind === 'date' || type.kind === 'timestamp'
  let index = 0
  return Array.from({ length: vector.length }, (_, row) => {
    if (vector.present?.[row] === 0) return null
    const text = spell(index++)
    const infinite = isTime && INFINITY.exec(text)
    return infinite ? `${infinite[1]}infinity` : shortened(text, PREVIEW_CHARACTERS)
  })
}

export async function previewImport(
  settings: ImportSettings,
  { secrets, signal }: FeedContext,
): Promise<FeedPreview> {
  await using session = await openSession(settings.server, secrets, signal)
  const source = await openSource(session, settings)
  const { batch, columns, notices } = await widening(source.columns, async (fields) => {
    const sink = new Sink()
    let count = 0
    for await (const piece of session.read(fields, { ...source.selection, limit: PREVIEW_ROWS })) {
      sink.append(piece.bytes)
      count += piece.count
    }
    return decodeRows({ fields, isBinary: session.kind === 'postgresql', bytes: sink.bytes, count })
  })
  const texts = columns.map(({ type }, place) => textsOf(type, batch!.columns[place]))
  return {
    columns: columns.map(({ name, type }) => ({ name, type: columnTypeOf(type) })),
    rows: texts[0].map((_, row) => texts.map((column) => column[row])),
    notices,
  }
}
