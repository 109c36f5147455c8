import { SluiceError } from '../../../contract/errors.ts'
import { between, cut, ROW } from '../../query/sql.ts'
import { counted, formatCount } from '../../text/words.ts'
import type { Check } from './fit.ts'
import { aggregated, type GivenColumn, type Rows } from './rows.ts'

const SHOWN_CHARACTERS = 60
const LISTED_COLUMNS = 5

export interface Checked {
  given: GivenColumn
  /** Each reason is a whole clause. */
  checks: Check[]
}

/** A column's values that fail its first failing check. */
export interface Misfit extends Check {
  given: GivenColumn
  count: number
  /** From 0. */
  firstRow: number
}

export async function findMisfits(rows: Rows, columns: Checked[]): Promise<Misfit[]> {
  const all = columns.flatMap(({ given, checks }) => checks.map((check) => ({ ...check, given })))
  const firsts = await aggregated(
    rows,
    all.map(({ fails }) => `min(CASE WHEN ${fails} THEN ${ROW} END)`),
  )
  const found = new Map<GivenColumn, Omit<Misfit, 'count'>>()
  for (const [index, check] of all.entries())
    if (firsts[index] !== null && !found.has(check.given))
      found.set(check.given, { ...check, firstRow: Number(firsts[index]) })
  const misfits = [...found.values()]
  const counts = await aggregated(
    rows,
    misfits.map(({ fails }) => `count(CASE WHEN ${fails} THEN 1 END)`),
  )
  return misfits.map((misfit, index) => ({ ...misfit, count: Number(counts[index]) }))
}

/** What follows the column's name. */
export async function misfitWords(
  { database, from, signal }: Rows,
  { given, count, firstRow, reason }: Misfit,
): Promise<string> {
  const [[text]] = await database.rows(
    `SELECT ${cut(given.text, SHOWN_CHARACTERS)} FROM ${from} WHERE ${between(firstRow, 1)}`,
    signal,
  )
  const value = text === null ? 'no value' : `“${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"')}”`
  const more = count > 1 ? ` (and in ${formatCount(count - 1)} more)` : ''
  return `has ${value} in row ${formatCount(firstRow + 1)}${more}, but ${reason}`
}

export async function refusalOf(rows: Rows, misfits: Misfit[]): Promise<SluiceError> {
  const sentences = []
  for (const misfit of misfits.slice(0, LISTED_COLUMNS))
    sentences.push(`“${misfit.given.name}” ${await misfitWords(rows, misfit)}.`)
  if (misfits.length > LISTED_COLUMNS)
    sentences.push(`So it is with ${counted(misfits.length - LISTED_COLUMNS, 'more column')}.`)
  return new SluiceError('misfit', sentences.join(' '), {
    advice: 'Nothing was loaded. Change those values, or leave out their rows or columns, with steps.',
  })
}
