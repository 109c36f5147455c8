import { resized, unfilled } from './arena.ts'

export class IntList {
  items: Int32Array = unfilled(Int32Array, 32)
  length = 0

  push(item: number): void {
    if (this.length === this.items.length) this.items = resized(this.items, this.length * 2)
    this.items[this.length++] = item
  }

  /** -1 when the list is empty. */
  last(): number {
    return this.length === 0 ? -1 : this.items[this.length - 1]
  }
}
