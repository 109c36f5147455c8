import type { Anatomy, ChunkAnatomy, GroupAnatomy, SchemaNode } from '../../../contract/anatomy.ts'
import { asDamage, atByte } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { type ArrowArray, arraysOf } from './arrays.ts'
import type { ArrowField } from './layout.ts'
import { openArrow, type StoredBatch } from './messages.ts'
import { codecName } from './read.ts'

function schemaNode({ name, declared, layout, children }: ArrowField): SchemaNode {
  return {
    name,
    declared,
    children: (layout.kind === 'dictionary' ? layout.entries.children : children).map(schemaNode),
  }
}

function buffersOf({ validity, buffers, children }: ArrowArray): number[] {
  return [...(validity === null ? [] : [validity]), ...buffers, ...children.flatMap(buffersOf)]
}

function chunkOf(array: ArrowArray, { regions, unpackedLengths }: StoredBatch): ChunkAnatomy {
  const buffers = buffersOf(array)
  const { kind } = array.field.layout
  return {
    bytes: buffers.reduce((sum, buffer) => sum + regions[2 * buffer + 1], 0),
    unpackedBytes: buffers.reduce((sum, buffer) => sum + unpackedLengths[buffer], 0),
    encodings: [kind === 'dictionary' ? kind : kind === 'runs' ? 'run-end' : 'plain'],
    min: null,
    max: null,
    // These leave the counting to their children.
    nulls: kind === 'runs' || kind === 'union' ? null : array.nullCount,
  }
}

export async function describe(file: SeekableFile): Promise<Anatomy> {
  const { fields, metadata, version, isStream, batches } = openArrow(file)
  const codecs = new Set<string>()
  const groups: GroupAnatomy[] = []
  for (const batch of batches()) {
    const { offset, bodyOffset, bodyLength, rowCount, codec } = batch
    if (codec) codecs.add(codecName(codec))
    if (batch.dictionary) continue
    try {
      const chunks = arraysOf(fields, batch).map((array) => chunkOf(array, batch))
      groups.push({ offset, bytes: bodyOffset + bodyLength - offset, rows: rowCount, chunks })
    } catch (error) {
      throw asDamage(error, file.name, atByte(offset))
    }
  }
  return {
    format: 'arrow',
    version: `V${version + 1} ${isStream ? 'stream' : 'file'}`,
    writer: null,
    codecs: [...codecs],
    bytes: file.size,
    rows: groups.reduce((sum, { rows }) => sum + rows!, 0),
    metadata,
    schema: fields.map(schemaNode),
    columns: fields.map(({ name, type }) => ({ path: [name], type })),
    groupNoun: 'batch',
    groups,
  }
}
