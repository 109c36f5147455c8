import { readFileSync } from 'node:fs'
import { gunzipSync, type Zlib } from 'node:zlib'
import type { Source } from '../../contract/recipe.ts'
import { inlineUnpackers } from './unpackers.ts'
import { gzip } from './codecs/zlib.ts'
import { openSource, outerLayerOf } from './open.ts'
import { chunksOf, copyInto } from './reading.ts'
import type { OpenSource } from './stream.ts'

/** Other codecs do not tell what they hold, and finding out that it is too much takes long. */
const LIKELY_PACKING = 12
const GZIP_TRAILER = 8

export function inMemory(bytes: Buffer, compression: string[]): OpenSource {
  let position = 0
  return {
    compression,
    size: bytes.length,
    fraction: () => position / (bytes.length || 1),
    async read(target) {
      const piece = bytes.subarray(position, position + target.length)
      copyInto(target, 0, piece)
      position += piece.length
      return piece.length
    },
    skip: async (count) => void (position += count),
    close: async () => {},
  }
}

/** Null past `limit` bytes. */
export async function readRest(stream: OpenSource, limit: number): Promise<Buffer | null> {
  const pieces: Buffer[] = []
  let length = 0
  for await (const piece of chunksOf(stream, Math.min((stream.size ?? Infinity) + 1, 1 << 20))) {
    if ((length += piece.length) > limit) return null
    pieces.push(piece)
  }
  return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces)
}

function gunzipped(packed: Buffer, limit: number): Buffer | null {
  const statedSize = packed.readUInt32LE(packed.length - GZIP_TRAILER / 2)
  if (statedSize > limit) return null
  const options = { info: true, maxOutputLength: limit, chunkSize: Math.max(statedSize + 1, 1 << 12) }
  const { buffer, engine } = gunzipSync(packed, options) as unknown as { buffer: Buffer; engine: Zlib }
  // It passes over other data after its end, which `openSource` refuses.
  return engine.bytesWritten === packed.length ? buffer : null
}

/**
 * A small file with its layers taken off, in a few blocking calls where a stream would make dozens of trips to Node's
 * thread pool. Null if it may hold over `limit` bytes, or needs a closer look.
 */
export async function openWhole(source: Source, limit: number): Promise<OpenSource | null> {
  const packed = readFileSync(source.path)
  const layer = outerLayerOf(packed)
  if (!layer && !source.member) return inMemory(packed, [])
  if (layer === gzip && !source.member) {
    const bytes = gunzipped(packed, limit)
    return bytes && !outerLayerOf(bytes) ? inMemory(bytes, [gzip.name]) : null
  }
  return packed.length * LIKELY_PACKING > limit ? null : openSource(source, inlineUnpackers)
}
