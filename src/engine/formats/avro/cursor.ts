import { SluiceError } from '../../../contract/errors.ts'
import { CUT_SHORT } from '../../bytes/faults.ts'
import { counted } from '../../text/words.ts'
import { bytesOf } from '../../vectors/vector.ts'
import { type AvroType, MAX_DEPTH, takesNoBytes } from './schema.ts'
import { LONG_BYTES } from './varint.ts'

/** In one block. No length bounds their number, as it does that of other values. */
const MAX_EMPTY_VALUES = 1 << 24

export const TOO_LONG = 'a number is longer than its type allows'
export const NO_SUCH_BRANCH = 'a value names a branch that its union does not have'
export const NO_SUCH_SYMBOL = 'a value names a symbol that its enum does not have'

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH)
    throw new SluiceError(
      'limit',
      `A value is nested deeper than the limit of ${counted(MAX_DEPTH, 'level')}.`,
    )
}

/** A place in Avro's binary encoding. A plain `Error` means damage, to which the caller adds the place. */
export class Cursor {
  readonly bytes: Buffer
  readonly view: DataView
  at = 0
  private emptyValues = 0

  constructor(bytes: Uint8Array) {
    this.bytes = bytesOf(bytes)
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  }

  /** Steps over some bytes, and gives where they start. */
  pass(length: number): number {
    if (length < 0) throw new Error('a length is negative')
    if (length > this.bytes.length - this.at) throw new Error(CUT_SHORT)
    return (this.at += length) - length
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.pass(length), this.at)
  }

  /** Exact up to 2^52, which is enough for a length or a count. */
  long(): number {
    const first = this.bytes[this.pass(1)]
    let size = (first & 0x7f) >> 1
    for (let byte = first, weight = 64; byte > 0x7f; weight *= 128) {
      if (weight > 2 ** 62) throw new Error(TOO_LONG)
      byte = this.bytes[this.pass(1)]
      size += (byte & 0x7f) * weight
    }
    return first & 1 ? -size - 1 : size
  }

  bigLong(): bigint {
    let zigzag = 0n
    for (let index = 0; index < LONG_BYTES; index++) {
      const byte = this.bytes[this.pass(1)]
      zigzag |= BigInt(byte & 0x7f) << BigInt(7 * index)
      if (byte < 0x80 && zigzag >> 64n === 0n) return (zigzag >> 1n) ^ -(zigzag & 1n)
    }
    throw new Error(TOO_LONG)
  }

  pick<Item>(items: Item[], fault: string): Item {
    const item = items[this.long()]
    if (item === undefined) throw new Error(fault)
    return item
  }

  /** Checks that so many values can follow. */
  expect(count: number, areEmpty: boolean): void {
    if (!areEmpty && count > this.bytes.length - this.at) throw new Error(CUT_SHORT)
    if (areEmpty && (this.emptyValues += count) > MAX_EMPTY_VALUES) {
      const limit = counted(MAX_EMPTY_VALUES, 'value')
      throw new SluiceError('limit', `A block has more than the limit of ${limit} that take no bytes.`)
    }
  }

  /** The number of items in the next part of an array or a map, and 0 at its end. */
  itemCount(areEmpty: boolean): number {
    const count = this.long()
    // A negative count is followed by the part's size.
    if (count < 0) this.long()
    this.expect(Math.abs(count), areEmpty)
    return Math.abs(count)
  }

  skip(type: AvroType, depth = 0): void {
    checkDepth(depth)
    switch (type.kind) {
      case 'null':
        return
      case 'boolean':
        return void this.pass(1)
      case 'float':
        return void this.pass(4)
      case 'double':
        return void this.pass(8)
      case 'fixed':
        return void this.pass(type.size!)
      case 'bytes':
      case 'string':
        return void this.pass(this.long())
      case 'union':
        return this.skip(this.pick(type.branches, NO_SUCH_BRANCH), depth)
      case 'record':
        if (!type.takesNoBytes) for (const field of type.fields) this.skip(field.type, depth + 1)
        return
      case 'array':
      case 'map':
        for (let count; (count = this.itemCount(type.kind === 'array' && takesNoBytes(type.item))) > 0;) {
          for (; count > 0; count--) {
            if (type.kind === 'map') this.pass(this.long())
            this.skip(type.item, depth + 1)
          }
        }
        return
      default:
        this.long()
    }
  }
}
