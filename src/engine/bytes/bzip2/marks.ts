// Blocks are not aligned to bytes and do not state their length, so they are found by their 48-bit magic.
import type { ByteStream } from '../stream.ts'
import { BLOCK_MAGIC, END_MAGIC, MAGIC_BITS, MAX_PACKED_BLOCK, PADDING, bitsAt } from './format.ts'

/** Each window is searched this far. It holds a further block's worth, so that its last block is whole. */
const STRIDE = 4 << 20
const WINDOW_BYTES = STRIDE + MAX_PACKED_BLOCK

export interface Window {
  /** Shared memory: the input from `offset`, then `PADDING`. */
  bytes: Uint8Array
  view: DataView
  offset: number
  /** Whether the input ends within this window. */
  last: boolean
}

/** A place where a magic appears, perhaps by chance. */
export interface Mark {
  window: Window
  bit: number
  endsStream: boolean
}

/**
 * At any alignment a magic covers five whole bytes, so it covers one of the byte pairs that start at every
 * fourth byte. This gives, for such a pair, how many bits into a magic it may lie: from 32 down to 1.
 */
const pairDepths = new Map<number, Set<number>>()
const isMagicPair = new Uint8Array(1 << 16)
for (let depth = 32; depth >= 1; depth--) {
  for (const magic of [BLOCK_MAGIC, END_MAGIC]) {
    const pair = Math.floor(magic / 2 ** (MAGIC_BITS - 16 - depth)) % 65536
    pairDepths.set(pair, (pairDepths.get(pair) ?? new Set<number>()).add(depth))
    isMagicPair[pair] = 1
  }
}

function nextPair(bytes: Uint8Array, start: number, end: number): number {
  const flags = isMagicPair
  let byte = start
  while (byte < end && flags[(bytes[byte] << 8) | bytes[byte + 1]] === 0) byte += 4
  return byte
}

function* marksIn(window: Window): Generator<Mark> {
  const { bytes, view } = window
  const length = bytes.length - PADDING
  const end = window.last ? length : STRIDE + 4
  for (let byte = nextPair(bytes, 4, end); byte < end; byte = nextPair(bytes, byte + 4, end)) {
    for (const depth of pairDepths.get(view.getUint16(byte))!) {
      const bit = byte * 8 - depth
      const magic = bit + MAGIC_BITS <= length * 8 ? bitsAt(view, bit, MAGIC_BITS) : 0
      if (magic === BLOCK_MAGIC || magic === END_MAGIC) yield { window, bit, endsStream: magic === END_MAGIC }
    }
  }
}

/** Every mark in order. A window's memory is used again once `inUse` denies it. */
export async function* findMarks(
  input: ByteStream,
  inUse: (window: Window) => boolean,
): AsyncGenerator<Mark> {
  const windows: Window[] = []
  let overlap: Uint8Array = new Uint8Array(0)
  for (let offset = 0, last = false; !last; offset += STRIDE) {
    const reusable = windows.length > 1 && !inUse(windows[0])
    const buffer = reusable ? windows.shift()!.bytes.buffer : new SharedArrayBuffer(WINDOW_BYTES + PADDING)
    const room = new Uint8Array(buffer, 0, WINDOW_BYTES)
    room.set(overlap)
    const length = overlap.length + (await input.read(room.subarray(overlap.length)))
    last = length < WINDOW_BYTES
    overlap = room.subarray(STRIDE)
    const bytes = new Uint8Array(buffer, 0, length + PADDING).fill(0, length)
    const window = { bytes, view: new DataView(buffer, 0, bytes.length), offset, last }
    windows.push(window)
    yield* marksIn(window)
  }
}
