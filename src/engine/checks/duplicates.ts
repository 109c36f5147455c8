import type { CheckResult, Example, Finding } from '../../contract/checks.ts'
import { cut, ROW, textForm } from '../query/sql.ts'
import { counted, shortened } from '../text/words.ts'
import { filesOf, placeOf } from './files.ts'
import { findRepeats, hasKey, type Repeats } from './repeats.ts'
import type { CheckedColumn, Subject } from './subject.ts'
import { agreeing, EXAMPLE_CHARACTERS, MAX_EXAMPLES, named } from './wording.ts'

/** An example shows so many of a row's values. */
const SHOWN_COLUMNS = 16
const OWN_KEY = /^(id|key|pk|uuid|guid|row ?id)$/
const KEY_WORD = /(\b(id|key|uuid|guid|code|no|nr|num|number|sku)|(user|order|item|row)id)$/

interface Tally extends Repeats {
  /** In all sets. */
  rows: number
  /** Past the first of each set. */
  extra: number
}

async function tally(subject: Subject, repeats: Repeats): Promise<Tally> {
  const [rows] = await subject.numbers(`SELECT coalesce(sum(n), 0) FROM ${repeats.sets.from}`)
  return { ...repeats, rows, extra: rows - repeats.sets.rowCount }
}

/** Without a `key`, it is about whole rows. */
async function findingOf(
  subject: Subject,
  { sets, rows }: Tally,
  message: string,
  key?: CheckedColumn[],
): Promise<Finding> {
  const columns = key?.map(({ sourceName }) => sourceName)
  const largest = await subject.rows(
    `SELECT first, n FROM ${sets.from} ORDER BY n DESC, first LIMIT ${MAX_EXAMPLES}`,
  )
  const texts = (key ?? subject.columns)
    .slice(0, SHOWN_COLUMNS)
    .map(({ sql, type }) => cut(textForm(sql, type), EXAMPLE_CHARACTERS))
  const fetched = await subject.rows(
    `SELECT ${ROW}, ${texts} FROM ${subject.from} WHERE ${ROW} IN (${largest.map(([first]) => first)})`,
  )
  const values = new Map(fetched.map(([position, ...cells]) => [Number(position), cells.join(', ')]))
  const files = await filesOf(subject.dataset)
  const examples = largest.map(([first, count]): Example => {
    const position = Number(first)
    return {
      value: shortened(values.get(position)!, EXAMPLE_CHARACTERS),
      count: Number(count),
      place: placeOf(files, position),
      rows: { kind: 'alike', position, columns },
    }
  })
  return {
    level: 'warning',
    ...(key?.length === 1 && { column: key[0].name }),
    message,
    count: rows,
    rows: { kind: 'duplicates', columns },
    examples,
    moreExamples: sets.rowCount - examples.length,
  }
}

export async function checkDuplicateRows(subject: Subject): Promise<CheckResult> {
  const { columns, rowCount } = subject
  const checked = `Compared ${counted(rowCount, 'row')} in all ${columns.length > 1 ? counted(columns.length, 'column') : 'they hold'}.`
  const hasUniqueColumn = columns.some(({ sourceName }) => subject.profile(sourceName)?.distinct === rowCount)
  if (hasUniqueColumn || columns.length === 0) return { checked, findings: [] }
  const found = await tally(subject, await findRepeats(subject, columns))
  if (found.extra === 0) return { checked, findings: [] }
  const message = `${counted(found.extra, 'row')} ${agreeing(found.extra, 'repeats', 'repeat')} an earlier row exactly.`
  return { checked, findings: [await findingOf(subject, found, message)] }
}

const repeatsOfKey = async (subject: Subject, key: CheckedColumn[]): Promise<Tally> =>
  tally(subject, await findRepeats(subject, key, hasKey(key)))

function repeatedKeys({ sets: { rowCount }, rows }: Tally): string {
  return `${counted(rowCount, 'value')} ${agreeing(rowCount, 'occurs', 'occur')} more than once, in ${counted(rows, 'row')}.`
}

export async function checkKey(subject: Subject, key: CheckedColumn[]): Promise<CheckResult> {
  const name = key.length > 1 ? `The combination of ${named(key.map(({ name }) => name))}` : key[0].name
  const found = await repeatsOfKey(subject, key)
  const [keyless, position] = await subject.numbers(
    `SELECT count(*), min(${ROW}) FROM ${subject.from} WHERE NOT (${hasKey(key)})`,
  )
  const findings: Finding[] = []
  if (found.extra > 0)
    findings.push(await findingOf(subject, found, `${name} is not unique: ${repeatedKeys(found)}`, key))
  if (keyless > 0) {
    const rows = { kind: 'alike', position, columns: key.map(({ sourceName }) => sourceName) } as const
    findings.push({
      level: 'warning',
      message: `${name} is missing in ${counted(keyless, 'row')}.`,
      count: keyless,
      rows,
    })
  }
  const verdict = findings.length === 0 ? 'is different in each of' : 'was checked in'
  return { checked: `${name} ${verdict} ${counted(subject.rowCount, 'row')}.`, findings }
}

/** The share of its rows that may repeat a value, or lack one, with the column still being taken for a key. */
function toleranceOf(
  { name, type }: CheckedColumn,
  isFirst: boolean,
): { share: number; isOwn: boolean } | undefined {
  if (type.listDepth || !(type.kind === 'integer' || type.kind === 'text' || type.scale === 0))
    return undefined
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim()
  if (OWN_KEY.test(words)) return { share: 0.5, isOwn: true }
  if (KEY_WORD.test(words)) return { share: isFirst ? 0.1 : 0.01, isOwn: false }
  return isFirst && type.kind === 'text' ? { share: 0.001, isOwn: false } : undefined
}

/** A log's user ids repeat about as often as numbers drawn at random from their range would. A key's hardly ever do. */
function repeatsByChance(extra: number, count: number, span: number): boolean {
  const expected = count + span * Math.expm1(-count / span)
  return extra > expected / 3
}

/** The repeats of a column that seems meant to be a key, `unique` if it is one, and undefined for any other. */
async function asKey(subject: Subject, column: CheckedColumn): Promise<Tally | 'unique' | undefined> {
  const tolerance = toleranceOf(column, column === subject.columns[0])
  if (!tolerance) return undefined
  const { rowCount } = subject
  const allowed = rowCount * tolerance.share
  const profile = subject.profile(column.sourceName)
  if (profile && rowCount - profile.distinct > allowed) return undefined
  if (profile && profile.distinct + profile.nulls === rowCount) return 'unique'
  const isInteger = column.type.kind === 'integer'
  const [count, span] = await subject.numbers(
    `SELECT count(${column.sql}), ${isInteger ? `max(${column.sql})::DOUBLE - min(${column.sql})::DOUBLE + 1` : 0} FROM ${subject.from}`,
  )
  // There cannot be more different integers than their range holds.
  if (rowCount - (isInteger ? Math.min(count, span) : count) > allowed) return undefined
  const found = await repeatsOfKey(subject, [column])
  if (rowCount - count + found.extra > allowed) return undefined
  if (found.extra === 0) return 'unique'
  return isInteger && !tolerance.isOwn && repeatsByChance(found.extra, count, span) ? undefined : found
}

export async function checkDuplicateKeys(subject: Subject): Promise<CheckResult> {
  const keys: string[] = []
  const findings: Finding[] = []
  for (const column of subject.rowCount > 1 ? subject.columns : []) {
    const found = await asKey(subject, column)
    if (found) keys.push(column.name)
    if (!found || found === 'unique') continue
    findings.push(
      await findingOf(subject, found, `${column.name} looks like a key, but ${repeatedKeys(found)}`, [
        column,
      ]),
    )
  }
  if (keys.length === 0) return { checked: 'No column looks like a key.', skipped: true, findings }
  return {
    checked: `Checked ${named(keys)}, which ${agreeing(keys.length, 'looks like a key', 'look like keys')}, for repeated values.`,
    findings,
  }
}
