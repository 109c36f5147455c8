import { isNested, isText } from '../../contract/columns.ts'
import { anyOf } from '../query/relation.ts'
import { ROW, textForm } from '../query/sql.ts'
import type { Stashed } from '../query/stash.ts'
import { type CheckedColumn, inBatches, type Subject } from './subject.ts'

/** The length of a SHA-256 in hexadecimal, so that no shorter text can be taken for one. */
const DIGEST_LENGTH = 64

/** The sets of rows that are equal in some columns. */
export interface Repeats {
  /** For each set: the position of its `first` row, and its size `n`. */
  sets: Stashed
  /** For each row in a set: its `position`, and that of the set's `first`. */
  members(): Promise<Stashed>
}

/** What a column is compared by. Long texts go by their digest, so that whole articles need not be held in memory. */
function comparable(column: CheckedColumn): string {
  if (!isText(column) && !isNested(column.type)) return column.sql
  const text = textForm(column.sql, column.type)
  return `CASE WHEN strlen(${text}) >= ${DIGEST_LENGTH} THEN sha256(${text}) ELSE ${text} END`
}

/** Groups `rows`, which have a `position`, by their columns named in `keys`. */
async function grouped(subject: Subject, rows: string, keys: string[]): Promise<Repeats> {
  const sets = await subject.stashed(
    `SELECT ${keys}, min(position) AS first, count(*) AS n FROM (${rows}) GROUP BY ${keys} HAVING n > 1`,
  )
  const same = keys.map((key) => `source.${key} IS NOT DISTINCT FROM sets.${key}`).join(' AND ')
  const members = `SELECT position, first FROM (${rows}) AS source JOIN ${sets.from} AS sets ON ${same}`
  return { sets, members: () => subject.stashed(members) }
}

/**
 * Finds equal rows among those for which `where` holds. A hash only picks the suspects, whose values are then compared
 * a batch of columns at a time, so that neither a table's length nor its width has to fit in memory.
 */
export async function findRepeats(
  subject: Subject,
  columns: CheckedColumn[],
  where = 'true',
): Promise<Repeats> {
  const [first, ...rest] = inBatches(columns)
  const values = (batch: CheckedColumn[]): string[] =>
    batch.map((column) => `${comparable(column)} AS k${column.sql}`)
  const keys = (batch: CheckedColumn[]): string[] => batch.map(({ sql }) => `k${sql}`)
  let suspects = where
  if (columns.length > 1) {
    const hash = `hash(${first.map(({ sql }) => sql)})`
    const hashes = await subject.stashed(
      `SELECT ${hash} AS h FROM ${subject.from} WHERE ${where} GROUP BY h HAVING count(*) > 1`,
    )
    suspects = hashes.rowCount > 0 ? `(${where}) AND ${hash} IN (SELECT h FROM ${hashes.from})` : 'false'
  }
  const rows = `SELECT ${ROW} AS position, ${values(first)} FROM ${subject.from} WHERE ${suspects}`
  let repeats = await grouped(subject, rows, keys(first))
  for (const batch of rest) {
    if (repeats.sets.rowCount === 0) break
    const equalSoFar = `SELECT position, first AS so_far, ${values(batch)}
      FROM (SELECT ${ROW} AS position, ${batch.map(({ sql }) => sql)} FROM ${subject.from})
      JOIN ${(await repeats.members()).from} USING (position)`
    repeats = await grouped(subject, equalSoFar, ['so_far', ...keys(batch)])
  }
  return repeats
}

/** A row with no value in any column of a key has no key, and so repeats none. */
export const hasKey = (columns: CheckedColumn[]): string =>
  anyOf(columns.map(({ sql }) => `${sql} IS NOT NULL`))

export interface Tally extends Repeats {
  /** In all sets. */
  rows: number
  /** Past the first of each set. */
  extra: number
}

export async function tally(subject: Subject, repeats: Repeats): Promise<Tally> {
  const [rows] = await subject.numbers(`SELECT coalesce(sum(n), 0) FROM ${repeats.sets.from}`)
  return { ...repeats, rows, extra: rows - repeats.sets.rowCount }
}

export const repeatsOfKey = async (subject: Subject, key: CheckedColumn[]): Promise<Tally> =>
  tally(subject, await findRepeats(subject, key, hasKey(key)))
