import { randomBytes } from 'node:crypto'
import type { Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/recipe.ts'
import { Sink } from '../../text/sink.ts'
import { formatCount } from '../../text/words.ts'
import { type Batch, NO_VALUES } from '../../vectors/vector.ts'
import type { TypedWriter } from '../typed-format.ts'
import {
  ARRANGEMENT_KEY,
  type Arrangement,
  classesOf,
  MISSING_TEXT,
  valuePlaces,
  valueType,
} from './arrangement.ts'
import { caveatsOf } from './caveats.ts'
import { pack, type WrittenCodec } from './codecs.ts'
import { headerBytes, RECORD_HEADER_BYTES, SYNC_BYTES, SYNC_ESCAPE } from './container.ts'
import { WORD } from '../../vectors/spell.ts'
import { type Put, putterOf, type Refusal } from './to-writable.ts'
import { appendInt, appendLength, appendSized } from './vint.ts'

interface Plan extends Arrangement {
  codec: WrittenCodec | null
  sync: Uint8Array
}

/** Hadoop's own spacing of sync markers, at which it splits a file among tasks. */
const BLOCK_BYTES = 1_000_000
const SYNC_INTERVAL = 100 << 10

function arrange(fields: Field[], { keyColumn, codec }: Output): Omit<Plan, 'sync'> {
  if (codec === 'deflate' || codec === 'brotli')
    throw new SluiceError('usage', `A SequenceFile cannot be compressed with ${codec}.`, {
      advice: 'Choose zlib.',
    })
  const key = keyColumn ? fields.findIndex(({ name }) => name === keyColumn) : fields.length === 2 ? 0 : null
  if (key === -1)
    throw new SluiceError('usage', `There is no column "${keyColumn}" to be the key.`, {
      advice: 'Choose one of the columns that are written.',
    })
  return { fields, key, codec: codec === 'none' ? null : codec }
}

function refusal(column: string, row: number, why: Refusal): SluiceError {
  const place = `"${column}" in row ${formatCount(row + 1)}`
  return why === 'missing'
    ? new SluiceError(
        'unsupported',
        `${place} is missing, which a key or value of its type cannot be in a SequenceFile.`,
        {
          advice: 'Leave out such rows, or read the column as text.',
        },
      )
    : new SluiceError(
        'unsupported',
        `${place} is the text ${MISSING_TEXT}, which in a SequenceFile would mean a missing value.`,
        {
          advice: `Leave out such rows, or read ${MISSING_TEXT} as missing.`,
        },
      )
}

function puttersOf(
  { rowCount, columns }: Batch,
  plan: Plan,
  firstRow: number,
  keys: Sink,
  values: Sink,
): { key: Put; value: Put } {
  const { fields, key } = plan
  const refuser =
    (place: number) =>
    (row: number, why: Refusal): never => {
      throw refusal(fields[place].name, firstRow + row, why)
    }
  const putNumber: Put = (row) => {
    appendInt(keys, Math.floor((firstRow + row + 1) / WORD))
    appendInt(keys, firstRow + row + 1)
  }
  const places = valuePlaces(plan)
  const children = places.map((place) => columns[place])
  const vector =
    places.length === 1 ? children[0] : { length: rowCount, present: null, values: NO_VALUES, children }
  return {
    key: key === null ? putNumber : putterOf(fields[key].type, columns[key], keys, refuser(key)),
    value: putterOf(valueType(plan), vector, values, refuser(places[0])),
  }
}

/** Empties it, and puts in a sync marker. */
function restart(sink: Sink, { sync }: Plan): void {
  sink.length = 0
  appendInt(sink, SYNC_ESCAPE)
  sink.append(sync)
}

function plainRecords(batch: Batch, plan: Plan, firstRow: number): Uint8Array[] {
  const sink = new Sink()
  const { key, value } = puttersOf(batch, plan, firstRow, sink, sink)
  const parts: Uint8Array[] = []
  for (let row = 0; row < batch.rowCount;) {
    restart(sink, plan)
    for (; row < batch.rowCount && sink.length < SYNC_INTERVAL; row++) {
      sink.reserve(RECORD_HEADER_BYTES)
      const start = (sink.length += RECORD_HEADER_BYTES)
      key(row)
      sink.view.setInt32(start - 4, sink.length - start)
      value(row)
      sink.view.setInt32(start - RECORD_HEADER_BYTES, sink.length - start)
    }
    parts.push(Buffer.from(sink.written()))
  }
  return parts
}

function blocks(batch: Batch, plan: Plan, firstRow: number): Uint8Array[] {
  const buffers = [new Sink(), new Sink(), new Sink(), new Sink()]
  const [keyLengths, keys, valueLengths, values] = buffers
  const { key, value } = puttersOf(batch, plan, firstRow, keys, values)
  const block = new Sink()
  const parts: Uint8Array[] = []
  for (let row = 0, first = 0; row < batch.rowCount; first = row) {
    for (; row < batch.rowCount && keys.length + values.length < BLOCK_BYTES; row++) {
      const keyStart = keys.length
      const valueStart = values.length
      key(row)
      value(row)
      appendLength(keyLengths, keys.length - keyStart)
      appendLength(valueLengths, values.length - valueStart)
    }
    restart(block, plan)
    appendLength(block, row - first)
    for (const buffer of buffers) {
      appendSized(block, pack(plan.codec!, buffer.written()))
      buffer.length = 0
    }
    parts.push(Buffer.from(block.written()))
  }
  return parts
}

export const writer: TypedWriter<Plan, null> = {
  caveats: (fields, output) => caveatsOf(arrange(fields, output)),

  async start(fields, output) {
    const plan = { ...arrange(fields, output), sync: new Uint8Array(randomBytes(SYNC_BYTES)) }
    const metadata: [string, string][] = [[ARRANGEMENT_KEY, JSON.stringify({ fields, key: plan.key })]]
    return { plan, header: headerBytes({ ...plan, ...classesOf(plan), metadata }) }
  },

  async encode(batch, plan, firstRow) {
    return { parts: (plan.codec ? blocks : plainRecords)(batch, plan, firstRow), facts: null }
  },

  finish: async () => NO_VALUES,
}
