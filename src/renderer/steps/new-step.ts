import { type Column, isText } from '../../contract/columns.ts'
import type { Step, StepKind, StepSettings } from '../../contract/steps.ts'
import { doubleQuoted } from '../../contract/text.ts'
import { newCondition } from '../view/filters.ts'
import { isInteger, suitsKind } from './kinds.ts'
import { namesOf, suggestNames } from './names.ts'

const SEPARATORS = [',', ';', '|', '/', ':', '-', '_', ' ']
const FIRST_ROWS = 1000

/** The first of the usual separators that every example has, or else any example. */
function likelySeparator(examples: string[] = []): string {
  const within = (test: 'every' | 'some') =>
    SEPARATORS.find((mark) => examples[test]((text) => text.includes(mark)))
  return within('every') ?? within('some') ?? SEPARATORS[0]
}

/** A date of this century has 10 digits in seconds, 13 in milliseconds and 16 in microseconds. */
function likelyUnit([example = '']: string[] = []): StepSettings['unix-time']['unit'] {
  const size = Math.abs(Number(example))
  return size >= 1e14 ? 'microseconds' : size >= 1e11 ? 'milliseconds' : 'seconds'
}

function settingsFor(columns: Column[], about?: Column): StepSettings {
  const column = about?.name ?? ''
  const some = about ? [column] : []
  const called = (pattern: RegExp): string =>
    columns.find((other) => isInteger(other) && pattern.test(other.name))?.name ?? ''
  const table = { source: { path: '' } }
  const isAboutText = !about || isText(about)
  return {
    choose: { columns: [...new Set([...some, ...namesOf(columns)])] },
    drop: { columns: some },
    rename: { names: [{ column, name: '' }] },
    filter: { conditions: [newCondition(column, about)] },
    sort: { by: [{ column, descending: false }] },
    type: { column, to: isAboutText ? 'float' : 'text' },
    missing: { columns: some, values: [isAboutText ? 'NA' : ''] },
    fill: { column, from: 'value', value: '' },
    replace: { column, match: isAboutText ? 'part' : 'whole', find: '', replacement: '' },
    split: { column, separator: likelySeparator(about?.examples), into: [] },
    trim: { columns: some },
    extract: { column, pattern: '', name: '' },
    compute: { name: '', expression: about ? doubleQuoted(column) : '' },
    'date-part': { column, part: about?.type.kind === 'time' ? 'hour' : 'year', name: '' },
    'make-date': {
      year: called(/year|^y+$/i),
      month: called(/^(?!day).*month|^m+$/i),
      day: called(/day(?!.*(week|year))(?<!weekday)|^d+$/i),
      name: '',
    },
    'unix-time': { column, unit: likelyUnit(about?.examples), name: '' },
    clock: { column, name: '' },
    group: { by: some, measures: [{ of: 'count', name: '' }] },
    pivot: { by: [], column, measure: { of: 'count' } },
    join: { table, how: 'left', on: [{ left: column, right: '' }] },
    append: { table },
    distinct: { columns: some },
    sample: { size: FIRST_ROWS, unit: 'rows', seed: 1 },
    limit: { rows: FIRST_ROWS },
    flatten: { column },
    unnest: { column },
    recode: { columns: some },
    previous: { by: [], order: [], columns: [{ column, name: '' }] },
  }
}

/** A step on a table of these columns, filled in as far as can be told. */
export function newStep(kind: StepKind, columns: Column[], about?: Column): Step {
  const suited = columns.filter((column) => suitsKind(kind, column))
  const onlyChoice = suited.length === 1 && columns.length > 1 ? suited[0] : undefined
  const step = { kind, ...settingsFor(columns, about ?? onlyChoice)[kind] } as Step
  suggestNames(step, columns)
  return step
}
