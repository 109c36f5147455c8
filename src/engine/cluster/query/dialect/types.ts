import * as duck from '@duckdb/node-api'
import { type DuckDBType, DuckDBTypeId as Id, type DuckDBValue } from '@duckdb/node-api'
import { sparkName, sparkText } from '../../session/quoting.ts'
import { mapped, refusal, using, type Value } from './value.ts'

/** Types that the dialect treats alike. `stamp` is a timestamp or an instant, and `nanos` one that is finer. */
export type Family =
  | ('null' | 'bool' | 'int' | 'float' | 'decimal' | 'text' | 'json' | 'blob')
  | ('date' | 'stamp' | 'nanos' | 'time' | 'interval' | 'list' | 'struct' | 'map')

interface Scalar {
  type: DuckDBType
  /** In a plan. */
  names: string[]
  family: Family
  /** What holds it in Spark. Times that Spark has no type for are counts of their unit. */
  spark?: string
}

const scalar = (type: DuckDBType, family: Family, spark?: string, ...names: string[]): Scalar => ({
  type,
  family,
  spark,
  names: [String(type), ...names],
})

export const SCALARS = [
  scalar(duck.SQLNULL, 'null', 'INT', 'NULL'),
  scalar(duck.BOOLEAN, 'bool', 'BOOLEAN'),
  scalar(duck.TINYINT, 'int', 'TINYINT'),
  scalar(duck.SMALLINT, 'int', 'SMALLINT'),
  scalar(duck.INTEGER, 'int', 'INT'),
  scalar(duck.BIGINT, 'int', 'BIGINT'),
  scalar(duck.HUGEINT, 'int', 'DECIMAL(38,0)'),
  scalar(duck.UTINYINT, 'int', 'SMALLINT'),
  scalar(duck.USMALLINT, 'int', 'INT'),
  scalar(duck.UINTEGER, 'int', 'BIGINT'),
  scalar(duck.UBIGINT, 'int', 'DECIMAL(20,0)'),
  scalar(duck.FLOAT, 'float', 'FLOAT'),
  scalar(duck.DOUBLE, 'float', 'DOUBLE'),
  scalar(duck.VARCHAR, 'text', 'STRING'),
  scalar(duck.BLOB, 'blob', 'BINARY'),
  scalar(duck.DATE, 'date', 'DATE'),
  scalar(duck.TIMESTAMP, 'stamp', 'TIMESTAMP_NTZ'),
  scalar(duck.TIMESTAMPTZ, 'stamp', 'TIMESTAMP'),
  scalar(duck.TIMESTAMP_NS, 'nanos', 'BIGINT'),
  scalar(duck.TIMESTAMPTZ_NS, 'nanos', 'BIGINT', 'TIMESTAMP_TZ_NS'),
  scalar(duck.TIME, 'time', 'BIGINT'),
  scalar(duck.INTERVAL, 'interval'),
]

const NESTED: Partial<Record<Id, Family>> = { [Id.LIST]: 'list', [Id.STRUCT]: 'struct', [Id.MAP]: 'map' }
const scalarOf = ({ typeId }: DuckDBType): Scalar | undefined =>
  SCALARS.find(({ type }) => type.typeId === typeId)

export function familyOf(type: DuckDBType): Family {
  if (type.alias === 'JSON') return 'json'
  const family = type.typeId === Id.DECIMAL ? 'decimal' : (NESTED[type.typeId] ?? scalarOf(type)?.family)
  if (!family) throw refusal(`values of type ${type}`)
  return family
}

/** The types of the plain values in a nested one. */
export function leavesOf(type: DuckDBType): DuckDBType[] {
  if (type.typeId === Id.LIST) return leavesOf(type.valueType)
  if (type.typeId === Id.MAP) return [type.keyType, type.valueType].flatMap(leavesOf)
  return type.typeId === Id.STRUCT ? type.entryTypes.flatMap(leavesOf) : [type]
}

export function sparkType(type: DuckDBType): string {
  switch (type.typeId) {
    case Id.DECIMAL:
      return String(type)
    case Id.LIST:
      return `ARRAY<${sparkType(type.valueType)} >`
    case Id.MAP:
      return `MAP<${sparkType(type.keyType)}, ${sparkType(type.valueType)} >`
    case Id.STRUCT:
      return `STRUCT<${type.entryNames.map((name, index) => `${sparkName(name)}: ${sparkType(type.entryTypes[index])}`)} >`
    default: {
      const spark = scalarOf(type)?.spark
      if (!spark) throw refusal(`values of type ${type}`)
      return spark
    }
  }
}

export const as = (sql: string, type: DuckDBType): string => `CAST(${sql} AS ${sparkType(type)})`

/** Since 1970, of a date or a `stamp`. Sessions are in UTC. */
export const microsOf = (time: string): string => `unix_micros(CAST(${time} AS TIMESTAMP))`

export const fieldsOf = (struct: string, type: duck.DuckDBStructType): Value[] =>
  type.entryNames.map((name, index) => ({
    sql: `(${struct}).${sparkName(name)}`,
    type: type.entryTypes[index],
  }))

/** A map as the list of its entries. */
export const entriesOf = (map: string, { keyType, valueType }: duck.DuckDBMapType): Value => ({
  sql: `map_entries(${map})`,
  type: duck.LIST(duck.STRUCT({ key: keyType, value: valueType })),
})

function literalSql(value: NonNullable<DuckDBValue>, type: DuckDBType): string {
  const { days, micros, nanos, bytes } = value as unknown as Record<string, bigint> & { bytes: Uint8Array }
  switch (familyOf(type)) {
    case 'text':
    case 'json':
      return sparkText(value as string)
    case 'bool':
      return String(value)
    case 'int':
      return type.typeId === Id.INTEGER ? `(${value})` : as(`${value}`, type)
    case 'float':
    case 'decimal':
      return as(`'${Object.is(value, -0) ? '-0' : value}'`, type)
    case 'blob':
      return `X'${Buffer.from(bytes).toString('hex')}'`
    case 'date':
      return `date_from_unix_date(${days})`
    case 'stamp':
      return as(`timestamp_micros(${micros}L)`, type)
    case 'nanos':
    case 'time':
      return `(${nanos ?? micros}L)`
    default:
      throw refusal(`a constant of type ${type}`)
  }
}

export function literal(constant: DuckDBValue, type: DuckDBType): Value {
  // An interval is only ever read as a constant, by the functions that take one.
  const getSql = (): string => (constant === null ? as('NULL', type) : literalSql(constant, type))
  return {
    type,
    constant,
    get sql() {
      return getSql()
    },
  }
}

/** What compares as the value does in DuckDB, where a missing item or field comes last. In Spark it comes first. */
export function sortable({ sql, type }: Value): string {
  const ranked = (values: Value[]): string => {
    const keys = values.flatMap((value) => [`isnull(${value.sql})`, sortable(value)])
    return `named_struct(${keys.map((key, index) => `'k${index}', ${key}`).join(', ')})`
  }
  if (type.typeId === Id.MAP) throw refusal('comparing, sorting or grouping maps')
  if (type.typeId === Id.LIST) return mapped(sql, (item) => ranked([{ sql: item, type: type.valueType }]))
  if (type.typeId !== Id.STRUCT) return sql
  return using(sql, (struct) => `if(isnull(${struct}), NULL, ${ranked(fieldsOf(struct, type))})`)
}
