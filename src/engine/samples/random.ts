/** A seeded source of numbers, so that a sample is the same everywhere. */
export class Random {
  private state: number

  constructor(seed: number) {
    this.state = seed
  }

  /** From 0 up to 1: a Weyl sequence through an integer mixer. */
  next(): number {
    let mixed = (this.state = (this.state + 0x9e3779b9) | 0)
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit)
  }

  chance(probability: number): boolean {
    return this.next() < probability
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)]
  }

  /** A rank below `limit`, with the low ones as much more common as words are in a language. */
  rank(limit: number): number {
    return Math.floor((limit + 1) ** this.next()) - 1
  }

  /** A whole number with a long tail and roughly the given mean. */
  tail(mean: number): number {
    return Math.floor(-Math.log(1 - this.next()) * mean)
  }
}
