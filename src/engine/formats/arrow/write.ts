import type { Builder } from 'flatbuffers'
import type { Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/recipe.ts'
import { packBlock } from '../../bytes/blocks.ts'
import { bytesOf } from '../../vectors/vector.ts'
import type { TypedWriter } from '../typed-format.ts'
import { appendArrays, type FlatArrays } from './from-vector.ts'
import { ALIGNMENT, CODECS, CONTINUATION, MAGIC, VERSIONS } from './layout.ts'
import { library } from './library.ts'
import type { StoredBatch } from './messages.ts'
import { addSchema } from './write-schema.ts'

interface Plan {
  fields: Field[]
  codec: StoredBatch['codec']
}

const padding = (length: number): Uint8Array => new Uint8Array(-length & (ALIGNMENT - 1))
const int32s = (...numbers: number[]): Buffer => bytesOf(Int32Array.from(numbers))

function codecOf({ codec }: Output): Plan['codec'] {
  if (codec === 'none') return null
  if (codec === 'lz4' || codec === 'zstd') return codec === 'lz4' ? 'lz4-frame' : codec
  throw new SluiceError('usage', `Arrow cannot be compressed with ${codec}.`, {
    advice: 'Choose lz4, zstd or none.',
  })
}

function message(
  builder: Builder,
  kind: 'Schema' | 'RecordBatch',
  header: number,
  bodyLength: number,
): Buffer {
  const { Message, MessageHeader } = library()
  builder.finish(
    Message.createMessage(builder, VERSIONS.V5, MessageHeader[kind], header, BigInt(bodyLength), 0),
  )
  const metadata = builder.asUint8Array()
  const filler = padding(metadata.length)
  return Buffer.concat([int32s(CONTINUATION, metadata.length + filler.length), metadata, filler])
}

function batchMessage(
  rowCount: number,
  nodes: FlatArrays['nodes'],
  regions: number[][],
  bodyLength: number,
  codec: Plan['codec'],
): Buffer {
  const fb = library()
  const { RecordBatch } = fb
  const builder = new fb.Builder()
  // A builder fills its bytes from the back.
  RecordBatch.startNodesVector(builder, nodes.length)
  for (const { length, nullCount } of nodes.toReversed())
    fb.FieldNode.createFieldNode(builder, BigInt(length), BigInt(nullCount))
  const nodeList = builder.endVector()
  RecordBatch.startBuffersVector(builder, regions.length)
  for (const [start, length] of regions.toReversed())
    fb.Buffer.createBuffer(builder, BigInt(start), BigInt(length))
  const bufferList = builder.endVector()
  const compression = codec && fb.BodyCompression.createBodyCompression(builder, CODECS.indexOf(codec), 0)
  RecordBatch.startRecordBatch(builder)
  RecordBatch.addLength(builder, BigInt(rowCount))
  RecordBatch.addNodes(builder, nodeList)
  RecordBatch.addBuffers(builder, bufferList)
  if (compression) RecordBatch.addCompression(builder, compression)
  return message(builder, 'RecordBatch', RecordBatch.endRecordBatch(builder), bodyLength)
}

export const writer: TypedWriter<Plan, { metadataLength: number }> = {
  caveats(_, output) {
    codecOf(output)
    return []
  },

  async start(fields, output) {
    const builder = new (library().Builder)()
    const schema = message(builder, 'Schema', addSchema(builder, fields), 0)
    const header = Buffer.concat([Buffer.from(MAGIC), padding(MAGIC.length), schema])
    return { plan: { fields, codec: codecOf(output) }, header }
  },

  async encode({ rowCount, columns }, { fields, codec }, _, { allocate }) {
    const flat: FlatArrays = { nodes: [], buffers: [], allocate }
    fields.forEach(({ type }, place) => appendArrays(type, columns[place], flat))
    const body: Uint8Array[] = []
    let bodyLength = 0
    const regions = flat.buffers.map((buffer) => {
      const parts =
        codec && buffer.length > 0
          ? [bytesOf(BigInt64Array.of(BigInt(buffer.length))), packBlock(codec, buffer, allocate)]
          : [buffer]
      const start = bodyLength
      const length = parts.reduce((sum, part) => sum + part.length, 0)
      const filler = padding(length)
      body.push(...parts, filler)
      bodyLength += length + filler.length
      return [start, length]
    })
    const metadata = batchMessage(rowCount, flat.nodes, regions, bodyLength, codec)
    return {
      parts: [metadata, ...body.filter(({ length }) => length > 0)],
      facts: { metadataLength: metadata.length },
    }
  },

  async finish({ fields }, pieces) {
    const { Builder, Block, Footer } = library()
    const builder = new Builder()
    const schema = addSchema(builder, fields)
    Footer.startDictionariesVector(builder, 0)
    const dictionaries = builder.endVector()
    Footer.startRecordBatchesVector(builder, pieces.length)
    for (const { offset, length, facts } of pieces.toReversed())
      Block.createBlock(builder, BigInt(offset), facts.metadataLength, BigInt(length - facts.metadataLength))
    const batches = builder.endVector()
    Footer.startFooter(builder)
    Footer.addVersion(builder, VERSIONS.V5)
    Footer.addSchema(builder, schema)
    Footer.addDictionaries(builder, dictionaries)
    Footer.addRecordBatches(builder, batches)
    builder.finish(Footer.endFooter(builder))
    const footer = builder.asUint8Array()
    return Buffer.concat([int32s(CONTINUATION, 0), footer, int32s(footer.length), Buffer.from(MAGIC)])
  },
}
