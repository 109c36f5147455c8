import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { columnType } from '../formats/parquet/describe.ts'
import { quoteText, textForm } from '../query/sql.ts'
import { isoTimestamp, isTimestamp } from './spellings.ts'
import { elementNames } from './xml-names.ts'

// All of these give SQL. A value becomes the content of its element, and a list or a map a list of such contents.

/** A parser would read a plain CR as LF. XML 1.0 has no way to write the others, but Sluice reads their references. */
const BY_NUMBER = '\\x00-\\x08\\x0B-\\x1F\\x{FFFE}\\x{FFFF}'
const NEVER_ESCAPED: Id[] = [
  Id.BOOLEAN,
  Id.DATE,
  Id.TIME,
  Id.UUID,
  Id.TINYINT,
  Id.SMALLINT,
  Id.INTEGER,
  Id.BIGINT,
]

function escaped(text: string): string {
  return `replace(replace(replace(${text}, '&', '&amp;'), '<', '&lt;'), '>', '&gt;')`
}

/** It is done once for a whole row, since SQL of this size for each of many columns takes gigabytes to plan. */
export function withControlsNumbered(line: string): string {
  const runs = `regexp_extract_all(line, '[${BY_NUMBER}]|[^${BY_NUMBER}]+')`
  const numbered = `CASE WHEN regexp_matches(run, '[${BY_NUMBER}]') THEN '&#' || ord(run) || ';' ELSE run END`
  const whole = `array_to_string(list_transform(${runs}, lambda run: ${numbered}), '')`
  return `list_transform([${line}], lambda line: CASE WHEN regexp_matches(line, '[${BY_NUMBER}]') THEN ${whole} ELSE line END)[1]`
}

/** Null for a missing value. */
export function element(name: string, content: string): string {
  return `(${quoteText(`<${name}>`)} || (${content}) || ${quoteText(`</${name}>`)})`
}

/** A missing item keeps its place. */
export function elements(name: string, contents: string): string {
  const each = `coalesce(${element(name, 'content')}, ${quoteText(`<${name} xsi:nil="true"/>`)})`
  return `array_to_string(list_transform(${contents}, lambda content: ${each}), '')`
}

function child(name: string, value: string, type: DuckDBType, depth: number): string {
  const contents = itemContents(value, type, depth)
  return contents ? elements(name, contents) : element(name, contentOf(value, type, depth))
}

/** Undefined for a value that has no items. */
function itemContents(value: string, type: DuckDBType, depth: number): string | undefined {
  const item = `item${depth}`
  if (type.typeId === Id.LIST || type.typeId === Id.ARRAY)
    return `list_transform(${value}, lambda ${item}: ${contentOf(item, type.valueType, depth + 1)})`
  if (type.typeId !== Id.MAP) return undefined
  const key = child('key', `${item}.key`, type.keyType, depth + 1)
  return `list_transform(map_entries(${value}), lambda ${item}: concat(${key}, ${child('value', `${item}.value`, type.valueType, depth + 1)}))`
}

function contentOf(value: string, type: DuckDBType, depth: number): string {
  const text = `${value}::VARCHAR`
  if (NEVER_ESCAPED.includes(type.typeId)) return text
  if (isTimestamp(type)) return isoTimestamp(value)
  switch (type.typeId) {
    case Id.FLOAT:
    case Id.DOUBLE:
      return `CASE WHEN isnan(${value}) THEN 'NaN' ELSE replace(${text}, 'inf', 'INF') END`
    case Id.DECIMAL:
      return textForm(value, columnType(type))
    case Id.LIST:
    case Id.ARRAY:
    case Id.MAP:
      return child('item', value, type, depth)
    case Id.STRUCT: {
      const fields = elementNames([...type.entryNames]).map((name, index) =>
        child(name, `struct_extract_at(${value}, ${index + 1})`, type.entryTypes[index], depth),
      )
      return `CASE WHEN ${value} IS NOT NULL THEN concat(${fields.join(', ')}) END`
    }
    default:
      return escaped(text)
  }
}

/** For `element`, or if the column is nested, for `elements`. */
export function forXml(column: string, type: DuckDBType, isNested: boolean): string {
  if (!isNested) return contentOf(column, type, 0)
  return (
    itemContents(column, type, 0) ??
    `CASE WHEN ${column} IS NOT NULL THEN [${contentOf(column, type, 0)}] END`
  )
}
