import { type DuckDBStructType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { sparkText } from '../../session/quoting.ts'
import { ANY, type Row } from './row.ts'
import { jsonOf } from './text-forms.ts'
import { fieldsOf } from './types.ts'
import { filled, type Value } from './value.ts'

const SCALAR = '(bool|int|decimal|text|date|stamp|nanos|time)'

function packed(values: Value[], { entryNames }: DuckDBStructType): string {
  return `named_struct(${values.map(({ sql }, index) => `${sparkText(entryNames[index])}, ${sql}`).join(', ')})`
}

function field([struct, { constant }]: Value[]): string | undefined {
  const type = struct.type as DuckDBStructType
  const index = type.entryNames.findIndex((name) => name.toLowerCase() === String(constant).toLowerCase())
  return fieldsOf(struct.sql, type)[index]?.sql
}

/** An end that is left open comes as an empty list. */
function sliced([whole, ...ends]: Value[]): string | undefined {
  const [from, to] = ends.map(({ type, constant }, end) =>
    type.typeId === Id.LIST ? [1n, 2n ** 30n][end] : constant,
  )
  const isForward = (place: unknown): place is bigint =>
    typeof place === 'bigint' && place > 0 && place <= 2 ** 30
  if (!isForward(from) || !isForward(to)) return undefined
  const name = whole.type.typeId === Id.LIST ? 'slice' : 'substr'
  return `${name}(${whole.sql}, ${from}, ${to < from ? 0 : to - from + 1n})`
}

export const NESTED: Row[] = [
  ['list_value list_pack', ANY, 'array($*)'],
  ['struct_pack row', ANY, (values, type) => packed(values, type as DuckDBStructType)],
  ['struct_extract array_extract', 'struct text', field],
  ['array_extract list_extract list_element', 'list int', 'get($0, int(if($1 < 0, size($0) + $1, $1 - 1)))'],
  ['array_slice list_slice', '(list|text) (int|list) (int|list)', sliced],
  ['len length array_length', 'list', 'size($0)'],
  ['cardinality', 'map', 'size($0)'],
  [
    'list_contains array_contains list_has contains',
    `list ${SCALAR}`,
    'array_contains(array_compact($0), $1)',
  ],
  ['list_distinct', 'list', 'array_distinct(array_compact($0))'],
  [
    'list_aggr',
    'list text text',
    ([list, { constant }, separator]) =>
      constant === 'string_agg'
        ? filled('if(size(array_compact($0)) > 0, array_join($0, $1), NULL)', [list.sql, separator.sql])
        : undefined,
  ],
  ['range', 'int', 'CASE WHEN $0 > 0 THEN sequence(0L, $0 - 1) WHEN $0 <= 0 THEN array() END'],
  ['map_entries', 'map', 'map_entries($0)'],
  ['map_keys', 'map', 'map_keys($0)'],
  ['map_values', 'map', 'map_values($0)'],
  ['map_extract_value', `map ${SCALAR}`, 'try_element_at($0, $1)'],
  ['to_json', '\\w+', ([value]) => jsonOf(value)],
]
