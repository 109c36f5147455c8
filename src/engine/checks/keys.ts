import type { DuckDBValue } from '@duckdb/node-api'
import { repeatsOfKey, type Tally } from './repeats.ts'
import type { CheckedColumn, Subject } from './subject.ts'

const OWN_KEY = /^(id|key|pk|uuid|guid|row ?id)$/
const KEY_WORD = /(\b(id|key|uuid|guid|code|no|nr|num|number|sku)|(user|order|item|row)id)$/
/** Integers in a range up to this are counted with a bit for each, which is far quicker than grouping them. */
const MAX_BITMAP = 2 ** 28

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

/** `span` is of a column of integers, and `distinct` is known where it comes cheap. */
async function countsOf(
  subject: Subject,
  { sql, type, sourceName }: CheckedColumn,
): Promise<{ count: number; span?: number; distinct?: number }> {
  const profile = subject.profile(sourceName)
  const query = async (figures: string): Promise<DuckDBValue[]> =>
    (await subject.rows(`FROM ${(await subject.stashed(`SELECT ${figures} FROM ${subject.from}`)).from}`))[0]
  const isInteger = type.kind === 'integer'
  const [count, min, max] = profile
    ? [subject.rowCount - profile.nulls, profile.min, profile.max]
    : await query(`count(${sql})${isInteger ? `, min(${sql}), max(${sql})` : ''}`)
  const span = isInteger && min !== null ? Number(BigInt(String(max)) - BigInt(String(min))) + 1 : undefined
  if (profile || !span || span > MAX_BITMAP)
    return { count: Number(count), span, distinct: profile?.distinct }
  const [distinct] = await query(
    `bit_count(bitstring_agg((${sql}::HUGEINT - (${min}))::INTEGER, 0, ${span}))`,
  )
  return { count: Number(count), span, distinct: Number(distinct) }
}

/** A column that seems meant to be a key. */
export interface LikelyKey {
  column: CheckedColumn
  /** In how many rows it has no value. */
  nulls: number
  /** Absent if no value repeats. */
  repeats?: Tally
}

async function asKey(subject: Subject, column: CheckedColumn): Promise<LikelyKey | undefined> {
  const tolerance = toleranceOf(column, column === subject.columns[0])
  if (!tolerance) return undefined
  const { count, span, distinct } = await countsOf(subject, column)
  const nulls = subject.rowCount - count
  const isKey = (extra: number): boolean =>
    nulls + extra <= subject.rowCount * tolerance.share &&
    !(span && extra > 0 && !tolerance.isOwn && repeatsByChance(extra, count, span))
  if (!isKey(count - (distinct ?? count))) return undefined
  const repeats = distinct === count ? undefined : await repeatsOfKey(subject, [column])
  if (!repeats?.extra) return { column, nulls }
  return isKey(repeats.extra) ? { column, nulls, repeats } : undefined
}

export async function* likelyKeys(subject: Subject): AsyncGenerator<LikelyKey> {
  for (const column of subject.rowCount > 1 ? subject.columns : []) {
    const key = await asKey(subject, column)
    if (key) yield key
  }
}
