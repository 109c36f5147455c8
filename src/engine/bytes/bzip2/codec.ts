import type { Codec, Decoding } from '../codecs/codec.ts'
import { CUT_SHORT } from '../faults.ts'
import { isZeros } from '../reading.ts'
import type { ByteStream } from '../stream.ts'
import type { BlockOutcome } from './block.ts'
import { CRC_BITS, MAGIC_BITS, PADDING, STREAM_HEADER, STREAM_HEADER_BYTES, bitsAt } from './format.ts'
import { type Mark, findMarks } from './marks.ts'
import { SLICE_BYTES, blockText, expandRuns } from './runs.ts'

interface Pending extends Mark {
  block?: { output: Uint8Array; outcome: Promise<BlockOutcome> }
}

/** The marks in order, each block already handed to the pool. Its output is valid until the next mark. */
async function* decodeAhead(input: ByteStream, { pool }: Decoding): AsyncGenerator<Pending> {
  const queue: Pending[] = []
  const spareOutputs: Uint8Array[] = []
  const marks = findMarks(input, (window) => queue.some((mark) => mark.window === window))
  // The look-ahead starts small, so that a reader who wants only the start pays for one block.
  for (let depth = 1; ; depth = Math.min(depth * 2, 3 * pool.size + 1)) {
    while (queue.length < 2 * depth && queue.filter((mark) => mark.block).length < depth) {
      const { done, value: mark } = await marks.next()
      if (done) break
      if (mark.endsStream) {
        queue.push(mark)
        continue
      }
      const output = spareOutputs.pop() ?? new Uint8Array(new SharedArrayBuffer(SLICE_BYTES))
      const outcome = pool.run('decodeBzip2Block', { input: mark.window.bytes, bit: mark.bit, output })
      // The reader may leave, and the pool close, before this is awaited.
      outcome.catch(() => {})
      queue.push({ ...mark, block: { output, outcome } })
    }
    const first = queue.shift()
    if (!first) return
    yield first
    if (first.block) {
      await first.block.outcome
      spareOutputs.push(first.block.output)
    }
  }
}

function* expandInSlices(text: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < text.length;) {
    // Other streams on this thread use the same scratch memory between slices.
    blockText.set(text)
    const { bytes, next } = expandRuns(start, text.length)
    start = next
    yield bytes.slice()
  }
}

/** Checks the end of a stream. Gives the bit of the next stream's first magic, or null if none follows. */
function endStream({ window, bit }: Mark, crc: number): number | null {
  const rest = window.bytes.subarray(0, -PADDING)
  const end = Math.ceil((bit + MAGIC_BITS + CRC_BITS) / 8)
  if (end > rest.length) throw new Error(CUT_SHORT)
  if (bitsAt(window.view, bit + MAGIC_BITS, CRC_BITS) !== crc) throw new Error('a stream fails its checksum')
  const header = String.fromCharCode(...rest.subarray(end, end + STREAM_HEADER_BYTES))
  if (STREAM_HEADER.test(header)) return (window.offset + end + STREAM_HEADER_BYTES) * 8
  if (window.last && isZeros(rest.subarray(end))) return null
  throw new Error('other data follows its end')
}

/** Each block must start where the one before ended, which tells true marks from chance ones. */
async function* decode(input: ByteStream, decoding: Decoding): AsyncGenerator<Uint8Array> {
  let expected = STREAM_HEADER_BYTES * 8
  let streamCrc = 0
  const marks = decodeAhead(input, decoding)
  for await (const mark of marks) {
    const windowBit = mark.window.offset * 8
    if (windowBit + mark.bit < expected) continue
    if (windowBit + mark.bit > expected) throw new Error('a block does not start where it should')
    if (!mark.block) {
      const next = endStream(mark, streamCrc)
      if (next === null) return
      expected = next
      streamCrc = 0
      continue
    }
    const block = await mark.block.outcome
    if ('fault' in block) {
      // A cut can look like any fault, since padding is read in place of the rest. But a whole stream ends in a mark.
      const isCut = mark.window.last && (await marks.next()).done
      throw new Error(isCut ? CUT_SHORT : block.fault)
    }
    streamCrc = (((streamCrc << 1) | (streamCrc >>> 31)) ^ block.crc) >>> 0
    expected = windowBit + block.endBit
    decoding.consumed = Math.floor(expected / 8)
    const bytes = mark.block.output.subarray(0, block.length)
    yield* block.expanded ? [bytes] : expandInSlices(bytes)
  }
  throw new Error(CUT_SHORT)
}

export const bzip2: Codec = { name: 'bzip2', decode }
