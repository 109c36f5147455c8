import { DuckDBTypeId as Id } from '@duckdb/node-api'
import { ANY, type Row } from './row.ts'
import { sortable } from './types.ts'
import { filled, mapped, type Value } from './value.ts'

export interface Aggregation {
  /** Calls one of Spark's on the rows that count. The others have a missing first argument. */
  call(name: string, ...values: string[]): string
  /** The same, for one that ranks rows by its second argument. */
  pick(name: string, value: string, rank: string): string
  /** Rises in the order that the call asks for. */
  rank?: string
  /** Of a median or quantiles. */
  shares: string[]
}

const NESTED = 'list|struct|map'

/** Spark's sum of integers has their own width, and its mean of them rounds at each row. */
function exactSum({ sql, type }: Value, { call }: Aggregation): string {
  if (type.typeId === Id.DECIMAL || type.typeId === Id.HUGEINT) return call('sum', sql)
  const isNarrow = [Id.BOOLEAN, Id.TINYINT, Id.SMALLINT, Id.INTEGER].includes(type.typeId)
  return call('sum', `CAST(${sql} AS ${isNarrow ? 'BIGINT' : 'DECIMAL(20,0)'})`)
}

const plain = (names: string, families: string, name = names): Row<Aggregation> => [
  names,
  families,
  ([{ sql }], { call }) => call(name, sql),
]

/** In a struct, a missing value is not passed over. */
const endOf =
  (name: string): Row<Aggregation>[2] =>
  ([{ sql }], { call, pick, rank }) =>
    rank ? pick(name, sql, rank) : `${call('first', `named_struct('value', ${sql})`, 'true')}.value`

function listed([{ sql }]: Value[], { call, rank }: Aggregation): string {
  const rows = call('collect_list', `named_struct('rank', ${rank ?? 0}, 'value', ${sql})`)
  const items = mapped(rank ? `sort_array(${rows})` : rows, (row) => `${row}.value`)
  return `if(${call('count', '1')} > 0, ${items}, NULL)`
}

export const AGGREGATES: Row<Aggregation>[] = [
  ['count_star count', '', (_, { call }) => call('count', '1')],
  plain('count', ANY),
  ['count_if', 'bool', ([value], aggregation) => exactSum(value, aggregation)],
  plain('approx_count_distinct', ANY),
  ['sum', 'bool|int|decimal', ([value], aggregation) => exactSum(value, aggregation)],
  [
    'avg',
    'int|decimal',
    ([value], aggregation) =>
      `(double(${exactSum(value, aggregation)}) / ${aggregation.call('count', value.sql)})`,
  ],
  plain('sum fsum', 'float', 'sum'),
  plain('avg favg', 'float', 'avg'),
  plain('stddev_samp', 'float'),
  plain('var_pop', 'float'),
  plain('bool_or', 'bool'),
  ['min', NESTED, ([value], { pick }) => pick('min_by', value.sql, sortable(value))],
  ['max', NESTED, ([value], { pick }) => pick('max_by', value.sql, sortable(value))],
  plain('min', '\\w+'),
  plain('max', '\\w+'),
  [
    'arg_min',
    ANY,
    ([{ sql }, by], { pick }) => pick('min_by', sql, filled('if(isnull($0), NULL, $1)', [sql, sortable(by)])),
  ],
  ['any_value', ANY, ([{ sql }], { call }) => call('first', sql, 'true')],
  ['first', ANY, endOf('min_by')],
  ['last', ANY, endOf('max_by')],
  ['list', ANY, listed],
  ['median', 'int', ([{ sql }], { call }) => call('percentile', sql, '0.5')],
  ['quantile_cont', 'int list', ([{ sql }], { call, shares }) => call('percentile', sql, `array(${shares})`)],
]
