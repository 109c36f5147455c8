import { allFields, childrenOf, type Field } from '../../contract/data-type.ts'
import { type Preview, previewRows } from '../../contract/dataset.ts'
import { LIMITS } from '../../contract/limits.ts'
import { SluiceError, toFailure } from '../../contract/errors.ts'
import { inSource } from '../bytes/faults.ts'
import type { SeekableFile } from '../bytes/seekable.ts'
import { tooManyColumns } from '../columns/limit.ts'
import { distinctNames } from '../columns/names.ts'
import { BEYOND_NANOSECONDS } from '../formats/parquet/read-logical.ts'
import { ParquetFile } from '../formats/parquet/write.ts'
import type { TypedSourceFormat } from '../formats/recognise.ts'
import { BATCH_BYTES, type TypedSource } from '../formats/typed-format.ts'
import { inOrder } from '../threads/in-order.ts'
import { Rooms } from '../threads/rooms.ts'
import type { TypedPool } from '../threads/typed-pool.ts'

const leafCount = (fields: Field[]): number =>
  allFields(fields).filter(({ type }) => childrenOf(type).length === 0).length

/** Writes a typed source's rows to `path`, as Parquet. `onSlice` hears of the file's bytes and the rows that are done. */
export async function transcode(
  format: TypedSourceFormat,
  { path: from, name }: SeekableFile,
  { fields: declared, plan, slices }: TypedSource<unknown, unknown>,
  path: string,
  pool: TypedPool,
  onSlice: (bytes: number, rows: number) => void,
  onFirstRows?: (fields: Field[], rows: Preview['rows']) => void,
): Promise<{ fields: Field[]; rowCount: number }> {
  if (leafCount(declared) > LIMITS.columns) throw inSource(name, tooManyColumns())
  if (declared.length === 0) throw new SluiceError('unsupported', `${name} has no columns.`)
  const names = distinctNames(
    declared.map((field, place) => field.name.replaceAll('\0', ' ') || `column_${place + 1}`),
  )
  const fields = declared.map(({ type }, place) => ({ name: names[place], type }))
  const file = await ParquetFile.create(path)
  let rowCount = 0
  try {
    const ahead = 2 * pool.size - 2
    const rooms = new Rooms(ahead + 1, BATCH_BYTES)
    let started = 0
    const start = ({ slice }: { slice: unknown }) => {
      const shownRows = onFirstRows && started++ === 0 ? previewRows(fields.length) : 0
      return pool.run('sliceToParquet', {
        format,
        fields,
        path: from,
        name,
        plan,
        slice,
        room: rooms.next(),
        shownRows,
      })
    }
    for await (const [{ bytes }, { groups, shown }] of inOrder(slices, ahead, start)) {
      if (shown) onFirstRows?.(fields, shown)
      for (const group of groups) await file.append(group)
      const rows = groups.reduce((sum, group) => sum + group.rowCount, 0)
      rowCount += rows
      onSlice(bytes, rows)
    }
    rooms.release()
    await file.finish(fields)
  } catch (error) {
    throw toFailure(error).message === BEYOND_NANOSECONDS ? error : inSource(name, error)
  } finally {
    await file.close()
  }
  return { fields, rowCount }
}
