import { existsSync } from 'node:fs'
import { resolve } from 'node:path'

const root = resolve(import.meta.dirname, '../../shared/data')

/** Real files live beside the checkout. Tests that need them skip with this reason when they are absent. */
export const noSharedData = existsSync(root) ? false : 'the real files in ../shared/data are absent'

export const sharedData = (...parts) => resolve(root, ...parts)
