import type { DataType } from '../../contract/data-type.ts'
import type { Notice } from '../../contract/dataset.ts'
import type { SourceColumn } from '../../contract/feeds/import.ts'
import type { SparkRow } from '../cluster/session/rows.ts'
import { type Rows, RowWriter } from '../databases/rows/rows.ts'
import * as types from '../databases/types.ts'

// Thrift tells too little of a type, and spells nested values in a way that cannot be read back.

const TYPES = new Map<string, DataType>(
  Object.entries({
    boolean: types.BOOLEAN,
    tinyint: types.integer(8),
    smallint: types.integer(16),
    int: types.integer(32),
    bigint: types.integer(64),
    float: types.FLOAT,
    double: types.DOUBLE,
    date: types.DATE,
    timestamp: types.INSTANT,
    timestamp_ntz: types.TIMESTAMP,
    binary: types.BINARY,
  }),
)
const NESTED = /^(array|map|struct|variant)\b/
const SECONDS = String.raw`yyyy-MM-dd\'T\'HH:mm:ss.SSSSSS`
const WHOLE_JSON = `map('ignoreNullFields', 'false', 'timestampFormat', '${SECONDS}XXX', 'timestampNTZFormat', '${SECONDS}')`

/** Of a type as DESCRIBE spells it. */
export function typeOf(declared: string): DataType {
  const item = /^array<(.*)>$/s.exec(declared)?.[1]
  if (item && item !== 'binary' && !NESTED.test(item)) return { kind: 'list', item: typeOf(item) }
  const [, precision, scale] = /^decimal\((\d+),(\d+)\)$/.exec(declared)?.map(Number) ?? []
  return precision ? types.decimal(precision, scale) : (TYPES.get(declared) ?? types.TEXT)
}

/** How Spark is asked for a column's values. */
export function selected(column: string, { declared, type }: SourceColumn): string {
  if (type.kind === 'list') return `to_json(CAST(${column} AS ARRAY<STRING>))`
  if (NESTED.test(declared)) return `to_json(${column}, ${WHOLE_JSON})`
  return type.kind === 'text' ? `CAST(${column} AS STRING)` : column
}

export const nestingNotices = (columns: SourceColumn[]): Notice[] =>
  columns
    .filter(({ declared }) => NESTED.test(declared) && typeOf(declared).kind === 'text')
    .map(({ name }) => ({
      level: 'info',
      column: name,
      message: `The column ${name} is nested, and comes from Spark as JSON text.`,
    }))

export function toRows(columns: SourceColumn[], rows: SparkRow[]): Rows {
  const writer = new RowWriter()
  for (const row of rows) {
    writer.startRow()
    row.forEach((value, place) => {
      if (value === null || columns[place].type.kind !== 'list') return writer.putValue(value)
      const items = JSON.parse(value as string) as (string | null)[]
      const start = writer.startCell()
      for (const word of [1, 0, 0, items.length, 1]) writer.putWord(word)
      for (const item of items) writer.putValue(item)
      writer.endCell(start)
    })
  }
  return writer.take()
}
