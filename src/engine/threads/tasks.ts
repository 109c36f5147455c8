import { decodeBzip2Block } from '../bytes/bzip2/block.ts'
import { encodeChunk } from '../ingest/encode-chunk.ts'
import { encodeSmallFiles } from '../ingest/small-files.ts'

/** The functions that a pool can run on a worker thread. */
export const tasks = {
  decodeBzip2Block,
  encodeChunk,
  encodeSmallFiles,
}

export type TaskName = keyof typeof tasks
export type TaskInput<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0]
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof tasks)[Name]>>
