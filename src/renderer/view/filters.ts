import { type Column, isNested, isNumeric, isTemporal } from '../../contract/columns.ts'
import { OPERATORS } from '../../contract/step-words.ts'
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
  if (type.kind === 'text') return ['contains', '=', '!=', ...order, ...presence]
  return ['=', '!=', ...order, 'contains', ...presence]
}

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
  return 'value' in filter
    ? `${SYMBOLS[filter.op] ?? OPERATORS[filter.op]} ${show(filter.value)}`
    : OPERATORS[filter.op]
}
