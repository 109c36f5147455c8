import type { CheckResult, Finding } from '../../contract/checks.ts'
import { isNested } from '../../contract/columns.ts'
import { between, textForm, withLeadingZero } from '../query/sql.ts'
import { counted, shortened } from '../text/words.ts'
import { type CheckedColumn, inBatches, type Subject } from './subject.ts'

/** Two different values among so many first rows settle it for most columns. */
const FIRST_ROWS = 2048
const SHOWN_CHARACTERS = 60

/** A column of at most one different value. */
interface Flat {
  column: CheckedColumn
  value: string | null
  present: number
}

const LONG_BYTES = 1 << 16

/** Each aggregate keeps a copy of its value, so a long one is known by its start and its digest. */
const abridged = (text: string): string =>
  `CASE WHEN strlen(${text}) > ${LONG_BYTES} THEN left(${text}, ${SHOWN_CHARACTERS + 1}) || sha256(${text}) ELSE ${text} END`

async function flatAmong(subject: Subject, columns: CheckedColumn[], where: string): Promise<Flat[]> {
  const flat: Flat[] = []
  for (const batch of inBatches(columns)) {
    const figures = batch.map(({ sql, type }) => {
      const value = isNested(type) || type.kind === 'text' ? abridged(textForm(sql, type)) : sql
      const least = withLeadingZero(`min(${value})`, type)
      return `min(${value}) IS NOT DISTINCT FROM max(${value}), left(${least}::VARCHAR, ${SHOWN_CHARACTERS + 1}), count(${sql})`
    })
    const [row] = await subject.rows(`SELECT ${figures} FROM ${subject.from} WHERE ${where}`)
    batch.forEach((column, index) => {
      const [isFlat, value, present] = row.slice(index * 3)
      if (isFlat) flat.push({ column, value: value as string | null, present: Number(present) })
    })
  }
  return flat
}

function findingOf(subject: Subject, { column, value, present }: Flat): Finding {
  const { rowCount } = subject
  const only = value === '' ? 'empty text' : `“${shortened(value ?? '', SHOWN_CHARACTERS)}”`
  const message =
    present === 0
      ? 'is empty: every value is missing.'
      : present === rowCount
        ? `is ${only} in every row.`
        : `is ${only} in ${counted(present, 'row')}, and missing in the rest.`
  // Whether a value is there at all may be what such a column says.
  const saysNothing = present === 0 || present === rowCount
  return {
    level: 'note',
    column: column.name,
    message: `${column.name} ${message}`,
    count: present || rowCount,
    rows: saysNothing
      ? { kind: 'range', from: 0, to: rowCount }
      : { kind: 'present', column: column.sourceName },
    fixes: subject.fixes(
      column,
      saysNothing && subject.columns.length > 1 ? [['Leave it out', { leaveOut: true }]] : [],
    ),
  }
}

export async function checkFlatColumns(subject: Subject): Promise<CheckResult> {
  const { columns, rowCount } = subject
  if (rowCount < 2) return { checked: 'There are too few rows to compare.', skipped: true, findings: [] }
  const flat: Flat[] = []
  const unprofiled: CheckedColumn[] = []
  for (const column of columns) {
    const profile = subject.profile(column.sourceName)
    if (!profile) unprofiled.push(column)
    else if (profile.distinct <= 1)
      flat.push({ column, value: profile.top[0]?.value ?? null, present: rowCount - profile.nulls })
  }
  const flatAtFirst = await flatAmong(subject, unprofiled, between(0, FIRST_ROWS))
  flat.push(
    ...(await flatAmong(
      subject,
      flatAtFirst.map(({ column }) => column),
      'true',
    )),
  )
  const byColumn = new Map(flat.map((entry) => [entry.column, entry]))
  return {
    checked: `Checked ${counted(columns.length, 'column')} for holding one value, or none.`,
    findings: columns.flatMap((column) =>
      byColumn.has(column) ? findingOf(subject, byColumn.get(column)!) : [],
    ),
  }
}
