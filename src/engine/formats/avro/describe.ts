import { isUtf8 } from 'node:buffer'
import type { Anatomy, GroupAnatomy, SchemaNode } from '../../../contract/anatomy.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { codecLabel } from './codecs.ts'
import { blocksOf, readHeader, SCHEMA_KEY, WRITER_KEY } from './container.ts'
import { type AvroType, declared } from './schema.ts'

/** A named type shows its parts where it is defined, and only its name where it is used again. */
function schemaTree(root: AvroType): SchemaNode[] {
  const shown = new Set<AvroType>()
  const node = (name: string, type: AvroType): SchemaNode => {
    const symbols = type.kind === 'enum' && !shown.has(type) ? ` {${type.symbols.join(', ')}}` : ''
    return { name, declared: declared(type) + symbols, children: within(type) }
  }
  function within(type: AvroType): SchemaNode[] {
    if (shown.has(type)) return []
    shown.add(type)
    if (type.kind === 'record') return type.fields.map((field) => node(field.name, field.type))
    if (type.kind === 'array' || type.kind === 'map') return within(type.item)
    if (type.kind !== 'union') return []
    const branches = type.branches.filter(({ kind }) => kind !== 'null')
    if (branches.length === 1) return within(branches[0])
    return branches.map((branch) => node('name' in branch ? branch.name! : branch.kind, branch))
  }
  return root.kind === 'record' ? within(root) : [node('value', root)]
}

export async function describe(file: SeekableFile): Promise<Anatomy> {
  const { metadata, schema, codec, sync, end } = readHeader(file)
  const groups = Array.from(blocksOf(file, sync, { number: 1, start: end }), (block): GroupAnatomy => ({
    offset: block.start,
    bytes: block.end - block.start,
    rows: block.rows,
    chunks: [],
  }))
  const spark = metadata.get('org.apache.spark.version')
  return {
    format: 'avro',
    version: '1',
    writer: spark ? `Spark ${spark}` : (metadata.get(WRITER_KEY)?.toString() ?? null),
    codecs: [codecLabel(codec)],
    bytes: file.size,
    rows: groups.reduce((sum, { rows }) => sum + rows!, 0),
    metadata: [...metadata]
      .filter(([key]) => key !== SCHEMA_KEY)
      .map(([key, value]) => [key, isUtf8(value) ? value.toString() : `0x${value.toString('hex')}`]),
    schema: schemaTree(schema),
    columns: [],
    groupNoun: 'block',
    groups,
  }
}
