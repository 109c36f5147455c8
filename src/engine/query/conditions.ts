import { isNested } from '../../contract/columns.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { Filter } from '../../contract/view.ts'
import type { SqlColumn } from './relation.ts'
import { quoteText, textForm } from './sql.ts'

export const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i

export function contains({ sql, type }: Omit<SqlColumn, 'name'>, text: string): string {
  return `contains(lower(${textForm(sql, type)}), lower(${quoteText(text)}))`
}

const isComparedAsText = ({ type }: SqlColumn): boolean => isNested(type) || type.kind === 'empty'

/** A value's text as SQL that can be compared with the column. */
function literal(column: SqlColumn, value: string): string {
  const { sql, name, type } = column
  if (isComparedAsText(column)) return quoteText(value)
  if (type.kind !== 'integer' && type.kind !== 'decimal') return `cast_to_type(${quoteText(value)}, ${sql})`
  // Cast to the column's type, 12.5 would be rounded to 13.
  if (NUMBER.test(value.trim())) return value.trim()
  throw new SluiceError('usage', `${name} holds numbers, and “${value}” is not one.`)
}

const compared = (column: SqlColumn): string =>
  isComparedAsText(column) ? textForm(column.sql, column.type) : column.sql

function compare(column: SqlColumn, operator: string, value: string): string {
  return `${compared(column)} ${operator} ${literal(column, value)}`
}

function isAmong(column: SqlColumn, values: (string | null)[]): string {
  const present = values.filter((value) => value !== null).map((value) => literal(column, value))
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
