import { open, stat } from 'node:fs/promises'
import { SluiceError, fromFailure, toFailure } from '../../contract/errors.ts'
import { CUT_SHORT, atByte, damaged } from './faults.ts'
import type { OpenSource } from './stream.ts'

/** Node takes the length of one read as a 32-bit integer. */
const MAX_READ = 1 << 30

export interface Range {
  start: number
  size: number
}

function rethrow(error: unknown): never {
  throw fromFailure(toFailure(error))
}

/** A file, or a range of it, read straight into the caller's memory. */
export async function openFile(path: string, range?: Range): Promise<OpenSource & { size: number }> {
  // Asked before opening, since opening a pipe waits for its writer.
  const stats = await stat(path).catch(rethrow)
  if (!stats.isFile()) {
    throw new SluiceError('usage', `${path} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`, {
      advice: 'Choose a file.',
    })
  }
  const { start, size } = range ?? { start: 0, size: stats.size }
  if (start + size > stats.size) throw damaged(path, atByte(stats.size), CUT_SHORT)
  const handle = await open(path).catch(rethrow)
  let position = 0
  return {
    compression: [],
    size,
    fraction: () => (size === 0 ? 1 : position / size),
    async read(target) {
      const wanted = Math.min(target.length, size - position)
      for (let filled = 0; filled < wanted;) {
        const count = Math.min(wanted - filled, MAX_READ)
        const { bytesRead } = await handle.read(target, filled, count, start + position).catch(rethrow)
        if (bytesRead === 0) {
          throw new SluiceError('changed', `${path} shrank while it was read, ${atByte(start + position)}.`, {
            advice: 'Wait until it is fully written, then open it again.',
          })
        }
        filled += bytesRead
        position += bytesRead
      }
      return wanted
    },
    async skip(count) {
      position = Math.min(size, position + count)
    },
    close: () => handle.close(),
  }
}
