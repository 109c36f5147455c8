import type { DataType, Field, TimeUnit } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { distinctNames } from '../../columns/names.ts'
import { ATTRIBUTE, type Footer, type Kind, KINDS, SLUICE_WRITER, type StoredType } from './messages.ts'

export const MAX_DIGITS = 38

const MALFORMED = 'its schema is malformed'
/** The field of a union that says which branch holds the value. */
const TAG: Field = { name: 'tag', type: { kind: 'integer', bits: 16 } }

/** A node of a file's schema. */
export interface Column {
  id: number
  kind: Kind
  /** The names that lead to it. Empty for a root that is a struct. */
  path: string[]
  /** In ORC's words, without its children. */
  declared: string
  children: Column[]
  /** The type of a column without children. */
  leaf: DataType
  /** Set if only the values can tell the type, for which `leaf` is then a guess. */
  isOpen?: boolean
  /** For a map. */
  hasMissingKeys?: boolean
}

const PLAIN_TYPES: Partial<Record<Kind, DataType>> = {
  boolean: { kind: 'boolean' },
  tinyint: { kind: 'integer', bits: 8 },
  smallint: { kind: 'integer', bits: 16 },
  int: { kind: 'integer', bits: 32 },
  bigint: { kind: 'integer', bits: 64 },
  float: { kind: 'float', bits: 32 },
  double: { kind: 'float', bits: 64 },
  date: { kind: 'date' },
  binary: { kind: 'binary' },
  geometry: { kind: 'binary' },
  geography: { kind: 'binary' },
}

export const isTimestamp = ({ kind }: Pick<Column, 'kind'>): boolean => kind.startsWith('timestamp')

function leafOf(kind: Kind, stored: StoredType, isOurs: boolean): Pick<Column, 'leaf' | 'isOpen'> {
  const attribute = (name: string): string | undefined =>
    stored.attributes.find(({ key }) => key === name)?.value
  // Another program may have kept the attributes and changed the values.
  const unit = (['ms', 'us', 'ns'] satisfies TimeUnit[]).find(
    (unit) => isOurs && unit === attribute(ATTRIBUTE.unit),
  )
  if (isTimestamp({ kind })) {
    const zone = kind === 'timestamp' ? {} : { zone: (isOurs && attribute(ATTRIBUTE.zone)) || 'UTC' }
    return { leaf: { kind: 'timestamp', unit: unit ?? 'ns', ...zone }, isOpen: !unit }
  }
  if (kind === 'bigint' && (unit || attribute('iceberg.long-type') === 'TIME'))
    return { leaf: { kind: 'time', unit: unit ?? 'us' } }
  if (kind !== 'decimal') return { leaf: PLAIN_TYPES[kind] ?? { kind: 'text' } }
  const { precision, scale = 0 } = stored
  if (!precision || precision > MAX_DIGITS || scale > precision)
    return { leaf: { kind: 'decimal', precision: MAX_DIGITS, scale: 10 }, isOpen: true }
  return { leaf: { kind: 'decimal', precision, scale } }
}

function declaredOf(kind: Kind, { precision, scale = 0, maxLength }: StoredType): string {
  if (kind === 'decimal' && precision) return `decimal(${precision},${scale})`
  return kind.endsWith('char') && maxLength ? `${kind}(${maxLength})` : kind
}

function childNames(kind: Kind, { names, children }: StoredType, types: StoredType[]): string[] {
  if (kind === 'struct') return names
  if (kind === 'array') return ['element']
  if (kind === 'map') return ['key', 'value']
  if (kind !== 'uniontype') return []
  return children.map((id) => KINDS[types[id]?.kind ?? 0]?.split(' ')[0] ?? '')
}

/** `name` is for messages. */
export function columnTree({ types, writer }: Footer, name: string): Column {
  let nextId = 0
  const build = (id: number, path: string[]): Column => {
    if (id !== nextId++ || id >= types.length) throw new Error(MALFORMED)
    if (path.length > LIMITS.nesting)
      throw new SluiceError('limit', `${name} nests its columns over the limit of ${LIMITS.nesting} levels.`)
    const stored = types[id]
    const kind = KINDS[stored.kind ?? 0]
    if (!kind) throw new Error(`its schema has the unknown type ${stored.kind}`)
    const own = id === 0 && kind !== 'struct' ? ['value'] : path
    const given = childNames(kind, stored, types)
    if (given.length !== stored.children.length) throw new Error(MALFORMED)
    const names = own.length === 0 ? given : distinctNames(given)
    return {
      id,
      kind,
      path: own,
      declared: declaredOf(kind, stored),
      children: stored.children.map((child, place) => build(child, [...own, names[place]])),
      ...leafOf(kind, stored, writer === SLUICE_WRITER),
    }
  }
  return build(0, [])
}

export const tableColumns = (root: Column): Column[] => (root.kind === 'struct' ? root.children : [root])

export function allColumns<Node extends { children: Node[] }>(column: Node): Node[] {
  return [column, ...column.children.flatMap(allColumns)]
}

export const fieldOf = (column: Column): Field => ({ name: column.path.at(-1)!, type: typeOf(column) })

export function typeOf(column: Column): DataType {
  const fields = column.children.map(fieldOf)
  switch (column.kind) {
    case 'array':
      return { kind: 'list', item: fields[0].type }
    case 'map':
      return column.hasMissingKeys
        ? { kind: 'list', item: { kind: 'struct', fields } }
        : { kind: 'map', key: fields[0].type, value: fields[1].type }
    case 'uniontype':
      return { kind: 'struct', fields: [TAG, ...fields] }
    default:
      return fields.length > 0 ? { kind: 'struct', fields } : column.leaf
  }
}
