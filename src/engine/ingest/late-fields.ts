// A field that is first seen late has no chunk in the row groups before. Its chunk there cannot just say "missing":
// it must agree with the other fields on which structs are there and how long the lists are. So it is made from theirs.

import { type Nesting, nestingOfRows, newLevels, repeats } from '../columns/nesting.ts'
import { absentChunk, type ColumnChunk } from '../formats/parquet/column-chunk.ts'
import { bitWidth } from '../formats/parquet/hybrid.ts'
import { readHybrid } from '../formats/parquet/read-hybrid.ts'
import { pagesOf } from '../formats/parquet/read-pages.ts'
import { chunkAt, type EncodedGroup } from '../formats/parquet/row-group.ts'
import type { ParquetFile } from '../formats/parquet/write.ts'
import type { FinalColumn } from './findings.ts'
import type { Group } from './lot.ts'
import { LEVEL_BREAK } from './naming.ts'

type Levels = Pick<Nesting, 'count' | 'repetitions' | 'definitions'>

const listDepthIn = (ids: string[]): number => ids.filter(repeats).length

/** The first `shared` of the levels `ids` of the chunk `key`. */
function sharedLevels({ bytes, chunks }: EncodedGroup, key: string, ids: string[], shared: number): Levels {
  const { start, bytes: length, dictionaryBytes } = chunkAt(chunks, chunks.keys.indexOf(key))
  const data = Buffer.from(bytes.buffer, bytes.byteOffset + start + dictionaryBytes, length - dictionaryBytes)
  const [page] = pagesOf(data, 'ZSTD', { repetitions: listDepthIn(ids) > 0, definitions: true })
  const [theirRepetitions, theirDefinitions] = [new Uint8Array(page.count), new Uint8Array(page.count)]
  readHybrid(page.repetitions, bitWidth(listDepthIn(ids)), theirRepetitions)
  readHybrid(page.definitions, bitWidth(ids.length), theirDefinitions)

  const listDepth = listDepthIn(ids.slice(0, shared))
  const [repetitions, definitions] = [newLevels(page.count), newLevels(page.count)]
  let count = 0
  for (let at = 0; at < page.count; at++) {
    if (theirRepetitions[at] > listDepth) continue
    repetitions[count] = theirRepetitions[at]
    definitions[count++] = Math.min(shared, theirDefinitions[at])
  }
  return { count, repetitions, definitions }
}

async function chunksFor(
  { stored, written }: Group,
  late: FinalColumn[],
  file: ParquetFile,
): Promise<Map<string, ColumnChunk>> {
  const holders = new Map<string, { key: string; ids: string[] }>()
  for (const [key, { levels }] of written) {
    const ids = levels.split(LEVEL_BREAK)
    for (const id of ids) holders.set(id, { key, ids })
  }
  let group: EncodedGroup | undefined
  const levelsById = new Map<string | undefined, Levels>([[undefined, nestingOfRows(stored.rowCount)]])
  const alike = new Map<string, ColumnChunk>()
  const chunks = new Map<string, ColumnChunk>()
  for (const { key, levels } of late) {
    const ids = levels.split(LEVEL_BREAK)
    const shared = ids.findLastIndex((id) => holders.has(id)) + 1
    const id = ids[shared - 1]
    if (!levelsById.has(id)) {
      const holder = holders.get(id)!
      levelsById.set(
        id,
        sharedLevels((group ??= await file.readBack(stored)), holder.key, holder.ids, shared),
      )
    }
    const nesting = { ...levelsById.get(id)!, slots: 0, depth: ids.length - 1, listDepth: listDepthIn(ids) }
    const kind = [id, nesting.depth, nesting.listDepth].join(LEVEL_BREAK)
    if (!alike.has(kind)) alike.set(kind, absentChunk(nesting))
    chunks.set(key, alike.get(kind)!)
  }
  return chunks
}

/** For each of the file's row groups, by key: the chunks that it lacks of the leaves within structs and lists. */
export async function lateFields(
  groups: Group[],
  leaves: FinalColumn[],
  file: ParquetFile,
): Promise<Map<string, ColumnChunk>[]> {
  const inner = leaves.filter(({ path }) => path && path.length > 1)
  const chunks = []
  for (const group of groups) {
    const late = inner.filter(({ key }) => !group.written.has(key))
    chunks.push(late.length > 0 ? await chunksFor(group, late, file) : new Map())
  }
  return chunks
}
