import { measureOf } from '../../contract/chart-choice.ts'
import { axisTitle, measureTitle, quantileName } from '../../contract/chart-text.ts'
import { BOX_FIGURES, CHANNELS, type ChartSpec, DEFAULT_QUANTILES } from '../../contract/charts.ts'
import { isTemporal } from '../../contract/columns.ts'
import { summarise } from '../query/measures.ts'
import type { SqlColumn } from '../query/relation.ts'
import { textForm, wallClock } from '../query/sql.ts'

/** How a chart's figures come about: in parts for each cell, which are then put together for each mark. */
export interface Figures {
  names: string[]
  /** Further keys of the cells, by name. */
  keys?: Record<string, string>
  /** Further aggregates of the cells, beside their count of rows, `n`. */
  parts?: Record<string, string>
  /** The column that is summed up, and the SQL for how many of a cell's rows have a value of it that counts. */
  measured?: { column: SqlColumn; used: string }
  /** Aggregates over `placed`: the cells, with a slot in place of each channel's value. */
  totals: string[]
  /** In place of `placed`. */
  from?: string
  /** The rows of a mark are also alike in these. */
  alike?: string[]
  /** Which categories are named where there are too many. */
  leading?: { order: string; words: string }
}

const SLOTS = CHANNELS.join(', ')
const WHISKER_BOXES = 1.5
export const COMMONEST = { order: 'sum(n) DESC', words: 'most common' }

const finite = ({ sql, type }: SqlColumn): string =>
  type.kind === 'float' ? `CASE WHEN isfinite(${sql}) THEN ${sql} END` : sql

function quantiles(column: SqlColumn, shares: number[]): Omit<Figures, 'names'> {
  const found = summarise({
    from: 'placed',
    keys: [...CHANNELS],
    measures: shares.map((at) => ({ of: 'quantile', at, column: { ...column, sql: 'v' } })),
    weight: 'n',
    names: [...CHANNELS, ...shares.map((_, index) => `q${index}`)],
  })
  return {
    keys: { v: column.sql },
    measured: { column, used: 'CASE WHEN v IS NULL THEN 0 ELSE n END' },
    from: `placed JOIN (${found}) USING (${SLOTS})`,
    // Interpolating leaves noise in a double's last digits.
    totals: shares.map((_, index) => `printf('%.15g', any_value(q${index}))`),
  }
}

function box(column: SqlColumn): Figures {
  const base = quantiles(column, [0.25, 0.5, 0.75])
  const reach = `${WHISKER_BOXES} * (q2 - q0)`
  const within = `v BETWEEN q0 - ${reach} AND q2 + ${reach}`
  const totals = [
    'min(v)',
    `min(v) FILTER (${within})`,
    ...base.totals,
    `max(v) FILTER (${within})`,
    'max(v)',
    `coalesce(sum(n) FILTER (NOT (${within})), 0)`,
  ]
  return { ...base, names: BOX_FIGURES, totals }
}

function measured(spec: ChartSpec, column: SqlColumn): Omit<Figures, 'names'> {
  const { of, at = 0.5 } = spec.measure!
  const value = finite(column)
  const fromParts = (parts: Record<string, string>, total: string): Omit<Figures, 'names'> => ({
    parts: { used: `count(${value})`, ...parts },
    measured: { column, used: 'used' },
    totals: [total],
    // In a table that is summed up already, all categories have one row.
    leading: { ...COMMONEST, order: `sum(n) DESC, ${total} DESC` },
  })
  const sum = column.type.kind === 'float' ? 'fsum' : 'sum'
  switch (of) {
    case 'count':
      return { parts: { used: `count(${column.sql})` }, totals: ['sum(used)'] }
    case 'distinct':
      return { keys: { v: column.sql }, totals: ['count(DISTINCT v)'] }
    case 'median':
    case 'quantile':
      return quantiles(column, [of === 'median' ? 0.5 : at])
    case 'sum':
      return {
        ...fromParts({ part: `${sum}(${value})` }, `${sum}(part)`),
        leading: { order: `abs(${sum}(part)) DESC`, words: 'with the largest sums' },
      }
    case 'mean':
      return fromParts({ part: `${sum}(${value})` }, `${sum}(part) / nullif(sum(used), 0)`)
    case 'stddev':
      return {
        ...fromParts(
          { mean: `avg(${value})`, variance: `var_pop(${value})` },
          // The spread within the cells, and that between them.
          'sqrt(sum(used * (variance + (mean - centre) ** 2)) / nullif(sum(used) - 1, 0))',
        ),
        from: `(SELECT *, sum(used * mean) OVER mark / sum(used) OVER mark AS centre FROM placed WINDOW mark AS (PARTITION BY ${SLOTS}))`,
        leading: COMMONEST,
      }
    case 'min':
    case 'max':
    case 'first':
    case 'last':
      return fromParts({ part: `${of}(${value})` }, `${of}(part)`)
  }
}

/** Each different point is a mark. Its last two totals are its place. */
function points(spec: ChartSpec, x: SqlColumn, y: SqlColumn): Figures {
  const place = isTemporal(x.type) ? `epoch(${wallClock('px', x.type)})` : 'px::DOUBLE'
  return {
    names: [axisTitle(spec.x), axisTitle(spec.y)],
    keys: { px: x.sql, py: y.sql },
    alike: ['px', 'py'],
    totals: [textForm('px', x.type), textForm('py', y.type), place, 'py::DOUBLE'],
  }
}

export function figuresOf(
  spec: ChartSpec,
  columnOf: (name: string) => SqlColumn,
  hasPoints: boolean,
): Figures {
  const { kind, x, y, quantiles: shares = DEFAULT_QUANTILES } = spec
  if (hasPoints) return points(spec, columnOf(x!.column), columnOf(y!.column))
  if (kind === 'box') return box(columnOf(y!.column))
  if (kind === 'bands') return { ...quantiles(columnOf(y!.column), shares), names: shares.map(quantileName) }
  const column = measureOf(spec)?.column
  if (column === undefined) return { names: [], totals: [] }
  return { ...measured(spec, columnOf(column)), names: [measureTitle(spec)] }
}

/** The value that a cell keeps of a further key. NaN and the infinities count as missing in what is summed up. */
export const keptValue = ({ measured }: Figures, key: string): string =>
  measured ? finite({ ...measured.column, sql: key }) : key
