import { bytesOf, NO_VALUES, presentCount, type Vector } from '../../vectors/vector.ts'
import { fromJulian } from './calendar.ts'
import type { Input } from './input.ts'
import { MAX_RUN_BYTES, readBooleans, readByteRuns } from './read-bytes.ts'
import { decimalReader } from './read-decimals.ts'
import { readIntegers } from './read-integers.ts'
import { textReader } from './read-texts.ts'
import { timestampReader } from './read-timestamps.ts'
import { asLongs, asTexts, readOffsets, type ValueReader } from './read-values.ts'
import type { Room } from './room.ts'
import { type Column, isTimestamp } from './schema.ts'
import type { StripeStreams } from './stripe.ts'

/** Reads a column's next slots. */
export type ColumnReader = (length: number, room: Room) => Vector

/** Gives a vector a missing slot wherever `chosen` has a 0. Takes `chosen` over. */
export function spread(vector: Vector, chosen: Uint8Array): Vector {
  const { present } = vector
  if (present)
    for (let slot = 0, next = 0; slot < chosen.length; slot++)
      if (chosen[slot]) chosen[slot] = present[next++]
  return { ...vector, length: chosen.length, present: chosen }
}

function readBytes(input: Input, count: number, room: Room): Uint8Array {
  input.expect(count / MAX_RUN_BYTES)
  const bytes = room.take(Uint8Array, count)
  readByteRuns(input, bytes)
  return bytes
}

function widened(bytes: Uint8Array | Int8Array, room: Room): Int32Array {
  const values = room.take(Int32Array, bytes.length)
  values.set(bytes)
  return values
}

const whole = (length: number, parts: Partial<Vector>): Vector => ({
  length,
  present: null,
  values: NO_VALUES,
  children: [],
  ...parts,
})

function unionReader(stripe: StripeStreams, column: Column): ValueReader {
  const input = stripe.input(column, 'data')
  const branches = column.children.map((child) => columnReader(stripe, child))
  return (count, room) => {
    const tags = readBytes(input, count, room)
    if (tags.some((tag) => tag >= branches.length)) throw new Error('a value is of no branch of its union')
    const children = branches.map((read, branch) => {
      const present = room.take(Uint8Array, count)
      for (let slot = 0; slot < count; slot++) present[slot] = tags[slot] === branch ? 1 : 0
      return spread(read(presentCount({ length: count, present }), room), present)
    })
    return { children: [whole(count, { values: widened(tags, room) }), ...children] }
  }
}

function collectionReader(stripe: StripeStreams, column: Column): ValueReader {
  const lengths = stripe.integers(column, 'length', false)
  const readers = column.children.map((child) => columnReader(stripe, child))
  return (count, room) => {
    const offsets = readOffsets(lengths, count, room)
    const children = readers.map((read) => read(offsets[count], room))
    if (column.hasMissingKeys) return { offsets, children: [whole(offsets[count], { children })] }
    if (column.kind === 'map' && children[0].present)
      throw new Error('a key is missing, unlike the footer says')
    return { offsets, children }
  }
}

function integerReader(stripe: StripeStreams, column: Column): ValueReader {
  const stream = stripe.integers(column, 'data', true)
  return (count, room) => {
    if (column.kind === 'bigint') return { values: asLongs(readIntegers(stream, count, 2, room)) }
    const values = readIntegers(stream, count, 1, room)
    if (column.kind === 'date' && stripe.traits.isJulian)
      for (let index = 0; index < count; index++) values[index] = fromJulian(values[index])
    return { values }
  }
}

function plainReader(stripe: StripeStreams, column: Column): ValueReader {
  const input = stripe.input(column, 'data')
  return (count, room) => {
    if (column.kind === 'boolean') return { values: readBooleans(input, count, room) }
    if (column.kind === 'tinyint') {
      const { buffer, byteOffset } = readBytes(input, count, room)
      return { values: widened(new Int8Array(buffer, byteOffset, count), room) }
    }
    input.expect(count * (column.kind === 'float' ? 4 : 8))
    const values = column.kind === 'float' ? room.take(Float32Array, count) : room.take(Float64Array, count)
    input.copyTo(bytesOf(values))
    return { values }
  }
}

function valueReader(stripe: StripeStreams, column: Column): ValueReader {
  switch (column.kind) {
    case 'struct': {
      const readers = column.children.map((child) => columnReader(stripe, child))
      if (readers.length === 0) return (count, room) => asTexts(count, room, () => '{}')
      return (count, room) => ({ children: readers.map((read) => read(count, room)) })
    }
    case 'array':
    case 'map':
      return collectionReader(stripe, column)
    case 'uniontype':
      return unionReader(stripe, column)
    case 'boolean':
    case 'tinyint':
    case 'float':
    case 'double':
      return plainReader(stripe, column)
    case 'smallint':
    case 'int':
    case 'bigint':
    case 'date':
      return integerReader(stripe, column)
    case 'decimal':
      return decimalReader(stripe, column)
    default:
      return isTimestamp(column) ? timestampReader(stripe, column) : textReader(stripe, column)
  }
}

export function columnReader(stripe: StripeStreams, column: Column): ColumnReader {
  return stripe.within(column, () => {
    const presence = stripe.has(column, 'present') ? stripe.input(column, 'present') : undefined
    const readValues = valueReader(stripe, column)
    return (length, room) =>
      stripe.within(column, () => {
        const present = presence ? readBooleans(presence, length, room) : null
        const count = presentCount({ length, present })
        return whole(length, { present: count < length ? present : null, ...readValues(count, room) })
      })
  })
}
