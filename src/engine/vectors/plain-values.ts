import { childrenOf, type DataType } from '../../contract/data-type.ts'
import { bytesOf, isBytes, isLongDecimal, newValues, type Vector, withoutCodes } from './vector.ts'

// The slow and simple way in and out of a vector. Integers of 64 bits, decimals' digits and times are bigints, a
// struct is an array of its fields, a map an array of pairs, and a missing value null.

function presentValues(type: DataType, vector: Vector): unknown[] {
  const { values, offsets, children } = isBytes(type) ? withoutCodes(vector) : vector
  const ranges = <Item>(slice: (start: number, end: number) => Item): Item[] =>
    Array.from(offsets!.subarray(1), (end, index) => slice(offsets![index], end))
  if (isBytes(type)) {
    const bytes = bytesOf(values)
    return ranges((start, end) =>
      type.kind === 'text' ? bytes.toString('utf8', start, end) : bytes.subarray(start, end),
    )
  }
  if (children.length > 0) {
    const columns = childrenOf(type).map((child, place) => toPlain(child.type, children[place]))
    const items =
      type.kind === 'list' ? columns[0] : columns[0].map((_, row) => columns.map((column) => column[row]))
    return type.kind === 'struct' ? items : ranges((start, end) => items.slice(start, end))
  }
  if (isLongDecimal(type)) {
    const words = values as BigInt64Array
    return Array.from(
      { length: words.length / 2 },
      (_, at) => (words[2 * at + 1] << 64n) | BigInt.asUintN(64, words[2 * at]),
    )
  }
  if (type.kind === 'boolean') return Array.from(values as Uint8Array, Boolean)
  if (type.kind !== 'integer' || !type.unsigned) return [...values]
  return [...values].map((value) => (typeof value === 'bigint' ? BigInt.asUintN(64, value) : value >>> 0))
}

export function toPlain(type: DataType, vector: Vector): unknown[] {
  const values = presentValues(type, vector)
  let next = 0
  return vector.present
    ? Array.from(vector.present, (isPresent) => (isPresent ? values[next++] : null))
    : values
}

export function fromPlain(type: DataType, slots: unknown[]): Vector {
  const items = slots.filter((value) => value !== null)
  const present =
    items.length < slots.length || type.kind === 'null'
      ? Uint8Array.from(slots, (value) => Number(value !== null))
      : null
  const vector: Vector = {
    length: slots.length,
    present,
    values: newValues(type, items.length),
    children: [],
  }
  const offsetsOf = (parts: ArrayLike<unknown>[]): Int32Array => {
    let total = 0
    return Int32Array.from([0, ...parts.map(({ length }) => (total += length))])
  }
  if (isBytes(type)) {
    const parts = items.map((item) => Buffer.from(item as string))
    return { ...vector, values: Buffer.concat(parts), offsets: offsetsOf(parts) }
  }
  if (childrenOf(type).length > 0) {
    const lists = items as unknown[][]
    const rows = type.kind === 'struct' ? lists : (lists.flat() as unknown[][])
    const children = childrenOf(type).map((child, place) =>
      fromPlain(child.type, type.kind === 'list' ? rows : rows.map((row) => row[place])),
    )
    return { ...vector, children, offsets: type.kind === 'struct' ? undefined : offsetsOf(lists) }
  }
  const words = isLongDecimal(type) ? (items as bigint[]).flatMap((value) => [value, value >> 64n]) : items
  vector.values.set(words as never)
  return vector
}
