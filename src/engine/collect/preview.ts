import { join } from 'node:path'
import type { Notice } from '../../contract/dataset.ts'
import type { CollectSettings } from '../../contract/feeds/collect.ts'
import type { FeedPreview } from '../../contract/feeds/feed.ts'
import type { FeedContext } from '../feeds/kind.ts'
import { parquetOf } from '../ingest/table.ts'
import { withDatabase } from '../query/database.ts'
import { columnAt, cut, readParquet, textForm } from '../query/sql.ts'
import { counted } from '../text/words.ts'
import { readAgreeing } from './batches/agree.ts'
import { type BatchInput, eventsInput, filesInput } from './batches/input.ts'
import { prepareSteps } from './batches/shape.ts'
import { readOn, startAt } from './sources/log-position.ts'
import { generationAt } from './sources/rotations.ts'
import { spoolFiles } from './sources/spool.ts'

const SHOWN = { rows: 100, characters: 1000 }

/** What there is to read, and what to say of it. */
async function sampleOf(
  { source, read = {} }: CollectSettings,
  { home, scratch }: FeedContext,
): Promise<[string, BatchInput?]> {
  if (source.from === 'folder') {
    const [smallest] = (await spoolFiles(source, home)).sort((a, b) => a.size - b.size)
    return smallest
      ? [`From ${smallest.name}, the smallest file.`, await filesInput([smallest], read)]
      : ['No file matches yet.']
  }
  // Listening for a moment would take events that their senders then believe delivered.
  if (source.from !== 'log') return ['A listener has no rows to show until it runs.']
  const log = generationAt(source.path)
  const lines = (log && readOn(log, startAt(0))?.events) ?? []
  const events = lines
    .filter(({ reason }) => !reason)
    .map(({ origin, body }, index) => ({
      id: index + 1,
      at: Date.now(),
      origin,
      body: body!,
      file: null,
      bytes: 0,
    }))
  if (events.length === 0) return ['The log has no whole line yet.']
  return [
    `From the log’s first ${counted(events.length, 'line')}.`,
    await eventsInput(source, read, [events], scratch),
  ]
}

export async function previewCollector(
  settings: CollectSettings,
  context: FeedContext,
): Promise<FeedPreview> {
  const [message, input] = await sampleOf(settings, context)
  const notices: Notice[] = [{ level: 'info', message }]
  function setAside(count: number, reason?: string): void {
    if (reason)
      notices.push({
        level: 'warning',
        message: `${counted(count, 'row')} would be set aside. The first: ${reason}`,
      })
  }
  setAside(input?.refused.length ?? 0, input?.refused[0]?.reason)
  if (!input?.sources.length) return { columns: [], rows: [], notices }

  const folder = context.scratch
  const shape = await prepareSteps(settings.steps, context)
  return withDatabase(join(folder, 'preview'), async (database) => {
    const { table: read } = await readAgreeing(input, {
      database,
      folder,
      isFixed: settings.sink.to === 'table',
    })
    setAside(read.rows.setAside, read.setAside[0]?.reason)
    const { table, notices: ofSteps } = await shape(read, folder)
    const texts = table.columns.map(({ type }, place) =>
      cut(textForm(columnAt(place), type), SHOWN.characters),
    )
    const rows = await database.rows(
      `SELECT ${texts} FROM ${readParquet(parquetOf(table), texts.length)} LIMIT ${SHOWN.rows}`,
      context.signal,
    )
    const warnings = read.notices
      .filter(({ level }) => level === 'warning')
      .map(({ level, message }) => ({ level, message }))
    return {
      columns: table.columns.map(({ name, type }) => ({ name, type })),
      rows: rows as FeedPreview['rows'],
      notices: [...notices, ...warnings, ...ofSteps],
    }
  })
}
