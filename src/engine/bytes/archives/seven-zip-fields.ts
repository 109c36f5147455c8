/** Reads the kinds of field that a 7z index is made of. Throws a plain `Error` where they make no sense. */
export class Fields {
  readonly #bytes: Buffer
  #at = 0

  constructor(bytes: Buffer) {
    this.#bytes = bytes
  }

  bytes(count: number): Buffer {
    if (count > this.#bytes.length - this.#at) throw new Error('a field runs past the end')
    return this.#bytes.subarray(this.#at, (this.#at += count))
  }

  rest(): Buffer {
    return this.bytes(this.#bytes.length - this.#at)
  }

  byte(): number {
    return this.bytes(1)[0]
  }

  /** Takes the next byte only if it is this tag. */
  has(tag: number): boolean {
    const found = this.#bytes[this.#at] === tag
    if (found) this.#at++
    return found
  }

  expect(tag: number): void {
    if (!this.has(tag)) throw new Error('a field is missing')
  }

  /** The first byte's leading ones count further bytes, and its other bits are the highest of the value. */
  number(): number {
    const first = this.byte()
    const further = Math.clz32(~(first << 24))
    const value = this.bytes(further).reduceRight(
      (high, byte) => high * 256 + byte,
      first & (0x7f >> further),
    )
    if (!Number.isSafeInteger(value)) throw new Error('a number is impossibly large')
    return value
  }

  /** How many of something follow. Each takes a bit of the index at least, which bounds what is allocated. */
  count(): number {
    const count = this.number()
    if (count > (this.#bytes.length - this.#at) * 8) throw new Error('a count is impossibly large')
    return count
  }

  list<Item>(count: number, read: (index: number) => Item): Item[] {
    const items = []
    for (let index = 0; index < count; index++) items.push(read(index))
    return items
  }

  bits(count: number): boolean[] {
    const bytes = this.bytes(Math.ceil(count / 8))
    return this.list(count, (index) => (bytes[index >> 3] & (0x80 >> (index & 7))) !== 0)
  }

  /** 32-bit values, any of which may be absent. `gap` bytes lie between the flags and the values. */
  optionalWords(count: number, gap = 0): (number | undefined)[] {
    const present = this.byte() ? undefined : this.bits(count)
    this.bytes(gap)
    return this.list(count, (index) =>
      present?.[index] === false ? undefined : this.bytes(4).readUInt32LE(),
    )
  }

  /** Tagged values with their lengths, up to a zero tag. */
  properties(): Map<number, Fields> {
    const properties = new Map<number, Fields>()
    for (let tag = this.byte(); tag !== 0; tag = this.byte())
      properties.set(tag, new Fields(this.bytes(this.number())))
    return properties
  }
}
