import { randomBytes } from 'node:crypto'
import { allFields, type Caveat, type DataType, type Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/recipe.ts'
import { Sink } from '../../text/sink.ts'
import type { TypedWriter } from '../typed-format.ts'
import { avroCodecOf, pack, type WrittenCodec } from './codecs.ts'
import { CODEC_KEY, headerBytes, SCHEMA_KEY, SYNC_BYTES, WRITER_KEY } from './container.ts'
import { putValues, Source } from './encode.ts'
import { avroSchemaOf, legalNames } from './schema-of.ts'
import { longBytes } from './varint.ts'

/** Not the file's name, so that one reader schema fits every file of a feed. */
const ROW_NAME = 'Row'
/** Before packing. */
const BLOCK_BYTES = 256 << 10

interface Plan {
  fields: Field[]
  codec: WrittenCodec
  sync: Uint8Array
}

/** From the last batch. Were its sources dropped, V8 would drop the compiled encoder too. */
let kept: { sink: Sink; sources: Source[] } | undefined

function codecOf({ codec }: Output): WrittenCodec {
  const name = avroCodecOf(codec)
  if (!name) throw new SluiceError('usage', `Avro cannot be written with ${codec}.`)
  return name as WrittenCodec
}

/** What other programs will find in place of a type. */
function standIn(type: DataType): string | undefined {
  if (type.kind === 'integer' && type.unsigned && type.bits === 64)
    return 'Avro has no unsigned 64-bit integers, so other programs will see a decimal of 20 digits.'
  if (type.kind === 'time' && type.unit === 'ns')
    return 'Avro has no times in nanoseconds, so other programs will see the number of nanoseconds since midnight.'
  if (type.kind === 'map' && type.key.kind !== 'text')
    return "Avro's maps have only text as keys, so other programs will see a list of keys and values."
  if (type.kind !== 'timestamp') return undefined
  const remarks = [
    type.zone &&
      type.zone !== 'UTC' &&
      `Avro has no time zones, so other programs will show these instants in UTC, not in ${type.zone}.`,
    type.unit === 'ns' && 'Programs that predate Avro 1.12 will see the number of nanoseconds since 1970.',
  ]
  return remarks.filter(Boolean).join(' ') || undefined
}

function renamings(fields: Field[], above: string[]): [path: string[], message: string][] {
  return legalNames(fields).flatMap((legal, place) => {
    const { name } = fields[place]
    const message = `Avro's names have only A to Z, digits and _, so other programs will see "${name}" as "${legal}".`
    return legal === name ? [] : [[[...above, name], message]]
  })
}

export const writer: TypedWriter<Plan, null> = {
  caveats(fields, output) {
    codecOf(output)
    const changes = renamings(fields, [])
    for (const { path, type } of allFields(fields)) {
      const message = standIn(type)
      if (message) changes.push([path, path.length > 1 ? `In ${path.join('.')}: ${message}` : message])
      if (type.kind === 'struct') changes.push(...renamings(type.fields, path))
    }
    return changes.map(([[column], message]): Caveat => ({
      column,
      level: 'changed',
      message: `${message} Sluice reads it back as it was.`,
    }))
  },

  async start(fields, output) {
    const plan = { fields, codec: codecOf(output), sync: Uint8Array.from(randomBytes(SYNC_BYTES)) }
    const schema = JSON.stringify(avroSchemaOf(fields, ROW_NAME))
    const metadata = { [SCHEMA_KEY]: schema, [CODEC_KEY]: plan.codec, [WRITER_KEY]: 'Sluice' }
    return { plan, header: headerBytes(metadata, plan.sync) }
  },

  async encode({ rowCount, columns }, { fields, codec, sync }) {
    const sources = fields.map(({ type }, place) => new Source(type, columns[place]))
    const sink = kept?.sink ?? new Sink()
    kept = { sink, sources }
    const parts: Uint8Array[] = []
    for (let row = 0; row < rowCount;) {
      const firstRow = row
      sink.length = 0
      for (; row < rowCount && sink.length < BLOCK_BYTES; row++) putValues(sources, sink)
      const data = pack(codec, sink.written())
      const size = data.reduce((sum, { length }) => sum + length, 0)
      parts.push(Buffer.concat([longBytes(row - firstRow), longBytes(size), ...data, sync]))
    }
    return { parts, facts: null }
  },

  finish: async () => new Uint8Array(0),
}
