import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { writeWhole } from '../workspace/durable.ts'

/** Writes whole records until the file has about `bytes` bytes, and then `end`. The file appears by rename. */
export async function writeRecords(
  path: string,
  records: Iterable<string>,
  bytes: number,
  end = '',
): Promise<void> {
  function* batches(): Generator<string> {
    let batch = ''
    let written = 0
    for (const record of records) {
      batch += record
      written += record.length
      if (written >= bytes) break
      if (batch.length < 1 << 18) continue
      yield batch
      batch = ''
    }
    yield batch + end
  }
  await writeWhole(path, (partial) => pipeline(batches, createWriteStream(partial)))
}
