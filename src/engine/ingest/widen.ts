import { SluiceError } from '../../contract/errors.ts'
import type { ParquetFile } from '../formats/parquet/write.ts'
import { inOrder } from '../threads/in-order.ts'
import type { ChunkResult } from './encode-chunk.ts'
import { writtenOf } from './findings.ts'
import type { TextIngest } from './ingest-text.ts'
import type { Group, Lot } from './lot.ts'
import { secondPass } from './passes.ts'
import type { Readers } from './readers.ts'

/** Writes the table again, from `draft` to `file`: stale row groups from their text, and the others as they are. */
export async function widen(
  { pool, meter }: TextIngest,
  readers: Readers,
  lots: Lot[],
  stale: Set<Group>,
  draft: ParquetFile,
  file: ParquetFile,
): Promise<void> {
  let done = 0
  let lastWritten: Group['written'] | undefined
  async function write(
    { groups, files }: Lot,
    redone: () => Promise<ChunkResult | null | undefined>,
  ): Promise<void> {
    for (const group of groups) {
      if (!stale.has(group)) {
        group.stored = await file.append(await draft.readBack(group.stored))
        continue
      }
      const result = await redone()
      if (result?.group.rowCount !== group.stored.rowCount) {
        throw new SluiceError('changed', `${files[0].name} gave other rows when it was read again.`, {
          advice: 'Wait until it is fully written, then open it again.',
        })
      }
      group.stored = await file.append(result.group)
      group.written = lastWritten = writtenOf(result, lastWritten)
      meter.advance('Widening types', ++done / stale.size, result.consumed, result.group.rowCount)
    }
  }

  let next = 0
  const placed = lots.map((lot) => ({
    lot,
    first: (next += lot.files.length) - lot.files.length,
    redo: lot.groups.filter((group) => stale.has(group)),
  }))
  const readWhole = async ({
    lot: { files },
    first,
    redo,
  }: (typeof placed)[0]): Promise<ChunkResult | null | undefined> =>
    redo.length > 0 && !redo[0].span
      ? (await readers.readWhole(first, files.length, Infinity, files))[0]?.result
      : null

  for await (const [{ lot, first, redo }, whole] of inOrder(placed, 2 * pool.size - 2, readWhole)) {
    if (!redo[0]?.span) await write(lot, async () => whole)
    else {
      await readers.withSource(
        first,
        (source) => {
          const results = secondPass(
            readers.pass(source, false),
            redo.map(({ span }) => span!),
          )
          return write(lot, async () => (await results.next()).value)
        },
        lot.files[0],
      )
    }
  }
}
