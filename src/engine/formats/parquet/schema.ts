import type { SchemaElement } from 'hyparquet'
import type { ColumnType } from '../../../contract/columns.ts'
import { childrenOf, type DataType, type Field } from '../../../contract/data-type.ts'
import { isLongDecimal } from '../../vectors/vector.ts'

export type Leaf = Omit<SchemaElement, 'name'> & Required<Pick<SchemaElement, 'type'>>

const TIME_UNITS = { ms: 'MILLIS', us: 'MICROS', ns: 'NANOS' } as const
/** Parquet has no place for the name of a zone. This key of the footer lists those that are not UTC, by leaf. */
export const ZONES_KEY = 'sluice.zones'

/** For the types that text is read as, apart from nested ones. */
export function dataTypeOf({ kind, precision = 0, scale = 0, nanoseconds, listDepth }: ColumnType): DataType {
  if (listDepth)
    return {
      kind: 'list',
      item: dataTypeOf({ kind, precision, scale, nanoseconds, listDepth: listDepth - 1 }),
    }
  const unit = nanoseconds ? 'ns' : 'us'
  switch (kind) {
    case 'empty':
      return { kind: 'null' }
    case 'integer':
    case 'float':
      return { kind, bits: 64 }
    case 'decimal':
      return { kind, precision, scale }
    case 'timestamp':
    case 'time':
      return { kind, unit }
    case 'instant':
      return { kind: 'timestamp', unit, zone: 'UTC' }
    default:
      return { kind: kind === 'nested' ? 'text' : kind }
  }
}

/** How Parquet stores a scalar. */
export function storedAs(type: DataType): Leaf {
  switch (type.kind) {
    case 'null':
      return { type: 'INT32', logical_type: { type: 'NULL' } }
    case 'boolean':
      return { type: 'BOOLEAN' }
    case 'integer': {
      const { bits, unsigned } = type
      const physical = bits === 64 ? 'INT64' : 'INT32'
      if (bits >= 32 && !unsigned) return { type: physical }
      // The older annotation alone, since the library writes the newer one's width in a form that readers refuse.
      return { type: physical, converted_type: `${unsigned ? 'U' : ''}INT_${bits}` }
    }
    case 'float':
      return { type: type.bits === 64 ? 'DOUBLE' : 'FLOAT' }
    case 'decimal': {
      const { precision, scale } = type
      const physical: Leaf = isLongDecimal(type)
        ? { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16 }
        : { type: 'INT64' }
      return {
        ...physical,
        converted_type: 'DECIMAL',
        precision,
        scale,
        logical_type: { type: 'DECIMAL', precision, scale },
      }
    }
    case 'date':
      return { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } }
    case 'time':
      return {
        type: type.unit === 'ms' ? 'INT32' : 'INT64',
        logical_type: { type: 'TIME', isAdjustedToUTC: false, unit: TIME_UNITS[type.unit] },
      }
    case 'timestamp':
      return {
        type: 'INT64',
        logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: Boolean(type.zone), unit: TIME_UNITS[type.unit] },
      }
    case 'binary':
      return { type: 'BYTE_ARRAY' }
    default:
      return { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } }
  }
}

export function leafOf(type: ColumnType): Leaf {
  return storedAs(dataTypeOf({ ...type, listDepth: 0 }))
}

/** A column of values, with the highest levels that its path allows. */
export interface LeafColumn {
  path: SchemaElement[]
  type: DataType
  maxRepetition: number
  maxDefinition: number
}

/** Lists and maps take the three-level form of the Parquet specification. Only a map's keys are required. */
export function schemaOf(fields: Field[]): { elements: SchemaElement[]; leaves: LeafColumn[] } {
  const elements: SchemaElement[] = [{ name: 'schema', num_children: fields.length }]
  const leaves: LeafColumn[] = []
  function add({ name, type }: Field, above: SchemaElement[], isKey = false): void {
    const own = { name, repetition_type: isKey ? 'REQUIRED' : 'OPTIONAL' } as const
    const children = childrenOf(type)
    const group = type.kind === 'list' ? 'LIST' : 'MAP'
    const steps: SchemaElement[] =
      children.length === 0
        ? [{ ...own, ...storedAs(type) }]
        : type.kind === 'struct'
          ? [{ ...own, num_children: children.length }]
          : [
              { ...own, num_children: 1, converted_type: group, logical_type: { type: group } },
              {
                name: group === 'LIST' ? 'list' : 'key_value',
                repetition_type: 'REPEATED',
                num_children: children.length,
              },
            ]
    elements.push(...steps)
    const path = [...above, ...steps]
    children.forEach((child, place) => add(child, path, type.kind === 'map' && place === 0))
    if (children.length > 0) return
    const count = (...kinds: string[]): number =>
      path.filter((step) => kinds.includes(step.repetition_type!)).length
    leaves.push({
      path,
      type,
      maxRepetition: count('REPEATED'),
      maxDefinition: count('REPEATED', 'OPTIONAL'),
    })
  }
  for (const field of fields) add(field, [])
  return { elements, leaves }
}
