import type { StepSettings } from '../../contract/steps.ts'
import { zoneNamed } from '../columns/zones.ts'
import { quoteText, wallClock } from '../query/sql.ts'
import { counted } from '../text/words.ts'
import { columnOf, type Frame, valueOf } from './frame.ts'
import { misfitFault, SHOWN_MISFITS } from './misfits.ts'
import type { Scope } from './scope.ts'

const startOf = (unit: string) => (time: string) => `date_trunc('${unit}', ${time})::DATE`
const numberBy = (name: string) => (time: string) => `${name}(${time})`
const PARTS: Record<StepSettings['date-part']['part'], (time: string) => string> = {
  year: numberBy('year'),
  quarter: numberBy('quarter'),
  month: numberBy('month'),
  week: numberBy('week'),
  day: numberBy('day'),
  weekday: numberBy('isodow'),
  'day-of-year': numberBy('dayofyear'),
  hour: numberBy('hour'),
  minute: numberBy('minute'),
  second: numberBy('second'),
  date: (time) => `${time}::DATE`,
  'week-start': startOf('week'),
  'month-start': startOf('month'),
  'year-start': startOf('year'),
}
const MICROSECONDS = { seconds: 1_000_000, milliseconds: 1000, microseconds: 1 }
/** The years 1 to 9999. */
const [EARLIEST_SECOND, END_SECOND] = [-62_135_596_800n, 253_402_300_800n]
/** Timetables run on past 2400 into the next day, but not into a third. */
const END_OF_CLOCK = 4800

interface Reading {
  name: string
  /** Missing where the input does not fit. */
  value: string
  /** The input's text, which is missing if the input is. */
  input: string
  column: string
  /** What the input should be, such as `dates`. */
  wanted: string
  misfits?: 'missing'
}

async function withReading(
  scope: Scope,
  frame: Frame,
  { name, value, input, column, wanted, misfits }: Reading,
): Promise<Frame> {
  const unfit = `${frame.name} WHERE (${value}) IS NULL AND ${input} IS NOT NULL`
  if (misfits)
    scope.tell(
      [frame],
      unfit,
      'value',
      (many) => `Could not read ${many} as ${wanted}, and left ${name} missing there.`,
      'warning',
    )
  else {
    const found = await scope.ask(
      [frame],
      `SELECT ${input}, sum(count(*)) OVER () FROM ${unfit} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ${SHOWN_MISFITS}`,
    )
    if (found.length > 0)
      throw misfitFault(
        column,
        counted(Number(found[0][1]), 'value'),
        wanted,
        found.map(([text]) => String(text)),
      )
  }
  return scope.withColumns(frame, [[name, value]])
}

export function datePart(
  scope: Scope,
  frame: Frame,
  { column, part, name, timeZone }: StepSettings['date-part'],
): Promise<Frame> {
  const source = columnOf(frame, column)
  const time = valueOf(
    source,
    'timestamp',
    'instant',
    ['hour', 'minute', 'second'].includes(part) ? 'time' : 'date',
  )
  const { type } = source
  let local = type.kind === 'instant' || type.nanoseconds ? `(${wallClock(time, type)})` : time
  if (type.kind === 'instant' && timeZone) {
    zoneNamed(timeZone)
    local = `timezone(${quoteText(timeZone)}, ${local}::TIMESTAMPTZ)`
  }
  return scope.withColumns(frame, [[name, PARTS[part](local)]])
}

export function makeDate(
  scope: Scope,
  frame: Frame,
  { name, misfits, ...step }: StepSettings['make-date'],
): Promise<Frame> {
  const parts = [step.year, step.month, step.day].map((column) => valueOf(columnOf(frame, column), 'integer'))
  const value = `try(make_date(${parts.map((part) => `${part}::BIGINT`).join(', ')}))`
  return withReading(scope, frame, {
    name,
    value,
    input: `(${parts.join(" || '-' || ")})`,
    column: step.day,
    wanted: 'dates',
    misfits,
  })
}

export function unixTime(
  scope: Scope,
  frame: Frame,
  { column, unit, name, misfits }: StepSettings['unix-time'],
): Promise<Frame> {
  const source = columnOf(frame, column)
  const number = valueOf(source, 'integer', 'decimal', 'float')
  const factor = MICROSECONDS[unit]
  const [earliest, end] = [EARLIEST_SECOND, END_SECOND].map(
    (second) => (second * 1_000_000n) / BigInt(factor),
  )
  // A float's digits are those of its text. What is finer than a microsecond does not fit.
  const isWhole = source.type.kind === 'integer' || source.type.kind === 'empty'
  const scaled = isWhole ? `${number}::BIGINT * ${factor}` : `${number}::VARCHAR::DECIMAL(30, 12) * ${factor}`
  const time = `make_timestamptz((${scaled})::BIGINT)`
  const value = `CASE WHEN ${number} >= ${earliest} AND ${number} < ${end} THEN ${isWhole ? time : `CASE WHEN ${scaled} % 1 = 0 THEN ${time} END`} END`
  return withReading(scope, frame, {
    name,
    value,
    input: `${number}::VARCHAR`,
    column,
    wanted: `Unix ${unit} in the years 1 to 9999`,
    misfits,
  })
}

export function clock(
  scope: Scope,
  frame: Frame,
  { column, name, date, misfits }: StepSettings['clock'],
): Promise<Frame> {
  const source = columnOf(frame, column)
  const given = valueOf(source, 'integer', 'text', 'float')
  const number = ['text', 'float'].includes(source.type.kind)
    ? `TRY_CAST(regexp_extract(${given}::VARCHAR, '^\\s*(\\d{1,4})(\\.0)?\\s*$', 1) AS INTEGER)`
    : given
  const isClock = `${number} >= 0 AND ${number} < ${END_OF_CLOCK} AND ${number} % 100 < 60`
  const day = date ? valueOf(columnOf(frame, date), 'date') : undefined
  const time = day
    ? `make_timestamp(epoch_us(${day}) + (${number}::BIGINT // 100 * 60 + ${number}::BIGINT % 100) * 60000000)`
    : `make_time(${number}::INTEGER // 100 % 24, ${number}::INTEGER % 100, 0)`
  scope.tell(
    [frame],
    `${frame.name} WHERE ${isClock} AND ${number} >= 2400`,
    'value',
    (many) =>
      day
        ? `Moved ${many} of 2400 or later to the next day.`
        : `Found ${many} of 2400 or later, which a time alone does not show to be on the next day.`,
    day ? 'info' : 'warning',
  )
  const input = day ? `CASE WHEN ${day} IS NOT NULL THEN ${given}::VARCHAR END` : `${given}::VARCHAR`
  return withReading(scope, frame, {
    name,
    value: `CASE WHEN ${isClock} THEN ${time} END`,
    input,
    column,
    wanted: 'hhmm clock numbers',
    misfits,
  })
}
