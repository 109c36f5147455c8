import type { SchemaElement } from 'hyparquet'
import type { ColumnType } from '../../../contract/columns.ts'
import { SHORT_DECIMAL_DIGITS } from '../../columns/decide.ts'

export type Leaf = Omit<SchemaElement, 'name'> & Required<Pick<SchemaElement, 'type'>>

/** How Parquet stores a scalar of one of the types that text is read as. */
export function leafOf({ kind, precision = 0, scale = 0, nanoseconds }: ColumnType): Leaf {
  switch (kind) {
    case 'empty':
      return { type: 'INT32', logical_type: { type: 'NULL' } }
    case 'boolean':
      return { type: 'BOOLEAN' }
    case 'integer':
      return { type: 'INT64' }
    case 'float':
      return { type: 'DOUBLE' }
    case 'decimal': {
      const physical: Leaf =
        precision <= SHORT_DECIMAL_DIGITS
          ? { type: 'INT64' }
          : { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16 }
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
    case 'timestamp':
    case 'instant':
      return {
        type: 'INT64',
        logical_type: {
          type: 'TIMESTAMP',
          isAdjustedToUTC: kind === 'instant',
          unit: nanoseconds ? 'NANOS' : 'MICROS',
        },
      }
    default:
      return { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } }
  }
}

/** From the column down to its leaf. Lists take the three-level form of the Parquet specification. */
export function schemaElements(name: string, type: ColumnType): SchemaElement[] {
  if (!type.listDepth) return [{ name, repetition_type: 'OPTIONAL', ...leafOf(type) }]
  return [
    {
      name,
      repetition_type: 'OPTIONAL',
      num_children: 1,
      converted_type: 'LIST',
      logical_type: { type: 'LIST' },
    },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    ...schemaElements('element', { ...type, listDepth: type.listDepth - 1 }),
  ]
}
