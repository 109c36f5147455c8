import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { isNumeric, isTemporal } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import { AGGREGATES, type Measure } from '../../contract/steps.ts'
import type { SqlColumn } from './relation.ts'

type Measured = SqlColumn & { stored?: DuckDBType }
export type SqlMeasure = Omit<Measure, 'column'> & { column?: Measured }

export interface Summary {
  /** For `FROM`, where it may stand more than once. */
  from: string
  /** The SQL of what to group by. */
  keys: string[]
  measures: SqlMeasure[]
  /** The rows' order, for `first` and `last`. */
  order?: string
  /** How many rows each row stands for. Only quantiles heed it, and the counts that share their pass. */
  weight?: string
  /** Quoted, for the keys and then the measures. Without them these are `k0`, `k1`… and `m0`, `m1`… */
  names?: string[]
}

/** These can be told from how often each value occurs, so they need no pass beside the quantiles'. */
const FROM_COUNTS: Measure['of'][] = ['count', 'distinct', 'min', 'max', 'median', 'quantile']

const isQuantile = ({ of }: SqlMeasure): boolean => of === 'median' || of === 'quantile'

function columnOf({ of, column }: SqlMeasure): Measured {
  if (!column) throw new SluiceError('usage', `${AGGREGATES[of]} needs a column.`)
  return column
}

const isFloat = ({ type }: SqlColumn): boolean => type.kind === 'float' && !type.listDepth

/** As in a profile, NaN counts as a value but takes no part in statistics. */
const withoutNan = (column: SqlColumn, value = column.sql): string =>
  isFloat(column) ? `nullif(${value}, 'nan')` : value

/** True counts as 1, so that a sum is a count and a mean a share. */
function numberOf(measure: SqlMeasure, value = withoutNan(columnOf(measure))): string {
  const { name, type, stored } = columnOf(measure)
  // By way of text, a 32-bit 1.1 stays 1.1.
  if (stored?.typeId === Id.FLOAT) return `${value}::VARCHAR::DOUBLE`
  if (isNumeric(type)) return value
  if (!type.listDepth && (type.kind === 'boolean' || type.kind === 'empty')) return `${value}::INTEGER`
  throw new SluiceError('usage', `${AGGREGATES[measure.of]} needs numbers, and ${name} holds none.`, {
    advice: 'Change its type first.',
  })
}

function aggregate(measure: SqlMeasure, order?: string): string {
  if (measure.of === 'count') return `count(${measure.column?.sql ?? '*'})`
  const column = columnOf(measure)
  const { sql } = column
  switch (measure.of) {
    case 'distinct':
      return `count(DISTINCT ${sql})`
    case 'sum':
    case 'mean': {
      const plain = `${measure.of === 'sum' ? 'sum' : 'avg'}(${numberOf(measure)})`
      // Compensated, so that the last digits hardly depend on how the threads share the rows. That makes infinity NaN.
      return isFloat(column) ? `coalesce(nullif(f${plain}, 'nan'), ${plain})` : plain
    }
    case 'stddev':
      return `stddev_samp(${numberOf(measure)})`
    case 'first':
    case 'last':
      if (!order) throw new SluiceError('usage', `${AGGREGATES[measure.of]} is only for a step.`)
      return `${measure.of}(${sql} ORDER BY ${order}) FILTER (${sql} IS NOT NULL)`
    default:
      return `${measure.of}(${withoutNan(column)})`
  }
}

/** Over rows of `value`, its count `n`, the count `upto` and with it, and the group's `total`. */
function fromCounts(measure: SqlMeasure): string {
  if (measure.of === 'count')
    return `coalesce(sum(n)${measure.column ? ' FILTER (value IS NOT NULL)' : ''}, 0)::BIGINT`
  if (measure.of === 'distinct') return 'count(value)'
  if (!isQuantile(measure)) return `${measure.of}(${withoutNan(columnOf(measure), 'value')})`
  const at = measure.of === 'median' ? 0.5 : (measure.at ?? NaN)
  if (!(at >= 0 && at <= 1)) throw new SluiceError('usage', 'A quantile must be from 0 to 1.')
  const { type } = columnOf(measure)
  const rank = `(total - 1) * ${at}`
  const valueAt = (place: string): string => `min(value) FILTER (total > 0 AND upto > ${place})`
  if (isTemporal(type) || (type.kind === 'time' && !type.listDepth)) return valueAt(`floor(${rank})`)
  const [low, high] = ['floor', 'ceil'].map(
    (round) => `${numberOf(measure, valueAt(`${round}(${rank})`))}::DOUBLE`,
  )
  return `CASE WHEN ${low} = ${high} OR isinf(${low}) THEN ${low} ELSE ${low} + (${high} - ${low}) * any_value(${rank} % 1) END`
}

/** Counts each value once for each group, which unlike `quantile_cont` holds no list of all rows in memory. */
function rankedValues({ from, keys, weight }: Summary, column: SqlColumn): string {
  const { sql } = column
  const groups = keys.map((_, index) => `k${index}`)
  const partition = groups.length > 0 ? `PARTITION BY ${groups.join(', ')}` : ''
  const ordered = `sum(n) FILTER (${withoutNan(column, 'value')} IS NOT NULL)`
  const counts = `SELECT ${[...keys.map((key, index) => `${key} AS k${index}`), `${sql} AS value`].join(', ')}, ${weight ? `sum(${weight})::BIGINT` : 'count(*)'} AS n FROM ${from} GROUP BY ${[...keys, sql].map((_, index) => index + 1).join(', ')}`
  return `(SELECT *, (${ordered} OVER (${partition} ORDER BY value))::BIGINT AS upto, (${ordered} OVER (${partition}))::BIGINT AS total FROM (${counts}))`
}

function grouped(keys: string[], figures: string[], names: string[], from: string): string {
  const values = [...keys, ...figures].map((sql, index) =>
    sql === names[index] ? sql : `${sql} AS ${names[index]}`,
  )
  const groups = keys.length > 0 ? `\nGROUP BY ${keys.map((_, index) => index + 1).join(', ')}` : ''
  return `SELECT ${values.join(', ')}\nFROM ${from}${groups}`
}

/** The query for a row of keys and measures for each group. A missing key is a group too. */
export function summarise(summary: Summary): string {
  const { from, keys, measures, order } = summary
  const groups = keys.map((_, index) => `k${index}`)
  const figures = measures.map((_, index) => `m${index}`)
  const names = summary.names ?? [...groups, ...figures]
  const ranked = new Map(measures.filter(isQuantile).map((each) => [columnOf(each).sql, columnOf(each)]))
  const passOf = ({ of, column }: SqlMeasure): string | undefined =>
    FROM_COUNTS.includes(of) ? [...ranked.keys()].find((sql) => !column || sql === column.sql) : undefined
  const passes = [...Map.groupBy(measures.keys(), (index) => passOf(measures[index]))]
  const query = ([column, places]: (typeof passes)[number], named: string[]): string =>
    column === undefined
      ? grouped(
          keys,
          places.map((place) => aggregate(measures[place], order)),
          named,
          from,
        )
      : grouped(
          groups,
          places.map((place) => fromCounts(measures[place])),
          named,
          rankedValues(summary, ranked.get(column)!),
        )
  if (passes.length <= 1) return query(passes[0] ?? [undefined, []], names)

  const joined = passes.map((pass, index) => {
    const table = `(${query(pass, [...groups, ...pass[1].map((place) => figures[place])])}) AS p${index}`
    const same = groups.map((key) => `p0.${key} IS NOT DISTINCT FROM p${index}.${key}`)
    return index === 0 ? table : `JOIN ${table} ON ${same.join(' AND ') || 'true'}`
  })
  return grouped([], [...groups.map((key) => `p0.${key}`), ...figures], names, joined.join('\n'))
}
