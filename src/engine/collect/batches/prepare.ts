import { hash, randomUUID } from 'node:crypto'
import { constants } from 'node:fs'
import { copyFile, link, mkdir, readFile, stat, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { CollectSettings } from '../../../contract/feeds/collect.ts'
import { parquetOf, REJECTS_FILE, type StoredTable } from '../../ingest/table.ts'
import type { Database } from '../../query/database.ts'
import { quotePath } from '../../query/sql.ts'
import type { Channel } from '../channel.ts'
import { makeDurable } from '../../workspace/durable.ts'
import { readAgreeing } from './agree.ts'
import { type Bounds, pagesOf } from './bounds.ts'
import { type BatchInput, eventsInput, filesInput } from './input.ts'
import type { Shape } from './shape.ts'

/** A batch that is ready to be published. Once this is recorded, it is published just so, however often that is tried. */
export interface Batch extends Bounds {
  name: string
  /** Its rows, in the channel's outbox. Absent if there are none. */
  table?: StoredTable
  /** Of the rows that its files had set aside. */
  listing?: { file: string; bytes: number; rows: number; origin: string; reason: string }
  /** The columns from now on, in base64, and what they are the columns of. */
  outline?: { key: string; parquet: string }
  notices: Notice[]
}

export interface Workshop {
  settings: CollectSettings
  channel: Channel
  database: Database
  shape: Shape
}

export const outboxOf = ({ folder }: Channel): string => join(folder, 'outbox')
export const listingIn = (channel: Channel): string => join(outboxOf(channel), REJECTS_FILE)

/** Parts must agree only with those in the same place. */
function outlineKey({ source, sink }: CollectSettings): string {
  const place = 'format' in sink ? { ...sink, format: null, codec: null } : sink
  return hash('sha256', JSON.stringify([source.from, 'lines' in source && source.lines.as, place]))
}

async function inputOf(
  { settings: { source, read = {} }, channel }: Workshop,
  bounds: Bounds,
  folder: string,
): Promise<BatchInput> {
  if (source.from !== 'folder') return eventsInput(source, read, pagesOf(channel, bounds), folder)
  if (bounds.files.length === 0)
    throw new SluiceError('unsupported', 'It is a line, and this collector now takes files.')
  // A reader may go by a file's name, and a message gives it.
  const files = []
  for (const [place, { file, origin }] of bounds.files.entries()) {
    const [copy, path] = [join(channel.files, file), join(folder, String(place), basename(origin))]
    await mkdir(join(folder, String(place)))
    await link(copy, path).catch(() => copyFile(copy, path))
    files.push({ path, name: origin })
  }
  return filesInput(files, read)
}

async function rejectedEvents(
  database: Database,
  { folder }: StoredTable,
  ids: number[],
): Promise<BatchInput['refused']> {
  const columns = `{file: 'VARCHAR', line: 'INTEGER', reason: 'VARCHAR', text: 'VARCHAR'}`
  const listing = `read_csv(${quotePath(join(folder, REJECTS_FILE))}, auto_detect = false, header = true, escape = '"', max_line_size = 20000000, columns = ${columns})`
  const rows = await database.rows(`SELECT line, reason FROM ${listing}`)
  return rows.map(([line, reason]) => ({ id: ids[Number(line) - 1], reason: String(reason) }))
}

async function keep(from: string, to: string): Promise<string> {
  await copyFile(from, to, constants.COPYFILE_FICLONE)
  await makeDurable(to)
  return to
}

/** Reads a batch, applies the steps, and leaves the result in the outbox. The channel's tables stay as they are. */
export async function prepare(
  workshop: Workshop,
  bounds: Bounds,
  folder: string,
): Promise<[Batch, BatchInput['refused']]> {
  const { settings, channel, database, shape } = workshop
  const name = `part-${String(bounds.first).padStart(12, '0')}-${randomUUID().slice(-12)}`
  const input = await inputOf(workshop, bounds, folder)
  if (input.sources.length === 0) return [{ ...bounds, name, notices: [] }, input.refused]

  const key = outlineKey(settings)
  const stored = channel.note<string>('outline', key)
  const outline = stored && join(folder, 'outline.parquet')
  if (outline) await writeFile(outline, stored, 'base64')
  const agreed = await readAgreeing(input, {
    database,
    folder,
    outline,
    isFixed: settings.sink.to === 'table',
  })
  const { rows, setAside, notices } = agreed.table
  if (input.ids && rows.read !== input.ids.filter(Boolean).length)
    throw new SluiceError('damaged', 'It is not read as one row.')
  const shaped = await shape(agreed.table, folder)

  const batch: Batch = {
    ...bounds,
    name,
    notices: [
      ...agreed.changes,
      ...[...notices, ...shaped.notices].filter(({ level }) => level === 'warning'),
    ].map(({ level, message, examples }) => ({ level, message, examples })),
  }
  await mkdir(outboxOf(channel), { recursive: true })
  if (agreed.outline) batch.outline = { key, parquet: await readFile(agreed.outline, 'base64') }
  const { kept } = shaped.table.rows
  if (kept > 0) {
    const inPlace = await keep(parquetOf(shaped.table), join(outboxOf(channel), 'rows.parquet'))
    batch.table = {
      ...shaped.table,
      inPlace,
      rows: { read: kept, kept, setAside: 0 },
      setAside: [],
      notices: [],
    }
  }
  if (rows.setAside === 0) return [batch, input.refused]
  if (input.ids) return [batch, input.refused.concat(await rejectedEvents(database, agreed.table, input.ids))]
  const { size } = await stat(await keep(join(agreed.table.folder, REJECTS_FILE), listingIn(channel)))
  const [{ file, line, reason }] = setAside
  batch.listing = {
    file: `${name}.${REJECTS_FILE}`,
    bytes: size,
    rows: rows.setAside,
    origin: file,
    reason: `The first is on line ${line}: ${reason}`,
  }
  return [batch, []]
}
