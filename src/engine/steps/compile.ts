import type { Notice } from '../../contract/dataset.ts'
import { type Failure, toFailure } from '../../contract/errors.ts'
import {
  type Step,
  STEP_LABELS,
  type StepKind,
  type StepOf,
  type StepSettings,
} from '../../contract/steps.ts'
import { distinctNames } from '../columns/names.ts'
import { queriedParquetOf, type StoredTable } from '../ingest/table.ts'
import { columnAt, readParquet, ROW } from '../query/sql.ts'
import { choose, compute, drop, flatten, rename, unnest } from './columns.ts'
import { type Frame, named } from './frame.ts'
import { group, pivot, recode } from './groups.ts'
import { retype } from './retype.ts'
import { distinct, filter, limit, previous, sample, sort } from './rows.ts'
import { Scope, type Tools } from './scope.ts'
import { append, join } from './tables.ts'
import { extract, split, trim } from './text.ts'
import { clock, datePart, makeDate, unixTime } from './times.ts'
import { fill, missing, replace } from './values.ts'

const COMPILERS: {
  [Kind in StepKind]: (scope: Scope, frame: Frame, step: StepSettings[Kind]) => Promise<Frame>
} = {
  choose,
  drop,
  rename,
  filter,
  sort,
  type: retype,
  missing,
  fill,
  replace,
  split,
  trim,
  extract,
  compute,
  'date-part': datePart,
  'make-date': makeDate,
  'unix-time': unixTime,
  clock,
  group,
  pivot,
  join,
  append,
  distinct,
  sample,
  limit,
  flatten,
  unnest,
  recode,
  previous,
}

export interface Compiled {
  /** The table itself, and then what each step that fits makes of it. */
  stages: { frame: Frame; notices(): Promise<Notice[]> }[]
  failure?: Failure
}

export interface Compilation {
  table: StoredTable
  steps: Step[]
  /** Picks the table's rows. */
  where?: string
  /** For the names of the parts. */
  prefix?: string
  /** The result is read only once, so nothing is gained by keeping its rows. */
  isOnePass?: boolean
}

function sourceFrame(tools: Tools, { table, where, prefix = '' }: Compilation): Promise<Frame> {
  const names = distinctNames([...table.columns.map(({ name }) => name), '#row'])
  const values = [...table.columns.map((_, index) => columnAt(index)), ROW].map((sql, index) =>
    named(sql, names[index]),
  )
  const from = readParquet(queriedParquetOf(table), table.columns.length)
  // The folder is new after each read, also for a file that is read where it lies.
  const nothing: Frame = {
    name: '',
    parts: [],
    key: table.folder,
    columns: [],
    ids: [{ name: names.at(-1)!, span: table.rows.kept }],
    sortKeys: [],
    rowCount: where ? undefined : table.rows.kept,
    isDense: !where,
    isInOrder: !where,
    isCostly: false,
    untouched: new Map(where ? [] : table.columns.map(({ name }) => [name, name])),
    codeTables: [],
  }
  return new Scope(tools, `${prefix}source`).derive(
    [nothing],
    `SELECT ${values.join(', ')}\nFROM ${from}${where ? `\nWHERE ${where}` : ''}`,
  )
}

/** Lays an error at a step. Running out of room and being cancelled are no fault of one. */
export function stepFailure(error: unknown, index: number, { kind }: Step): Failure {
  const failure = toFailure(error)
  if (failure.kind === 'cancelled' || failure.kind === 'disk') throw error
  return {
    ...failure,
    kind: failure.kind === 'damaged' ? 'usage' : failure.kind,
    message: `Step ${index + 1} (${STEP_LABELS[kind]}): ${failure.message.replace(/^[A-Z][\w ]* Error: /, '')}`,
    step: { index, column: failure.step?.column },
  }
}

const sumsUp = (step: Step): boolean =>
  !step.disabled && (step.kind === 'pivot' || (step.kind === 'group' && !step.keepRows))

/** Such a step asks nothing about the rows, and leaves no notice. */
const onlyArranges = ({ kind, disabled }: Step): boolean =>
  disabled || kind === 'choose' || kind === 'drop' || kind === 'rename'

const compileStep = <Kind extends StepKind>(scope: Scope, frame: Frame, step: StepOf<Kind>): Promise<Frame> =>
  COMPILERS[step.kind](scope, frame, step)

export async function compile(tools: Tools, compilation: Compilation): Promise<Compiled> {
  const { steps, prefix = '', isOnePass } = compilation
  const stages: Compiled['stages'] = [
    { frame: await sourceFrame(tools, compilation), notices: async () => [] },
  ]
  for (const [index, step] of steps.entries()) {
    const scope = new Scope(tools, `${prefix}step_${index + 1}`, STEP_LABELS[step.kind])
    let { frame } = stages[index]
    try {
      if (!step.disabled) frame = await compileStep(scope, frame, step)
      const isReadOnce = isOnePass && steps.slice(index + 1).every(onlyArranges)
      if (frame.isCostly && !isReadOnce && !steps.slice(index).some(sumsUp)) frame = await scope.keep(frame)
    } catch (error) {
      return { stages, failure: stepFailure(error, index, step) }
    }
    stages.push({
      frame,
      notices: async () => (await Promise.all(scope.notices.map((find) => find()))).flat(),
    })
  }
  return { stages }
}
