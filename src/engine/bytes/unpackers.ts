import { inlinePoolOf } from '../threads/inline-pool.ts'
import type { Pool } from '../threads/pool.ts'
import { decodeBzip2Block } from './bzip2/block.ts'

export const unpackingTasks = { decodeBzip2Block }

/** What a source needs of a pool. */
export type Unpackers = Pool<typeof unpackingTasks>

/** For code that is on a worker thread already. */
export const inlineUnpackers: Unpackers = inlinePoolOf(async () => unpackingTasks)
