import * as duck from '@duckdb/node-api'
import { type DuckDBType, DuckDBTypeId as Id, type DuckDBValue } from '@duckdb/node-api'
import { entriesOf, familyOf, fieldsOf, microsOf } from './dialect/types.ts'
import { mapped, using, type Value } from './dialect/value.ts'

// Every value comes back as a text that loses nothing, since Thrift's own types do.

export function encoded({ sql, type }: Value): string {
  switch (type.typeId) {
    case Id.LIST:
      return `to_json(${mapped(sql, (item) => encoded({ sql: item, type: type.valueType }))})`
    case Id.MAP:
      return encoded(entriesOf(sql, type))
    case Id.STRUCT:
      return using(
        sql,
        (struct) =>
          `if(isnull(${struct}), NULL, to_json(array(${fieldsOf(struct, type).map(encoded).join(', ')})))`,
      )
    case Id.BLOB:
      return `hex(${sql})`
    case Id.DATE:
      return `string(unix_date(${sql}))`
    default:
      return `string(${familyOf(type) === 'stamp' ? microsOf(sql) : sql})`
  }
}

const COUNTED: Partial<Record<Id, (count: bigint) => DuckDBValue>> = {
  [Id.BIGINT]: BigInt,
  [Id.UBIGINT]: BigInt,
  [Id.HUGEINT]: BigInt,
  [Id.TIME]: duck.timeValue,
  [Id.TIMESTAMP]: duck.timestampValue,
  [Id.TIMESTAMP_TZ]: duck.timestampTZValue,
  [Id.TIMESTAMP_NS]: duck.timestampNanosValue,
  [Id.TIMESTAMP_TZ_NS]: duck.timestampTZNanosValue,
}

export function decoded(text: string | null, type: DuckDBType): DuckDBValue {
  if (text === null) return null
  const items = (of = text): (string | null)[] => JSON.parse(of)
  switch (type.typeId) {
    case Id.LIST:
      return duck.listValue(items().map((item) => decoded(item, type.valueType)))
    case Id.MAP:
      return duck.mapValue(
        items()
          .map((entry) => items(entry!))
          .map(([key, value]) => ({
            key: decoded(key, type.keyType),
            value: decoded(value, type.valueType),
          })),
      )
    case Id.STRUCT:
      return duck.structValue(
        Object.fromEntries(
          items().map((item, index) => [type.entryNames[index], decoded(item, type.entryTypes[index])]),
        ),
      )
    case Id.VARCHAR:
      return text
    case Id.BOOLEAN:
      return text === 'true'
    case Id.BLOB:
      return duck.blobValue(Buffer.from(text, 'hex'))
    case Id.DATE:
      return duck.dateValue(Number(text))
    case Id.DECIMAL:
      return duck.decimalValue(BigInt(text.replace('.', '')), type.width, type.scale)
    case Id.FLOAT:
      return Math.fround(Number(text))
    default:
      return COUNTED[type.typeId]?.(BigInt(text)) ?? Number(text)
  }
}
