import type { Anatomy, ChunkAnatomy, GroupAnatomy } from '../../contract/anatomy.ts'
import type { ColumnType } from '../../contract/columns.ts'
import { columnTypeOf, type DataType } from '../../contract/data-type.ts'
import { SluiceError } from '../../contract/errors.ts'
import { type Amount, groupsCalled, hasBounds, type Skipping } from '../../contract/inspect.ts'
import type { Filter } from '../../contract/view.ts'
import { distinctNames } from '../columns/names.ts'
import { formatCount } from '../text/words.ts'
import { conditionOf, type Condition } from './conditions.ts'
import { keyOf } from './keys.ts'

// A group is ruled out only by proof. Whatever is in doubt is read, and the result says why.

/** A column of a table, with the filters on it. */
export interface FilteredColumn {
  name: string
  sourceName: string
  filters: Filter[]
  /** As the table has it, if that can differ from the file's. */
  type?: ColumnType
  /** Its values are not simply the file's. */
  isChanged?: boolean
  /** The table has other files, which may have widened it. */
  isMerged?: boolean
}

function isSameType(stored: DataType, { type, isMerged }: FilteredColumn): boolean {
  if (!type) return true
  if (isMerged && stored.kind === 'float' && stored.bits === 32) return false
  const [one, other] = [columnTypeOf(stored), type].map(
    ({ kind, listDepth = 0 }) => `${kind === 'decimal' ? 'integer' : kind} ${listDepth}`,
  )
  return one === other
}

/** The column's place in the file, or else why its statistics say nothing about the table. */
function placeOf({ columns, schema }: Anatomy, filtered: FilteredColumn): number | string {
  const names = schema.map(({ name }) => name)
  const place = columns.findIndex(({ path }) => path[0] === filtered.sourceName)
  if (distinctNames(names).some((name, index) => name !== names[index]))
    return 'The file has columns of the same name, so it is not certain which one this is.'
  if (place < 0) return 'The file has no column of this name.'
  const { path, type } = columns[place]
  if (path.length > 1) return 'The file keeps statistics only for the parts of a nested column.'
  if (filtered.isChanged || !isSameType(type, filtered))
    return 'Its values are changed on reading, so the statistics in the file do not describe them.'
  return type.kind === 'null' ? 'It has no type, and so no statistics.' : place
}

type Verdict = 'out' | 'in' | 'unknown' | 'nan'

function judge(conditions: Condition[], type: DataType, chunk: ChunkAnatomy, rows: number): Verdict {
  const all = (test: (condition: Condition) => boolean): boolean => conditions.every(test)
  if (rows === 0) return 'out'
  if (chunk.nulls !== 0 && all(({ takesNull }) => takesNull)) return chunk.nulls === null ? 'unknown' : 'in'
  if (chunk.nulls === rows || !all(({ takesValues }) => takesValues)) return 'out'
  const ranges = conditions.flatMap(({ takesSomeOf }) => takesSomeOf ?? [])
  if (ranges.length === 0) return 'in'
  const [min, max] = [chunk.min, chunk.max].map((bound) => (bound === null ? undefined : keyOf(type, bound)))
  if (min === undefined || max === undefined || min > max) return 'unknown'
  if (ranges.every((takesSomeOf) => takesSomeOf(min, max))) return 'in'
  if (type.kind !== 'float' || chunk.nans === 0 || !all(({ takesNan }) => takesNan)) return 'out'
  return chunk.nans ? 'in' : 'nan'
}

function judgeColumn(
  anatomy: Anatomy,
  filtered: FilteredColumn,
): Skipping['filtered'][0] & { verdicts: Verdict[] } {
  const { name, filters } = filtered
  const place = placeOf(anatomy, filtered)
  if (typeof place === 'string') return { name, column: null, groups: 0, limits: [place], verdicts: [] }
  const column = anatomy.columns[place]
  const conditions = filters.map((filter) =>
    conditionOf(filter, column, filtered.type ?? columnTypeOf(column.type)),
  )
  const verdicts = anatomy.groups.map(({ chunks, rows }) =>
    judge(conditions, column.type, chunks[place], rows!),
  )
  const count = (verdict: Verdict): number => verdicts.filter((other) => other === verdict).length
  const some = (verdict: Verdict, sentence: (groups: string) => string): string[] => {
    const found = count(verdict)
    return found ? [sentence(`${formatCount(found)} ${groupsCalled(anatomy.groupNoun, found)}`)] : []
  }
  const limits = [
    ...conditions.flatMap(({ limit }) => limit ?? []),
    ...some('unknown', (groups) => `Its statistics are missing or cannot be trusted in ${groups}.`),
    ...some(
      'nan',
      (groups) =>
        `NaN would pass, and the file does not say whether there is any. Otherwise ${groups} more could be skipped.`,
    ),
  ]
  return { name, column: place, groups: count('out'), limits: [...new Set(limits)], verdicts }
}

function amountOf(groups: GroupAnatomy[]): Amount {
  return {
    groups: groups.length,
    rows: groups.reduce((sum, { rows }) => sum + rows!, 0),
    bytes: groups.reduce((sum, { bytes }) => sum + bytes, 0),
  }
}

export function skippingOf(anatomy: Anatomy, filtered: FilteredColumn[]): Skipping {
  if (!hasBounds(anatomy.format))
    throw new SluiceError('usage', 'Only Parquet and ORC keep the statistics by which a filter skips rows.')
  const judged = filtered.map((column) => judgeColumn(anatomy, column))
  const ruledOutBy = anatomy.groups.map((_, group) =>
    judged.findIndex(({ verdicts }) => verdicts[group] === 'out'),
  )
  return {
    all: amountOf(anatomy.groups),
    skipped: amountOf(anatomy.groups.filter((_, group) => ruledOutBy[group] >= 0)),
    ruledOutBy,
    filtered: judged.map(({ name, column, groups, limits }) => ({ name, column, groups, limits })),
  }
}
