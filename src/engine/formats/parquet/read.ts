import type { ColumnMetaData, CompressionCodec, FileMetaData } from 'hyparquet'
import { parquetSchema } from 'hyparquet/src/metadata.js'
import type { TimeUnit } from '../../../contract/data-type.ts'
import { asDamage, damaged } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { type Allocate, allocateFresh, Recycled } from '../../vectors/recycled.ts'
import { type Batch, isText, presentCount } from '../../vectors/vector.ts'
import { BATCH_BYTES, BATCH_ROWS, type TypedSource } from '../typed-format.ts'
import { assembleVector, type DecodedLeaf } from './assemble.ts'
import { bitWidth } from './hybrid.ts'
import { readHybrid } from './read-hybrid.ts'
import { logicalValues } from './read-logical.ts'
import { hasLevels, mostInPages, pagesOf } from './read-pages.ts'
import { type Node, nodesOf } from './read-schema.ts'
import { valueReader } from './read-values.ts'
import { ZONES_KEY } from './schema.ts'

interface ChunkPlace {
  start: number
  length: number
  codec: CompressionCodec
  levelCount: number
  unpackedBytes: number
}

/** Some row groups, which are decoded as one batch. */
export interface ParquetSlice {
  firstGroup: number
  rowCount: number
  /** By group, then by leaf. */
  chunks: ChunkPlace[][]
  /** About what the batch takes in memory. */
  memory: number
}

/** Memory is reserved by it, so it is held to what the pages can hold. */
function unpackedBytesOf({ codec, total_compressed_size, total_uncompressed_size }: ColumnMetaData): number {
  const held = Math.min(Number(total_uncompressed_size), mostInPages(codec, Number(total_compressed_size)))
  // A damaged footer may lack either size.
  return held > 0 ? held : 0
}

function placeOf(chunk: ColumnMetaData): ChunkPlace {
  // Some writers give 0 for a dictionary that is not there.
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset)
  return {
    start,
    length: Number(chunk.total_compressed_size),
    codec: chunk.codec,
    levelCount: Number(chunk.num_values),
    unpackedBytes: unpackedBytesOf(chunk),
  }
}

function leavesOf(node: Node): Node[] {
  return node.children.length === 0 ? [node] : node.children.flatMap(leavesOf)
}

function slicesOf(
  { row_groups: groups }: FileMetaData,
  leaves: number[],
): { slice: ParquetSlice; bytes: number }[] {
  const slices: { slice: ParquetSlice; bytes: number }[] = []
  for (const [group, { columns, num_rows }] of groups.entries()) {
    if (num_rows === 0n) continue
    const used = leaves.map((leaf) => columns[leaf].meta_data!)
    const memory = used.reduce(
      (sum, chunk) => sum + Math.max(Number(chunk.num_values) * 8, unpackedBytesOf(chunk)),
      0,
    )
    const last = slices.at(-1)?.slice
    if (!last || last.memory + memory > BATCH_BYTES || last.rowCount + Number(num_rows) > BATCH_ROWS)
      slices.push({ slice: { firstGroup: group, rowCount: 0, chunks: [], memory: 0 }, bytes: 0 })
    const current = slices.at(-1)!
    current.bytes += used.reduce((sum, chunk) => sum + Number(chunk.total_compressed_size), 0)
    current.slice.rowCount += Number(num_rows)
    current.slice.memory += memory
    current.slice.chunks.push(columns.map(({ meta_data }) => placeOf(meta_data!)))
  }
  return slices
}

function checkCounts({ row_groups: groups }: FileMetaData, leaves: Node[]): void {
  groups.forEach(({ columns, num_rows: rows }, group) => {
    const fits = ({ leaf, repetition }: Node): boolean => {
      const values = columns[leaf].meta_data!.num_values
      return rows > 0 && (repetition > 0 ? values >= rows : Number(values) === Number(rows))
    }
    if (columns.length !== leaves.length || (rows !== 0n && !leaves.every(fits)))
      throw new Error(`the columns of row group ${group + 1} do not add up to its rows`)
  })
}

/** Spark writes INT96 times to the microsecond, and over more years than nanoseconds span. */
export function int96UnitOf({ key_value_metadata: pairs = [] }: FileMetaData): TimeUnit {
  return pairs.some(({ key }) => key.startsWith('org.apache.spark')) ? 'us' : 'ns'
}

/** Plans the reading of the columns at `places`, or of all. */
export function planParquet(
  footer: FileMetaData,
  int96Unit: TimeUnit,
  places?: number[],
): TypedSource<Node[], ParquetSlice> & { slices: { slice: ParquetSlice; bytes: number }[] } {
  // Other writers pass the key on, even to other columns.
  const pairs = footer.created_by === 'Sluice' ? footer.key_value_metadata : undefined
  const zones = JSON.parse(pairs?.find(({ key }) => key === ZONES_KEY)?.value ?? '{}')
  const all = nodesOf(parquetSchema(footer), { int96Unit, zones })
  checkCounts(footer, all.flatMap(leavesOf))
  const nodes = places?.map((place) => all[place]) ?? all
  const codecs = new Set(
    footer.row_groups.flatMap(({ columns }) =>
      columns.map(({ meta_data }) => meta_data!.codec.toLowerCase()),
    ),
  )
  codecs.delete('uncompressed')
  return {
    fields: nodes.map(({ name, type }) => ({ name, type })),
    plan: nodes,
    codecs: [...codecs],
    notices: [],
    slices: slicesOf(
      footer,
      nodes.flatMap(leavesOf).map(({ leaf }) => leaf),
    ),
  }
}

/** Hot loops then meet only one kind of array. */
const plain = ({ buffer, byteOffset, length }: Buffer): Uint8Array =>
  new Uint8Array(buffer, byteOffset, length)

export const placeOfChunk = ({ name }: Node, group: number): string =>
  `in the column ${name} of row group ${group + 1}`

export const unevenPages = (): Error => new Error('its pages do not hold as many values as the footer says')

export function wrongRowCount({ name }: SeekableFile, node: Node, { firstGroup }: ParquetSlice): Error {
  return asDamage(new Error('it has the wrong number of rows'), name, placeOfChunk(node, firstGroup))
}

function countOf(levels: Uint8Array, highest: number): number {
  if (highest === 1) return presentCount({ length: levels.length, present: levels })
  let count = 0
  for (let index = 0; index < levels.length; index++) if (levels[index] === highest) count++
  return count
}

/** Memory for more levels than this is taken only once the pages' headers bear them out. */
const UNCHECKED_LEVELS = 4 * BATCH_ROWS

function checkLevelCounts(file: SeekableFile, node: Node, { chunks, firstGroup }: ParquetSlice): void {
  for (const [index, group] of chunks.entries()) {
    const { start, length, levelCount } = group[node.leaf]
    try {
      if (!hasLevels(file.read(start, length), levelCount)) throw unevenPages()
    } catch (error) {
      throw asDamage(error, file.name, placeOfChunk(node, firstGroup + index))
    }
  }
}

/** Values are copied out of these as they are read. */
const [chunkMemory, pageMemory] = [new Recycled(1 << 20), new Recycled(1 << 20)]

function decodeLeaf(file: SeekableFile, node: Node, slice: ParquetSlice, allocate: Allocate): DecodedLeaf {
  const { chunks, firstGroup } = slice
  const count = chunks.reduce((sum, group) => sum + group[node.leaf].levelCount, 0)
  if (count > UNCHECKED_LEVELS) checkLevelCounts(file, node, slice)
  const [repetitions, definitions] = [node.repetition, node.presentLevel].map((highest) =>
    highest > 0 ? plain(allocate(count)) : null,
  )
  const has = { repetitions: Boolean(repetitions), definitions: Boolean(definitions) }
  const likelyBytes = chunks.reduce((sum, group) => sum + group[node.leaf].unpackedBytes, 0)
  const values = valueReader(node.element, count, Math.min(likelyBytes, BATCH_BYTES), allocate)
  let filled = 0
  for (const [index, group] of chunks.entries()) {
    const { start, length, codec, levelCount } = group[node.leaf]
    const end = filled + levelCount
    try {
      for (const page of pagesOf(file.read(start, length, chunkMemory.anew), codec, has, pageMemory.anew)) {
        if (page.isDictionary) {
          values.addDictionary(page)
          continue
        }
        const [from, to] = [filled, (filled += page.count)]
        if (!(to >= from && to <= end)) break
        if (repetitions)
          readHybrid(page.repetitions, bitWidth(node.repetition), repetitions.subarray(from, to))
        if (definitions)
          readHybrid(page.definitions, bitWidth(node.presentLevel), definitions.subarray(from, to))
        const present = definitions ? countOf(definitions.subarray(from, to), node.presentLevel) : page.count
        if (present > 0) values.add(page, present)
        if (filled === end) break
      }
      if (filled !== end) throw unevenPages()
    } catch (error) {
      throw asDamage(error, file.name, placeOfChunk(node, firstGroup + index))
    }
  }
  const logical = logicalValues(node.type, node.element, values.finish())
  if (node.type.kind === 'text' && !isText(logical))
    throw damaged(
      file.name,
      `${placeOfChunk(node, firstGroup)}${chunks.length > 1 ? ' or later' : ''}`,
      'its text is not UTF-8',
    )
  return { count, repetitions, definitions, ...logical }
}

export function* decodeParquet(
  file: SeekableFile,
  nodes: Node[],
  slice: ParquetSlice,
  allocate: Allocate = allocateFresh,
): Generator<Batch> {
  const columns = nodes.map((node) => {
    const vector = assembleVector(node, (leaf) => decodeLeaf(file, leaf, slice, allocate))
    if (vector) return vector
    const fault = new Error('its fields disagree on which values are there')
    throw asDamage(fault, file.name, placeOfChunk(node, slice.firstGroup))
  })
  const uneven = columns.findIndex(({ length }) => length !== slice.rowCount)
  if (uneven >= 0) throw wrongRowCount(file, nodes[uneven], slice)
  yield { rowCount: slice.rowCount, columns }
}
