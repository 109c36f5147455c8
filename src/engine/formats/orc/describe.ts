import { isUtf8 } from 'node:buffer'
import type { Anatomy, ChunkAnatomy, SchemaNode } from '../../../contract/anatomy.ts'
import { asDamage, atByte } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { SECONDS_PER_DAY } from '../../columns/times.ts'
import { gridFloat } from '../../vectors/shown-texts.ts'
import { float32Text } from '../../vectors/value-texts.ts'
import { bytesOf } from '../../vectors/vector.ts'
import { dateText, fromJulian, timestampText } from './calendar.ts'
import { Input } from './input.ts'
import { LIST, SLUICE_WRITER, type Statistics, STRIPE_STATISTICS, WRITERS } from './messages.ts'
import { decode } from './protobuf.ts'
import { allColumns, type Column, tableColumns, typeOf } from './schema.ts'
import { StripeStreams } from './stripe.ts'
import { readTail, stripeBytes, type Tail } from './tail.ts'

/** Java's first version had wrong maximums, and this one wrong bounds for short decimals. */
const FAULTY_DECIMALS_VERSION = 6

function stripeStatistics(file: SeekableFile, { traits, metadata, stripes, footer }: Tail): Statistics[][] {
  if (metadata.length === 0) return stripes.length === 1 ? [footer.statistics] : []
  try {
    const { items } = decode(LIST, new Input(file, traits, metadata.start, metadata.length).whole())
    return items.map((item) => decode(STRIPE_STATISTICS, item).columns)
  } catch (error) {
    throw asDamage(error, file.name, `in its statistics, ${atByte(metadata.start)}`)
  }
}

function floatText(value: number, isSingle: boolean): string | undefined {
  return Number.isNaN(value) ? undefined : gridFloat(isSingle ? float32Text(value) : String(value))
}

function boundText(
  column: Column,
  statistics: Statistics,
  side: 'min' | 'max',
  tail: Tail,
): string | undefined {
  const { count, integers, floats, texts, booleans, decimals, dates, timestamps } = statistics
  const { isJulian, isFromJava } = tail.traits
  const { leaf } = column
  if (!count || (isFromJava && tail.writerVersion === 0)) return undefined
  const dayOf = (day: number): number => (isJulian ? fromJulian(day) : day)
  if (integers?.[side] !== undefined) {
    if (leaf.kind !== 'time') return String(integers[side])
    const nanos = Number(integers[side]) * { ms: 1e6, us: 1e3, ns: 1 }[leaf.unit]
    return timestampText(Math.floor(nanos / 1e9), nanos % 1e9, false)
      .split(' ')
      .at(-1)
  }
  if (floats?.[side] !== undefined) return floatText(floats[side], column.kind === 'float')
  if (dates?.[side] !== undefined) return dateText(dayOf(Number(dates[side])))
  if (booleans?.trues.length)
    return String(side === 'min' ? booleans.trues[0] === count : booleans.trues[0] > 0)
  if (timestamps?.[side] !== undefined) {
    const millis = Number(timestamps[side])
    const nanos = (side === 'min' ? (timestamps.minNanos ?? 1) : (timestamps.maxNanos ?? 1e6)) - 1
    const second = Math.floor(millis / 1000)
    const day = Math.floor(second / SECONDS_PER_DAY)
    if (!Number.isSafeInteger(millis) || nanos < 0 || nanos >= 1e6) return undefined
    const shifted = second + (dayOf(day) - day) * SECONDS_PER_DAY
    return timestampText(shifted, (millis - second * 1000) * 1e6 + nanos, column.kind !== 'timestamp')
  }
  if (decimals?.[side] !== undefined && leaf.kind === 'decimal') {
    if (isFromJava && tail.writerVersion === FAULTY_DECIMALS_VERSION && leaf.precision <= 18) return undefined
    const [whole, fraction = ''] = decimals[side].split('.')
    return column.isOpen || leaf.scale === 0 ? decimals[side] : `${whole}.${fraction.padEnd(leaf.scale, '0')}`
  }
  const bytes = texts?.[side] ?? texts?.[side === 'min' ? 'lowerBound' : 'upperBound']
  return bytes && bytesOf(bytes).toString()
}

/** `slots` is the number of the column's values, missing or not, if it is known. */
function chunksOf(
  stripe: StripeStreams,
  column: Column,
  statistics: Statistics[],
  slots: number | undefined,
  tail: Tail,
): ChunkAnatomy[] {
  const own = statistics[column.id] ?? {}
  const { encoding, streams } = stripe.stored(column)
  const bytes = [...streams.values()].reduce((sum, { length }) => sum + length, 0)
  const counted = slots === undefined || own.count === undefined ? null : slots - own.count
  const chunk = {
    bytes,
    unpackedBytes: tail.traits.codec === 'none' ? bytes : null,
    encodings: [encoding],
    min: boundText(column, own, 'min', tail) ?? null,
    max: boundText(column, own, 'max', tail) ?? null,
    nulls: stripe.has(column, 'present') ? counted : 0,
  }
  // ORC's own writers miscount the items of some lists and maps.
  const items = tail.footer.writer === SLUICE_WRITER ? own.collections?.sum : undefined
  const inner = column.kind === 'struct' ? own.count : items
  return [chunk, ...column.children.flatMap((child) => chunksOf(stripe, child, statistics, inner, tail))]
}

function nodeOf({ path, declared, children }: Column): SchemaNode {
  return { name: path.at(-1)!, declared, children: children.map(nodeOf) }
}

function writerOf({ footer: { writer = 0, software } }: Tail): string {
  if (writer === SLUICE_WRITER) return 'Sluice'
  return [WRITERS[writer] ?? `Writer ${writer}`, software].filter(Boolean).join(' ')
}

export async function describe(file: SeekableFile): Promise<Anatomy> {
  const tail = readTail(file)
  const { traits, footer, stripes } = tail
  const columns = tableColumns(tail.root)
  const statistics = stripeStatistics(file, tail)
  return {
    format: 'orc',
    version: tail.version,
    writer: writerOf(tail),
    codecs: traits.codec === 'none' ? [] : [traits.codec],
    bytes: file.size,
    rows: stripes.reduce((sum, { rowCount }) => sum + rowCount, 0),
    metadata: footer.metadata.map(({ name = '', value = new Uint8Array(0) }) => [
      name,
      isUtf8(value) ? bytesOf(value).toString() : `0x${bytesOf(value).toString('hex')}`,
    ]),
    schema: columns.map(nodeOf),
    columns: columns.flatMap(allColumns).map((column) => ({ path: column.path, type: typeOf(column) })),
    groupNoun: 'stripe',
    groups: stripes.map((stripe, index) => {
      const streams = new StripeStreams(file, traits, stripe)
      return {
        offset: stripe.offset,
        bytes: stripeBytes(stripe),
        rows: stripe.rowCount,
        chunks: columns.flatMap((column) =>
          chunksOf(streams, column, statistics[index] ?? [], stripe.rowCount, tail),
        ),
      }
    }),
  }
}
