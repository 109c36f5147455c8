import { SluiceError } from '../../contract/errors.ts'
import { type LeftOut, MODEL_LIMITS } from '../../contract/regression.ts'
import type { SqlColumn } from '../query/relation.ts'
import type { RowSet } from '../query/row-set.ts'
import { counted } from '../text/words.ts'
import { asDouble, type Category, double, isComplete, mayBeInfinite, type Variables } from './variables.ts'

const GLANCE_ROWS = 100_000
/** DuckDB's estimate of a count of different values is never off by this factor. */
const ESTIMATE_MARGIN = 3
/** Squares of values between this and its inverse can be summed without overflow or underflow. */
const SAFE_MAGNITUDE = 1e60

/** A numeric column, moved to about 0, so that a large offset costs no digits. */
export interface Centred {
  column: SqlColumn
  min: number
  max: number
  centre: number
  /** A power of two, and 1 for all but extreme values. */
  scale: number
  /** For (value − centre) × scale. */
  sql: string
  /** Whether the values are whole, or otherwise free of a rounding that is relative to the centre. */
  isExact: boolean
}

export interface Survey {
  rows: number
  rowsLeftOut: number
  leftOut: LeftOut[]
  numbers: Centred[]
  categories: (Category & { sqlType: string; estimatedLevels: number })[]
}

const areTooMany = (levels: number[]): boolean =>
  levels.reduce((terms, count) => terms + count - 1, 1) > MODEL_LIMITS.terms

function refuseLevels(columns: SqlColumn[], levels: number[]): void {
  if (areTooMany(levels)) throw tooManyTerms(columns[levels.indexOf(Math.max(...levels))].name)
}

export function tooManyTerms(column: string): SluiceError {
  return new SluiceError(
    'limit',
    `${column} has too many different values: each is a term, and a model may have ${counted(MODEL_LIMITS.terms, 'term')} in all.`,
    { advice: 'Take it out, keep fewer of its values with a filter, or use a coarser column.' },
  )
}

/** Counts the levels of the first `limit` rows that are used. */
async function checkLevels(
  { database, from, signal }: RowSet,
  variables: Variables,
  limit: number,
): Promise<void> {
  const names = variables.categories.map(({ sql }) => sql)
  const [levels] = await database.rows(
    `SELECT ${names.map((name) => `count(DISTINCT ${name})`)}
     FROM (SELECT ${names} FROM ${from} WHERE ${isComplete(variables)} LIMIT ${limit})`,
    signal,
  )
  refuseLevels(variables.categories, levels.map(Number))
}

function centred(column: SqlColumn, min: number, max: number, mean: number): Centred {
  const { kind } = column.type
  const isWhole = kind === 'integer' || kind === 'boolean' || kind === 'date'
  const middle = Math.min(Math.max(Number.isFinite(mean) ? mean : min / 2 + max / 2, min), max)
  // A double may not hold every digit of these, so their offset is taken off first.
  const isLong =
    (kind === 'decimal' || (kind === 'integer' && Math.abs(middle) > 2 ** 52)) &&
    max - min + 1 < Math.abs(middle) / 2 ** 10
  const centre = isWhole || isLong ? Math.trunc(middle) : middle
  const magnitude = Math.max(-min, max)
  const isExtreme = magnitude > SAFE_MAGNITUDE || (magnitude > 0 && magnitude < 1 / SAFE_MAGNITUDE)
  const scale = isExtreme ? 2 ** Math.min(-Math.round(Math.log2(magnitude)), 1000) : 1
  const sql = isLong
    ? `(${column.sql} - '${BigInt(centre)}'::HUGEINT)::DOUBLE`
    : `${asDouble(column)}${isExtreme ? ` * ${double(scale)}` : ''} - ${double(centre * scale)}`
  return { column, min, max, centre, scale, sql, isExact: isLong || (isWhole && magnitude <= 2 ** 53) }
}

/** The SQL for the least, the most and the mean, which casts as few values as it can. */
function extentOf(column: SqlColumn): string[] {
  const ends = ['min', 'max'].map((end) => asDouble({ ...column, sql: `${end}(${column.sql})` }))
  return [...ends, `avg(${column.type.kind === 'integer' ? column.sql : asDouble(column)})`]
}

function noRows(total: number, leftOut: LeftOut[]): SluiceError {
  const empty = leftOut.find(({ missing, notFinite }) => missing + notFinite === total)
  if (total === 0) return new SluiceError('unsupported', 'There are no rows to fit.')
  return new SluiceError(
    'unsupported',
    empty
      ? `No row can be used: ${empty.column} is always missing${empty.notFinite > 0 ? ' or not finite' : ''}.`
      : `No row has a value in all of ${leftOut.map(({ column }) => column).join(', ')}.`,
    { advice: 'Take a column out of the model, or fill its missing values.' },
  )
}

/** The first pass: which rows can be used, and where their values lie. */
export async function survey(rows: RowSet, variables: Variables): Promise<Survey> {
  const { numbers, categories } = variables
  // A column of ids shows in the first rows, and is refused without a pass.
  if (categories.length > 0) await checkLevels(rows, variables, GLANCE_ROWS)
  const columns = [...numbers, ...categories]
  const figures = [
    'count(*)',
    ...columns.map(
      (column) =>
        `count(*) - count(${column.sql}), ${mayBeInfinite(column) ? `count_if(NOT isfinite(${column.sql}))` : 0}`,
    ),
    ...numbers.flatMap(extentOf),
    ...categories.map(({ sql }) => `typeof(any_value(${sql})), approx_count_distinct(${sql})`),
  ]
  // Grouping is several times quicker than a filter on each figure.
  const groups = await rows.database.rows(
    `SELECT coalesce(${isComplete(variables)}, false)::UTINYINT, ${figures} FROM ${rows.from} GROUP BY 1`,
    rows.signal,
  )
  const [used, unused] = [1, 0].map((isUsed) => groups.find(([key]) => key === isUsed)?.slice(1))
  const rowsLeftOut = Number(unused?.[0] ?? 0)
  const leftOut = columns
    .map(({ name }, index) => ({
      column: name,
      missing: Number(unused?.[1 + 2 * index] ?? 0),
      notFinite: Number(unused?.[2 + 2 * index] ?? 0),
    }))
    .filter(({ missing, notFinite }) => missing + notFinite > 0)
  if (!used) throw noRows(rowsLeftOut, leftOut)

  const values = used.slice(1 + 2 * columns.length)
  const next = (): number => Number(values.shift())
  const result = {
    rows: Number(used[0]),
    rowsLeftOut,
    leftOut,
    numbers: numbers.map((column) => centred(column, next(), next(), next())),
    categories: categories.map((each) => ({
      ...each,
      sqlType: String(values.shift()),
      estimatedLevels: next(),
    })),
  }
  const estimates = result.categories.map(({ estimatedLevels }) => estimatedLevels)
  refuseLevels(
    categories,
    estimates.map((levels) => levels / ESTIMATE_MARGIN),
  )
  // Settled now, as the next pass would hold every pair of levels.
  if (areTooMany(estimates)) await checkLevels(rows, variables, result.rows)
  return result
}
