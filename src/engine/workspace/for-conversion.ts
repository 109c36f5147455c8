import { mkdirSync } from 'node:fs'
import { checkCatalog } from './catalog.ts'
import { freeBytes } from './disk.ts'
import { tidyKept } from './kept.ts'
import { removeStaging, ScratchFolders } from './scratch.ts'

/** The little that converting files uses of a workspace, which is quicker to open than the whole. */
export interface ConversionSpace {
  /** Where finished files are kept for another try. */
  home?: string
  scratch: { create(staging: string): unknown; remove(staging: string): void }
}

const MIN_FREE_BYTES = 1 << 20
const UNLISTED: ConversionSpace = {
  scratch: { create: (staging) => mkdirSync(staging), remove: removeStaging },
}

/** Files can be converted without a workspace, so one that is full, read-only or too new is left alone. */
export function openConversionSpace(home: string): ConversionSpace {
  try {
    checkCatalog(home)
    const scratch = new ScratchFolders(home)
    scratch.removeAbandonedStaging()
    // Shows that it can be written to.
    scratch.remove(scratch.create())
    if (freeBytes(home) < MIN_FREE_BYTES) return UNLISTED
    tidyKept(home)
    return { home, scratch }
  } catch {
    return UNLISTED
  }
}
