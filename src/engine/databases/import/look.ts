import { columnTypeOf, type DataType } from '../../../contract/data-type.ts'
import type { FeedPreview } from '../../../contract/feeds/feed.ts'
import type { ImportSettings } from '../../../contract/feeds/import.ts'
import type { FeedContext } from '../../feeds/kind.ts'
import { Sink } from '../../text/sink.ts'
import { counted } from '../../text/words.ts'
import { firstRows, SHOWN_CHARACTERS } from '../../vectors/shown-texts.ts'
import { speller, type Speller } from '../../vectors/value-texts.ts'
import type { Vector } from '../../vectors/vector.ts'
import { decodeRows } from '../rows/decode.ts'
import { widening } from '../rows/oddities.ts'
import { openSession } from '../session.ts'
import { planRead } from './read.ts'
import { openSource } from './source.ts'

const PREVIEW_ROWS = 100
/** The largest values of a date and of a timestamp, as they are spelled. */
const INFINITY = /^(-?)(5881580-07-11|5877641-06-24|294247-01-10|290308-12-21).*/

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

function previewSpeller(type: DataType, vector: Vector): Speller {
  const spell = speller(type, vector, SHOWN_CHARACTERS)
  if (type.kind !== 'date' && type.kind !== 'timestamp') return spell
  return (index) => spell(index).replace(INFINITY, '$1infinity')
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
  const vectors = batch!.columns
  return {
    columns: columns.map(({ name, type }) => ({ name, type: columnTypeOf(type) })),
    rows: firstRows(vectors, (place) => previewSpeller(columns[place].type, vectors[place]), PREVIEW_ROWS),
    notices,
  }
}
