import { type FileHandle, open } from 'node:fs/promises'
import type { ColumnChunk as ChunkMetadata, RowGroup, SchemaElement } from 'hyparquet'
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js'
import { writeMetadata } from 'hyparquet-writer/src/metadata.js'
import type { Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { EarlyFlush } from '../../workspace/early-flush.ts'
import { type ChunkFacts, type ColumnChunk, missingChunk } from './column-chunk.ts'
import { schemaOf, ZONES_KEY } from './schema.ts'

export const MAGIC = Buffer.from('PAR1')

export interface EncodedGroup {
  rowCount: number
  /** The chunks' bytes, in their order. */
  bytes: Uint8Array
  chunks: Map<string, ChunkFacts>
}

export interface StoredGroup extends Omit<EncodedGroup, 'bytes'> {
  offset: number
  length: number
}

/** Where the chunks of a column of values come from. */
export interface LeafSource {
  /** As in `EncodedGroup.chunks`. */
  key?: string
  /** For a column that no row group holds. Groups count from 0. */
  chunkFor?(group: number): ColumnChunk
}

function chunkMetadata(path: SchemaElement[], offset: number, facts: ChunkFacts): ChunkMetadata {
  const { dictionaryBytes } = facts
  return {
    file_offset: 0n,
    meta_data: {
      type: path.at(-1)!.type!,
      path_in_schema: path.map(({ name }) => name),
      codec: 'ZSTD',
      encodings: dictionaryBytes ? ['PLAIN', 'RLE', facts.encoding] : ['RLE', facts.encoding],
      num_values: BigInt(facts.levelCount),
      total_uncompressed_size: BigInt(facts.unpackedBytes),
      total_compressed_size: BigInt(facts.bytes),
      dictionary_page_offset: dictionaryBytes ? BigInt(offset) : undefined,
      data_page_offset: BigInt(offset + dictionaryBytes),
      statistics: { ...facts.bounds, null_count: BigInt(facts.nullCount) },
    },
  }
}

/** Strings row groups together. Names and types come last, in the footer, so they can wait for the last row. */
export class ParquetFile {
  private readonly handle: FileHandle
  private readonly flush: EarlyFlush
  private readonly groups: StoredGroup[] = []
  private length = 0

  private constructor(handle: FileHandle, path: string) {
    this.flush = new EarlyFlush(path)
    this.handle = handle
  }

  static async create(path: string): Promise<ParquetFile> {
    const file = new ParquetFile(await open(path, 'wx+'), path)
    await file.write(MAGIC)
    return file
  }

  /** Only for `readBack`. */
  static async openToRead(path: string): Promise<ParquetFile> {
    return new ParquetFile(await open(path), path)
  }

  async append({ bytes, rowCount, chunks }: EncodedGroup): Promise<StoredGroup> {
    const group = { rowCount, chunks, offset: await this.write(bytes), length: bytes.length }
    this.groups.push(group)
    return group
  }

  async readBack({ offset, length, rowCount, chunks }: StoredGroup): Promise<EncodedGroup> {
    const bytes = Buffer.allocUnsafeSlow(length)
    const { bytesRead } = await this.handle.read(bytes, 0, length, offset)
    if (bytesRead < length) {
      throw new SluiceError('damaged', 'The stored table is cut short.', {
        advice: 'Remove it from the workspace, and open it again.',
      })
    }
    return { bytes, rowCount, chunks }
  }

  /** `sources` has one for each leaf, depth first. Without it, a chunk's key is the number of its leaf. */
  async finish(fields: Field[], sources?: LeafSource[]): Promise<void> {
    const { elements, leaves } = schemaOf(fields)
    const columns = sources ?? leaves.map((_, index): LeafSource => ({ key: String(index) }))
    const paths = leaves.map(({ path }) => path)
    const zones = leaves.flatMap(({ type }, index) =>
      type.kind === 'timestamp' && type.zone && type.zone !== 'UTC' ? [[index, type.zone]] : [],
    )
    // A column first seen late is missing from all the row groups before.
    const fillers: Uint8Array[] = []
    let fillerOffset = this.length
    const rowGroups = this.groups.map(({ rowCount, chunks, offset }, group): RowGroup => {
      const offsets = new Map<string, number>()
      for (const [key, facts] of chunks) offsets.set(key, (offset += facts.bytes) - facts.bytes)
      const metadata = columns.map(({ key, chunkFor }, index) => {
        if (key !== undefined && chunks.has(key))
          return chunkMetadata(paths[index], offsets.get(key)!, chunks.get(key)!)
        const { parts, facts } = chunkFor?.(group) ?? missingChunk(rowCount, leaves[index].maxRepetition)
        fillers.push(...parts)
        return chunkMetadata(paths[index], (fillerOffset += facts.bytes) - facts.bytes, facts)
      })
      const size = metadata.reduce((sum, { meta_data }) => sum + meta_data!.total_uncompressed_size, 0n)
      return { columns: metadata, num_rows: BigInt(rowCount), total_byte_size: size }
    })
    const footer = new ByteWriter()
    writeMetadata(footer, {
      version: 1,
      created_by: 'Sluice',
      schema: elements,
      key_value_metadata:
        zones.length > 0 ? [{ key: ZONES_KEY, value: JSON.stringify(Object.fromEntries(zones)) }] : undefined,
      num_rows: rowGroups.reduce((sum, group) => sum + group.num_rows, 0n),
      row_groups: rowGroups,
      metadata_length: 0,
    })
    await this.write(Buffer.concat([...fillers, footer.getBytes(), MAGIC]))
    await this.flush.settle()
  }

  close(): Promise<void> {
    return this.handle.close()
  }

  private async write(bytes: Uint8Array): Promise<number> {
    await this.handle.writeFile(bytes)
    this.flush.wrote(bytes.length)
    return (this.length += bytes.length) - bytes.length
  }
}
