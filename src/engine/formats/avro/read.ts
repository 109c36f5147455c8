import type { Field } from '../../../contract/data-type.ts'
import { SluiceError, toFailure } from '../../../contract/errors.ts'
import { asDamage } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { formatCount } from '../../text/words.ts'
import { BATCH_BYTES, BATCH_ROWS, type TypedReader } from '../typed-format.ts'
import { BlockWindow } from './block-window.ts'
import { type AvroCodec, codecLabel, isAvroCodec } from './codecs.ts'
import { type Block, blockPlace, blocksOf, type Header, readHeader } from './container.ts'

import { ColumnFault } from './decode.ts'
import { fieldLabel } from './mismatches.ts'
import { checkReaderSchema, doesNotFit, parseReaderSchema } from './reader-schema.ts'
import { rowBytes, Rows, type Schemas } from './rows.ts'
import { tableOf } from './table-types.ts'

/** A slice is sized by a guess. With room to spare it is seldom a batch and a sliver. */
const SLICE_BYTES = BATCH_BYTES * 0.6
const LIKELY_PACKING = 2.5

interface Plan extends Schemas {
  codec: AvroCodec
  sync: Uint8Array
}

/** A run of blocks, from the one of this `number` and `start`. */
interface Slice extends Pick<Block, 'number' | 'start' | 'end' | 'rows'> {
  firstRow: number
}

function* slicesOf(
  file: SeekableFile,
  header: Header,
  fields: Field[],
): Generator<{ slice: Slice; bytes: number }> {
  const perRow = rowBytes(fields)
  const perByte = header.codec === 'null' ? 1 : LIKELY_PACKING
  let slice: Slice = { number: 1, start: header.end, end: header.end, rows: 0, firstRow: 0 }
  for (const { number, end, rows } of blocksOf(file, header.sync, slice)) {
    slice.end = end
    slice.rows += rows
    const bytes = end - slice.start
    if (
      end < file.size &&
      Math.max(slice.rows * perRow, bytes * perByte) < SLICE_BYTES &&
      slice.rows < BATCH_ROWS * 0.6
    )
      continue
    yield { slice, bytes }
    slice = { number: number + 1, start: end, end, rows: 0, firstRow: slice.firstRow + slice.rows }
  }
}

/** `row` counts from 0, and is null if the block did not get as far as its rows. */
function placed(error: unknown, file: SeekableFile, block: Block, row: number | null): SluiceError {
  const rowName = row === null ? '' : `row ${formatCount(row + 1)}`
  if (error instanceof SluiceError && error.failure.kind === 'usage')
    return doesNotFit(`${rowName} of ${file.name}`, error.message)
  const column = error instanceof ColumnFault && error.path.length > 0 && `column ${fieldLabel(error.path)}`
  const within = [rowName, column].filter(Boolean).join(', ')
  const place = blockPlace(block) + (within && ` (${within})`)
  if (error instanceof SluiceError && error.failure.kind === 'limit')
    return new SluiceError('limit', `${file.name} cannot be read ${place}. ${error.message}`)
  // The stream codecs know only the place within their block.
  const reason =
    error instanceof SluiceError && error.failure.kind === 'damaged' && error.message.split(': ').at(-1)
  return asDamage(reason ? new Error(reason) : error, file.name, place)
}

function namingFile<Result>({ name }: SeekableFile, work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    const { kind, message } = toFailure(error)
    throw new SluiceError(kind, `${name} cannot be read. ${message}`)
  }
}

export const reader: TypedReader<Plan, Slice> = {
  async open(file, options) {
    const header = readHeader(file)
    const { schema, schemaText, codec, sync } = header
    if (!isAvroCodec(codec)) {
      throw new SluiceError(
        'unsupported',
        `${file.name} uses the codec "${codec}", which Avro does not define.`,
        {
          advice: 'Have it written with deflate, snappy, zstandard, bzip2 or xz.',
        },
      )
    }
    const readerSchema = options.readerSchema?.trim()
    const wanted = readerSchema ? parseReaderSchema(readerSchema) : schema
    const { fields, notices } = namingFile(file, () => tableOf(wanted))
    return {
      fields,
      plan: { schemaText, readerSchema, codec, sync },
      codecs: codec === 'null' ? [] : [codecLabel(codec)],
      notices: readerSchema ? [...checkReaderSchema(file.name, schema, wanted), ...notices] : notices,
      slices: slicesOf(file, header, fields),
    }
  },

  async *decode(file, plan, slice) {
    const rows = Rows.take(plan, slice.rows)
    let { firstRow } = slice
    for (const block of blocksOf(file, plan.sync, slice, slice.end)) {
      let left = 0
      let window: BlockWindow | undefined
      try {
        window = await BlockWindow.open(file, block, plan.codec, rows)
        for (left = block.rows; left > 0;) {
          const count = window.read(rows, left)
          if (count === 0) await window.slide()
          left -= count
          if (!rows.isFull()) continue
          yield rows.toBatch()
          firstRow += rows.count
          rows.clear()
        }
        await window.checkEnd()
      } catch (error) {
        throw placed(error, file, block, left > 0 ? firstRow + rows.count : null)
      } finally {
        await window?.close()
      }
    }
    if (rows.count > 0) yield rows.toBatch()
    rows.putBack()
  },
}
