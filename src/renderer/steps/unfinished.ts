import type { Column } from '../../contract/columns.ts'
import type { Measure, Step } from '../../contract/steps.ts'
import { isChosen } from './tables.ts'

const NO_COLUMN = 'Choose a column.'
const NO_NAME = 'Give the new column a name.'

const isBlank = (text = ''): boolean => text.trim() === ''
const lacksColumn = ({ column }: { column: string }): boolean => column === ''

function measureLack({ of, column, at }: Measure): string | false {
  if (of !== 'count' && !column) return 'Choose the column of each figure.'
  return of === 'quantile' && typeof at !== 'number' && 'Enter the quantile, from 0 to 1.'
}

function ownLack(step: Step): string | false | undefined {
  switch (step.kind) {
    case 'choose':
    case 'drop':
    case 'trim':
    case 'recode':
      return step.columns.length === 0 && NO_COLUMN
    case 'rename':
      if (step.names.length === 0 || step.names.some(lacksColumn)) return NO_COLUMN
      return step.names.some(({ name }) => isBlank(name)) && 'Enter the new name.'
    case 'filter':
      if (step.conditions.some(lacksColumn)) return NO_COLUMN
      return step.conditions.length === 0 && isBlank(step.expression) && 'Add a condition or an expression.'
    case 'sort':
      return (step.by.length === 0 || step.by.some(lacksColumn)) && NO_COLUMN
    case 'missing':
      if (step.columns.length === 0) return NO_COLUMN
      return step.values.length === 0 && !step.patterns?.length && 'Add a value or a pattern.'
    case 'fill':
      return step.from === 'column' && !step.value && 'Choose the column to take values from.'
    case 'replace':
      return step.match !== 'whole' && step.find === '' && 'Enter what to find.'
    case 'split':
      return step.separator === '' ? 'Enter the separator.' : step.into.some(isBlank) && NO_NAME
    case 'extract':
      return step.pattern === '' && 'Enter a pattern.'
    case 'compute':
      return isBlank(step.expression) && 'Enter an expression.'
    case 'make-date':
      return !(step.year && step.month && step.day) && 'Choose the year, the month and the day.'
    case 'group':
      if (step.by.length === 0 && step.measures.length === 0) return 'Choose a column or add a figure.'
      return (
        step.measures.map(measureLack).find(Boolean) ??
        (step.measures.some(({ name }) => isBlank(name)) && NO_NAME)
      )
    case 'pivot':
      return measureLack(step.measure)
    case 'join':
      return (
        (step.on.length === 0 || step.on.some(({ left, right }) => !left || !right)) && 'Choose the keys.'
      )
    case 'sample':
      return [step.size, step.seed].some((number) => typeof number !== 'number') && 'Enter a number.'
    case 'limit':
      return typeof step.rows !== 'number' && 'Enter a number.'
    case 'previous':
      if (step.columns.length === 0 || step.columns.some(lacksColumn)) return NO_COLUMN
      return step.columns.some(({ name }) => isBlank(name)) && NO_NAME
  }
}

/** What a step's form still lacks. Such a step is not wrong, so the engine is not asked about it. */
export function lackOf(step: Step): string | undefined {
  if (step.disabled) return
  if ('table' in step && !isChosen(step.table)) return 'Choose a table.'
  if ('table' in step && step.table.steps?.some(lackOf)) return 'Finish or remove the table’s own steps.'
  if ('column' in step && lacksColumn(step)) return NO_COLUMN
  return ownLack(step) || ('name' in step && isBlank(step.name) ? NO_NAME : undefined)
}

/** Whether a value is left empty for a column that is not text. In text it would be a value like any other. */
export function lacksValue(step: Step, columns: Column[]): boolean {
  const lacks = (column: string, values: unknown[]): boolean =>
    values.includes('') && columns.some(({ name, type }) => name === column && type.kind !== 'text')
  if (step.kind === 'filter')
    return step.conditions.some((test) => lacks(test.column, Object.values(test).flat()))
  if (step.kind === 'replace') return lacks(step.column, [step.find, step.replacement])
  return step.kind === 'fill' && step.from === 'value' && lacks(step.column, [step.value ?? ''])
}
