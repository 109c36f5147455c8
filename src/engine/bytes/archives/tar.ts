import type { Header } from 'tar-stream'
import { asDamage, CUT_SHORT, damaged, unsupported } from '../faults.ts'
import { hasSignature, isZeros, take } from '../reading.ts'
import { type Archive, memberOf } from './archive.ts'
import { formatCount } from '../../text/words.ts'

const BLOCK = 512
const CHECKSUM = { start: 148, end: 156 }
const TYPE_FLAG = 156
const MAGIC = 257
const NOT_A_HEADER = 'a header is not valid'
const placeOf = (offset: number): string => `at or before byte ${formatCount(offset)} of its tar data`
/** With no room to queue, the parser reports each block it has dealt with. */
const PARSER_OPTIONS = { allowUnknownFormat: true, highWaterMark: 1 }

/** The oldest tar has no magic, so only its checksum tells. That is summed with its own field as spaces. */
function recognise(head: Buffer): boolean {
  if (hasSignature(head, 'ustar\x0000', MAGIC) || hasSignature(head, 'ustar  \0', MAGIC)) return true
  const stated = /^ *([0-7]+)[ \0]/.exec(head.toString('latin1', CHECKSUM.start, CHECKSUM.end))
  if (!stated || head.length < BLOCK || !head.includes(0)) return false
  const blanked = Buffer.from(head.subarray(0, BLOCK)).fill(' ', CHECKSUM.start, CHECKSUM.end)
  return blanked.reduce((sum, byte) => sum + byte, 0) === parseInt(stated[1], 8)
}

/**
 * Gives the library blocks until they make up a header, long names included. It never sees a file's content,
 * which can thus be passed over by seeking, and read without a copy.
 */
async function parseHeader(first: Buffer, nextBlock: () => Promise<Buffer>): Promise<[Header, Buffer]> {
  const { extract } = await import('tar-stream')
  const parser = extract(PARSER_OPTIONS)
  let header: Header | undefined
  let failure: Error | undefined
  let wake = (): void => {}
  parser.on('entry', (parsed) => ((header = parsed), wake()))
  parser.on('error', (error) => ((failure = error), wake()))
  parser.on('drain', () => wake())
  try {
    for (let block = first; ; block = await nextBlock()) {
      await new Promise<void>((resolve) => {
        wake = resolve
        parser.write(block)
      })
      if (failure) throw new Error(NOT_A_HEADER)
      if (header) return [header, block]
    }
  } finally {
    parser.destroy()
  }
}

export const tar: Archive = {
  name: 'tar',
  seeks: false,
  recognise,
  async *entries(path, _pool, stream) {
    let offset = 0
    const whole = (block: Buffer): Buffer => {
      if (block.length < BLOCK) throw new Error(CUT_SHORT)
      offset += BLOCK
      return block
    }
    // Zero blocks end an archive, but another may follow.
    for (let ended = false; ;) {
      const block = await take(stream, BLOCK)
      if (ended && block.length === 0) return
      let header: Header, last: Buffer
      try {
        ended = isZeros(whole(block))
        if (ended) continue
        ;[header, last] = await parseHeader(block, async () => whole(await take(stream, BLOCK)))
      } catch (error) {
        throw asDamage(error, path, placeOf(offset))
      }
      const sparse = hasSignature(last, 'S', TYPE_FLAG) || /"GNU\.sparse\./.test(JSON.stringify(header.pax))
      if (sparse) throw unsupported(path, "tar's sparse files")
      const size = header.type === 'directory' ? 0 : header.size
      const padded = Math.ceil(size / BLOCK) * BLOCK
      if (header.type === 'file' || header.type === 'contiguous-file') {
        const compression = [...stream.compression, 'tar']
        const end = offset + padded
        const finish = async (): Promise<void> => {
          // tar has no checksum of content. Only the next header shows whether bytes were lost or added.
          const next = (await take(stream, padded - size + BLOCK)).subarray(padded - size)
          if (next.length === BLOCK && !isZeros(next) && !recognise(next))
            throw damaged(path, placeOf(end), NOT_A_HEADER)
          // The checksum of a codec around it comes at the very end.
          await stream.skip(Infinity)
        }
        yield {
          name: header.name,
          bytes: size,
          open: async (label) => memberOf(stream, { label, compression, size, finish }),
        }
      }
      await stream.skip(padded)
      offset += padded
    }
  },
}
