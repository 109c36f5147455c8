import { SluiceError } from '../../contract/errors.ts'
import type { CheckMark } from '../../contract/view.ts'
import type { Subset } from '../query/relation.ts'
import { between, ROW } from '../query/sql.ts'
import { wholeNumber } from '../reports/sql.ts'
import { reorderedRuns, retypedRuns, runsWithout } from './drift.ts'
import { equalRows } from './duplicates.ts'
import { shortPositions } from './listings.ts'
import { cellOf, isGap } from './markers.ts'
import { oddCells } from './odd-values.ts'
import { findRepeats, hasKey } from './repeats.ts'
import { inRuns, runsOf } from './runs.ts'
import type { Subject } from './subject.ts'

/** So many columns, and then a hash of as many, bring equal rows together. */
const ORDERING_COLUMNS = 4
const HASHED_COLUMNS = 64

async function rowsOf(subject: Subject, mark: CheckMark): Promise<Subset | string> {
  const among = (from: string): string => `${ROW} IN (SELECT position FROM ${from})`
  switch (mark.kind) {
    case 'range':
      return between(mark.from, mark.to - mark.from)
    case 'short':
      return `${ROW} IN (${await shortPositions(subject)})`
    case 'reordered':
      return inRuns(subject, reorderedRuns(await runsOf(subject)))
    case 'absent':
      return inRuns(subject, runsWithout(await runsOf(subject), mark.column))
    case 'retyped':
      return inRuns(subject, retypedRuns(await runsOf(subject), mark.column))
    case 'gaps':
      return isGap(await cellOf(subject, subject.column(mark.column)))
    case 'missing':
      return `${await cellOf(subject, subject.column(mark.column))} IS NULL`
    case 'present':
      return `${subject.column(mark.column).sql} IS NOT NULL`
    case 'odd':
      return among((await oddCells(subject, subject.column(mark.column))).from)
  }
  const key = mark.columns?.map((name) => subject.column(name))
  const columns = key ?? subject.dataColumns
  const names = columns.map(({ sql }) => sql)
  if (mark.kind === 'alike' && key) {
    const row = `row(${names})`
    return `${row} IS NOT DISTINCT FROM (SELECT ${row} FROM ${subject.from} WHERE ${ROW} = ${wholeNumber(mark.position)})`
  }
  const repeats = await (key ? findRepeats(subject, key, hasKey(key)) : equalRows(subject))
  if (!repeats) return 'false'
  const { from } = await repeats.members()
  if (mark.kind === 'alike') return among(`${from} WHERE first = ${wholeNumber(mark.position)}`)
  return {
    where: among(from),
    order: [...names.slice(0, ORDERING_COLUMNS), `hash(${names.slice(0, HASHED_COLUMNS)})`],
  }
}

export async function markedRows(
  subject: Subject,
  { revision, mark }: { revision: string; mark: CheckMark },
): Promise<Subset> {
  if (revision !== subject.dataset.revision)
    throw new SluiceError('changed', 'The dataset has been read again since it was checked.', {
      advice: 'Open these rows from Checks again.',
    })
  const rows = await rowsOf(subject, mark)
  return typeof rows === 'string' ? { where: rows } : rows
}
