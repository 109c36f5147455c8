import { createRequire } from 'node:module'
import type { ByteBuffer } from 'flatbuffers'

// Only the accessors that apache-arrow generates from the format's definition. Its own reader takes a batch into
// memory whole, checks no length, and knows neither run-end encoding nor list views.

type Library = typeof import('flatbuffers') &
  typeof import('apache-arrow/fb/File') &
  typeof import('apache-arrow/fb/Message_generated') &
  typeof import('apache-arrow/fb/type')

const load = createRequire(import.meta.url)
let loaded: Library | undefined

export function library(): Library {
  return (loaded ??= {
    ...load('flatbuffers'),
    ...load('apache-arrow/fb/File'),
    ...load('apache-arrow/fb/Message_generated'),
    ...load('apache-arrow/fb/type'),
  })
}

const OUTSIDE = 'its metadata points outside itself'

/** The library would read zeros past the end, and believe any count. */
export function checkedBuffer(bytes: Buffer): ByteBuffer {
  const buffer = new (library().ByteBuffer)(bytes)
  const within = (at: number, width: number): number => {
    if (!(at >= 0 && width >= 0 && at + width <= bytes.length)) throw new Error(OUTSIDE)
    return at
  }
  buffer.readUint8 = (at) => bytes[within(at, 1)]
  buffer.readUint16 = (at) => bytes.readUInt16LE(within(at, 2))
  buffer.readInt32 = (at) => bytes.readInt32LE(within(at, 4))
  buffer.readInt64 = (at) => bytes.readBigInt64LE(within(at, 8))
  buffer.__vector_len = (at) => {
    const start = buffer.__indirect(at)
    const length = buffer.readInt32(start)
    within(start + 4, length)
    return length
  }
  buffer.__string = (at) => {
    const start = buffer.__vector(at)
    return bytes.toString('utf8', start, start + buffer.__vector_len(at))
  }
  return buffer
}

export function listOf<Item>(length: number, item: (index: number) => Item | null): Item[] {
  return Array.from({ length }, (_, index) => item(index)!)
}

export function required<Part>(part: Part | null | undefined, what: string): Part {
  if (part == null) throw new Error(`${what} is missing or unknown`)
  return part
}
