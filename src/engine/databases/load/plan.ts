import { childrenOf } from '../../../contract/data-type.ts'
import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { namesFor, Remarks } from '../../inspect/dialects/dialect.ts'
import type { Facts, Fitted } from '../../inspect/narrow.ts'
import { fit } from './fit.ts'
import type { Hold } from './hold.ts'
import { type Checked, findMisfits, misfitWords, refusalOf } from './misfits.ts'
import { factsOf, type GivenColumn, type Rows } from './rows.ts'
import { cannotLoad, type Target, type TargetColumn } from './target.ts'

interface LoadedColumn extends TargetColumn, Checked {
  hold: Hold
  /** DuckDB's SQL. */
  value: string
}

/** How the rows go into the table. Every value has been found to fit. */
export interface Plan {
  columns: LoadedColumn[]
  /** Of a new table, by its own names. */
  sortKey: string[]
  notices: Notice[]
}

/** The declared type, with no missing value. */
const FILLED: Facts = {
  count: 0,
  isFilled: true,
  isFinite: false,
  min: null,
  max: null,
  longest: null,
  distinct: 0,
}
/** Their text form loses nothing, and that of a date still sorts. */
const MAY_BE_TEXT: string[] = ['date', 'time', 'timestamp', 'list', 'struct', 'map']

function loaded(target: Target, column: TargetColumn, given: GivenColumn): LoadedColumn {
  const hold = target.holdOf(column.type, given.type)
  if (!hold) {
    throw cannotLoad(
      `The table’s column “${column.name}” has the type ${column.type}, into which Sluice cannot load values exactly.`,
      'Leave that column out with a step, or load a new table.',
    )
  }
  const { value, checks } = fit(given, hold)
  const own = checks.map(({ fails, reason }) => ({
    fails,
    reason: `${column.type} in ${target.title} ${reason}`,
  }))
  if (column.isRequired) own.push({ fails: `${given.value} IS NULL`, reason: 'the table’s column needs one' })
  return { ...column, given, hold, value, checks: own }
}

/** What a dialect warns of losing is checked here, value by value. */
const noticesOf = ({ caveats }: Remarks): Notice[] =>
  caveats.flatMap(({ level, column, message }) =>
    level === 'changed' ? { level: 'info', column, message } : [],
  )

export async function planNewTable(
  target: Target,
  rows: Rows,
  { sortKey = [], narrow }: { sortKey?: string[]; narrow?: boolean } = {},
): Promise<Plan> {
  const keys = sortKey.map((key) => {
    const place = rows.columns.findIndex(({ name }) => name === key)
    if (place >= 0) return place
    throw new SluiceError('usage', `The sort key has “${key}”, which is not one of the columns.`, {
      advice: 'Choose the sort key again.',
    })
  })
  const facts = narrow && rows.count > 0 ? await factsOf(rows) : []
  const fields = rows.columns.map(({ name, type }, place): Fitted => {
    const own = keys.includes(place) ? { ...(facts[place] ?? FILLED), isFilled: true } : facts[place]
    return { name, type, facts: own }
  })
  const define = (remarks: Remarks): LoadedColumn[] =>
    target.columnsFor(fields, remarks).map((column, place) => {
      const own = loaded(target, column, rows.columns[place])
      if (keys.includes(place))
        own.checks.unshift({
          fails: `${own.given.value} IS NULL`,
          reason: 'a column of the sort key needs one',
        })
      return own
    })

  const remarks = new Remarks()
  const misfits = await findMisfits(rows, define(new Remarks()))
  const asText = misfits.filter(({ given }) => MAY_BE_TEXT.includes(given.type.kind))
  if (asText.length < misfits.length)
    throw await refusalOf(
      rows,
      misfits.filter((misfit) => !asText.includes(misfit)),
    )
  for (const misfit of asText) {
    const field = fields[rows.columns.indexOf(misfit.given)]
    const form = childrenOf(field.type).length > 0 ? 'JSON text' : 'text'
    remarks.about([field.name], `${await misfitWords(rows, misfit)}. So it is loaded as ${form}.`)
    Object.assign(field, { type: { kind: 'text' }, facts: field.facts?.isFilled ? FILLED : undefined })
  }
  const columns = define(remarks)
  const left = await findMisfits(
    rows,
    columns.filter(({ given }) => asText.some((each) => each.given === given)),
  )
  if (left.length > 0) throw await refusalOf(rows, left)
  const notices = noticesOf(remarks).map((notice, index): Notice =>
    index < asText.length ? { ...notice, level: 'warning' } : notice,
  )
  return { columns, sortKey: keys.map((place) => columns[place].name), notices }
}

/** Columns are matched by name: the very same, or else in another case. */
export async function planAppend(target: Target, rows: Rows, existing: TargetColumn[]): Promise<Plan> {
  const names = namesFor(rows.columns, target.naming, new Remarks())
  const unmatched = new Map(existing.map((column) => [column.name, column]))
  const take = (name = ''): TargetColumn | undefined => {
    const column = unmatched.get(name)
    unmatched.delete(name)
    return column
  }
  const exact = names.map(take)
  const folded = new Map([...unmatched.keys()].map((name) => [name.toLowerCase(), name]))
  const matches = exact.map((column, place) => column ?? take(folded.get(names[place].toLowerCase())))

  const columns = rows.columns.flatMap((given, place) =>
    matches[place] ? loaded(target, matches[place], given) : [],
  )
  const extra = rows.columns.filter((_, place) => !matches[place])
  const misfits = await findMisfits(rows, [
    ...extra.map((given) => ({
      given,
      checks: [{ fails: `${given.value} IS NOT NULL`, reason: 'the table has no such column' }],
    })),
    ...columns,
  ])
  if (misfits.length > 0) throw await refusalOf(rows, misfits)
  const needed = [...unmatched.values()].find(({ isRequired, hasDefault }) => isRequired && !hasDefault)
  if (needed || columns.length === 0) {
    const lack = needed ? `no column “${needed.name}”, which the table needs` : 'none of the table’s columns'
    throw new SluiceError('misfit', `The rows have ${lack}.`, {
      advice: 'Add or rename a column with a step.',
    })
  }
  const remarks = new Remarks()
  for (const { name } of extra) remarks.about([name], 'is empty and not in the table, so it is left out.')
  for (const name of unmatched.keys()) remarks.about([name], 'is only in the table, so it gets its default.')
  for (const { given, hold } of columns) {
    if (hold.kind === 'timestamp' && given.type.kind === 'timestamp' && !hold.isInstant !== !given.type.zone)
      remarks.about(
        [given.name],
        hold.isInstant ? 'has no time zone, and is taken as UTC.' : 'is loaded as the time in UTC.',
      )
  }
  return { columns, sortKey: [], notices: noticesOf(remarks) }
}
