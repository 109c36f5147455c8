import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { folderBytes, freeBytes } from './disk.ts'
import { isLocked } from './lock.ts'
import { ageOf, DAY_MS, ifPossible, namesIn, removeAll } from './scratch.ts'

/** What an interrupted job had finished is kept so long, and for so many reads. */
export const KEPT_MS = 7 * DAY_MS
const MAX_KEPT_READS = 5
/** A folder this young may be just about to be locked. */
const SETTLING_MS = 10_000

/** In the folder of a read. */
export const KEPT_LOCK = 'lock'
export const KEPT_JOURNAL = 'journal'

export const keptFolder = (home: string): string => join(home, 'resume')
export const keptReadsFolder = (home: string): string => join(keptFolder(home), 'reads')
export const receiptsFolder = (home: string): string => join(keptFolder(home), 'receipts')

const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name))

/** The folders of the reads that no job is adding to, the latest first. */
export function keptReads(home: string): string[] {
  return pathsIn(keptReadsFolder(home))
    .filter((folder) => existsSync(join(folder, KEPT_JOURNAL)) || ageOf(folder) > SETTLING_MS)
    .filter((folder) => !isLocked(join(folder, KEPT_LOCK)))
    .map((folder) => ({ folder, age: ageOf(join(folder, KEPT_JOURNAL)) }))
    .sort((a, b) => a.age - b.age)
    .map(({ folder }) => folder)
}

export function discard(folders: string[] = []): void {
  for (const folder of folders) ifPossible(() => removeAll(folder))
}

/** Beside the latest read, the others never take more room than they leave free. */
export function tidyKept(home: string): void {
  ifPossible(() => {
    const reads = keptReads(home)
    const isWorthKeeping = (folder: string): boolean =>
      existsSync(join(folder, KEPT_JOURNAL)) && ageOf(join(folder, KEPT_JOURNAL)) < KEPT_MS
    const kept = reads.filter(isWorthKeeping).slice(0, MAX_KEPT_READS)
    let room = kept.length > 1 ? freeBytes(home) : 0
    const fitting = kept.filter((folder, place) => place === 0 || (room -= folderBytes(folder)) > 0)
    discard(reads.filter((folder) => !fitting.includes(folder)))
    discard(pathsIn(receiptsFolder(home)).filter((folder) => ageOf(folder) > KEPT_MS))
  })
}
