import type { Anatomy } from '../../../contract/anatomy.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { storedArrangement } from './arrangement.ts'
import { readHeader, spansOf } from './container.ts'

export async function describe(file: SeekableFile): Promise<Anatomy> {
  const header = readHeader(file)
  const { version, codec, hasBlocks, metadata, keyClass, valueClass } = header
  // Without blocks, only reading every record would count them.
  const blocks = hasBlocks ? [...spansOf(file, header, 1, 1)] : []
  return {
    format: 'sequencefile',
    version: `${version}, ${hasBlocks ? 'block-compressed' : codec ? 'record-compressed' : 'not compressed'}`,
    writer: storedArrangement(header) && 'Sluice',
    codecs: codec ? [codec] : [],
    bytes: file.size,
    rows: hasBlocks ? blocks.reduce((sum, { rows }) => sum + rows, 0) : null,
    metadata,
    schema: [
      { name: 'key', declared: keyClass, children: [] },
      { name: 'value', declared: valueClass, children: [] },
    ],
    columns: [],
    groupNoun: 'block',
    groups: blocks.map(({ start, end, rows }) => ({ offset: start, bytes: end - start, rows, chunks: [] })),
  }
}
