/** Nothing hurries the collector to free shared memory, so without these a thousand files would pile up theirs. */
const spare: WeakRef<Uint8Array>[] = []

function takeRoom(bytes: number): Uint8Array {
  while (spare.length > 0) {
    const room = spare.pop()!.deref()
    if (room && room.length >= bytes) return room
  }
  return new Uint8Array(new SharedArrayBuffer(bytes))
}

/**
 * Shared memory for the results of tasks, so that they are not copied on their way back. Each piece is used again
 * `count` turns later. Pages never touched cost nothing.
 */
export class Rooms {
  private readonly rooms: Uint8Array[] = []
  private readonly count: number
  private readonly bytes: number
  private turn = 0

  constructor(count: number, bytes: number) {
    this.count = count
    this.bytes = bytes
  }

  next(): Uint8Array {
    return (this.rooms[this.turn++ % this.count] ??= takeRoom(this.bytes))
  }

  /** Only once all went well: a thread that is being stopped may still write. */
  release(): void {
    for (const room of this.rooms.splice(0)) spare.push(new WeakRef(room))
  }
}
