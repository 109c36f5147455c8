import { allFields, type Caveat, childrenOf, type DataType, type Field } from '../../../contract/data-type.ts'
import { ATTRIBUTE, type Kind, KINDS, type StoredType } from './messages.ts'

const INTEGER_KINDS = { 8: 'tinyint', 16: 'smallint', 32: 'int', 64: 'bigint' } as const
const UNIT_NAMES = { ms: 'milliseconds', us: 'microseconds', ns: 'nanoseconds' }
/** Spark does not know ORC's name for an instant, and refuses the whole file unless it is told its own. */
const INSTANT_IN_SPARK = { key: 'spark.sql.catalyst.type', value: 'timestamp' }

/** ORC has no unsigned integers, and no column without a type. */
export function storedAs(type: DataType): DataType {
  if (type.kind === 'null') return { kind: 'text' }
  if (type.kind !== 'integer' || !type.unsigned) return type
  if (type.bits === 64) return { kind: 'decimal', precision: 20, scale: 0 }
  return { kind: 'integer', bits: (2 * type.bits) as 16 | 32 | 64 }
}

function kindOf(type: DataType): Kind {
  switch (type.kind) {
    case 'integer':
      return INTEGER_KINDS[type.bits]
    case 'float':
      return type.bits === 32 ? 'float' : 'double'
    case 'time':
      return 'bigint'
    case 'timestamp':
      return type.zone ? 'timestamp with local time zone' : 'timestamp'
    case 'null':
    case 'text':
      return 'string'
    case 'list':
      return 'array'
    default:
      return type.kind
  }
}

/** By column id. */
export function columnTypes(fields: Field[]): DataType[] {
  return [{ kind: 'struct', fields }, ...allFields(fields).map(({ type }) => storedAs(type))]
}

export function storedTypes(fields: Field[]): StoredType[] {
  const types: StoredType[] = []
  const add = (type: DataType): number => {
    const stored: StoredType = {
      kind: KINDS.indexOf(kindOf(type)),
      children: [],
      names: type.kind === 'struct' ? type.fields.map(({ name }) => name) : [],
      attributes: [],
      ...(type.kind === 'decimal' && { precision: type.precision, scale: type.scale }),
    }
    if ('unit' in type) stored.attributes.push({ key: ATTRIBUTE.unit, value: type.unit })
    if (type.kind === 'timestamp' && type.zone)
      stored.attributes.push({ key: ATTRIBUTE.zone, value: type.zone }, INSTANT_IN_SPARK)
    const id = types.push(stored) - 1
    stored.children = childrenOf(type).map((child) => add(storedAs(child.type)))
    return id
  }
  add({ kind: 'struct', fields })
  return types
}

function changeOf(type: DataType): string | undefined {
  if (type.kind === 'null')
    return 'has no values and no type, so it is written as text that is always missing.'
  if (type.kind === 'integer' && type.unsigned)
    return `is unsigned, which ORC lacks. It is written as ${type.bits === 64 ? 'a decimal of 20 digits' : 'a wider integer'}, with the same values.`
  if (type.kind === 'time')
    return `is a time of day, which ORC lacks. Other programs will see ${UNIT_NAMES[type.unit]} since midnight.`
  if (type.kind === 'timestamp' && type.zone && type.zone !== 'UTC')
    return `keeps its instants, but other programs will not see that its zone is ${type.zone}.`
  return undefined
}

export function caveats(fields: Field[]): Caveat[] {
  return allFields(fields).flatMap(({ path, type }) => {
    const change = changeOf(type)
    return change ? [{ column: path[0], level: 'changed', message: `“${path.join('.')}” ${change}` }] : []
  })
}
