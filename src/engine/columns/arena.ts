// Memory for the arrays of the chunk at hand. Fresh typed arrays would cost a page fault for every few thousand
// cells, and a full garbage collection for every few chunks. None of these arrays may outlive its chunk.

interface ArrayKind<Items> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Items
  BYTES_PER_ELEMENT: number
}

type Numbers = Uint8Array | Uint16Array | Int32Array | Float64Array

/**
 * One view that reaches the arrays by their `byteOffset`. V8 compiles a constant view's address and bounds into a
 * loop, which then takes half as long as one over several typed arrays. Pages that are never touched cost nothing.
 */
export const ARENA: DataView = new DataView(new ArrayBuffer(1 << 28))
/** The first bytes are kept for a table, which a hot loop can then reach with no offset. */
export const TABLE_BYTES = 1024

const arena = { used: TABLE_BYTES, hasOverflowed: false }

/** Takes back everything. */
export function resetArena(): void {
  arena.used = TABLE_BYTES
  arena.hasOverflowed = false
}

/** False for the rare chunk that has had to put some arrays elsewhere. */
export function areAllInArena(): boolean {
  return !arena.hasOverflowed
}

/** Whether there is room for what is only a shortcut. Thousands of columns could otherwise take gigabytes. */
export function hasRoomToSpare(): boolean {
  return arena.used < ARENA.byteLength / 2
}

/** An array whose contents are left over from earlier use. */
export function unfilled<Items extends Numbers>(Kind: ArrayKind<Items>, length: number): Items {
  const size = Math.ceil((length * Kind.BYTES_PER_ELEMENT) / 8) * 8
  if (arena.used + size <= ARENA.byteLength)
    return new Kind(ARENA.buffer, (arena.used += size) - size, length)
  arena.hasOverflowed = true
  return new Kind(new ArrayBuffer(size), 0, length)
}

export function unfilledBytes(length: number): Buffer {
  const { buffer, byteOffset } = unfilled(Uint8Array, length)
  return Buffer.from(buffer, byteOffset, length)
}

export function zeros<Items extends Numbers>(Kind: ArrayKind<Items>, length: number): Items {
  return unfilled(Kind, length).fill(0) as Items
}

/** A longer copy. */
export function resized<Items extends Numbers>(items: Items, length: number): Items {
  const longer = unfilled(items.constructor as unknown as ArrayKind<Items>, length)
  longer.set(items)
  return longer
}

/** Takes back what `work` used, so that the next column finds the same memory in cache. */
export function temporarily<Result>(work: () => Result): Result {
  const { used } = arena
  const result = work()
  arena.used = used
  return result
}
