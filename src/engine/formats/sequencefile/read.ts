import { isUtf8 } from 'node:buffer'
import type { Field } from '../../../contract/data-type.ts'
import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { atByte } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { strictDecoder } from '../../text/encoding.ts'
import { bytesOf, type Vector } from '../../vectors/vector.ts'
import { Column } from '../../vectors/column.ts'
import { BATCH_BYTES, BATCH_ROWS, type TypedReader } from '../typed-format.ts'
import {
  ARRANGEMENT_KEY,
  type Arrangement,
  storedArrangement,
  valuePlaces,
  valueType,
} from './arrangement.ts'
import { type Header, readHeader, type Span, spansOf } from './container.ts'
import type { Fill } from './fill.ts'
import { fillFromOwnText, fillFromWritable } from './from-writable.ts'
import { readRecords } from './records.ts'
import { isKnownClass, writableOf } from './writables.ts'

interface Plan extends Arrangement {
  header: Header
  /** Whether the fields come from the file's metadata. */
  isOwn: boolean
  encoding?: string
}

/** How much of the start is looked at for Text that is not UTF-8. */
const SAMPLE_BYTES = 1 << 18
const LIKELY_PACKING = 4
const LOSSLESS_ENCODING = 'windows-1252'

const isText = ({ values }: Vector): boolean => isUtf8(bytesOf(values))

function decoderOf(file: SeekableFile, encoding: string): (bytes: Buffer) => string {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true })
  return (bytes) => {
    try {
      // Without `stream`, Node takes windows-1252 for Latin-1.
      return decoder.decode(bytes, { stream: true }) + decoder.decode()
    } catch {
      throw new SluiceError('usage', `${file.name} holds Text that is not ${encoding}.`, {
        advice: 'Choose another encoding.',
      })
    }
  }
}

/** A column for each field, and what fills them from a key and a value. */
function columnsOf(file: SeekableFile, plan: Plan): { columns: Column[]; key: Fill; value: Fill } {
  const { fields, key, header, isOwn, encoding } = plan
  const columns = fields.map(({ name, type }) => new Column(type, [name]))
  const decode = encoding ? decoderOf(file, encoding) : undefined
  const fillOf = (className: string, column: Column, mayBeMissing = true): Fill => {
    const writable = writableOf(className)
    return isOwn && writable.storage === 'text'
      ? fillFromOwnText(column, mayBeMissing)
      : fillFromWritable(writable, column, decode)
  }
  const values = valuePlaces(plan).map((place) => columns[place])
  return {
    columns,
    key: key === null ? () => {} : fillOf(header.keyClass, columns[key]),
    value:
      values.length > 1
        ? fillOf(header.valueClass, new Column(valueType(plan), [], values), false)
        : values.length > 0
          ? fillOf(header.valueClass, values[0])
          : () => {},
  }
}

/** Java programs put any bytes in Text. Gives the columns where the first records show that. */
async function notUtf8(file: SeekableFile, plan: Plan): Promise<Field[]> {
  const [span] = spansOf(file, plan.header, SAMPLE_BYTES, BATCH_ROWS)
  if (!span || plan.encoding || plan.fields.every(({ type }) => type.kind !== 'text')) return []
  const { columns, key, value } = columnsOf(file, plan)
  await readRecords(file, plan.header, span, key, value).next()
  return plan.fields.filter(({ type }, place) => type.kind === 'text' && !isText(columns[place].toVector()))
}

async function planKeysAndValues(
  file: SeekableFile,
  header: Header,
  encoding?: string,
): Promise<[Plan, Notice[]]> {
  const classes = Object.entries({ key: header.keyClass, value: header.valueClass })
  const fields = classes.map(([name, className]) => ({ name, type: writableOf(className).type }))
  const plan = { header, fields, key: 0, isOwn: false, encoding }
  const notices = classes
    .filter(([, className]) => !isKnownClass(className))
    .map(([column, className]): Notice => ({
      level: 'info',
      column,
      message: `Each ${column} is a ${className}, whose layout only its own program knows. It is read as bytes.`,
    }))
  for (const field of await notUtf8(file, plan)) {
    field.type = { kind: 'binary' }
    notices.push({
      level: 'warning',
      column: field.name,
      message: `The ${field.name}s are Text, but not all are UTF-8, so they are read as bytes.`,
      choices: [{ label: `Read as ${LOSSLESS_ENCODING}`, change: { encoding: LOSSLESS_ENCODING } }],
    })
  }
  if (header.metadata.some(([key]) => key === ARRANGEMENT_KEY))
    notices.push({
      level: 'warning',
      message:
        'The columns that its metadata names do not fit its records, so it is read as keys and values.',
    })
  return [plan, notices]
}

function* slicesOf(file: SeekableFile, header: Header): Generator<{ slice: Span; bytes: number }> {
  for (const span of spansOf(file, header, BATCH_BYTES / (header.codec ? LIKELY_PACKING : 1), BATCH_ROWS / 2))
    yield { slice: span, bytes: span.end - span.start }
}

export const reader: TypedReader<Plan, Span> = {
  async open(file, options) {
    const header = readHeader(file)
    const stored = storedArrangement(header)
    const encoding = options.encoding && strictDecoder(options.encoding).encoding
    const [plan, notices] = stored
      ? [{ ...stored, header, isOwn: true }, []]
      : await planKeysAndValues(file, header, encoding === 'utf-8' ? undefined : encoding)
    const codecs = header.codec ? [header.codec] : []
    return { fields: plan.fields, plan, notices, codecs, slices: slicesOf(file, header) }
  },

  async *decode(file, plan, span) {
    const { columns, key, value } = columnsOf(file, plan)
    // The count is only claimed so far.
    for (const column of columns)
      column.expect(Math.min(span.rows, Math.floor(BATCH_BYTES / 8 / columns.length)))
    let rowCount = 0
    let left = span.rows
    for await (const rows of readRecords(file, plan.header, span, key, value)) {
      rowCount += rows
      left -= rows
      if (
        rowCount === 0 ||
        (left > 0 && columns.reduce((sum, column) => sum + column.size(), 0) < BATCH_BYTES)
      )
        continue
      const vectors = columns.map((column) => column.toVector())
      const odd = plan.fields.find(
        ({ type }, place) => !plan.isOwn && type.kind === 'text' && !isText(vectors[place]),
      )
      if (odd) {
        throw new SluiceError(
          'unsupported',
          `${file.name}: A ${odd.name} ${atByte(span.start)} or later is Text that is not UTF-8.`,
          {
            advice: `Read it with its encoding, or with ${LOSSLESS_ENCODING}, which keeps any bytes apart.`,
          },
        )
      }
      yield { rowCount, columns: vectors }
      rowCount = 0
      for (const column of columns) column.clear()
    }
  },
}
