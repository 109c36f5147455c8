import { on } from 'node:events'
import type { Transform } from 'node:stream'
import { type Zlib, createGunzip, createInflateRaw } from 'node:zlib'
import { CUT_SHORT } from '../faults.ts'
import { isZeros } from '../reading.ts'
import type { ByteStream } from '../stream.ts'
import type { Codec, Decoding } from './codec.ts'

/** Each piece costs a trip to Node's thread pool and back, so they are far above the default 16 KB. */
export const INPUT_BYTES = 1 << 20
export const ENGINE_OPTIONS = { chunkSize: 1 << 20 }
const PIECES_AHEAD = 8
/**
 * The engine's fresh buffers force a full collection for every 20 MB, unless they are freed by hand. That slows all
 * typed access on the thread, so it starts only after this many.
 */
const BUFFERS_LEFT_ALONE = 32

type Engine = Transform & Zlib

/** In two buffers that take turns, which is as far as `feed` reads ahead. */
async function* inputChunks(input: ByteStream): AsyncGenerator<Buffer> {
  const buffers: Buffer[] = []
  for (let turn = 0; ; turn ^= 1) {
    const buffer = (buffers[turn] ??= Buffer.allocUnsafe(INPUT_BYTES))
    const length = await input.read(buffer)
    if (length === 0) return
    yield buffer.subarray(0, length)
  }
}

/** Writes chunk by chunk, since an engine that meets bytes it has no use for drops them without a word. */
async function feed(engine: Engine, chunks: AsyncIterable<Buffer>, spareBytes: number): Promise<void> {
  let finished = false
  let writing: Promise<void> | undefined
  const write = async (chunk: Buffer): Promise<void> => {
    const before = engine.bytesWritten
    if (!finished) await new Promise((resolve) => engine.write(chunk, resolve))
    const unused = chunk.subarray(engine.bytesWritten - before)
    finished ||= unused.length > 0
    if ((spareBytes -= unused.length) < 0 && !isZeros(unused))
      engine.destroy(new Error('other data follows its end'))
  }
  // The next chunk is fetched while the engine works on this one.
  for await (const chunk of chunks) {
    await writing
    if (engine.destroyed) return
    writing = write(chunk)
  }
  await writing
  engine.end()
}

/** Runs one of `node:zlib`'s decoders, ahead of the reader. `spareBytes` may follow its end. */
export async function* runEngine(
  engine: Engine,
  chunks: AsyncIterable<Buffer>,
  decoding: Decoding,
  spareBytes = 0,
): AsyncGenerator<Uint8Array> {
  // The engine may end its output before `feed` has checked the rest of the input, so only `close` will do.
  const pieces = on(engine, 'data', {
    close: ['close'],
    highWaterMark: PIECES_AHEAD,
    lowWaterMark: PIECES_AHEAD,
  })
  const consumedAt: number[] = []
  engine.on('data', () => consumedAt.push(engine.bytesWritten))
  // A failure that lands after the reader has left concerns nobody.
  engine.on('error', () => {})
  feed(engine, chunks, spareBytes).catch((error) => engine.destroy(error))
  let buffersUsed = 0
  try {
    for await (const [piece] of pieces) {
      decoding.consumed = consumedAt.shift()!
      yield piece
      const fillsBuffer = piece.byteOffset + piece.length === ENGINE_OPTIONS.chunkSize
      if (fillsBuffer && ++buffersUsed > BUFFERS_LEFT_ALONE) piece.buffer.transfer(0)
    }
  } catch (error) {
    decoding.consumed = Math.max(decoding.consumed, engine.bytesWritten)
    throw (error as { code?: string }).code === 'Z_BUF_ERROR' ? new Error(CUT_SHORT) : error
  } finally {
    engine.destroy()
  }
}

const zlibCodec = (name: string, create: typeof createGunzip, spareBytes = 0): Codec => ({
  name,
  decode: (input, decoding) => runEngine(create(ENGINE_OPTIONS), inputChunks(input), decoding, spareBytes),
})

export const gzip = zlibCodec('gzip', createGunzip)
export const deflate = zlibCodec('deflate', createInflateRaw)
/** Python's writers of Avro leave most of zlib's checksum behind a block. */
export const deflatedBlock = zlibCodec('deflate', createInflateRaw, 4)
