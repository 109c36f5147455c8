import { childrenOf, type DataType } from '../../../contract/data-type.ts'
import type { Sink } from '../../text/sink.ts'
import { isBytes, isLongDecimal, NO_VALUES, type Vector, wordsOf } from '../../vectors/vector.ts'
import { copyRange } from '../../vectors/copy.ts'
import { LONG_BYTES, putLong } from './varint.ts'

// Vectors as rows in Avro's binary encoding, by the schema that `avroSchemaOf` gives.

const OP_INT = 0
const OP_LONG = 1
const OP_BYTES = 2
const OP_UNSIGNED = 3
const OP_FLOAT = 4
const OP_DOUBLE = 5
const OP_BOOLEAN = 6
const OP_DECIMAL = 7
const OP_RECORD = 8
const OP_ITEMS = 9
const OP_NOTHING = 10

/** The union's branches, as varints. */
const NULL_TAG = 0
const VALUE_TAG = 2
/** Enough for a tag and any value of fixed width, or a length. */
const VALUE_ROOM = 4 * LONG_BYTES
const NO_WORDS = new Int32Array(0)

function opOf(type: DataType): number {
  switch (type.kind) {
    case 'null':
      return OP_NOTHING
    case 'boolean':
      return OP_BOOLEAN
    case 'date':
      return OP_INT
    case 'integer':
      if (type.bits === 64) return type.unsigned ? OP_DECIMAL : OP_LONG
      return type.unsigned ? OP_UNSIGNED : OP_INT
    case 'float':
      return type.bits === 64 ? OP_DOUBLE : OP_FLOAT
    case 'decimal':
      return OP_DECIMAL
    case 'time':
    case 'timestamp':
      return OP_LONG
    case 'text':
    case 'binary':
      return OP_BYTES
    case 'struct':
      return OP_RECORD
    default:
      return OP_ITEMS
  }
}

/** A vector, and how far it has been written. One class serves every type, so that the loop meets one shape. */
export class Source {
  slot = 0
  /** The next present value. */
  index = 0
  readonly op: number
  readonly isOptional: boolean
  readonly present: Uint8Array | null
  /** Values of fixed width, or offsets. */
  readonly words: Int32Array
  readonly view: DataView
  readonly codes: Int32Array | null
  /** Of a decimal: 2 or 4. */
  readonly width: number
  readonly isSigned: boolean
  readonly children: Source[]

  constructor(type: DataType, vector: Vector, isOptional = true) {
    const { values, offsets } = vector
    this.op = opOf(type)
    this.isOptional = isOptional && type.kind !== 'null'
    this.present = vector.present
    this.words = offsets ?? (values instanceof Uint8Array ? NO_WORDS : wordsOf(values))
    const bytes = isBytes(type) || type.kind === 'boolean' ? values : NO_VALUES
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    this.codes = vector.codes ?? null
    this.width = isLongDecimal(type) ? 4 : 2
    this.isSigned = type.kind === 'decimal'
    this.children = childrenOf(type).map(
      (child, place) => new Source(child.type, vector.children[place], type.kind !== 'map' || place > 0),
    )
  }
}

/** Two's complement, high byte first, in as few bytes as it takes. */
function putDecimal(
  bytes: Uint8Array,
  at: number,
  { words, width, isSigned }: Source,
  index: number,
): number {
  const first = index * width
  const sign = isSigned ? words[first + width - 1] >> 31 : 0
  let top = width - 1
  while (top > 0 && words[first + top] === sign) top--
  const length = 4 * top + ((32 - Math.clz32(words[first + top] ^ sign)) >> 3) + 1
  bytes[at++] = 2 * length
  for (let place = length - 1; place >= 0; place--)
    bytes[at++] = place >> 2 < width ? words[first + (place >> 2)] >> (8 * (place & 3)) : sign
  return at
}

function putNested({ op, words, children }: Source, index: number, sink: Sink): void {
  if (op === OP_RECORD) return putValues(children, sink)
  const count = words[index + 1] - words[index]
  if (count > 0) sink.length = putLong(sink.bytes, sink.length, count, 0)
  for (let item = 0; item < count; item++) putValues(children, sink)
  sink.reserve(1)
  sink.bytes[sink.length++] = 0
}

/** Writes the next value of each source. */
export function putValues(sources: Source[], sink: Sink): void {
  const room = sources.length * VALUE_ROOM
  sink.reserve(room)
  let { bytes, view, length: at } = sink
  for (let place = 0; place < sources.length; place++) {
    const source = sources[place]
    const { words, present } = source
    if (source.isOptional) {
      if (present !== null && present[source.slot++] === 0) {
        bytes[at++] = NULL_TAG
        continue
      }
      bytes[at++] = VALUE_TAG
    }
    const index = source.index++
    switch (source.op) {
      case OP_INT:
        at = putLong(bytes, at, words[index], words[index] >> 31)
        break
      case OP_LONG:
        at = putLong(bytes, at, words[2 * index], words[2 * index + 1])
        break
      case OP_BYTES: {
        const entry = source.codes === null ? index : source.codes[index]
        const start = words[entry]
        const length = words[entry + 1] - start
        if (at + length + room > bytes.length) {
          sink.length = at
          sink.reserve(length + room)
          bytes = sink.bytes
          view = sink.view
        }
        at = putLong(bytes, at, length, 0)
        copyRange(source.view, start, length, view, at)
        at += length
        break
      }
      case OP_UNSIGNED:
        at = putLong(bytes, at, words[index], 0)
        break
      case OP_FLOAT:
        view.setInt32(at, words[index], true)
        at += 4
        break
      case OP_DOUBLE:
        view.setInt32(at, words[2 * index], true)
        view.setInt32(at + 4, words[2 * index + 1], true)
        at += 8
        break
      case OP_BOOLEAN:
        bytes[at++] = source.view.getUint8(index)
        break
      case OP_DECIMAL:
        at = putDecimal(bytes, at, source, index)
        break
      case OP_NOTHING:
        break
      default:
        sink.length = at
        putNested(source, index, sink)
        sink.reserve(room)
        bytes = sink.bytes
        view = sink.view
        at = sink.length
    }
  }
  sink.length = at
}
