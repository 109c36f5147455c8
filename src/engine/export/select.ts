import { DOUBLE, type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { type ColumnType, isNested } from '../../contract/columns.ts'
import { FORMULA_START, type Output } from '../../contract/recipe.ts'
import { MAX_DECIMAL_DIGITS } from '../columns/numbers.ts'
import { columnType } from '../formats/parquet/describe.ts'
import { quoteName, quoteText, textForm, withLeadingZero } from '../query/sql.ts'
import { isoTimestamp, isTimestamp } from './spellings.ts'
import { forXml } from './xml-values.ts'

const NESTED_IDS: Id[] = [Id.LIST, Id.ARRAY, Id.MAP, Id.STRUCT]

/** What DuckDB would write is not always JSON, or not the JSON that readers expect. Gives `value` itself where it is. */
function forJson(value: string, type: DuckDBType, depth = 0): string {
  const item = `item${depth}`
  const unlessSame = (inner: string, of: string, changed: string): string => (inner === of ? value : changed)
  if (isTimestamp(type)) return isoTimestamp(value)
  switch (type.typeId) {
    case Id.FLOAT:
      // By way of text, a 32-bit 1.1 stays 1.1.
      return forJson(`${value}::VARCHAR::DOUBLE`, DOUBLE)
    case Id.DOUBLE:
      return `CASE WHEN isfinite(${value}) THEN to_json(${value}) ELSE to_json(regexp_replace(replace(${value}::VARCHAR, 'inf', 'Infinity'), '-?nan', 'NaN')) END`
    case Id.DECIMAL:
      if (type.width > type.scale) return value
      return type.width < MAX_DECIMAL_DIGITS
        ? `${value}::DECIMAL(${type.width + 1}, ${type.scale})`
        : `${withLeadingZero(value, columnType(type))}::JSON`
    case Id.LIST:
    case Id.ARRAY: {
      const inner = forJson(item, type.valueType, depth + 1)
      return unlessSame(inner, item, `list_transform(${value}, lambda ${item}: ${inner})`)
    }
    case Id.MAP: {
      const key = forJsonKey(`${item}.key`, type.keyType, depth + 1)
      const entry = `${key}, ${forJson(`${item}.value`, type.valueType, depth + 1)}`
      return unlessSame(
        entry,
        `${item}.key, ${item}.value`,
        `map_from_entries(list_transform(map_entries(${value}), lambda ${item}: (${entry})))`,
      )
    }
    case Id.STRUCT: {
      const fields = type.entryNames.map((_, index) => `struct_extract_at(${value}, ${index + 1})`)
      const inner = fields.map((field, index) => forJson(field, type.entryTypes[index], depth))
      const packed = inner.map((field, index) => `${quoteName(type.entryNames[index])} := ${field}`)
      return unlessSame(
        inner.join(),
        fields.join(),
        `CASE WHEN ${value} IS NOT NULL THEN struct_pack(${packed.join(', ')}) END`,
      )
    }
    default:
      return value
  }
}

/** A key is always text, so a nested one is the text of its JSON. */
function forJsonKey(key: string, type: DuckDBType, depth: number): string {
  if (isTimestamp(type)) return isoTimestamp(key)
  return NESTED_IDS.includes(type.typeId)
    ? `to_json(${forJson(key, type, depth)})::VARCHAR`
    : withLeadingZero(key, columnType(type))
}

/** The SQL for a column as the output holds it. */
export function outputValue(
  column: string,
  type: ColumnType,
  stored: DuckDBType,
  { format, forSpreadsheets }: Output,
): string {
  if (format === 'parquet') return column
  if (format === 'xml') return forXml(column, stored, isNested(type))
  if (format === 'json' || format === 'jsonl') return forJson(column, stored)
  if (isNested(type)) return textForm(forJson(column, stored), type)
  // 0 / 0 would be spelled `-nan` on some processors.
  if (type.kind === 'float') return `CASE WHEN isnan(${column}) THEN 'nan' ELSE ${column} END`
  if (!forSpreadsheets || (type.kind !== 'text' && type.kind !== 'binary'))
    return withLeadingZero(column, type)
  return `regexp_replace(${column}::VARCHAR, ${quoteText(FORMULA_START.source)}, '''\\0')`
}
