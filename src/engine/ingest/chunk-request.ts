import type { ReadOptions } from '../../contract/recipe.ts'
import type { ChunkRequest, Knowledge } from './scanned-chunk.ts'
import { scannedEncoding, type TextSource } from './text-source.ts'

export function chunkRequest(
  source: TextSource,
  { bytes, isLast, state }: Pick<ChunkRequest, 'bytes' | 'isLast' | 'state'>,
  options: ReadOptions,
  known: Knowledge,
): ChunkRequest {
  const { plan, lineEnd, dotIsDecimal } = source.probe
  const encoding = source.encoding && scannedEncoding(source)
  return {
    bytes,
    isLast,
    state,
    format: source.format,
    plan,
    lineEnd,
    dotIsDecimal,
    encoding,
    options: { columns: options.columns, nested: options.nested },
    known,
  }
}
