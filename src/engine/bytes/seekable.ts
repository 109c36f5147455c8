import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { allocateFresh } from '../vectors/recycled.ts'
import { atByte, CUT_SHORT, damaged } from './faults.ts'

/** A file that is read at any place. Reads block, so all but a few belong on a worker thread. */
export class SeekableFile implements Disposable {
  readonly path: string
  /** For messages. */
  readonly name: string
  readonly size: number
  private readonly descriptor: number

  constructor(path: string, name: string) {
    this.path = path
    this.name = name
    this.descriptor = openSync(path, 'r')
    this.size = fstatSync(this.descriptor).size
  }

  /** Fails on a range outside the file, before any memory is taken for it. */
  read(start: number, length: number, allocate = allocateFresh): Buffer {
    if (Number.isNaN(start)) throw damaged(this.name, 'in its index', 'the place of a part is missing')
    if (!(start >= 0 && length >= 0 && start + length <= this.size))
      throw damaged(this.name, atByte(Math.min(Math.max(0, start), this.size)), CUT_SHORT)
    const bytes = allocate(length)
    for (let filled = 0; filled < length;) {
      const count = readSync(this.descriptor, bytes, filled, length - filled, start + filled)
      if (count === 0) throw damaged(this.name, atByte(start + filled), CUT_SHORT)
      filled += count
    }
    return bytes
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor)
  }
}
