import type { ByteStream, OpenSource } from './stream.ts'

/** The next `count` bytes, or fewer at the end. */
export async function take(stream: ByteStream, count: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(count)
  return bytes.subarray(0, await stream.read(bytes))
}

/** The rest of a stream, in buffers that the receiver may keep. */
export async function* chunksOf(stream: ByteStream, size: number): AsyncGenerator<Buffer> {
  for (let chunk = await take(stream, size); chunk.length > 0; chunk = await take(stream, size)) yield chunk
}

/** Gives the first bytes, and a stream that still starts with them. */
export async function peek(stream: OpenSource, count: number): Promise<[Buffer, OpenSource]> {
  const head = await take(stream, count)
  let unread = head
  const advance = (wanted: number): Buffer => {
    const passed = unread.subarray(0, wanted)
    unread = unread.subarray(passed.length)
    return passed
  }
  const rewound: OpenSource = {
    ...stream,
    fraction: () => stream.fraction() * (unread.length > 0 ? 1 - unread.length / head.length : 1),
    async read(target) {
      const passed = advance(target.length)
      target.set(passed)
      return passed.length + (await stream.read(target.subarray(passed.length)))
    },
    skip: (wanted) => stream.skip(wanted - advance(wanted).length),
  }
  return [head, rewound]
}

/** For work that takes a stream over: if it fails, nobody else is left to close the stream. */
export async function closingOnFailure<Result>(
  stream: ByteStream,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    await stream.close()
    throw error
  }
}

/**
 * Like `target.set`. With shared memory V8 copies a byte at a time unless both sides are aligned alike, which
 * takes five to fifteen times as long. Node's `fill` is a plain memcpy.
 */
export function copyInto(target: Uint8Array, offset: number, bytes: Uint8Array): void {
  if (bytes.length > 0) Buffer.from(target.buffer, target.byteOffset + offset, bytes.length).fill(bytes)
}

/** The parts as one, in `room` if they fit it. */
export function joined(parts: Uint8Array[], room: Uint8Array): Uint8Array {
  if (parts.length === 1 && parts[0].buffer === room.buffer) return parts[0]
  const length = parts.reduce((sum, part) => sum + part.length, 0)
  if (length > room.length) return Buffer.concat(parts)
  parts.reduce((at, part) => (copyInto(room, at, part), at + part.length), 0)
  return room.subarray(0, length)
}

export const isZeros = (bytes: Uint8Array): boolean => bytes.every((byte) => byte === 0)

/** `signature` holds one byte in each character. */
export const hasSignature = (bytes: Buffer, signature: string, offset = 0): boolean =>
  bytes.toString('latin1', offset, offset + signature.length) === signature
