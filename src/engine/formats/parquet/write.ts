import { type FileHandle, open } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { EarlyFlush } from '../../workspace/early-flush.ts'
import { type ColumnChunk, missingChunk } from './column-chunk.ts'
import { chunkAt, type ChunkList, type EncodedGroup, GroupWriter, type ListedChunk } from './row-group.ts'
import { type Leaf, schemaOf } from './schema.ts'
import { encodeFooter, type FooterGroup } from './write-footer.ts'

export const MAGIC = Buffer.from('PAR1')

export interface StoredGroup extends Omit<EncodedGroup, 'bytes'> {
  offset: number
  length: number
}

/** Where the chunks of a column of values come from. */
export interface LeafSource {
  /** As in `ChunkList.keys`. */
  key?: string
  /** For a column that no row group holds. Groups count from 0. */
  chunkFor?(group: number): ColumnChunk
}

function placed(chunks: ChunkList, place: number, offset: number): ListedChunk {
  const chunk = chunkAt(chunks, place)
  chunk.start += offset
  return chunk
}

/** For each source, the place of its chunk among `keys`, or -1. */
function placesOf(sources: LeafSource[], keys: string[]): Int32Array {
  const places = new Map<string | undefined, number>(keys.map((key, place) => [key, place]))
  return Int32Array.from(sources, ({ key }) => places.get(key) ?? -1)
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
    // Most groups have the same keys, which are then held once.
    const keys = this.groups.at(-1)?.chunks.keys
    if (keys && isDeepStrictEqual(keys, chunks.keys)) chunks = { ...chunks, keys }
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
    const schema = schemaOf(fields)
    const { leaves } = schema
    const columns = sources ?? leaves.map((_, index): LeafSource => ({ key: String(index) }))
    const placesByKeys = new Map<string[], Int32Array>()
    // A column first seen late is missing from all the row groups before.
    const filling = new GroupWriter()
    const filled = this.groups.map(({ rowCount, chunks }, group) => {
      const places = placesByKeys.get(chunks.keys) ?? placesOf(columns, chunks.keys)
      placesByKeys.set(chunks.keys, places)
      const firstFiller = filling.count
      for (let leaf = places.indexOf(-1); leaf >= 0; leaf = places.indexOf(-1, leaf + 1)) {
        const { path, maxRepetition } = leaves[leaf]
        const chunk = columns[leaf].chunkFor?.(group) ?? missingChunk(rowCount, maxRepetition)
        filling.add('', path.at(-1) as Leaf, chunk)
      }
      return { places, firstFiller }
    })
    const fillers = filling.finish(0)
    const groups = this.groups.map(({ rowCount, chunks, offset }, group): FooterGroup => ({
      rowCount,
      chunks: () => {
        let filler = filled[group].firstFiller
        return Array.from(filled[group].places, (place) =>
          place < 0 ? placed(fillers.chunks, filler++, this.length) : placed(chunks, place, offset),
        )
      },
    }))
    await this.write(Buffer.concat([fillers.bytes, encodeFooter(schema, groups), MAGIC]))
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
