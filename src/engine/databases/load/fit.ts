import { childrenOf, type DataType } from '../../../contract/data-type.ts'
import { MAX_DECIMAL_DIGITS } from '../../columns/numbers.ts'
import { quoteText } from '../../query/sql.ts'
import { counted, formatCount } from '../../text/words.ts'
import type { Hold, TextHold } from './hold.ts'

// DuckDB's SQL for putting values into a server's column, and for finding those that would not arrive as they are.

export interface Given {
  value: string
  type: DataType
  /** The value's text form. */
  text: string
}

export interface Check {
  /** True for a value that does not fit. */
  fails: string
  /** Ends a sentence about the column's type. */
  reason: string
}

export interface Fit {
  /** In the DuckDB type that matches the hold. */
  value: string
  checks: Check[]
}

const INTEGERS: Record<number, string> = {
  8: 'TINYINT',
  16: 'SMALLINT',
  24: 'INTEGER',
  32: 'INTEGER',
  64: 'BIGINT',
}
const NUMBERS: string[] = ['boolean', 'integer', 'decimal', 'float']
const MOMENTS: string[] = ['date', 'timestamp']
const FRACTION = '(:\\d\\d(\\.\\d{1,6}0*)?)?'
const SPELLINGS = {
  date: '\\d{4}-\\d\\d-\\d\\d',
  time: `\\d\\d:\\d\\d${FRACTION}`,
  timestamp: `\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d${FRACTION}Z?)?`,
}
/** For values with no scale of their own, in a column that holds more digits than DuckDB. */
const WIDE_SCALE = 18

type Plain = Exclude<Hold, { kind: 'text' | 'binary' | 'list' }>

const when = (applies: unknown, fails: string, reason: string): Check[] =>
  applies ? [{ fails, reason }] : []

/** An instant ends in `Z`, which every server's date functions take. */
export const plainText = (value: string, type: DataType): string =>
  'zone' in type ? `replace(${value}::VARCHAR, '+00', 'Z')` : `${value}::VARCHAR`

function duckType(hold: Plain, given: DataType): string {
  switch (hold.kind) {
    case 'integer':
      return `${hold.unsigned ? 'U' : ''}${INTEGERS[hold.bits]}`
    case 'float':
      return hold.bits === 32 ? 'FLOAT' : 'DOUBLE'
    case 'decimal': {
      const { precision = Infinity, scale = Infinity } = hold
      if (precision <= MAX_DECIMAL_DIGITS) return `DECIMAL(${precision}, ${scale})`
      const own = given.kind === 'decimal' ? given.scale : given.kind === 'integer' ? 0 : WIDE_SCALE
      const places = Math.min(own, scale)
      const whole = hold.precision ? precision - scale : Infinity
      return `DECIMAL(${Math.min(MAX_DECIMAL_DIGITS, whole + places)}, ${places})`
    }
    case 'timestamp':
      return hold.digits > 6 ? 'TIMESTAMP_NS' : 'TIMESTAMP'
    default:
      return hold.kind.toUpperCase()
  }
}

/** Whether the cast can change no value, so that none need be looked at. */
function widens(given: DataType, hold: Plain): boolean {
  if (given.kind === 'integer' && hold.kind === 'integer')
    return !given.unsigned === !hold.unsigned
      ? given.bits <= hold.bits
      : !hold.unsigned && given.bits < hold.bits
  if (given.kind === 'float' && hold.kind === 'float') return given.bits <= hold.bits
  if (given.kind === 'decimal' && hold.kind === 'decimal')
    return given.precision === hold.precision && given.scale === hold.scale
  return (
    given.kind === hold.kind &&
    !('unit' in given && given.unit === 'ns') &&
    !('digits' in hold && hold.digits > 6)
  )
}

function isChanged({ value, type, text }: Given, cast: string, hold: Plain): string {
  if (type.kind !== 'text') return `TRY(cast_to_type(${cast}, ${value})) IS DISTINCT FROM ${value}`
  const pattern = SPELLINGS[hold.kind as keyof typeof SPELLINGS]
  if (pattern) return `${cast} IS NULL OR NOT regexp_full_match(${text}, '${pattern}')`
  const bare = (number: string): string => `regexp_replace(${number}, '(\\.\\d*[1-9])0+$|\\.0+$', '\\1')`
  return `${bare(`${cast}::VARCHAR`)} IS DISTINCT FROM ${bare(text)}`
}

function limitsOf(value: string, hold: Plain): Check[] {
  const checks: Check[] = []
  if (hold.kind === 'integer' && hold.bits === 24) {
    const [least, most] = hold.unsigned ? [0, 2 ** 24 - 1] : [-(2 ** 23), 2 ** 23 - 1]
    checks.push({ fails: `${value} NOT BETWEEN ${least} AND ${most}`, reason: 'cannot hold it exactly' })
  }
  if (hold.kind === 'float' && hold.lacks)
    checks.push({
      fails: hold.lacks === 'NaN' ? `isnan(${value})` : `NOT isfinite(${value})`,
      reason: `has no ${hold.lacks}`,
    })
  if ('days' in hold) {
    const [first, last] = hold.days
    checks.push({
      fails: `${value}::DATE NOT BETWEEN DATE '${first}' AND DATE '${last}'${hold.hasInfinity ? ` AND isfinite(${value})` : ''}`,
      reason: `holds only ${first} to ${last}`,
    })
  }
  if ('digits' in hold && hold.digits !== 6 && hold.digits < 9) {
    const ticks =
      hold.digits > 6
        ? `nanosecond(${value}) % ${10 ** (9 - hold.digits)}`
        : `microsecond(${value}) % ${10 ** (6 - hold.digits)}`
    checks.push({ fails: `${ticks} <> 0`, reason: keepsDigits(hold.digits) })
  }
  return checks
}

const keepsDigits = (digits: number): string =>
  digits === 0 ? 'keeps only whole seconds' : `keeps only ${counted(digits, 'digit')} of a second’s fraction`

function fitText(text: string, hold: TextHold): Fit {
  const { maxCharacters = 0, maxBytes = 0, choices = [] } = hold
  return {
    value: text,
    checks: [
      ...when(
        maxCharacters,
        `length(${text}) > ${maxCharacters}`,
        `holds at most ${counted(maxCharacters, 'character')}`,
      ),
      ...when(maxBytes, `strlen(${text}) > ${maxBytes}`, `holds at most ${formatCount(maxBytes)} bytes`),
      ...when(hold.lacksNul, `contains(${text}, chr(0))`, 'cannot hold the character NUL'),
      ...when(hold.isPadded, `suffix(${text}, ' ')`, 'loses spaces at the end'),
      ...when(hold.lacksNumbers, `isfinite(TRY_CAST(${text} AS DOUBLE))`, 'would turn it into a number'),
      ...when(hold.isJson, `NOT json_valid(${text})`, 'takes only JSON'),
      ...when(
        hold.isJson && hold.lacksNul,
        `contains(replace(${text}, '\\\\', ''), '\\u0000')`,
        'cannot hold the character NUL',
      ),
      ...when(
        hold.choices,
        `${text} NOT IN (${choices.map(quoteText)})`,
        'does not have it among its values',
      ),
    ],
  }
}

/** No value fits, though missing ones do. */
const never = ({ value }: Given, type: string): Fit => ({
  value: `NULL::${type}`,
  checks: [{ fails: `${value} IS NOT NULL`, reason: 'is for another kind of value' }],
})

export function fit(given: Given, hold: Hold): Fit {
  const { value, type, text } = given
  if (hold.kind === 'text') {
    const isWords = ['text', 'null'].includes(type.kind) || childrenOf(type).length > 0
    return fitText(text, isWords ? hold : { ...hold, lacksNul: false })
  }
  if (hold.kind === 'binary') {
    const bytes = type.kind === 'binary' ? `${value}::BLOB` : `encode(${text})`
    const { maxBytes, isPadded } = hold
    const fails = `octet_length(${bytes}) ${isPadded ? '<>' : '>'} ${maxBytes}`
    return {
      value: bytes,
      checks: when(
        maxBytes,
        fails,
        `holds ${isPadded ? 'exactly' : 'at most'} ${formatCount(maxBytes ?? 0)} bytes`,
      ),
    }
  }
  if (hold.kind === 'list') {
    if (type.kind !== 'list' || childrenOf(type.item).length > 0) {
      const { value: nothing } = fit(
        { value: 'NULL', type: { kind: 'null' }, text: 'NULL::VARCHAR' },
        hold.item,
      )
      return { ...never(given, ''), value: `CASE WHEN false THEN [${nothing}] END` }
    }
    const item = fit({ value: 'item', type: type.item, text: plainText('item', type.item) }, hold.item)
    return {
      value: `list_transform(${value}, lambda item: ${item.value})`,
      checks: [
        ...item.checks,
        ...when(hold.isItemRequired, 'item IS NULL', 'cannot hold a missing item'),
      ].map(({ fails, reason }) => ({
        fails: `len(list_filter(${value}, lambda item: ${fails})) > 0`,
        reason,
      })),
    }
  }
  const target = duckType(hold, type)
  const family = [NUMBERS, MOMENTS, ['time']].find((kinds) => kinds.includes(hold.kind))!
  if (type.kind !== 'text' && !family.includes(type.kind)) return never(given, target)
  // By way of text, a float's 0.1 stays 0.1.
  const isSpelled = type.kind === 'text' || (type.kind === 'float' && hold.kind === 'decimal')
  const cast = `TRY_CAST(${isSpelled ? text : value} AS ${target})`
  const reason =
    type.kind === hold.kind && 'digits' in hold && hold.digits <= 6
      ? keepsDigits(hold.digits)
      : 'cannot hold it exactly'
  const changed = when(
    !widens(type, hold),
    `${value} IS NOT NULL AND (${isChanged(given, cast, hold)})`,
    reason,
  )
  return { value: cast, checks: [...changed, ...limitsOf(cast, hold)] }
}
