import { type DuckDBIntervalValue, type DuckDBType, DuckDBTypeId as Id, TIMESTAMP } from '@duckdb/node-api'
import { sparkText } from '../../session/quoting.ts'
import { cast, countOf, roundedTo } from './casts.ts'
import { type Row, textsOf } from './row.ts'
import { floorDivided, LAST_COUNT, LAST_DAY } from './text-forms.ts'
import { as, microsOf } from './types.ts'
import { failure, filled, using, type Value } from './value.ts'

const DAY = '(date|stamp)'
const MICROS: Record<string, number> = { second: 1e6, minute: 6e7, hour: 3.6e9, day: 8.64e10 }
const MONTHS: Record<string, number> = { month: 1, quarter: 3, year: 12 }

function isEndless({ sql, type }: Value): string {
  if (type.typeId === Id.DATE) return `(abs(unix_date(${sql})) = ${LAST_DAY})`
  return `(abs(${String(type).endsWith('NS') ? sql : microsOf(sql)}) = ${LAST_COUNT})`
}

/** An infinite time has no parts, and stays itself when it is moved. */
function finite(time: Value, body: (time: Value) => string, endless: typeof body = () => 'NULL'): string {
  return using(time.sql, (sql) => {
    const value = { sql, type: time.type }
    return `if(${isEndless(value)}, ${endless(value)}, ${body(value)})`
  })
}

const part = (names: string, template: string): Row => [
  names,
  DAY,
  ([time]) => finite(time, ({ sql }) => filled(template, [sql])),
]
const counted = (names: string, families: string, body: (count: string) => string): Row => [
  names,
  families,
  ([time]) => (time.type.typeId === Id.TIME ? body(time.sql) : finite(time, (each) => body(countOf(each)))),
]
const clockPart = (name: string, within: string): Row =>
  counted(name, `${DAY}|time`, (count) => `(pmod(${count}, ${MICROS[within]}L) div ${MICROS[name]}L)`)

function moved(time: Value, { constant }: Value, sign: number, to: DuckDBType): string | undefined {
  if (!constant) return undefined
  const { months, days, micros } = constant as DuckDBIntervalValue
  const rest = BigInt(sign) * (BigInt(days) * BigInt(MICROS.day) + micros)
  const later = ({ sql }: Value): string =>
    `timestamp_micros(${microsOf(months ? `timestampadd(MONTH, ${sign * months}, ${sql})` : sql)} + (${rest}L))`
  return finite(
    cast(time, to),
    (each) => as(later(each), to),
    ({ sql }) => sql,
  )
}

const unitOf = (value: Value): string => String(value.constant).toLowerCase().replace(/s$/, '')

function truncated([given, time]: Value[], to: DuckDBType): string | undefined {
  const unit = unitOf(given)
  if (!(unit === 'week' || Object.hasOwn(MICROS, unit) || Object.hasOwn(MONTHS, unit))) return undefined
  const start = ({ sql }: Value): string => as(`date_trunc('${unit}', CAST(${sql} AS TIMESTAMP))`, to)
  return finite(cast(time, to), start, ({ sql }) => sql)
}

/** How many of the unit's boundaries lie between two times. */
function difference([given, from, to]: Value[]): string | undefined {
  const unit = unitOf(given)
  const place = (time: Value): string =>
    Object.hasOwn(MICROS, unit)
      ? floorDivided(countOf(time), MICROS[unit])
      : floorDivided(`(year(${time.sql}) * 12 + month(${time.sql}) - 1)`, MONTHS[unit])
  if (!(Object.hasOwn(MICROS, unit) || Object.hasOwn(MONTHS, unit))) return undefined
  return `(${finite(to, place)} - ${finite(from, place)})`
}

const FORMAT_CODES: Record<string, string> = {
  ...{ m: 'MM', d: 'dd', H: 'HH', I: 'hh', M: 'mm', S: 'ss', f: 'SSSSSS', g: 'SSS', j: 'DDD', p: 'a' },
  ...{ a: 'EEE', A: 'EEEE', b: 'MMM', B: 'MMMM', '-m': 'M', '-d': 'd', '-H': 'H' },
}

function formatted([time, format]: Value[]): string | undefined {
  const pieces = textsOf([format])?.[0].match(/%-?.?|[^%]+/gs)
  const isKnown = (piece: string): boolean =>
    piece[0] !== '%' || /^%[Y%]$/.test(piece) || Object.hasOwn(FORMAT_CODES, piece.slice(1))
  if (!pieces?.every(isKnown)) return undefined
  function spell(piece: string, sql: string): string {
    if (piece === '%Y') return `format_string(if(year(${sql}) < 0, '%d', '%04d'), year(${sql}))`
    if (piece[0] !== '%' || piece === '%%') return sparkText(piece.replace('%%', '%'))
    return `date_format(${sql}, '${FORMAT_CODES[piece.slice(1)]}')`
  }
  const text = ({ sql }: Value): string =>
    `if(isnull(${sql}), NULL, concat(${pieces.map((piece) => spell(piece, sql)).join(', ')}))`
  return finite(time, text, (each) => `if(${countOf(each)} < 0, '-infinity', 'infinity')`)
}

/** The name as Java knows it. DuckDB takes one in any letter case. */
function zoneOf({ constant }: Value): string | undefined {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: String(constant) }).resolvedOptions()
    return /^\w/.test(timeZone) ? sparkText(timeZone) : undefined
  } catch {
    return undefined
  }
}

function inZone([given, time]: Value[]): string | undefined {
  const zone = zoneOf(given)
  // A wall-clock time that occurs twice would be read in two ways.
  if (!zone || time.type.typeId !== Id.TIMESTAMP_TZ) return undefined
  const local = ({ sql }: Value): string => `convert_timezone('UTC', ${zone}, ${as(sql, TIMESTAMP)})`
  return finite(time, local, ({ sql }) => as(sql, TIMESTAMP))
}

const MAKE_DATE = 'make_date(int($0), int($1), int($2))'

export const TIMES: Row[] = [
  ['isinf', `${DAY}|nanos`, ([time]) => isEndless(time)],
  ['isfinite', `${DAY}|nanos`, ([time]) => `(NOT ${isEndless(time)})`],
  ...['year', 'quarter', 'month', 'dayofyear'].map((name) => part(name, `${name}($0)`)),
  part('day dayofmonth', 'day($0)'),
  part('week weekofyear', 'weekofyear($0)'),
  part('isoyear', 'extract(YEAROFWEEK FROM $0)'),
  part('isodow', '(weekday($0) + 1)'),
  part('dayofweek weekday', '(dayofweek($0) - 1)'),
  part('dayname', "date_format($0, 'EEEE')"),
  part('monthname', "date_format($0, 'MMMM')"),
  part('last_day', 'last_day($0)'),
  clockPart('hour', 'day'),
  clockPart('minute', 'hour'),
  clockPart('second', 'minute'),
  counted('epoch', `${DAY}|time`, (count) => `(double(${count}) / 1e6)`),
  counted('epoch_us', `${DAY}|time`, (count) => count),
  counted('epoch_ms', DAY, (count) => roundedTo(count, 1000)),
  counted('epoch_ns', DAY, (count) => `(${count} * 1000)`),
  ['epoch_ns', 'nanos', ([time]) => finite(time, ({ sql }) => sql)],
  ['make_timestamp make_timestamptz', 'int', 'timestamp_micros($0)'],
  ['epoch_ms make_timestamp_ms', 'int', 'timestamp_millis($0)'],
  ['to_timestamp', 'float', 'timestamp_micros(bigint(rint($0 * 1e6)))'],
  ['make_date', 'int int int', MAKE_DATE],
  [
    'try(make_date)',
    'int int int',
    `CASE WHEN $0 BETWEEN -5877640 AND 5881579 AND $1 BETWEEN 1 AND 12
      THEN CASE WHEN $2 BETWEEN 1 AND day(last_day(make_date(int($0), int($1), 1))) THEN ${MAKE_DATE} END END`,
  ],
  [
    'make_time',
    'int int float',
    `if($0 NOT BETWEEN 0 AND 23 OR $1 NOT BETWEEN 0 AND 59 OR $2 < 0 OR $2 >= 60,
      ${failure('{}:{}:{} is not a time of day', 'string($0)', 'string($1)', 'string($2)')},
      ($0 * 60 + $1) * 60000000L + bigint(rint($2 * 1e6)))`,
  ],
  [
    '+',
    'date int',
    ([date, days]) =>
      finite(
        date,
        ({ sql }) => `date_from_unix_date(unix_date(${sql}) + ${days.sql})`,
        ({ sql }) => sql,
      ),
  ],
  [
    '-',
    'date int',
    ([date, days]) =>
      finite(
        date,
        ({ sql }) => `date_from_unix_date(unix_date(${sql}) - ${days.sql})`,
        ({ sql }) => sql,
      ),
  ],
  ['-', 'date date', '(bigint(unix_date($0)) - unix_date($1))'],
  ['+', `${DAY} interval`, ([time, interval], to) => moved(time, interval, 1, to)],
  ['-', `${DAY} interval`, ([time, interval], to) => moved(time, interval, -1, to)],
  ['date_trunc datetrunc', `text ${DAY}`, truncated],
  ['date_diff datediff', `text ${DAY} ${DAY}`, difference],
  ['strftime', `${DAY} text`, formatted],
  ['timezone', 'text stamp', inZone],
]
