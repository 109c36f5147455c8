import { unpackingTasks } from '../bytes/unpackers.ts'
import { encodeChunk } from '../ingest/encode-chunk.ts'
import { encodeSmallFiles } from '../ingest/small-files.ts'

/** The functions that a pool can run on a worker thread. */
export const tasks = {
  ...unpackingTasks,
  encodeChunk,
  encodeSmallFiles,
}
