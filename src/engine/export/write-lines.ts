import { writeFile } from 'node:fs/promises'
import { isDelimited } from '../../contract/recipe.ts'
import { inSource } from '../bytes/faults.ts'
import type { LineFormatName } from '../formats/lines/styles.ts'
import type { Meter } from '../jobs/meter.ts'
import { inOrder } from '../threads/in-order.ts'
import { giveUp, newTurn } from '../threads/turns.ts'
import { linesPool } from '../threads/typed-pool.ts'
import { EarlyFlush } from '../workspace/early-flush.ts'
import { headerLine } from './delimited.ts'
import type { Planned } from './write-typed.ts'

/** Writes plain columns as lines, which the threads append to `path` themselves. Gives the number of rows. */
export async function writeLines(
  { path: source, plan: nodes, slices }: Planned,
  names: string[],
  format: LineFormatName,
  path: string,
  threadedBytes: number,
  meter: Meter,
): Promise<number> {
  const pool = linesPool(threadedBytes)
  await using cleanUp = new AsyncDisposableStack()
  // No piece is under way by then, so the output need not wait for the threads to end.
  cleanUp.defer(() => void pool.close())
  await writeFile(path, isDelimited(format) ? headerLine(names, { format }) : '', { flag: 'wx' })
  const order = { format, source, nodes, names, path, turn: newTurn() }
  const total = slices.reduce((sum, { slice }) => sum + slice.rowCount, 0)
  const start = (piece: number) =>
    pool.run('writeLines', { ...order, slice: slices[piece].slice, piece }).catch((error) => {
      giveUp(order.turn)
      throw inSource(source, error)
    })
  const flush = new EarlyFlush(path)
  let written = 0
  // With no more pieces than threads under way, none can wait in a queue behind a later one.
  for await (const [piece, bytes] of inOrder(slices.keys(), pool.size - 1, start)) {
    const { rowCount } = slices[piece].slice
    flush.wrote(bytes)
    meter.advance('Writing', (written += rowCount) / total, bytes, rowCount)
  }
  await flush.settle()
  return written
}
