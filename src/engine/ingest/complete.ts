import type { ReadOptions } from '../../contract/recipe.ts'
import type { ColumnChunk } from '../formats/parquet/column-chunk.ts'
import { chunkOfRuns } from '../formats/parquet/runs.ts'
import type { LeafSource, ParquetFile } from '../formats/parquet/write.ts'
import { TEXT_FORMATS, type TextFormatName } from '../formats/table.ts'
import { type FileColumn, storedValue } from './file-columns.ts'
import { type FinalColumn, isCurrent, namesOf } from './findings.ts'
import { lateFields } from './late-fields.ts'
import type { Group, Lot } from './lot.ts'
import { levelsOf } from './naming.ts'
import { fieldOf, leavesOf } from './structs.ts'
import type { Verdict } from './verdict.ts'

/** As much of a verdict as it takes to write rows by it. */
export type Shape = Pick<Verdict, 'known' | 'layout' | 'columns'>

/** The row groups that disagree with the final columns, each with those that it disagrees on. */
export function findStale(
  groups: Group[],
  { known, layout, columns }: Shape,
  options: ReadOptions,
): Map<Group, FinalColumn[]> {
  const format = layout.format as TextFormatName
  const leaves = leavesOf(columns)
  const named = namesOf(known, format, options)
  const keys = new Set(named.keys())
  // Also a leaf that is not in the table may lend its levels to one that is.
  const isReshaped = (key: string, levels: string): boolean =>
    keys.has(key)
      ? Boolean(named.get(key)!.path) && levelsOf(named.get(key)!) !== levels
      : Boolean(TEXT_FORMATS[format].isSuperseded?.(key, keys))
  const stale = new Map<Group, FinalColumn[]>()
  for (const [written, alike] of Map.groupBy(groups, (group) => group.written)) {
    const hasOtherShape = written.entries().some(([key, { levels }]) => isReshaped(key, levels))
    const outdated = leaves.filter((leaf) =>
      written.has(leaf.key) ? !isCurrent(written.get(leaf.key)!, leaf) : hasOtherShape && leaf.whyJson,
    )
    if (hasOtherShape || outdated.length > 0) for (const group of alike) stale.set(group, outdated)
  }
  return stale
}

function leafSources(
  leaves: FinalColumn[],
  late: Map<string, ColumnChunk>[],
  added: FileColumn[],
  lots: Lot[],
): LeafSource[] {
  let next = 0
  const shares = lots.flatMap(({ files, groups }) => {
    const first = (next += files.length) - files.length
    return groups.map(({ stored }) =>
      files.map(({ kept }, index) => ({
        place: first + index,
        count: files.length > 1 ? kept : stored.rowCount,
      })),
    )
  })
  return [
    ...leaves.map(({ key, path = [] }) => ({
      key,
      chunkFor: path.length > 1 ? (group: number) => late[group].get(key)! : undefined,
    })),
    ...added.map(({ column: { type }, texts }) => ({
      chunkFor: (group: number) =>
        chunkOfRuns(
          type,
          shares[group].map(({ place, count }) => ({ value: storedValue(texts[place], type), count })),
        ),
    })),
  ]
}

/** For a file that holds the lots' row groups, none of them stale: adds what they lack, and the footer. */
export async function completeFile(
  file: ParquetFile,
  lots: Lot[],
  columns: FinalColumn[],
  added: FileColumn[],
): Promise<void> {
  const [leaves, groups] = [leavesOf(columns), lots.flatMap((lot) => lot.groups)]
  const late = await lateFields(groups, leaves, file)
  await file.finish([...columns, ...added].map(fieldOf), leafSources(leaves, late, added, lots))
}
