import { Sink } from '../../text/sink.ts'
import { writeVarint, zigzag } from './varint.ts'

const TRUE = 1
const FALSE = 2
export const I32 = 5
const I64 = 6
export const BINARY = 8
const LIST = 9
export const STRUCT = 12

/** A field's header and the longest number after it. */
const MAX_FIELD_BYTES = 11
const LONG_LIST = 15

/**
 * Thrift's compact protocol, for structs whose fields rise by at most 15. A field with no value is left out. A wide
 * table has millions of fields, for which the library's writer is many times as slow and needs an object each.
 */
export class ThriftWriter extends Sink {
  private lastField = 0
  private readonly outerFields: number[] = []

  i32(field: number, value?: number): void {
    if (value === undefined) return
    this.header(field, I32)
    this.integer(value)
  }

  i64(field: number, value?: number): void {
    if (value === undefined) return
    this.header(field, I64)
    this.integer(value)
  }

  boolean(field: number, value?: boolean): void {
    if (value !== undefined) this.header(field, value ? TRUE : FALSE)
  }

  binary(field: number, value?: Uint8Array | string): void {
    if (value === undefined) return
    this.header(field, BINARY)
    this.text(value)
  }

  /** Its items follow: by `integer`, `text`, or `open` and `close`. */
  list(field: number, itemType: number, count: number): void {
    this.header(field, LIST)
    this.bytes[this.length++] = (Math.min(count, LONG_LIST) << 4) | itemType
    if (count >= LONG_LIST) writeVarint(this, count)
  }

  /** Starts a struct: that of a field, or else an item or the outermost. */
  open(field?: number): void {
    if (field) this.header(field, STRUCT)
    this.outerFields.push(this.lastField)
    this.lastField = 0
  }

  close(): void {
    this.reserve(1)
    this.bytes[this.length++] = 0
    this.lastField = this.outerFields.pop()!
  }

  /** A field whose struct is encoded already. */
  struct(field: number, encoded: Uint8Array): void {
    this.header(field, STRUCT)
    this.append(encoded)
  }

  integer(value: number): void {
    this.reserve(MAX_FIELD_BYTES)
    writeVarint(this, zigzag(value))
  }

  text(value: Uint8Array | string): void {
    const bytes = typeof value === 'string' ? Buffer.from(value) : value
    this.reserve(MAX_FIELD_BYTES)
    writeVarint(this, bytes.length)
    this.append(bytes)
  }

  private header(field: number, type: number): void {
    this.reserve(MAX_FIELD_BYTES)
    this.bytes[this.length++] = ((field - this.lastField) << 4) | type
    this.lastField = field
  }
}
