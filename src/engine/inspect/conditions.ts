import type { Anatomy } from '../../contract/anatomy.ts'
import { type ColumnType, typeLabel } from '../../contract/columns.ts'
import { childrenOf, type DataType } from '../../contract/data-type.ts'
import type { Filter } from '../../contract/view.ts'
import { type Key, keyOf, MAX_SCALE } from './keys.ts'

/** What a filter may let through, as `query/relation.ts` applies it. */
export interface Condition {
  takesNull: boolean
  takesValues: boolean
  /** It sorts above every number. */
  takesNan: boolean
  /** Absent if bounds tell nothing. */
  takesSomeOf?(min: Key, max: Key): boolean
  limit?: string
}

const TESTS = {
  '=': (value, min, max) => min <= value && value <= max,
  '!=': (value, min, max) => min !== value || max !== value,
  '<': (value, min) => min < value,
  '<=': (value, min) => min <= value,
  '>': (value, _, max) => max > value,
  '>=': (value, _, max) => max >= value,
} satisfies Record<string, (value: Key, min: Key, max: Key) => boolean>

/** Whether a query would round the value, or the column, before it compares them. */
function isRounded(
  text: string,
  stored: DataType,
  { kind, nanoseconds, precision = 20, scale = 0 }: ColumnType,
): boolean {
  const [whole, fraction = ''] = text.replace(/^[+-]/, '').split('.')
  if (kind === 'integer' || kind === 'decimal')
    return Math.max(whole.length, precision - scale) + Math.max(fraction.length, scale) > MAX_SCALE
  if (stored.kind === 'float' && stored.bits === 32) {
    // Halfway between two floats, reading it as a double first may have decided the direction.
    const [value, near] = [Number(text), Math.fround(Number(text))]
    return value !== near && Math.fround(2 * value - near) === 2 * value - near
  }
  return 'unit' in stored && !nanoseconds && /^\d{7}/.test(fraction)
}

export function conditionOf(filter: Filter, column: Anatomy['columns'][0], type: ColumnType): Condition {
  const { op } = filter
  const open = { takesNull: op === 'missing' || op === '!=', takesValues: op !== 'missing', takesNan: true }
  if (op === 'contains')
    return { ...open, limit: 'A minimum and a maximum do not tell what a value contains.' }
  if (!('value' in filter) && op !== 'between') return open
  if (column.hasOwnOrder || childrenOf(column.type).length > 0)
    return { ...open, limit: 'The file does not order its values as Sluice does.' }
  const comparisons: [keyof typeof TESTS, string][] =
    filter.op === 'between'
      ? [
          ['>=', filter.from],
          [filter.closed ? '<=' : '<', filter.to],
        ]
      : [[op as keyof typeof TESTS, (filter as { value: string }).value]]
  const keys = comparisons.map(([, text]) =>
    isRounded(text, column.type, type) ? undefined : keyOf(column.type, text),
  )
  if (keys.includes(undefined)) {
    const [, text] = comparisons[keys.indexOf(undefined)]
    return {
      ...open,
      limit: `“${text}” is not plainly a value of the type ${typeLabel(type)}, so it is not compared with the statistics.`,
    }
  }
  return {
    ...open,
    takesNan: op === '>' || op === '>=' || op === '!=',
    takesSomeOf: (min, max) => comparisons.every(([test], index) => TESTS[test](keys[index]!, min, max)),
  }
}
