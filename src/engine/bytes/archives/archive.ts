import { crc32 } from 'node:zlib'
import type { Unpackers } from '../unpackers.ts'
import { CUT_SHORT, atByte, damaged } from '../faults.ts'
import type { OpenSource } from '../stream.ts'
import { formatCount } from '../../text/words.ts'

const SKIP_BYTES = 1 << 20

/** A regular file in an archive. */
export interface Entry {
  name: string
  bytes: number
  /** Only while the walk stands at this entry. `label` names it in messages. */
  open(label: string): Promise<OpenSource>
}

export interface Archive {
  name: string
  /** For messages, where it is not an archive of files. */
  title?: string
  memberNoun?: string
  /** Whether it is read by seeking in the file, rather than from `stream`. */
  seeks: boolean
  recognise(head: Buffer): boolean
  entries(path: string, pool: Unpackers, stream: OpenSource): AsyncGenerator<Entry>
}

export const isLinkMode = (unixMode: number): boolean => (unixMode & 0o170000) === 0o120000

interface Extent {
  label: string
  compression: string[]
  size: number
  crc?: number
  /** Further checks, once the last byte is read. */
  finish?(): Promise<void>
}

/** The next `size` bytes of `stream`, which the result then owns. The read that reaches the end checks them. */
export function memberOf(stream: OpenSource, { label, compression, size, crc, finish }: Extent): OpenSource {
  let position = 0
  let actualCrc = 0
  let verdict: Promise<void> | undefined

  async function verify(): Promise<void> {
    if (crc !== undefined && crc !== actualCrc) {
      throw damaged(label, `somewhere in its ${formatCount(size)} bytes`, 'they fail their checksum')
    }
    await finish?.()
  }

  async function read(target: Uint8Array): Promise<number> {
    const wanted = target.subarray(0, size - position)
    const count = await stream.read(wanted)
    position += count
    if (count < wanted.length) throw damaged(label, atByte(position), CUT_SHORT)
    if (crc !== undefined && count > 0) actualCrc = crc32(wanted, actualCrc)
    if (position === size) await (verdict ??= verify())
    return count
  }

  async function skip(count: number): Promise<void> {
    const end = Math.min(size, position + count)
    // A checksum needs every byte. Without one, reading the last byte shows that the others were there.
    if (crc === undefined && end > position) {
      await stream.skip(end - 1 - position)
      position = end - 1
    }
    const scratch = Buffer.allocUnsafe(Math.min(SKIP_BYTES, end - position))
    while (position < end) await read(scratch.subarray(0, end - position))
  }

  return {
    compression,
    size,
    fraction: () => (size === 0 ? 1 : position / size),
    read,
    skip,
    close: () => stream.close(),
  }
}
