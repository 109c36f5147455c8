import type { TimeUnit } from '../../contract/charts.ts'
import { isNumeric, isTemporal } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'
import type { SqlColumn } from '../query/relation.ts'
import { wallClock } from '../query/sql.ts'
import { counted, formatCount } from '../text/words.ts'
import { multipleText, type NumberStep, stepOver, widthOf } from './number-steps.ts'
import { CALENDAR_SECONDS, periodOver, secondsIn } from './periods.ts'
import { isLog, type Role } from './roles.ts'

/**
 * What the one pass over all rows groups a column by: cells so fine that each bin is made of whole ones, and so few
 * that they are quick to count. A cell goes by a value that lies in it, or for times by that value's second.
 */
export interface Grain {
  key: string
  /** A named value that the key uses more than once. Within a `CASE`, DuckDB would work it out each time. */
  shared?: string
  /** Turns the key into the cell's value, once for each cell. */
  restore?(key: string): string
  /** Of a cell, in seconds for times. Zero where each value has its own. */
  width: number
}

/** Gives one row of figures, as numbers, of the first rows or of all. */
export type Probe = (figures: string[], of: 'first' | 'all') => Promise<(number | null)[]>

/** A column with no more different values than this in its first rows is grouped as it is. */
const FEW_VALUES = { cloud: 150, other: 5000 }
/** So many rows are looked at to choose the grains. */
export const FIRST_ROWS = 20_000
const MAX_PERIODS = 10_000
/** Below this, a double holds a count of steps exactly, with room for rounding. */
const EXACT = 1e14
/** A double holds these powers of ten exactly. */
const EXACT_POWER = 20

/** Rounds down to a multiple of `over / under`, comparing with the edge just as a filter would. */
function floatCell(value: string, nearest: string, over?: string, under?: string): string {
  const edge = (count: string): string =>
    `cast_to_type((${count})${over ? ` * ${over}` : ''}${under ? ` / ${under}` : ''}, ${value})`
  return edge(`${nearest} - (${value} < ${edge(nearest)})::INTEGER`)
}

/** Keeps two significant digits. */
function logGrain({ column: { sql }, channel }: Role): Grain {
  const power = `"power ${channel}"`
  const [over, under] = [power, `-${power}`].map((exponent) => `pow(10, greatest(${exponent}, 0))`)
  const cell = floatCell(sql, `floor(${sql} / pow(10, ${power}) + 0.5)`, over, under)
  return {
    shared: `floor(log10(CASE WHEN ${sql} > 0 THEN ${sql} END)) - 1 AS ${power}`,
    key: `CASE WHEN abs(${power}) <= ${EXACT_POWER} THEN ${cell} WHEN ${sql} <= 0 AND isfinite(${sql}) THEN 0 ELSE ${sql} END`,
    width: Number.MIN_VALUE,
  }
}

function floatGrain({ column: { sql }, channel }: Role, step: NumberStep): Grain {
  const nearest = `"nearest ${channel}"`
  // A double holds 5 for a step of 0.2 exactly, but not the step itself.
  const [width, inverse] = [widthOf(step), widthOf({ digit: 10 / step.digit, power: -step.power - 1 })]
  const cell =
    width < 1
      ? floatCell(sql, nearest, undefined, `${inverse}::DOUBLE`)
      : floatCell(sql, nearest, `${width}::DOUBLE`)
  return {
    shared: `floor(${sql} * '${inverse}'::DOUBLE + 0.5) AS ${nearest}`,
    key: `CASE WHEN abs(${nearest}) < ${EXACT} THEN ${cell} ELSE ${sql} END`,
    width,
  }
}

function exactKey({ sql, type }: SqlColumn, step: NumberStep): string {
  const width = multipleText(1n, step)
  const last = multipleText(1n, { digit: 1, power: -(type.scale ?? 0) })
  // Below zero a cell goes by its last value, since the type might not hold its first.
  const exact = `${sql} - ${sql} % ${width} - CASE WHEN ${sql} % ${width} < 0 THEN ${last} ELSE 0 END`
  // Dividing doubles is three times as quick.
  return type.kind === 'integer' && widthOf(step) < EXACT
    ? `CASE WHEN ${sql} BETWEEN ${-EXACT} AND ${EXACT} THEN (floor(${sql} / ${width}) * ${width})::BIGINT ELSE ${exact} END`
    : exact
}

async function numberGrain(role: Role, probe: Probe): Promise<Grain> {
  const { column, style, bins } = role
  const { sql, type } = column
  // Within the tails, so that the cells are fine enough although the first rows are not typical.
  const ends = [2 * role.tail, 1 - 2 * role.tail]
  const [early, late] = [`< ${FIRST_ROWS / 4}`, `> ${(3 * FIRST_ROWS) / 4}`].map(
    (part) => `CASE WHEN rowid ${part} THEN ${sql} END`,
  )
  const [distinct, present, isSorted, ...firstEnds] = await probe(
    [
      `count(DISTINCT ${sql})`,
      `count(${sql})`,
      `max(${early}) < min(${late}) OR min(${early}) > max(${late})`,
      ...ends.map((at) => `quantile_disc(${sql}::DOUBLE, ${at}) FILTER (isfinite(${sql}::DOUBLE))`),
    ],
    'first',
  )
  const own = { key: sql, width: 0 }
  const isUnseen = type.kind === 'float' && present! < FEW_VALUES.other
  if (!isUnseen && distinct! <= (style === 'cloud' ? FEW_VALUES.cloud : FEW_VALUES.other)) return own
  if (isLog(role)) return type.kind === 'float' ? logGrain(role) : own
  // The first rows say little of a column that is sorted, or that only later rows fill.
  const isMisleading = isUnseen || isSorted
  const [low, high] = isMisleading ? await probe([`min(${sql})`, `max(${sql})`], 'all') : firstEnds
  // In two dimensions, finer cells would soon be too many.
  const step = stepOver((high! - low!) / bins / (style === 'cloud' ? 1.25 : 10))
  if (!(Math.abs(step.power) <= EXACT_POWER)) return own
  if (type.kind === 'float') return floatGrain(role, step)
  return widthOf(step) > Number(`1e${-(type.scale ?? 0)}`)
    ? { key: exactKey(column, step), width: widthOf(step) }
    : own
}

export function checkPeriods({ title, axis }: Role, periods: number): void {
  if (axis.unit && periods > MAX_PERIODS)
    throw new SluiceError(
      'limit',
      `${title} spans ${counted(Math.ceil(periods), axis.unit)}, and a chart shows up to ${formatCount(MAX_PERIODS)}.`,
      { advice: 'Choose a longer unit, or filter the rows.' },
    )
}

/** Times that no calendar holds become infinite. */
const secondsOf = (time: string): string =>
  `CASE WHEN isinf(${time}) OR abs(epoch(${time})) > ${CALENDAR_SECONDS} THEN 'inf'::DOUBLE ELSE epoch(${time}) END`

async function timeGrain(role: Role, probe: Probe): Promise<Grain> {
  const { column, axis, bins } = role
  if (column.type.kind === 'date') return { key: column.sql, restore: secondsOf, width: SECONDS_PER_DAY }
  async function unitFor(rows: 'first' | 'all'): Promise<TimeUnit> {
    // Of a whole Parquet file, DuckDB takes these from the statistics.
    const ends = ['min', 'max'].map((end) => `epoch(${wallClock(`${end}(${column.sql})`, column.type)})`)
    const [min, max] = await probe(ends, rows)
    const span = min === null || max === null ? 0 : max - min
    const period = axis.unit ? { unit: axis.unit, count: 1 } : periodOver(span / bins)
    checkPeriods(role, span / secondsIn(period))
    return secondsIn(period) < SECONDS_PER_DAY ? period.unit : 'day'
  }
  // The first rows of a log span next to nothing.
  const unit = (await unitFor('first')) === 'day' ? 'day' : await unitFor('all')
  return {
    key: `date_trunc('${unit}', ${wallClock(column.sql, column.type)})`,
    restore: secondsOf,
    width: secondsIn({ unit, count: 1 }),
  }
}

/** Numbers are grouped as they are where the first rows are all that there are. */
export async function grainOf(role: Role, probe: Probe, isSmall: boolean): Promise<Grain> {
  const { sql, type } = role.column
  if (isTemporal(type)) return timeGrain(role, probe)
  return isNumeric(type) && !isSmall ? numberGrain(role, probe) : { key: sql, width: 0 }
}
