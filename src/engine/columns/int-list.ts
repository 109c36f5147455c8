import { resized, unfilled } from './arena.ts'

export class IntList {
  items: Int32Array
  length = 0

  constructor(expectedLength = 0) {
    this.items = unfilled(Int32Array, expectedLength + 32)
  }

  push(item: number): void {
    if (this.length === this.items.length) this.withRoomFor(1)
    this.items[this.length++] = item
  }

  /** Gives the items, for the caller to write up to `count` more. */
  withRoomFor(count: number): Int32Array {
    if (this.length + count > this.items.length) this.items = resized(this.items, this.length * 2 + count)
    return this.items
  }

  /** -1 when the list is empty. */
  last(): number {
    return this.length === 0 ? -1 : this.items[this.length - 1]
  }
}
