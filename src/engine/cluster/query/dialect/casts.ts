import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api'
import { sparkText } from '../../session/quoting.ts'
import { dateAt, LAST_COUNT, LAST_DAY, textOf } from './text-forms.ts'
import { as, familyOf, literal, microsOf, sparkType } from './types.ts'
import { failure, filled, mapped, refusal, using, type Value } from './value.ts'

const UNSIGNED_BITS: Partial<Record<Id, bigint>> = {
  [Id.UTINYINT]: 8n,
  [Id.USMALLINT]: 16n,
  [Id.UINTEGER]: 32n,
  [Id.UBIGINT]: 64n,
}

/** A number of Spark's as this type. One that does not fit ends the query, or for a `TRY_CAST` is missing. */
export function fitted(sql: string, type: DuckDBType, isTry = false): string {
  const cast = `${isTry ? 'TRY_' : ''}${as(sql, type)}`
  const bits = UNSIGNED_BITS[type.typeId]
  if (!bits) return cast
  const misfit = isTry ? 'NULL' : failure(`{} is out of range for ${type}`, 'string($0)')
  return filled(`if($0 < 0 OR $0 >= ${2n ** bits}, ${misfit}, $0)`, [cast])
}

/** To the nearest whole `unit`, with a half going away from 0. */
export const roundedTo = (count: string, unit: number): string =>
  filled(`($0 div ${unit} + $0 % ${unit} div ${unit / 2})`, [count])

/** Rounds halves to even. Spark would cut them off, and take 2^63 for the integer below. */
function wholeOfFloat(sql: string, to: DuckDBType, isTry: boolean): string {
  const isWide = to.typeId === Id.HUGEINT || to.typeId === Id.UBIGINT
  const beyond = isTry && !isWide ? 'NULL' : failure('Spark cannot make an integer of {}', 'string($0)')
  const whole = filled(`if($0 >= ${2 ** 63}D OR $0 < -${2 ** 63}D, ${beyond}, bigint($0))`, [`rint(${sql})`])
  return fitted(whole, to, isTry)
}

const DIGITS = String.raw`[+-]?(\d+\.?\d*|\.\d+)`
const NUMBER = `${DIGITS}(e[+-]?\\d+)?`
const LIKE_NUMBER = String.raw`[+-]?\.?\d[\d_]*\.?[\d_]*(e[+-]?[\d_.]*)?|0[xb][\da-f_]+|[+-]?nan\(.*`
const DAY = String.raw`\d{4}-\d\d-\d\d`
const CLOCK = String.raw`(?-i:[ T])(?!24)\d\d:\d\d:\d\d(\.\d+)?`
const LIKE_DAY = String.raw`-?\d+[-/\\ ]\d+[-/\\ ]\d.*|-?inf(inity)?|epoch`

/**
 * Spark reads the `plain` spellings as DuckDB does. DuckDB may also read the `doubtful` ones, in its own ways, so those
 * end the query. Neither reads any other.
 */
function spellingsOf(to: DuckDBType): { plain: string; doubtful: string; read?: string } | undefined {
  switch (familyOf(to)) {
    case 'bool':
      return { plain: 't|true|y|yes|1|f|false|n|no|0', doubtful: '(?!)' }
    case 'int':
      return {
        plain: UNSIGNED_BITS[to.typeId] ? `(?!-0*\\.)${DIGITS}` : DIGITS,
        doubtful: LIKE_NUMBER,
        read: 'TRY_CAST($0 AS DECIMAL(38,0))',
      }
    case 'decimal':
      return { plain: String.raw`${DIGITS}|[+-]?\d(\.\d+)?e[+-]?\d+`, doubtful: LIKE_NUMBER }
    case 'float':
      return { plain: `${NUMBER}|[+-]?inf(inity)?|nan`, doubtful: `${LIKE_NUMBER}|[+-]nan` }
    case 'date':
      return { plain: DAY, doubtful: LIKE_DAY }
    case 'stamp': {
      const zone = to.typeId === Id.TIMESTAMP_TZ ? String.raw`((?-i:Z)|[+-](0\d|1[0-4])(:[0-5]\d)?)?` : ''
      return { plain: `${DAY}(${CLOCK}${zone})?`, doubtful: LIKE_DAY }
    }
    default:
      return undefined
  }
}

function fromText(sql: string, to: DuckDBType, isTry: boolean): string | undefined {
  const spellings = spellingsOf(to)
  if (!spellings) return undefined
  const { plain, doubtful, read = '$0' } = spellings
  const padded = (pattern: string): string => String.raw`\s*(${pattern})\s*`
  const takesSpaces = !['bool', 'stamp'].includes(familyOf(to))
  return using(sql, (text) => {
    const is = (pattern: string): string => `${text} RLIKE ${sparkText(`(?is)\\A(${pattern})\\z`)}`
    const doubt = failure(`Spark and this computer may read “{}” differently as ${to}. Use Change type`, text)
    const value = `CASE WHEN ${is(takesSpaces ? padded(plain) : plain)} THEN ${fitted(filled(read, [text]), to, true)} WHEN ${is(padded(doubtful))} THEN ${doubt} END`
    if (isTry) return value
    return `if(isnull(${text}), NULL, coalesce(${value}, ${failure(`“{}” cannot be read as ${to}`, text)}))`
  })
}

/** Infinity stays itself in another unit. */
const unlessEndless = (count: string, last: number | string, to: number | string, sql: string): string =>
  `CASE ${count} WHEN ${last} THEN ${to} WHEN -${last} THEN -${to} ELSE ${sql} END`

/** Of a date or a time, in microseconds since 1970. */
export function countOf({ sql, type }: Value): string {
  if (familyOf(type) === 'stamp') return microsOf(sql)
  return type.typeId === Id.DATE
    ? using(`unix_date(${sql})`, (days) =>
        unlessEndless(days, LAST_DAY, LAST_COUNT, `${days} * 86400000000L`),
      )
    : using(sql, (nanos) => unlessEndless(nanos, LAST_COUNT, LAST_COUNT, roundedTo(nanos, 1000)))
}

function converted(value: Value, to: DuckDBType, isTry: boolean): string | undefined {
  const { sql, type } = value
  const [from, target] = [familyOf(type), familyOf(to)]
  if (target === 'text') return textOf(value)
  if (from === 'text') return fromText(sql, to, isTry)
  if (type.typeId === Id.LIST && to.typeId === Id.LIST)
    return mapped(sql, (item) => cast({ sql: item, type: type.valueType }, to.valueType, isTry).sql)
  switch (`${from} ${target}`) {
    case 'int bool':
    case 'float bool':
    case 'decimal bool':
      return `(${sql} != 0)`
    case 'bool int':
    case 'bool float':
    case 'bool decimal':
    case 'int int':
    case 'int float':
    case 'int decimal':
    case 'decimal float':
    case 'decimal decimal':
      return fitted(sql, to, isTry)
    case 'decimal int':
      return fitted(`round(${sql})`, to, isTry)
    case 'float int':
      return wholeOfFloat(sql, to, isTry)
    case 'float float': {
      const misfit = isTry ? 'NULL' : failure('{} is out of range for FLOAT', 'string($0)')
      const overflows = "abs(float($0)) = double('inf') AND abs($0) < double('inf')"
      return to.typeId === Id.DOUBLE ? as(sql, to) : filled(`if(${overflows}, ${misfit}, float($0))`, [sql])
    }
    case 'stamp stamp':
    case 'nanos nanos':
      return as(sql, to)
    case 'date stamp':
    case 'nanos stamp':
      return as(`timestamp_micros(${countOf(value)})`, to)
    case 'date nanos':
    case 'stamp nanos':
      return using(countOf(value), (count) =>
        unlessEndless(count, LAST_COUNT, LAST_COUNT, `${isTry ? 'try_multiply' : '`*`'}(${count}, 1000)`),
      )
    case 'stamp date':
      return using(countOf(value), (count) => {
        const days = unlessEndless(count, LAST_COUNT, LAST_DAY, `unix_date(${dateAt(count, 6)})`)
        return `date_from_unix_date(${days})`
      })
    case 'stamp time':
      return `pmod(${countOf(value)}, 86400000000L)`
    default:
      return undefined
  }
}

export function cast(value: Value, to: DuckDBType, isTry = false): Value {
  const { type, constant } = value
  if (String(type) === String(to) && type.alias === to.alias) return value
  if (constant === null || type.typeId === Id.SQLNULL) return literal(null, to)
  // Functions look at such arguments as the number of a group.
  if (typeof constant === 'bigint' && to.typeId === Id.BIGINT && constant === BigInt.asIntN(64, constant))
    return literal(constant, to)
  sparkType(to)
  const sql = converted(value, to, isTry)
  if (sql === undefined) throw refusal(`a cast from ${type} to ${to}`, 'Use the step Change type.')
  return { sql, type: to }
}
