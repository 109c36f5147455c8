import { BATCH_BYTES } from '../typed-format.ts'

interface ArrayKind<Items> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Items
  BYTES_PER_ELEMENT: number
}

/** Rows differ in size, so a batch may be somewhat larger than planned. */
export const ROOM_BYTES = BATCH_BYTES * 1.5
const MAX_OVERRUN_BYTES = 1 << 13

export class OutOfRoom extends Error {}

/** Fresh memory would cost a page fault for every 512 values. */
const spare: ArrayBuffer[] = []

/** The memory of a batch. Every size that a file claims is counted here before it is taken. */
export class Room implements Disposable {
  /** Also counts what the batch would take with its dictionaries spelled out. */
  claimed = 0
  private limit: number
  private used = 0
  private readonly buffer: ArrayBuffer | undefined

  /** With a limit, it makes arrays that last. Without, they last until `clear`. */
  constructor(limit?: number) {
    this.limit = limit ?? ROOM_BYTES
    this.buffer = limit ? undefined : (spare.pop() ?? new ArrayBuffer(ROOM_BYTES + MAX_OVERRUN_BYTES))
  }

  clear(limit: number): void {
    this.claimed = this.used = 0
    this.limit = limit
  }

  claim(bytes: number): void {
    this.claimed += bytes
    if (!(this.claimed <= this.limit)) throw new OutOfRoom()
  }

  /** The contents are left over. The array has `overrun` more items, which may be used until the next is taken. */
  take<Items>(Kind: ArrayKind<Items>, length: number, overrun = 0): Items {
    const size = Math.ceil((length * Kind.BYTES_PER_ELEMENT) / 8) * 8
    this.claim(size)
    if (this.buffer && this.used + size <= ROOM_BYTES)
      return new Kind(this.buffer, (this.used += size) - size, length + overrun)
    return new Kind(new ArrayBuffer((length + overrun) * Kind.BYTES_PER_ELEMENT), 0, length + overrun)
  }

  [Symbol.dispose](): void {
    if (this.buffer) spare.push(this.buffer)
  }
}
