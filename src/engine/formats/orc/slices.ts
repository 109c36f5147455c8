import type { SeekableFile } from '../../bytes/seekable.ts'
import { BATCH_BYTES } from '../typed-format.ts'
import { INDEX_ENTRY, LIST, STREAM, type StreamKind } from './messages.ts'
import { decode } from './protobuf.ts'
import { isDecimalRuns } from './read-decimals.ts'
import { allColumns, type Column, isTimestamp } from './schema.ts'
import { type Positions, StripeStreams } from './stripe.ts'
import { type Stripe, stripeBytes, type Tail } from './tail.ts'

// A large stripe is cut at rows of its index, so that several threads share it.

export interface Slice {
  stripe: Stripe
  rowCount: number
  /** Empty at the start of the stripe. */
  positions: Positions
}

/** Each cut costs a chunk of every stream, which is unpacked on both sides of it. */
const SLICE_BYTES = 2 * BATCH_BYTES
/** A slice's output waits in memory for its turn, and is about as large as its input. */
const STORED_SLICE_BYTES = 8 << 20

/** How many numbers a position has after those that lead to a byte. */
const BYTES = 0
const RUNS = 1
const BITS = 2

/** In the order of the index. */
function positionedStreams(stripe: StripeStreams, column: Column): Partial<Record<StreamKind, number>> {
  if (isTimestamp(column)) return { data: RUNS, secondary: RUNS }
  switch (column.kind) {
    case 'struct':
      return {}
    case 'array':
    case 'map':
      return { length: RUNS }
    case 'boolean':
      return { data: BITS }
    case 'float':
    case 'double':
      return { data: BYTES }
    case 'decimal':
      return isDecimalRuns(stripe, column) ? { data: RUNS } : { data: BYTES, secondary: RUNS }
    case 'uniontype':
      return { data: RUNS }
    default:
      return ['text', 'binary'].includes(column.leaf.kind) && !stripe.hasDictionary(column)
        ? { data: BYTES, length: RUNS }
        : { data: RUNS }
  }
}

/** Undefined unless the index has a full position for each of the groups. */
function positionsAt(stripe: StripeStreams, column: Column, groups: number[]): Positions | undefined {
  const streams = {
    ...(stripe.has(column, 'present') && { present: BITS }),
    ...positionedStreams(stripe, column),
  }
  const leading = stripe.traits.codec === 'none' ? 1 : 2
  const length = Object.values(streams).reduce((sum, count) => sum + leading + count, 0)
  const { items } = decode(LIST, stripe.input(column, 'rowIndex').whole())
  const entries = groups.map((group) => (items[group] ? decode(INDEX_ENTRY, items[group]).positions : []))
  if (entries.some((numbers) => numbers.length !== length)) return undefined
  return entries.map((numbers) =>
    Object.fromEntries(
      Object.entries(streams).map(([kind, count]) => [kind, numbers.splice(0, leading + count)]),
    ),
  )
}

function cutStripe(file: SeekableFile, tail: Tail, stripe: Stripe, wanted: number): Slice[] {
  const { indexStride = 0 } = tail.footer
  const uncut = [{ stripe, rowCount: stripe.rowCount, positions: [] }]
  if (!(wanted > 1) || indexStride === 0 || stripe.indexLength === 0) return uncut
  const streams = new StripeStreams(file, tail.traits, stripe)
  const columns = allColumns(tail.root)
  // Each slice reads the dictionaries again.
  const dictionaryBytes = columns.reduce(
    (sum, column) => sum + (streams.stored(column).streams.get(STREAM.dictionary)?.length ?? 0),
    0,
  )
  const groupCount = Math.ceil(stripe.rowCount / indexStride)
  const count = Math.floor(
    Math.min(wanted, groupCount, stripe.indexLength, stripe.dataLength / (dictionaryBytes + 1)),
  )
  if (count <= 1) return uncut
  const groups = Array.from({ length: count }, (_, index) => Math.floor((index * groupCount) / count))
  const found = columns.map((column) => streams.within(column, () => positionsAt(streams, column, groups)))
  if (found.includes(undefined)) return uncut
  return groups.map((group, index) => ({
    stripe,
    rowCount:
      Math.min(stripe.rowCount, (groups[index + 1] ?? groupCount) * indexStride) - group * indexStride,
    positions: index === 0 ? [] : found.map((positions) => positions![index]),
  }))
}

/** `rowBytes` is about the memory that a row takes. */
export function* slicesOf(
  file: SeekableFile,
  tail: Tail,
  rowBytes: number,
): Generator<{ slice: Slice; bytes: number }> {
  for (const stripe of tail.stripes) {
    const wanted = Math.max(
      (stripe.rowCount * rowBytes) / SLICE_BYTES,
      stripe.dataLength / STORED_SLICE_BYTES,
    )
    for (const slice of cutStripe(file, tail, stripe, Math.round(wanted)))
      if (slice.rowCount > 0)
        yield { slice, bytes: Math.round((stripeBytes(stripe) * slice.rowCount) / stripe.rowCount) }
  }
}
