import { type Column, isNested, isNumeric, isTemporal } from '../../contract/columns.ts'
import { listed, OPERATORS } from '../../contract/step-words.ts'
import type { Filter } from '../../contract/view.ts'
import { formatterFor, oneLine } from '../ui/values.ts'

export type Operator = Filter['op']

const SYMBOLS: Partial<Record<Operator, string>> = {
  '=': '=',
  '!=': '≠',
  '<': '<',
  '<=': '≤',
  '>': '>',
  '>=': '≥',
}

/** The operators that suit a column, the likeliest first. */
export function operatorsFor({ type }: Column): Operator[] {
  const presence: Operator[] = ['missing', 'present']
  const order: Operator[] = ['<', '<=', '>', '>=', 'between']
  if (type.kind === 'empty') return presence
  if (isNested(type) || type.kind === 'binary') return ['contains', ...presence]
  if (type.kind === 'boolean') return ['=', '!=', ...presence]
  if (type.kind === 'text') return ['contains', '=', '!=', 'in', 'not-in', ...order, ...presence]
  return ['=', '!=', ...order, 'in', 'not-in', 'contains', ...presence]
}

/** The filter with another operator, and as many of its values as that takes. */
export function withOperator(filter: Filter, op: Operator): Filter {
  const { column } = filter
  if (op === 'missing' || op === 'present') return { column, op }
  const values =
    'values' in filter
      ? filter.values
      : 'from' in filter
        ? [filter.from, filter.to]
        : ['value' in filter ? filter.value : '']
  if (op === 'in' || op === 'not-in') return { column, op, values }
  const [value = '', to = ''] = values.filter((text) => text !== null)
  return op === 'between' ? { column, op, from: value, to, closed: true } : { column, op, value }
}

/** With the operator that is likeliest for the column, and no value yet. */
export const newCondition = (name: string, column?: Column): Filter =>
  withOperator({ column: name, op: 'missing' }, column ? operatorsFor(column)[0] : '=')

/** What a value must look like to be compared with the column, as an input's attributes. */
export function valueRule({ type }: Column): { pattern?: string; title?: string; required?: boolean } {
  const rule = (pattern: string, title: string) => ({ pattern, title, required: true })
  if (isNumeric(type))
    return rule(String.raw`[+\-]?(\d+\.?\d*|\.\d+)([eE][+\-]?\d+)?`, 'A number, such as 1234.5')
  if (isTemporal(type))
    return rule(String.raw`\d{4}-\d\d-\d\d([ T].+)?`, `YYYY-MM-DD${type.kind === 'date' ? '' : ' HH:MM:SS'}`)
  return type.kind === 'boolean' && !type.listDepth ? rule('true|false', 'true or false') : {}
}

/** What follows the column's name in a filter's chip. */
export function describeCondition(filter: Filter, column: Column): string {
  const format = formatterFor(column)
  const show = (value: string): string =>
    column.type.kind === 'text' ? `“${oneLine(value.slice(0, 200))}”` : format(value)
  if (filter.op === 'between')
    return `${show(filter.from)} to ${filter.closed ? '' : 'under '}${show(filter.to)}`
  if ('values' in filter) {
    const values = filter.values.map((value) => (value === null ? 'missing' : show(value)))
    return `${filter.op === 'in' ? 'is' : 'is not'} ${listed(values, 'or')}`
  }
  return 'value' in filter
    ? `${SYMBOLS[filter.op] ?? OPERATORS[filter.op]} ${show(filter.value)}`
    : OPERATORS[filter.op]
}
