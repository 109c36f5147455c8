import { isNumeric, isTemporal } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import { SECONDS_PER_DAY } from '../columns/times.ts'
import { unitsPerSecond } from '../columns/typed.ts'
import type { SqlColumn } from '../query/relation.ts'
import { counted } from '../text/words.ts'
import { multipleText, type NumberStep, stepUnder, widthOf } from './number-steps.ts'
import { CALENDAR_SECONDS, periodOver, secondsIn } from './periods.ts'
import { isLog, type Role } from './roles.ts'

/**
 * What the one pass over all rows groups a column by: cells so fine that each bin is made of whole ones, and so few
 * that they are quick to count. A cell goes by a value that lies in it, or for times by that value's second.
 */
export interface Grain {
  key: string
  /** Turns the key into the cell's value, once for each cell. */
  restore?(key: string): string
  /** Of a cell, in seconds for times. Zero where each value has its own. */
  width: number
}

/** Gives one row of figures, as numbers, of the first rows or of all. */
export type Probe = (figures: string[], of: 'first' | 'all') => Promise<(number | null)[]>

/** A column with no more different values than this in its first rows is grouped as it is. */
const FEW_VALUES = { cloud: 150, other: 5000 }
const MAX_PERIODS = 10_000
/** Below this, a double holds a count of steps exactly, with room for rounding. */
const EXACT = 1e14
/** A double holds these powers of ten exactly. */
const EXACT_POWER = 20

/** Rounds down to a multiple of `over / under`, comparing with the edge just as a filter would. */
function floatCell(value: string, over: string, under: string): string {
  const edge = (count: string): string => `cast_to_type((${count}) * ${over} / ${under}, ${value})`
  const nearest = `floor(${value}::DOUBLE * ${under} / ${over} + 0.5)`
  return edge(`${nearest} - (${value} < ${edge(nearest)})::INTEGER`)
}

/** Keeps two significant digits. */
function logKey({ sql }: SqlColumn): string {
  const power = `(floor(log10(${sql})) - 1)`
  const cell = floatCell(sql, `pow(10, greatest(${power}, 0))`, `pow(10, greatest(-${power}, 0))`)
  return `CASE WHEN ${sql} <= 0 AND isfinite(${sql}) THEN 0 WHEN ${sql} BETWEEN 1e-19 AND 1e${EXACT_POWER} THEN ${cell} ELSE ${sql} END`
}

function numberKey({ sql, type }: SqlColumn, step: NumberStep): string {
  const { digit, power } = step
  if (type.kind === 'float') {
    const cell = floatCell(sql, `${digit}e${Math.max(power, 0)}`, `1e${Math.max(-power, 0)}`)
    return `CASE WHEN abs(${sql}) < ${EXACT}e0 * ${digit}e${power} THEN ${cell} ELSE ${sql} END`
  }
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
  const ends = style === 'cloud' ? [0, 1] : [0.01, 0.99]
  const [distinct, low, high] = await probe(
    [
      `count(DISTINCT ${sql})`,
      ...ends.map((at) => `quantile_disc(${sql}::DOUBLE, ${at}) FILTER (isfinite(${sql}::DOUBLE))`),
    ],
    'first',
  )
  const own = { key: sql, width: 0 }
  if (distinct! <= (style === 'cloud' ? FEW_VALUES.cloud : FEW_VALUES.other)) return own
  if (isLog(role)) return type.kind === 'float' ? { key: logKey(column), width: Number.MIN_VALUE } : own
  const step = stepUnder((high! - low!) / bins)
  const isCoarser = type.kind === 'float' || widthOf(step) > 10 ** -(type.scale ?? 0)
  return isCoarser && Math.abs(step.power) <= EXACT_POWER
    ? { key: numberKey(column, step), width: widthOf(step) }
    : own
}

export function checkPeriods({ title, axis }: Role, periods: number): void {
  if (axis.unit && periods > MAX_PERIODS)
    throw new SluiceError(
      'limit',
      `${title} spans ${counted(Math.ceil(periods), axis.unit)}, and a chart shows up to ${MAX_PERIODS.toLocaleString('en-US')}.`,
      { advice: 'Choose a longer unit, or filter the rows.' },
    )
}

/** Times that no calendar holds become infinite. */
const onCalendar = (seconds: string): string =>
  `CASE WHEN abs(${seconds}) > ${CALENDAR_SECONDS} THEN 'inf'::DOUBLE ELSE ${seconds} END`

async function timeGrain(role: Role, probe: Probe): Promise<Grain> {
  const { sql, type } = role.column
  if (type.kind === 'date') {
    const restore = (key: string): string =>
      onCalendar(`(${key}::DATE - DATE '1970-01-01')::DOUBLE * ${SECONDS_PER_DAY}`)
    return { key: sql, restore, width: SECONDS_PER_DAY }
  }
  const { unit } = role.axis
  const ticks = (value: string): string => `${type.nanoseconds ? 'epoch_ns' : 'epoch_us'}(${value})`
  const perSecond = unitsPerSecond(type)
  async function widthFor(rows: 'first' | 'all'): Promise<number> {
    // Of a whole Parquet file, DuckDB takes these from the statistics.
    const [min, max] = await probe([ticks(`min(${sql})`), ticks(`max(${sql})`)], rows)
    const span = min === null || max === null ? 0 : (max - min) / perSecond
    if (!unit) return secondsIn(periodOver(span / role.bins))
    checkPeriods(role, span / secondsIn({ unit, count: 1 }))
    return secondsIn({ unit, count: 1 })
  }
  // The first rows of a log span next to nothing.
  const guess = await widthFor('first')
  const width = Math.min(guess < SECONDS_PER_DAY ? await widthFor('all') : guess, SECONDS_PER_DAY)
  const size = width * perSecond
  const cell = `(${ticks(sql)} - CASE WHEN ${ticks(sql)} < 0 THEN ${size - 1} ELSE 0 END) // ${size}`
  return {
    key: `CASE WHEN isinf(${sql}) THEN ${Number.MAX_SAFE_INTEGER} ELSE ${cell} END`,
    restore: (key) => onCalendar(`${key}::DOUBLE * ${width}`),
    width,
  }
}

/** Numbers are grouped as they are where the first rows are all that there are. */
export async function grainOf(role: Role, probe: Probe, isSmall: boolean): Promise<Grain> {
  const { sql, type } = role.column
  if (isTemporal(type)) return timeGrain(role, probe)
  return isNumeric(type) && !isSmall ? numberGrain(role, probe) : { key: sql, width: 0 }
}
