// Node's calls make a new engine and a new buffer for each block. For a page of Parquet that can take longer than
// the work, so each thread keeps one engine each way, and drives it as `zstdCompressSync` does.

import { constants, createZstdCompress, createZstdDecompress, type ZstdCompress } from 'node:zlib'
import { BLOCK_HEADER_BYTES, blockBytes, FRAME_MAGIC, frameHeaderBytes, isLastBlock } from './codecs/zstd.ts'

type Range = [bytes: Uint8Array, start: number, length: number]

interface Engine extends ZstdCompress {
  _handle: { writeSync(flush: number, ...inputAndOutput: [...Range, ...Range]): void }
  /** What the last write left of the output and of the input. */
  _writeState: Uint32Array
}

/** Gives how much of `out` one whole frame took; all of it if the frame does not fit. */
type Coder = (bytes: Uint8Array, out: Uint8Array) => number

function coderOf(create: () => ZstdCompress): Coder {
  let idle: Engine | undefined
  return (bytes, out) => {
    const engine = idle ?? (create().on('error', () => {}) as Engine)
    idle = undefined
    engine._handle.writeSync(constants.ZSTD_e_end, bytes, 0, bytes.length, out, 0, out.length)
    if (engine.errored) throw engine.errored
    const room = engine._writeState[0]
    if (room > 0) idle = engine
    else engine.close()
    return out.length - room
  }
}

/** The level favours speed. */
export const packFrame: Coder = coderOf(() =>
  createZstdCompress({ params: { [constants.ZSTD_c_compressionLevel]: 1 } }),
)

/** Only for what `isOneFrame`, since anything else could leave the engine within a frame. */
export const unpackFrame: Coder = coderOf(createZstdDecompress)

export function isOneFrame(bytes: Buffer): boolean {
  if (bytes.length < 5 || bytes.readUInt32LE() !== FRAME_MAGIC) return false
  for (let at = frameHeaderBytes(bytes[4]); at + BLOCK_HEADER_BYTES <= bytes.length;) {
    const header = bytes.readUIntLE(at, BLOCK_HEADER_BYTES)
    at += blockBytes(header, bytes[4])
    if (isLastBlock(header)) return at === bytes.length
  }
  return false
}
