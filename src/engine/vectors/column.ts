import { childrenOf, type DataType } from '../../contract/data-type.ts'
import { SluiceError } from '../../contract/errors.ts'
import { fromPlain } from './plain-values.ts'
import { isBytes, newValues, NO_VALUES, type Numbers, type Vector } from './vector.ts'

const FIRST_CAPACITY = 64
/** Batches end long before this, so only one huge row gets there. */
const MAX_BYTES = 1 << 29

function checked(bytes: number): number {
  if (bytes <= MAX_BYTES) return bytes
  throw new SluiceError('limit', `A row takes more than the limit of ${MAX_BYTES >> 20} MB in memory.`)
}

const hasOffsets = (type: DataType): boolean => isBytes(type) || type.kind === 'list' || type.kind === 'map'

/** A vector being filled. One class serves every type, so that the decoder's loop meets one shape. */
export class Column {
  /** Of present values. */
  count = 0
  capacity = 0
  /** Values of fixed width, with a word for a boolean; or the offsets; or an enum's codes. */
  words = new Int32Array(1)
  /** Of text and binary. */
  view: DataView = new DataView(new ArrayBuffer(0))
  /** The bytes of text and binary, or the items of a list. */
  used = 0
  readonly type: DataType
  /** For messages. */
  readonly path: string[]
  readonly children: Column[]

  private missing = 0
  /** All ones beyond the last missing slot, so that a present value costs nothing here. */
  private present = NO_VALUES
  private symbols: Vector | null = null
  private readonly width: number

  constructor(type: DataType, path: string[], children?: Column[]) {
    this.type = type
    this.path = path
    this.width = hasOffsets(type) ? 1 : Math.ceil(newValues(type, 1).byteLength / 4)
    this.children =
      children ??
      childrenOf(type).map(
        (child) => new Column(child.type, type.kind === 'struct' ? [...path, child.name] : path),
      )
  }

  useSymbols(symbols: string[]): void {
    this.symbols ??= fromPlain(this.type, symbols)
  }

  /** Makes room for so many values, which spares the copies of growing. */
  expect(count: number): void {
    const words = new Int32Array(checked(4 * count * this.width) / 4 + 1)
    words.set(this.words)
    this.words = words
    this.capacity = count
  }

  grow(): void {
    this.expect(Math.max(FIRST_CAPACITY, 2 * this.capacity))
  }

  /** Makes room for so many more bytes, and for the values that are still expected, judging by those so far. */
  growBytes(length: number): void {
    const needed = checked(this.used + length)
    const foreseen = Math.min((1.1 * needed * this.capacity) / (this.count + 1), 16 * needed)
    const bytes = Buffer.allocUnsafeSlow(Math.ceil(Math.max(1.5 * needed, foreseen)))
    bytes.set(new Uint8Array(this.view.buffer, 0, this.used))
    this.view = new DataView(bytes.buffer)
  }

  addText(text: string): void {
    const length = Buffer.byteLength(text)
    if (this.used + length > this.view.byteLength) this.growBytes(length)
    Buffer.from(this.view.buffer).write(text, this.used)
    this.words[++this.count] = this.used += length
  }

  addMissing(): void {
    const slot = this.count + this.missing++
    if (slot >= this.present.length) this.growPresent(Math.max(this.capacity, 2 * slot + 1))
    this.present[slot] = 0
  }

  private growPresent(length: number): void {
    const present = new Uint8Array(checked(length)).fill(1)
    present.set(this.present)
    this.present = present
  }

  /** The memory of its values so far. */
  size(): number {
    let size = this.count * (4 * this.width + 1) + this.missing + (isBytes(this.type) ? this.used : 0)
    for (const child of this.children) size += child.size()
    return size
  }

  /** Valid until `clear`. */
  toVector(): Vector {
    const { type, count, words } = this
    const length = count + this.missing
    if (this.missing > 0 && this.present.length < length) this.growPresent(length)
    const present = this.missing > 0 || type.kind === 'null' ? this.present.subarray(0, length) : null
    if (this.symbols) return { ...this.symbols, length, present, codes: words.subarray(0, count) }
    return {
      length,
      present,
      values: this.values(),
      offsets: hasOffsets(type) ? words.subarray(0, count + 1) : undefined,
      children: this.children.map((child) => child.toVector()),
    }
  }

  private values(): Numbers {
    const { type, count, words } = this
    if (isBytes(type)) return new Uint8Array(this.view.buffer, 0, this.used)
    if (type.kind === 'boolean') return new Uint8Array(words.subarray(0, count))
    const one = newValues(type, 1)
    const Kind = one.constructor as new (buffer: ArrayBuffer, offset: number, length: number) => Numbers
    return new Kind(words.buffer, 0, count * one.length)
  }

  /** Gives a function that forgets the values added since. */
  mark(): () => void {
    const { count, missing, used } = this
    const marks = this.children.map((child) => child.mark())
    return () => {
      Object.assign(this, { count, missing, used })
      this.present.fill(1, count + missing)
      for (const goBack of marks) goBack()
    }
  }

  clear(): void {
    this.present.fill(1)
    this.count = this.missing = this.used = 0
    for (const child of this.children) child.clear()
  }
}
