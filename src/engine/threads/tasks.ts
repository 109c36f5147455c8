import { decodeBzip2Block } from '../bytes/bzip2/block.ts'
import { encodeChunk } from '../ingest/encode-chunk.ts'
import { encodeSmallFiles } from '../ingest/small-files.ts'

/** The functions that a pool can run on a worker thread. */
export const tasks = {
  decodeBzip2Block,
  encodeChunk,
  encodeSmallFiles,
}
