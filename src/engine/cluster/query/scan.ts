import { BIGINT, type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { sparkFiles, sparkName, sparkText } from '../session/quoting.ts'
import type { ClusterParts } from '../table.ts'
import { as, familyOf, literal } from './dialect/types.ts'
import { newName, type Value } from './dialect/value.ts'
import { columnAt } from '../../query/sql.ts'
import { rowsOf, type Selection } from './selection.ts'

export interface SchemaColumn {
  name: string
  type: DuckDBType
}

/** Rows that Spark can read. */
export interface Scanned extends ClusterParts {
  /** Sluice wrote it for its own queries: columns are named by `columnAt`, and a time of day is a count. */
  isOwn?: boolean
}

/** Whether any position from `first` to `last` may be wanted. */
export type PositionTest = (first: number, last: number) => boolean

/** With more parts, a part's first position is looked up by a join. */
const MAX_LISTED_PARTS = 16

function stored(sql: string, type: DuckDBType, isOwn?: boolean): Value {
  if (type.typeId === Id.SQLNULL) return literal(null, type)
  // Spark would pass over a row group by its bounds, which leave out NaN.
  if (familyOf(type) === 'float') return { sql: `(${sql} * ${as('1', type)})`, type }
  if (type.typeId === Id.TIME && !isOwn)
    return { sql: `time_diff('MICROSECOND', TIME'00:00:00', ${sql})`, type }
  return { sql: as(sql, type), type }
}

/** The columns at these places, where the place after the last is a row's position. Parts that fail a test are not read. */
export function scan(
  table: Scanned,
  schema: SchemaColumn[],
  places: number[],
  tests: PositionTest[],
): Selection {
  let next = 0
  const parts = table.parts
    .map(({ name, rows }) => ({ name: sparkText(name), first: next, last: (next += rows) - 1 }))
    .filter(({ first, last }) => last >= first && tests.every((test) => test(first, last)))
  if (parts.length === 0) {
    const columns = places.map((place) => literal(null, schema[place]?.type ?? BIGINT))
    return { ...rowsOf('range(0)', columns), where: ['false'] }
  }

  const [alias, starts] = [newName(), newName()]
  const names = schema.map(({ name }, index) => (table.isOwn ? columnAt(index) : name))
  let hidden = '_metadata'
  while (names.some((name) => name.toLowerCase() === hidden)) hidden = `_${hidden}`
  const file = `${alias}.${hidden}.file_name`
  let from = `${sparkFiles('parquet', table.folder)} AS ${alias}`
  let start = `CASE ${file} ${parts.map(({ name, first }) => `WHEN ${name} THEN ${first}L`).join(' ')} END`
  if (parts.length > MAX_LISTED_PARTS && places.some((place) => place >= schema.length)) {
    const listed = parts.map(({ name, first }) => `(${name}, ${first}L)`).join(', ')
    from += ` JOIN (SELECT /*+ BROADCAST(${starts}) */ * FROM VALUES ${listed} AS ${starts}(part, start)) AS ${starts} ON ${file} = ${starts}.part`
    start = `${starts}.start`
  }
  const columns = places.map((place) =>
    place < schema.length
      ? stored(`${alias}.${sparkName(names[place])}`, schema[place].type, table.isOwn)
      : { sql: `(${start} + ${alias}.${hidden}.row_index)`, type: BIGINT },
  )
  const where =
    parts.length < table.parts.length ? [`${file} IN (${parts.map(({ name }) => name).join(', ')})`] : []
  return { ...rowsOf(from, columns), where }
}
