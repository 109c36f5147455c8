import type { SchemaElement } from 'hyparquet'
import {
  CompressionCodecs,
  ConvertedTypes,
  Encodings,
  FieldRepetitionTypes,
  ParquetTypes,
} from 'hyparquet/src/constants.js'
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js'
import { logicalType } from 'hyparquet-writer/src/metadata.js'
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js'
import type { ListedChunk } from './row-group.ts'
import { type LeafColumn, type schemaOf, ZONES_KEY } from './schema.ts'
import { BINARY, I32, STRUCT, ThriftWriter } from './thrift.ts'

// The fields go by their numbers in parquet.thrift.

export interface FooterGroup {
  rowCount: number
  /** One for each leaf, with `start` counted from the start of the file. */
  chunks(): ListedChunk[]
}

const PLAIN = Encodings.indexOf('PLAIN')
const RLE = Encodings.indexOf('RLE')
const ZSTD = CompressionCodecs.indexOf('ZSTD')

function writeElement(thrift: ThriftWriter, element: SchemaElement): void {
  thrift.open()
  thrift.i32(1, element.type && ParquetTypes.indexOf(element.type))
  thrift.i32(2, element.type_length)
  thrift.i32(3, element.repetition_type && FieldRepetitionTypes.indexOf(element.repetition_type))
  thrift.binary(4, element.name)
  thrift.i32(5, element.num_children)
  thrift.i32(6, element.converted_type && ConvertedTypes.indexOf(element.converted_type))
  thrift.i32(7, element.scale)
  thrift.i32(8, element.precision)
  if (element.logical_type) {
    const annotation = new ByteWriter(32)
    serializeTCompactProtocol(annotation, logicalType(element.logical_type)!)
    thrift.struct(10, annotation.getBytes())
  }
  thrift.close()
}

function writeChunk(thrift: ThriftWriter, type: number, path: Buffer[], chunk: ListedChunk): void {
  const { start, dictionaryBytes } = chunk
  thrift.open()
  thrift.i64(2, 0)
  thrift.open(3)
  thrift.i32(1, type)
  thrift.list(2, I32, dictionaryBytes ? 3 : 2)
  if (dictionaryBytes) thrift.integer(PLAIN)
  thrift.integer(RLE)
  thrift.integer(chunk.encoding)
  thrift.list(3, BINARY, path.length)
  for (const name of path) thrift.text(name)
  thrift.i32(4, ZSTD)
  thrift.i64(5, chunk.levelCount)
  thrift.i64(6, chunk.unpackedBytes)
  thrift.i64(7, chunk.bytes)
  thrift.i64(9, start + dictionaryBytes)
  if (dictionaryBytes) thrift.i64(11, start)
  thrift.struct(12, chunk.statistics)
  thrift.close()
  thrift.close()
}

function writeGroups(thrift: ThriftWriter, leaves: LeafColumn[], groups: FooterGroup[]): void {
  const types = leaves.map(({ path }) => ParquetTypes.indexOf(path.at(-1)!.type!))
  const paths = leaves.map(({ path }) => path.map(({ name }) => Buffer.from(name)))
  thrift.list(4, STRUCT, groups.length)
  for (const group of groups) {
    let unpackedBytes = 0
    thrift.open()
    thrift.list(1, STRUCT, leaves.length)
    group.chunks().forEach((chunk, leaf) => {
      writeChunk(thrift, types[leaf], paths[leaf], chunk)
      unpackedBytes += chunk.unpackedBytes
    })
    thrift.i64(2, unpackedBytes)
    thrift.i64(3, group.rowCount)
    thrift.close()
  }
}

function writeZones(thrift: ThriftWriter, leaves: LeafColumn[]): void {
  const zones = leaves.flatMap(({ type }, index) =>
    type.kind === 'timestamp' && type.zone && type.zone !== 'UTC' ? [[index, type.zone]] : [],
  )
  if (zones.length === 0) return
  thrift.list(5, STRUCT, 1)
  thrift.open()
  thrift.binary(1, ZONES_KEY)
  thrift.binary(2, JSON.stringify(Object.fromEntries(zones)))
  thrift.close()
}

/** Says that each leaf's bounds are in the order of its type. */
function writeOrders(thrift: ThriftWriter, count: number): void {
  thrift.list(7, STRUCT, count)
  for (let leaf = 0; leaf < count; leaf++) {
    thrift.open()
    thrift.open(1)
    thrift.close()
    thrift.close()
  }
}

/** A file's metadata, followed by its length. */
export function encodeFooter(
  { elements, leaves }: ReturnType<typeof schemaOf>,
  groups: FooterGroup[],
): Buffer {
  const thrift = new ThriftWriter()
  thrift.open()
  thrift.i32(1, 1)
  thrift.list(2, STRUCT, elements.length)
  for (const element of elements) writeElement(thrift, element)
  thrift.i64(
    3,
    groups.reduce((sum, { rowCount }) => sum + rowCount, 0),
  )
  writeGroups(thrift, leaves, groups)
  writeZones(thrift, leaves)
  thrift.binary(6, 'Sluice')
  writeOrders(thrift, leaves.length)
  thrift.close()
  thrift.append(new Uint8Array(Uint32Array.of(thrift.length).buffer))
  return thrift.written()
}
