import type { FileMetaData, SchemaElement, SchemaTree } from 'hyparquet'
import { parquetSchema } from 'hyparquet/src/metadata.js'
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js'
import type { Anatomy, ChunkAnatomy, GroupAnatomy, SchemaNode } from '../../../contract/anatomy.ts'
import { childrenOf } from '../../../contract/data-type.ts'
import { asDamage } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { footerBytes, readFooter } from './footer.ts'
import { int96UnitOf } from './read.ts'
import { decimalOf, type Node, nodesOf } from './read-schema.ts'
import { boundsOf, type RawOrder, type RawStatistics } from './read-statistics.ts'

const MAGIC_BYTES = 4

/** The way through `FileMetaData` of `parquet.thrift` to the statistics. */
interface RawFooter {
  field_4: { field_1: { field_3?: { field_12?: RawStatistics } }[] }[]
  field_7?: RawOrder[]
}

function meaningOf(element: SchemaElement): string | undefined {
  const { logical_type: logical, converted_type: converted } = element
  const decimal = decimalOf(element)
  if (decimal) return `DECIMAL(${decimal.precision},${decimal.scale})`
  if (logical?.type === 'INTEGER') return `${logical.isSigned ? '' : 'U'}INT_${logical.bitWidth}`
  if (logical?.type === 'TIME' || logical?.type === 'TIMESTAMP')
    return `${logical.type}, ${logical.unit.toLowerCase()}${logical.isAdjustedToUTC ? ', UTC' : ''}`
  return logical ? (logical.type ?? converted ?? 'an unknown logical type') : converted
}

function schemaNode({ element, children }: SchemaTree): SchemaNode {
  const { name, type = 'group', type_length: length, repetition_type: repetition = 'REQUIRED' } = element
  const meaning = meaningOf(element)
  const stored = type === 'FIXED_LEN_BYTE_ARRAY' ? `${type}(${length})` : type
  return {
    name,
    declared: `${repetition.toLowerCase()} ${stored}${meaning ? ` (${meaning})` : ''}`,
    children: children.map(schemaNode),
  }
}

function leavesUnder(node: Node, path: string[]): { node: Node; path: string[] }[] {
  if (node.children.length === 0) return [{ node, path }]
  const names = childrenOf(node.type)
  return node.children.flatMap((child, place) => leavesUnder(child, [...path, names[place].name]))
}

const countOf = (count?: bigint): number | undefined =>
  typeof count === 'bigint' && count >= 0n ? Number(count) : undefined
/** Some writers gave the numbers of optional fields to things of their own. */
const sumOf = (counts: (number | undefined)[]): number =>
  counts.reduce<number>((sum, count) => sum + (typeof count === 'number' ? count : 0), 0)

function anatomyOf(footer: FileMetaData, tail: Buffer, size: number): Anatomy {
  const raw = deserializeTCompactProtocol({
    view: new DataView(tail.buffer),
    offset: 0,
  }) as unknown as RawFooter
  const tree = parquetSchema(footer)
  const leaves = nodesOf(tree, { int96Unit: int96UnitOf(footer), zones: {} }).flatMap((node) =>
    leavesUnder(node, [node.name]),
  )
  if (footer.row_groups.some(({ columns }) => columns.length !== leaves.length))
    throw new Error('a row group does not have the columns of its schema')
  const statistics = leaves.map((_, leaf) =>
    raw.field_4.map((group) => group.field_1[leaf].field_3?.field_12),
  )
  const bounds = leaves.map(({ node }, leaf) =>
    boundsOf(node, statistics[leaf], raw.field_7?.[leaf], footer.created_by ?? ''),
  )
  const groups = footer.row_groups.map(({ columns, num_rows: rows }, group): GroupAnatomy => {
    const chunks = columns.map(({ meta_data: chunk }, leaf): ChunkAnatomy => {
      const [min, max] = bounds[leaf][group] ?? [null, null]
      const counts = statistics[leaf][group]
      return {
        bytes: Number(chunk!.total_compressed_size),
        unpackedBytes: Number(chunk!.total_uncompressed_size),
        encodings: chunk!.encodings ?? [],
        min,
        max,
        nulls: leaves[leaf].node.presentLevel === 0 ? 0 : (countOf(counts?.field_3) ?? null),
        nans: countOf(counts?.field_9),
      }
    })
    const first = columns[0]?.meta_data
    const offset = Number(first?.dictionary_page_offset || first?.data_page_offset || 0)
    return { offset, bytes: sumOf(chunks.map(({ bytes }) => bytes)), rows: Number(rows), chunks }
  })
  const chunks = footer.row_groups.flatMap(({ columns }) => columns)
  const codecs = new Set(chunks.map(({ meta_data }) => meta_data!.codec?.toLowerCase() ?? 'unknown'))
  codecs.delete('uncompressed')
  return {
    format: 'parquet',
    version: String(footer.version),
    writer: footer.created_by ?? null,
    codecs: [...codecs],
    bytes: size,
    rows: sumOf(groups.map(({ rows }) => rows!)),
    metadata: (footer.key_value_metadata ?? []).map(({ key, value = '' }) => [key, value]),
    schema: tree.children.map(schemaNode),
    columns: leaves.map(({ node: { type, element }, path }) => ({
      path,
      type,
      hasOwnOrder:
        type.kind === 'text' && Boolean(decimalOf(element) || element.logical_type?.type === 'UUID'),
    })),
    groupNoun: 'row group',
    groups,
    overhead: [
      ['Header', MAGIC_BYTES],
      [
        'Page indexes',
        sumOf(chunks.flatMap((chunk) => [chunk.column_index_length, chunk.offset_index_length])),
      ],
      ['Bloom filters', sumOf(chunks.map(({ meta_data }) => meta_data!.bloom_filter_length))],
      ['Footer', tail.length],
    ],
  }
}

export async function describe(file: SeekableFile): Promise<Anatomy> {
  try {
    return anatomyOf(readFooter(file), footerBytes(file), file.size)
  } catch (error) {
    throw asDamage(error, file.name, 'in its footer')
  }
}
