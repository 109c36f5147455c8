// As much of Protocol Buffers as ORC's metadata uses. A plain `Error` means damage.

interface Scalars {
  uint: number
  sint: bigint
  double: number
  text: string
  bytes: Uint8Array
}
type Item = keyof Scalars | Shape
/** Each field's number and type, and whether it repeats. */
export interface Shape {
  [name: string]: readonly [number, Item] | readonly [number, Item, 'repeated']
}

type ValueOf<Of> = Of extends keyof Scalars ? Scalars[Of] : Of extends Shape ? Message<Of> : never
type Repeats = readonly [number, Item, 'repeated']
export type Message<Of extends Shape> = {
  -readonly [Name in keyof Of as Of[Name] extends Repeats ? Name : never]: ValueOf<Of[Name][1]>[]
} & { -readonly [Name in keyof Of as Of[Name] extends Repeats ? never : Name]?: ValueOf<Of[Name][1]> }

const VARINT = 0
const FIXED_64 = 1
const SIZED = 2
const FIXED_32 = 5
const MALFORMED = 'its metadata is malformed'

const wireTypeOf = (item: Item): number =>
  item === 'uint' || item === 'sint' ? VARINT : item === 'double' ? FIXED_64 : SIZED

/** For varints of any length. */
export const fromZigzag = (value: bigint): bigint => (value >> 1n) ^ -(value & 1n)
export const joinVarint = (bytes: Uint8Array): bigint =>
  bytes.reduceRight((value, byte) => (value << 7n) | BigInt(byte & 0x7f), 0n)

class Cursor {
  readonly bytes: Buffer
  at = 0

  constructor({ buffer, byteOffset, length }: Uint8Array) {
    this.bytes = Buffer.from(buffer, byteOffset, length)
  }

  get hasMore(): boolean {
    return this.at < this.bytes.length
  }

  uint(): number {
    for (let value = 0, weight = 1; this.hasMore && weight < 2 ** 64; weight *= 128) {
      const byte = this.bytes[this.at++]
      value += (byte & 0x7f) * weight
      if (byte < 0x80) return value
    }
    throw new Error(MALFORMED)
  }

  take(length: number): Buffer {
    if (length > this.bytes.length - this.at) throw new Error(MALFORMED)
    return this.bytes.subarray(this.at, (this.at += length))
  }

  field(wireType: number): Buffer {
    if (wireType === SIZED) return this.take(this.uint())
    if (wireType === FIXED_64 || wireType === FIXED_32) return this.take(wireType === FIXED_64 ? 8 : 4)
    if (wireType !== VARINT) throw new Error(MALFORMED)
    const start = this.at
    this.uint()
    return this.bytes.subarray(start, this.at)
  }

  value(item: Item): unknown {
    if (item === 'uint') return this.uint()
    const bytes = this.field(wireTypeOf(item))
    if (item === 'sint') return fromZigzag(joinVarint(bytes))
    if (item === 'double') return bytes.readDoubleLE()
    if (item === 'text') return bytes.toString()
    return item === 'bytes' ? bytes : decode(item, bytes)
  }
}

export function decode<Of extends Shape>(shape: Of, bytes: Uint8Array): Message<Of> {
  const names = Object.keys(shape)
  const message: Record<string, unknown> = {}
  for (const name of names) if (shape[name][2]) message[name] = []
  for (const cursor = new Cursor(bytes); cursor.hasMore;) {
    const key = cursor.uint()
    const name = names.find((name) => shape[name][0] === key >>> 3)
    if (!name) {
      cursor.field(key & 7)
      continue
    }
    const [, item, repeats] = shape[name]
    const list = message[name] as unknown[]
    if (repeats && item === 'uint' && (key & 7) === SIZED)
      for (const packed = new Cursor(cursor.field(SIZED)); packed.hasMore;) list.push(packed.uint())
    else if ((key & 7) !== wireTypeOf(item)) throw new Error(MALFORMED)
    else if (repeats) list.push(cursor.value(item))
    else message[name] = cursor.value(item)
  }
  return message as Message<Of>
}

function putUint(output: number[], value: number): void {
  for (; value >= 0x80; value = Math.floor(value / 128)) output.push((value % 128) | 0x80)
  output.push(value)
}

function putSized(output: number[], bytes: ArrayLike<number>): void {
  putUint(output, bytes.length)
  for (let at = 0; at < bytes.length; at++) output.push(bytes[at])
}

function putValue(output: number[], item: Item, value: unknown): void {
  if (item === 'uint') putUint(output, value as number)
  else if (item === 'sint') {
    let rest = ((value as bigint) << 1n) ^ ((value as bigint) >> 63n)
    for (; rest >= 0x80n; rest >>= 7n) output.push(Number(rest & 0x7fn) | 0x80)
    output.push(Number(rest))
  } else if (item === 'double') output.push(...new Uint8Array(Float64Array.of(value as number).buffer))
  else if (item === 'text') putSized(output, Buffer.from(value as string))
  else putSized(output, item === 'bytes' ? (value as Uint8Array) : fieldsOf(item, value as object))
}

function fieldsOf(shape: Shape, message: object): number[] {
  const output: number[] = []
  for (const name in shape) {
    const value = (message as Record<string, unknown>)[name]
    if (value === undefined) continue
    const [number, item, repeats] = shape[name]
    if (repeats && item === 'uint') {
      const packed: number[] = []
      for (const each of value as number[]) putUint(packed, each)
      if (packed.length === 0) continue
      putUint(output, (number << 3) | SIZED)
      putSized(output, packed)
    } else
      for (const each of repeats ? (value as unknown[]) : [value]) {
        putUint(output, (number << 3) | wireTypeOf(item))
        putValue(output, item, each)
      }
  }
  return output
}

export function encode<Of extends Shape>(shape: Of, message: Partial<Message<Of>>): Uint8Array {
  return new Uint8Array(fieldsOf(shape, message))
}
