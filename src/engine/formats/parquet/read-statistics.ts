import type { DataType } from '../../../contract/data-type.ts'
import { gridSpeller } from '../../vectors/shown-texts.ts'
import { logicalValues } from './read-logical.ts'
import { decimalOf, type Node } from './read-schema.ts'

/** `Statistics` of `parquet.thrift`, by field number. The library's parsed form rounds decimals and times. */
export interface RawStatistics {
  /** The legacy maximum and minimum. */
  field_1?: Uint8Array
  field_2?: Uint8Array
  /** The count of nulls. */
  field_3?: bigint
  /** The maximum and minimum in the column's own order. */
  field_5?: Uint8Array
  field_6?: Uint8Array
  /** The count of NaNs. */
  field_9?: bigint
}

/** `ColumnOrder`: by the type, or IEEE 754's total order. Any other is newer than this reader. */
export interface RawOrder {
  field_1?: object
  field_2?: object
}

const WIDTHS: Record<string, number> = { BOOLEAN: 1, INT32: 4, INT64: 8, FLOAT: 4, DOUBLE: 8 }
const UNORDERED = ['INTERVAL', 'GEOMETRY', 'GEOGRAPHY', 'VARIANT']

function isOrdered({ element, type }: Node, order: RawOrder | undefined, writer: string): boolean {
  const { type: physical, logical_type: logical, converted_type: converted } = element
  // Until it was renamed `parquet-cpp-arrow`, it compared these wrongly.
  if (decimalOf(element) && !WIDTHS[physical!] && writer.startsWith('parquet-cpp version')) return false
  const isUnknown = (logical && !logical.type) || (order && !order.field_1 && !order.field_2)
  return (
    !isUnknown &&
    physical !== 'INT96' &&
    type.kind !== 'null' &&
    !UNORDERED.includes(logical?.type ?? converted!)
  )
}

function textsOf({ element, type }: Node, bounds: Uint8Array[]): string[] {
  let end = 0
  const offsets = WIDTHS[element.type!]
    ? undefined
    : Int32Array.from([0, ...bounds.map(({ length }) => (end += length))])
  const values = logicalValues(type, element, { bytes: new Uint8Array(Buffer.concat(bounds)), offsets })
  const spell = gridSpeller(type, { length: bounds.length, present: null, children: [], ...values })
  return bounds.map((_, index) => spell(index))
}

const isUnsigned = (type: DataType): boolean => type.kind === 'integer' && Boolean(type.unsigned)

/** A leaf's minimum and maximum in each row group. Null where they are absent, or cannot be trusted. */
export function boundsOf(
  leaf: Node,
  groups: (RawStatistics | undefined)[],
  order: RawOrder | undefined,
  writer: string,
): ([min: string, max: string] | null)[] {
  if (!isOrdered(leaf, order, writer)) return groups.map(() => null)
  const { type: physical, type_length: fixed } = leaf.element
  // The legacy fields compare numbers and bytes alike as signed.
  const trustsLegacy = WIDTHS[physical!] && !isUnsigned(leaf.type)
  // Bytes may be cut short and still be a bound, but a number may not.
  const isBytes = leaf.type.kind === 'binary' || (physical === 'BYTE_ARRAY' && !decimalOf(leaf.element))
  const width = WIDTHS[physical!] ?? (physical === 'BYTE_ARRAY' ? undefined : fixed)
  const isWhole = (bound?: Uint8Array): boolean =>
    Boolean(bound && (isBytes || (width ? bound.length === width : bound.length > 0)))
  const pairs = groups.map((raw = {}) =>
    [[raw.field_6, raw.field_5], ...(trustsLegacy ? [[raw.field_2, raw.field_1]] : [])].find((pair) =>
      pair.every(isWhole),
    ),
  )
  const texts = textsOf(leaf, pairs.flatMap((pair) => pair ?? []) as Uint8Array[])
  let next = 0
  return pairs.map((pair) => {
    if (!pair) return null
    const bounds: [string, string] = [texts[next++], texts[next++]]
    // A writer that let NaN in has compared the other values with it.
    return leaf.type.kind === 'float' && bounds.includes('nan') ? null : bounds
  })
}
