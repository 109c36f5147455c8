import type { ColumnType } from './columns.ts'

export type TimeUnit = 'ms' | 'us' | 'ns'

/** A type as files store it. A `ColumnType` is what the window needs to know of one. */
export type DataType =
  /** Holds only missing values. */
  | { kind: 'null' }
  | { kind: 'boolean' | 'date' | 'text' | 'binary' }
  | { kind: 'integer'; bits: 8 | 16 | 32 | 64; unsigned?: boolean }
  | { kind: 'float'; bits: 32 | 64 }
  /** Of at most 38 digits. */
  | { kind: 'decimal'; precision: number; scale: number }
  /** Of the day. */
  | { kind: 'time'; unit: TimeUnit }
  /** With a zone, which is `UTC` unless a file names another, it is an instant. */
  | { kind: 'timestamp'; unit: TimeUnit; zone?: string }
  | { kind: 'list'; item: DataType }
  /** Keys are never missing. */
  | { kind: 'map'; key: DataType; value: DataType }
  /** Has at least one field. */
  | { kind: 'struct'; fields: Field[] }

/** Any field may be missing. */
export interface Field {
  name: string
  type: DataType
}

export function childrenOf(type: DataType): Field[] {
  if (type.kind === 'list') return [{ name: 'element', type: type.item }]
  if (type.kind === 'struct') return type.fields
  return type.kind === 'map' ? (['key', 'value'] as const).map((name) => ({ name, type: type[name] })) : []
}

/** The fields and all within them, each with the names that lead to it. */
export function allFields(fields: Field[], above: string[] = []): { path: string[]; type: DataType }[] {
  return fields.flatMap(({ name, type }) => [
    { path: [...above, name], type },
    ...allFields(childrenOf(type), [...above, name]),
  ])
}

export function columnTypeOf(type: DataType): ColumnType {
  switch (type.kind) {
    case 'list': {
      const item = columnTypeOf(type.item)
      return { ...item, listDepth: (item.listDepth ?? 0) + 1 }
    }
    case 'null':
      return { kind: 'empty' }
    case 'map':
    case 'struct':
      return { kind: 'nested' }
    case 'decimal':
      return type
    case 'timestamp':
      return { kind: type.zone ? 'instant' : 'timestamp', ...(type.unit === 'ns' && { nanoseconds: true }) }
    default:
      return { kind: type.kind }
  }
}

/** What becomes of a column that a format cannot hold as it is. */
export interface Caveat {
  /** Absent if it is about the whole table. */
  column?: string
  /** `lossy` if reading the output back would not give the same values; `changed` if only a name or a type differs. */
  level: 'changed' | 'lossy'
  message: string
}
