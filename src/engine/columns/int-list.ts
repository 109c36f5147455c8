export function resized<List extends Int32Array | Uint16Array>(list: List, length: number): List {
  const larger = new (list.constructor as new (length: number) => List)(length)
  larger.set(list)
  return larger
}

export class IntList {
  items: Int32Array = new Int32Array(32)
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
