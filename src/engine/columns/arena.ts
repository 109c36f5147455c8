// Memory for the arrays of the chunk at hand. Fresh typed arrays would cost a page fault for every few thousand
// cells, and a full garbage collection for every few chunks. None of these arrays may outlive its chunk.

interface ArrayKind<Items> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Items
  BYTES_PER_ELEMENT: number
}

type Numbers = Uint8Array | Uint16Array | Int32Array | Float64Array

const arena = { buffer: new ArrayBuffer(1 << 20), used: 0 }

/** Takes back everything. */
export function resetArena(): void {
  arena.used = 0
}

/** An array whose contents are left over from earlier use. */
export function unfilled<Items extends Numbers>(Kind: ArrayKind<Items>, length: number): Items {
  const size = Math.ceil((length * Kind.BYTES_PER_ELEMENT) / 8) * 8
  // Arrays in the old buffer keep it alive for as long as they are needed.
  if (arena.used + size > arena.buffer.byteLength) arena.buffer = new ArrayBuffer((arena.used + size) * 2)
  return new Kind(arena.buffer, (arena.used += size) - size, length)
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
