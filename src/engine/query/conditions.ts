import { isNested } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Filter } from '../../contract/view.ts'
import { decimalText } from '../text/decimal.ts'
import { isFinerThan, NUMBER, unitsOf } from './literals.ts'
import type { SqlColumn } from './relation.ts'
import { quoteText, textForm } from './sql.ts'

/** Enough for unsigned 64 bits. */
const INTEGER_DIGITS = 20

export function contains({ sql, type }: Omit<SqlColumn, 'name'>, text: string): string {
  return `contains(lower(${textForm(sql, type)}), lower(${quoteText(text)}))`
}

/** UUIDs and intervals count as text too. */
const isComparedAsText = ({ type }: SqlColumn): boolean =>
  isNested(type) || type.kind === 'empty' || type.kind === 'text'

/** The greatest value of the column's type that is not above this one, as SQL. It has none if all are above. */
function floorOf(column: SqlColumn, value: string): { floor?: string; isExact: boolean } {
  const { sql, name, type } = column
  if (isComparedAsText(column)) return { floor: quoteText(value), isExact: true }
  if (type.kind !== 'integer' && type.kind !== 'decimal')
    return { floor: `cast_to_type(${quoteText(value)}, ${sql})`, isExact: !isFinerThan(type, value) }
  if (!NUMBER.test(value.trim()))
    throw new SluiceError('usage', `${name} holds numbers, and “${value}” is not one.`)
  const { precision = INTEGER_DIGITS, scale = 0 } = type
  const { units, isExact } = unitsOf(value.trim(), scale)
  const most = 10n ** BigInt(precision) - 1n
  if (units < -most) return { isExact: false }
  const text = decimalText(units > most ? most : units, scale)
  // In quotes it takes the column's type, and so neither has to be widened.
  return { floor: type.kind === 'decimal' ? quoteText(text) : text, isExact: isExact && units <= most }
}

const compared = (column: SqlColumn): string =>
  isComparedAsText(column) ? textForm(column.sql, column.type) : column.sql

function compare(column: SqlColumn, operator: '=' | '!=' | '<' | '<=' | '>' | '>=', value: string): string {
  const { floor, isExact } = floorOf(column, value)
  if (isExact) return `${compared(column)} ${operator} ${floor}`
  const isBelow = operator[0] === '<'
  if (operator === '=' || (isBelow && !floor)) return 'false'
  if (operator === '!=' || !floor) return `${column.sql} IS NOT NULL`
  return `${column.sql} ${isBelow ? '<=' : '>'} ${floor}`
}

function isAmong(column: SqlColumn, values: (string | null)[]): string {
  const present = values
    .flatMap((value) => (value === null ? [] : floorOf(column, value)))
    .flatMap(({ floor, isExact }) => (isExact ? floor! : []))
  const tests = [
    ...(present.length > 0 ? [`${compared(column)} IN (${present.join(', ')})`] : []),
    ...(values.includes(null) ? [`${column.sql} IS NULL`] : []),
  ]
  return tests.join(' OR ') || 'false'
}

export function condition(column: SqlColumn, filter: Filter): string {
  switch (filter.op) {
    case 'missing':
      return `${column.sql} IS NULL`
    case 'present':
      return `${column.sql} IS NOT NULL`
    case 'contains':
      return contains(column, filter.value)
    case 'between':
      return `${compare(column, '>=', filter.from)} AND ${compare(column, filter.closed ? '<=' : '<', filter.to)}`
    case 'in':
      return isAmong(column, filter.values)
    case 'not-in':
      return `(${isAmong(column, filter.values)}) IS NOT TRUE`
    case '!=':
      return `${column.sql} IS NULL OR ${compare(column, '!=', filter.value)}`
    case '=':
    case '<':
    case '<=':
    case '>':
    case '>=':
      return compare(column, filter.op, filter.value)
  }
}
