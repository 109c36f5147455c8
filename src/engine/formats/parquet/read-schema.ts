import type { SchemaElement, SchemaTree } from 'hyparquet'
import type { DataType, TimeUnit } from '../../../contract/data-type.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { tooDeep } from '../../columns/limit.ts'
import { MAX_DECIMAL_DIGITS } from '../../columns/numbers.ts'
import { distinctNames } from '../../columns/names.ts'

/** A field of any Parquet file, with the levels by which its vector is put together. */
export interface Node {
  name: string
  type: DataType
  /** A level is one of its slots if it repeats no deeper than `repetition`, and is defined at least to `slotLevel`. */
  repetition: number
  slotLevel: number
  presentLevel: number
  /** The first leaf at or below it. */
  leaf: number
  element: SchemaElement
  children: Node[]
}

export interface SchemaChoices {
  int96Unit: TimeUnit
  /** By leaf. */
  zones: Record<number, string>
}

/** Of a decimal that is read as text, each of whose values is then that long. */
const MAX_SCALE = 1000
const UNITS = { MILLIS: 'ms', MICROS: 'us', NANOS: 'ns' } as const

function timeType(
  { logical_type: logical, converted_type: converted }: SchemaElement,
  zone: string,
): DataType | undefined {
  if (logical?.type === 'TIME') return { kind: 'time', unit: UNITS[logical.unit] }
  if (logical?.type === 'TIMESTAMP')
    return { kind: 'timestamp', unit: UNITS[logical.unit], ...(logical.isAdjustedToUTC && { zone }) }
  const [, kind, unit] = /^(TIME|TIMESTAMP)_(MILLIS|MICROS)$/.exec(converted ?? '') ?? []
  return kind ? { kind: kind === 'TIME' ? 'time' : 'timestamp', unit: UNITS[unit as 'MILLIS'] } : undefined
}

export function decimalOf({
  logical_type: logical,
  converted_type,
  precision,
  scale = 0,
}: SchemaElement): { precision: number; scale: number } | undefined {
  if (logical?.type === 'DECIMAL') return { precision: logical.precision, scale: logical.scale }
  return converted_type === 'DECIMAL' ? { precision: precision!, scale } : undefined
}

/** What a field's values mean, in the format's newer words or else its older ones. */
export const annotationOf = (element: SchemaElement): string =>
  element.logical_type?.type ?? element.converted_type ?? ''

function scalarType(element: SchemaElement, zone: string, int96Unit: TimeUnit): DataType {
  const { type, logical_type: logical, converted_type: converted = '' } = element
  const meaning = annotationOf(element)
  const [decimal, time] = [decimalOf(element), timeType(element, zone)]
  if (meaning === 'NULL') return { kind: 'null' }
  if (decimal)
    return decimal.precision > MAX_DECIMAL_DIGITS ? { kind: 'text' } : { kind: 'decimal', ...decimal }
  if (time) return time
  if (meaning === 'DATE') return { kind: 'date' }
  if (type === 'BOOLEAN') return { kind: 'boolean' }
  if (type === 'INT96') return { kind: 'timestamp', unit: int96Unit }
  if (type === 'FLOAT' || type === 'DOUBLE' || meaning === 'FLOAT16')
    return { kind: 'float', bits: type === 'DOUBLE' ? 64 : 32 }
  if (type !== 'INT32' && type !== 'INT64')
    return { kind: ['STRING', 'UTF8', 'ENUM', 'JSON', 'UUID'].includes(meaning) ? 'text' : 'binary' }
  const bits = (
    logical?.type === 'INTEGER' ? logical.bitWidth : Number(/\d+/.exec(converted || type)![0])
  ) as 64
  const unsigned = logical?.type === 'INTEGER' ? !logical.isSigned : converted.startsWith('U')
  return { kind: 'integer', bits, ...(unsigned && { unsigned }) }
}

/** Whether values of a type can be stored so. Otherwise their bytes would be taken for those of another width. */
function suits(type: DataType, element: SchemaElement): boolean {
  const { type: stored = '', type_length: length = 0 } = element
  if (stored === 'FIXED_LEN_BYTE_ARRAY' && !(Number.isInteger(length) && length > 0)) return false
  switch (type.kind) {
    case 'integer':
      return stored === 'INT64' ? type.bits === 64 : [8, 16, 32].includes(type.bits)
    case 'date':
      return stored === 'INT32'
    case 'time':
      return stored === (type.unit === 'ms' ? 'INT32' : 'INT64')
    case 'timestamp':
      return stored === 'INT64' || stored === 'INT96'
    case 'float':
      return stored === 'FLOAT' || stored === 'DOUBLE' || length === 2
    case 'decimal':
      return /INT32|INT64|ARRAY/.test(stored) && type.scale >= 0 && type.precision >= Math.max(1, type.scale)
    case 'text':
    case 'binary':
      return stored.endsWith('ARRAY') && Math.abs(decimalOf(element)?.scale ?? 0) <= MAX_SCALE
    default:
      return true
  }
}

/** Follows the rules for older forms of lists and maps in the specification's `LogicalTypes.md`. */
export function nodesOf(root: SchemaTree, { int96Unit, zones }: SchemaChoices): Node[] {
  let leaves = 0
  type Place = Pick<Node, 'repetition' | 'slotLevel'>

  function fieldsOf(trees: SchemaTree[], place: Place): Node[] {
    const names = distinctNames(trees.map(({ element }, index) => element.name || `column_${index + 1}`))
    return trees.map((tree, index) => ({ ...nodeOf(tree, place), name: names[index] }))
  }

  /** With `isItem`, a repeated element stands for one of its items. */
  function nodeOf(tree: SchemaTree, place: Place, isItem = false): Node {
    const { element, children: trees } = tree
    if (tree.path.length > 3 * LIMITS.nesting) throw tooDeep()
    const presentLevel = place.slotLevel + (element.repetition_type === 'OPTIONAL' ? 1 : 0)
    const own = { ...place, name: element.name, element, presentLevel, leaf: leaves }
    const inItems = { repetition: place.repetition + 1, slotLevel: presentLevel + 1 }
    const listOf = (item: Node): Node => ({
      ...own,
      type: { kind: 'list', item: item.type },
      children: [item],
    })
    if (element.repetition_type === 'REPEATED' && !isItem) return listOf(nodeOf(tree, inItems, true))
    if (trees.length === 0) {
      const type = scalarType(element, zones[leaves++] ?? 'UTC', int96Unit)
      if (!suits(type, element))
        throw new Error(`the type of the column ${element.name || leaves} does not suit its values`)
      return { ...own, type, children: [] }
    }

    const [repeated] = trees
    const group =
      trees.length === 1 && repeated.element.repetition_type === 'REPEATED' && annotationOf(element)
    if (group === 'LIST') {
      const isLegacy =
        repeated.children.length !== 1 ||
        repeated.children[0].element.repetition_type === 'REPEATED' ||
        ['array', `${element.name}_tuple`].includes(repeated.element.name)
      return listOf(isLegacy ? nodeOf(repeated, inItems, true) : nodeOf(repeated.children[0], inItems))
    }
    if (group === 'MAP' || group === 'MAP_KEY_VALUE') {
      const [key, value] = repeated.children.map((child) => nodeOf(child, inItems))
      return value
        ? { ...own, type: { kind: 'map', key: key.type, value: value.type }, children: [key, value] }
        : listOf(key)
    }
    const children = fieldsOf(trees, { repetition: place.repetition, slotLevel: presentLevel })
    return {
      ...own,
      type: { kind: 'struct', fields: children.map(({ name, type }) => ({ name, type })) },
      children,
    }
  }

  return fieldsOf(root.children, { repetition: 0, slotLevel: 0 })
}
