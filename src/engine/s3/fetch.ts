import { open } from 'node:fs/promises'
import { dirname } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { atOnce } from '../jobs/at-once.ts'
import type { Meter } from '../jobs/meter.ts'
import { byteSize, counted } from '../text/words.ts'
import { freeBytes } from '../workspace/disk.ts'
import type { Connection } from './client.ts'
import type { Copies, ObjectVersion } from './copies.ts'
import { readRange } from './ranges.ts'

const RANGE_BYTES = 8 << 20
const [OBJECTS_AT_ONCE, RANGES_AT_ONCE] = [6, 3]
const SPARE_BYTES = 16 << 20

/** Writes a stretch of an object to the same place in a file, which is made if need be. */
export async function fetchRange(
  connection: Connection,
  object: ObjectVersion,
  [start, end]: [number, number],
  path: string,
  signal?: AbortSignal,
  onBytes?: (bytes: number) => void,
): Promise<void> {
  await (await open(path, 'a')).close()
  await using file = await open(path, 'r+')
  const starts = Array.from(
    { length: Math.ceil((end - start) / RANGE_BYTES) },
    (_, at) => start + at * RANGE_BYTES,
  )
  await atOnce(starts, RANGES_AT_ONCE, signal, async (from, stop) => {
    const bytes = await readRange(connection, object, from, Math.min(RANGE_BYTES, end - from), stop)
    for (let done = 0; done < bytes.length;)
      done += (await file.write(bytes, done, bytes.length - done, from + done)).bytesWritten
    onBytes?.(bytes.length)
  })
  await file.datasync()
}

/** Each copy is whole or absent, so after a failure or a cancel the next try fetches only the rest. */
export async function fetchObjects(
  connection: Connection,
  objects: ObjectVersion[],
  copies: Copies,
  meter: Meter,
  signal?: AbortSignal,
): Promise<void> {
  const total = objects.reduce((sum, { bytes }) => sum + bytes, 0)
  const free = freeBytes(dirname(copies.folder))
  if (total + SPARE_BYTES > free) {
    throw new SluiceError(
      'disk',
      `Fetching ${counted(objects.length, 'object')} of ${connection.bucket.url} needs ${byteSize(total)}, but the workspace has ${byteSize(free)} free.`,
      { advice: 'Free some disk space, or choose a shorter range of dates.' },
    )
  }
  let done = 0
  const onBytes = (bytes: number): void => meter.advance('Fetching', (done += bytes) / total, bytes, 0)
  await atOnce(objects, OBJECTS_AT_ONCE, signal, (object, stop) =>
    copies.put(object, (path) => fetchRange(connection, object, [0, object.bytes], path, stop, onBytes)),
  )
}
