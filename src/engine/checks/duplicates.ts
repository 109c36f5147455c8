import type { CheckResult, Example, Finding } from '../../contract/checks.ts'
import { cut, ROW, textForm } from '../query/sql.ts'
import { counted, shortened } from '../text/words.ts'
import { filesOf, placeOf } from './files.ts'
import { likelyKeys } from './keys.ts'
import { findRepeats, hasKey, type Repeats, repeatsOfKey, type Tally, tally } from './repeats.ts'
import type { CheckedColumn, Subject } from './subject.ts'
import { agreeing, EXAMPLE_CHARACTERS, MAX_EXAMPLES, named } from './wording.ts'

/** An example shows so many of a row's values. */
const SHOWN_COLUMNS = 16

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
  const texts = (key ?? subject.dataColumns)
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

/** Equal rows have equal keys, so few rows are left to compare where there is one. Null if none is. */
async function mayBeEqual(subject: Subject): Promise<string | null> {
  const { columns, rowCount } = subject
  if (columns.some(({ sourceName }) => subject.profile(sourceName)?.distinct === rowCount)) return null
  for await (const { column, nulls, repeats } of likelyKeys(subject)) {
    if (!repeats) return nulls > 1 ? `${column.sql} IS NULL` : null
    return `${column.sql} IS NULL OR ${ROW} IN (SELECT position FROM ${(await repeats.members()).from})`
  }
  return columns.length > 0 ? 'true' : null
}

export async function equalRows(subject: Subject): Promise<Repeats | undefined> {
  const where = await mayBeEqual(subject)
  return where === null ? undefined : findRepeats(subject, subject.dataColumns, where)
}

export async function checkDuplicateRows(subject: Subject): Promise<CheckResult> {
  const checked = `Compared ${counted(subject.rowCount, 'row')} in every column.`
  const repeats = await equalRows(subject)
  if (!repeats?.sets.rowCount) return { checked, findings: [] }
  const found = await tally(subject, repeats)
  const message = `${counted(found.extra, 'row')} ${agreeing(found.extra, 'repeats', 'repeat')} an earlier row exactly.`
  return { checked, findings: [await findingOf(subject, found, message)] }
}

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

export async function checkDuplicateKeys(subject: Subject): Promise<CheckResult> {
  const keys: string[] = []
  const findings: Finding[] = []
  for await (const { column, repeats } of likelyKeys(subject)) {
    keys.push(column.name)
    if (repeats)
      findings.push(
        await findingOf(subject, repeats, `${column.name} looks like a key, but ${repeatedKeys(repeats)}`, [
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
