import { rm } from 'node:fs/promises'
import type { Notice } from '../../contract/dataset.ts'
import type { SourceColumn } from '../../contract/feeds/import.ts'
import { ParquetFile } from '../formats/parquet/write.ts'
import type { Meter } from '../jobs/meter.ts'
import { PADDING } from '../text/search.ts'
import { inOrder } from '../threads/in-order.ts'
import { type TypedPool, typedPool } from '../threads/typed-pool.ts'
import type { Oddities } from './rows/decode.ts'
import { widening } from './rows/oddities.ts'
import type { Rows } from './rows/rows.ts'
import type { Selection } from './selection.ts'
import type { Session } from './session.ts'

/** The rows of one row group. */
const GROUP_BYTES = 16 << 20
/** Less than this is done before threads could start. */
const SMALL_BYTES = 2 << 20
/** Of all readers together. Each has one more that it is filling. */
const GROUPS_UNDER_WAY = 4

export interface Reader {
  session: Pick<Session, 'read' | 'close'> & Partial<Pick<Session, 'kind'>>
  selection: Selection
}

export interface Reading {
  meter: Meter
  /** If it is known, roughly. */
  expectedRows?: number
  onRows?(count: number): void
  /** May throw, where the types are fixed. */
  onMisfit?(words: string): void
}

/** Gathers pieces into buffers that threads share. `spare` holds those that are done with. */
async function* inGroups(
  pieces: AsyncIterable<Rows>,
  spare: Uint8Array[],
): AsyncGenerator<Rows & { size: number }> {
  let group: (Rows & { size: number }) | undefined
  for await (const { bytes, count } of pieces) {
    if (count === 0) continue
    const needed = bytes.length + PADDING
    if (group && group.size + needed > group.bytes.length) {
      yield group
      group = undefined
    }
    group ??= {
      bytes:
        (needed <= GROUP_BYTES && spare.pop()) ||
        new Uint8Array(new SharedArrayBuffer(Math.max(GROUP_BYTES, needed))),
      count: 0,
      size: 0,
    }
    group.bytes.set(bytes, group.size)
    group.size += bytes.length
    group.count += count
  }
  if (group) yield group
}

async function writeOnce(
  readers: Reader[],
  columns: SourceColumn[],
  path: string,
  { meter, expectedRows, onRows }: Reading,
): Promise<{ rowCount: number; oddities: Oddities[] }> {
  await using cleanUp = new AsyncDisposableStack()
  await rm(path, { force: true })
  const file = cleanUp.adopt(await ParquetFile.create(path), (file) => file.close())
  const fields = columns.map(({ name, type }) => ({ name, type }))
  const oddities = columns.map(() => ({ misfits: 0, infinite: 0, zeroDates: 0 }))
  const spare: Uint8Array[] = []
  const inline = typedPool(0)
  let threads: TypedPool | undefined
  let written: Promise<unknown> = Promise.resolve()
  let [rowCount, byteCount] = [0, 0]

  async function* counting(pieces: AsyncIterable<Rows>): AsyncGenerator<Rows> {
    for await (const piece of pieces) {
      rowCount += piece.count
      byteCount += piece.bytes.length
      if (byteCount > SMALL_BYTES) threads ??= cleanUp.adopt(typedPool(Infinity), (pool) => pool.close())
      const fraction = expectedRows ? Math.min(rowCount / expectedRows, 0.99) : 0
      meter.advance('Reading', fraction, piece.bytes.length, piece.count)
      onRows?.(rowCount)
      yield piece
    }
  }

  async function read({ session, selection }: Reader): Promise<void> {
    const isBinary = session.kind === 'postgresql'
    const groups = inGroups(counting(session.read(columns, selection)), spare)
    const encoded = inOrder(groups, Math.ceil(GROUPS_UNDER_WAY / readers.length) - 1 || 1, async (rows) => {
      const result = await (threads ?? inline).run('rowsToParquet', { ...rows, fields, isBinary })
      if (rows.bytes.length === GROUP_BYTES) spare.push(rows.bytes)
      return result
    })
    for await (const [, { group, oddities: found }] of encoded) {
      found.forEach((counts, place) => {
        for (const key of ['misfits', 'infinite', 'zeroDates'] as const) oddities[place][key] += counts[key]
      })
      if (group) await (written = written.then(() => file.append(group)))
    }
  }

  const reads = readers.map(read)
  await Promise.all(reads).catch(async (error) => {
    await Promise.allSettled([...readers.map(({ session }) => session.close()), ...reads])
    throw error
  })
  await file.finish(fields)
  return { rowCount, oddities }
}

/** All readers' rows go into one file, a row group at a time. Gives the columns as they were written. */
export function writeParquet(
  readers: Reader[],
  columns: SourceColumn[],
  path: string,
  reading: Reading,
): Promise<{ rowCount: number; columns: SourceColumn[]; notices: Notice[] }> {
  return widening(columns, (columns) => writeOnce(readers, columns, path, reading), reading.onMisfit)
}
