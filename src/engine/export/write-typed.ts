import { open } from 'node:fs/promises'
import { join } from 'node:path'
import type { Output } from '../../contract/recipe.ts'
import { asDamage, inSource } from '../bytes/faults.ts'
import { SeekableFile } from '../bytes/seekable.ts'
import type { LineFormatName } from '../formats/lines/styles.ts'
import { readFooter } from '../formats/parquet/footer.ts'
import { isDecodable, MAX_GROUP_MEMORY } from '../formats/parquet/misread.ts'
import { planParquet } from '../formats/parquet/read.ts'
import type { WrittenPiece } from '../formats/typed-format.ts'
import type { TypedFormatName } from '../formats/typed-table.ts'
import { parquetOf, type StoredTable } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { inOrder } from '../threads/in-order.ts'
import { Rooms } from '../threads/rooms.ts'
import { typedPool } from '../threads/typed-pool.ts'
import { EarlyFlush } from '../workspace/early-flush.ts'
import type { ColumnPick } from './columns.ts'
import { isLineFormat } from './routes.ts'
import { writeLines } from './write-lines.ts'

export type Planned = ReturnType<typeof planParquet> & { path: string }

/** INT96 times that are still in place are shown to the microsecond. */
function planOf(path: string, places?: number[], spelledBytes = 0): Planned & { isFit: boolean } {
  using file = new SeekableFile(path, path)
  const footer = readFooter(file)
  let source: ReturnType<typeof planParquet>
  try {
    source = planParquet(footer, 'us', places)
  } catch (error) {
    throw inSource(path, asDamage(error, path, 'in its footer'))
  }
  return {
    ...source,
    path,
    isFit:
      isDecodable(footer) &&
      source.slices.every(({ slice }) => slice.memory + slice.rowCount * spelledBytes < MAX_GROUP_MEMORY),
  }
}

/** What our own decoder cannot take, DuckDB first writes in a plainer form. */
async function decodable(
  table: StoredTable,
  picks: ColumnPick[],
  spelledBytes: number,
  folder: string,
  meter: Meter,
): Promise<Planned> {
  const direct = planOf(
    parquetOf(table),
    picks.map(({ place }) => place),
    spelledBytes,
  )
  if (direct.isFit) return direct
  const path = join(folder, 'plain.parquet')
  await (await import('./write.ts')).writePlainParquet(table, picks, path, folder, meter)
  return planOf(path)
}

/** Writes some of a table's columns to `path`, in a format that declares its types. Gives the number of rows. */
export async function writeTyped(
  table: StoredTable,
  picks: ColumnPick[],
  output: Output & { format: TypedFormatName | LineFormatName },
  path: string,
  folder: string,
  meter: Meter,
): Promise<number> {
  const { format } = output
  // These spell out a name or a tag for each value of each row.
  const isSpelled = format === 'sequencefile' || format === 'xlsx'
  const spelledBytes = isSpelled ? picks.reduce((sum, { name }) => sum + name.length + 4, 0) : 0
  const source = await decodable(table, picks, spelledBytes, folder, meter)
  const threadedBytes =
    source.slices.length > 1 ? source.slices.reduce((sum, { bytes }) => sum + bytes, 0) : 0
  if (isLineFormat(format))
    return writeLines(
      source,
      picks.map(({ name }) => name),
      format,
      path,
      threadedBytes,
      meter,
    )
  const pool = typedPool(threadedBytes)
  await using cleanUp = new AsyncDisposableStack()
  cleanUp.defer(() => pool.close())
  const writer = (await import('../formats/typed-table.ts')).TYPED_FORMATS[format].writer!
  const fields = source.fields.map(({ type }, index) => ({ name: picks[index].name, type }))
  const { plan: writerPlan, header } = await writer.start(fields, output)
  await using file = await open(path, 'wx')
  await file.writeFile(header)
  const flush = new EarlyFlush(path)

  const pieces: WrittenPiece<unknown>[] = []
  let [offset, started, written] = [header.length, format === 'sequencefile' ? (table.rowsBefore ?? 0) : 0, 0]
  const ahead = 2 * pool.size - 2
  const roomBytes = Math.ceil(
    1.25 *
      source.slices.reduce(
        (most, { slice }) => Math.max(most, slice.memory + slice.rowCount * spelledBytes),
        0,
      ),
  )
  const rooms = new Rooms(ahead + 1, roomBytes)
  const start = ({ slice }: Planned['slices'][0]) => {
    const firstRow = (started += slice.rowCount) - slice.rowCount
    return pool.run('sliceFromParquet', {
      format,
      writerPlan,
      firstRow,
      room: rooms.next(),
      path: source.path,
      name: source.path,
      plan: source.plan,
      slice,
    })
  }
  for await (const [{ slice }, { bytes, facts }] of inOrder(source.slices, ahead, start)) {
    await file.writeFile(bytes)
    flush.wrote(bytes.length)
    pieces.push({ offset, length: bytes.length, rowCount: slice.rowCount, facts })
    offset += bytes.length
    meter.advance('Writing', (written += slice.rowCount) / table.rows.kept, bytes.length, slice.rowCount)
  }
  rooms.release()
  await file.writeFile(await writer.finish(writerPlan, pieces, offset))
  for (const { bytes, offset: place } of writer.amend?.(writerPlan, pieces, offset) ?? [])
    await file.write(bytes, 0, bytes.length, place)
  await flush.settle()
  return written
}
