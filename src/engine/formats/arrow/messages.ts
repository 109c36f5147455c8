import type { Block } from 'apache-arrow/fb/block'
import type { Message } from 'apache-arrow/fb/message'
import type { RecordBatch } from 'apache-arrow/fb/record-batch'
import type { Schema } from 'apache-arrow/fb/schema'
import { MAX_BLOCK_BYTES, mostUnpacked } from '../../bytes/blocks.ts'
import { asDamage, atByte, CUT_SHORT, damaged, unsupported } from '../../bytes/faults.ts'
import type { SeekableFile } from '../../bytes/seekable.ts'
import { ALIGNMENT, type ArrowField, CODECS, CONTINUATION, MAGIC, VERSIONS } from './layout.ts'
import { checkedBuffer, library, listOf, required } from './library.ts'
import { metadataOf, readFields } from './schema.ts'

/** A body up to this size is read in one piece. */
export const SMALL_BODY_BYTES = 1 << 18
/** A packed buffer starts with its unpacked length, which is -1 if it is stored as it is. */
export const LENGTH_BYTES = 8

/** The metadata of a record batch or a dictionary batch, as plain data. */
export interface StoredBatch {
  offset: number
  bodyOffset: number
  bodyLength: number
  version: number
  rowCount: number
  /** The length and the null count of each array. */
  nodes: number[]
  /** The start in the body and the length of each buffer. */
  regions: number[]
  /** Of each buffer. */
  unpackedLengths: number[]
  /** How many data buffers each array of views has. */
  viewBufferCounts: number[]
  codec: (typeof CODECS)[number] | null
  dictionary?: { id: number; isDelta: boolean }
}

export interface ArrowFile {
  isStream: boolean
  version: number
  fields: ArrowField[]
  metadata: [key: string, value: string][]
  /** In the order in which they apply. */
  batches(): Iterable<StoredBatch>
}

interface Envelope {
  message: Message
  offset: number
  bodyOffset: number
  end: number
}

/** Exact below 2^53. */
export function int64At(bytes: Buffer, at: number): number {
  return bytes.readUInt32LE(at) + bytes.readInt32LE(at + 4) * 2 ** 32
}

function inMetadata<Result>(file: SeekableFile, offset: number, read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    throw asDamage(error, file.name, `in the metadata ${atByte(offset)}`)
  }
}

function readMetadata(file: SeekableFile, start: number, length: number): ReturnType<typeof checkedBuffer> {
  if (length < 0 || length > MAX_BLOCK_BYTES) throw new Error('its length is impossible')
  return checkedBuffer(file.read(start, length))
}

/** Null at the mark that ends a stream, which must also end the file. */
function envelopeAt(file: SeekableFile, offset: number): Envelope | null {
  const start = offset + (file.read(offset, 4).readInt32LE() === CONTINUATION ? 8 : 4)
  const length = file.read(start - 4, 4).readInt32LE()
  if (length === 0 && start === file.size) return null
  if (length === 0) throw new Error('other data follows the end of the stream')
  const message = library().Message.getRootAsMessage(readMetadata(file, start, length))
  const bodyOffset = start + length
  const end = bodyOffset + Number(message.bodyLength())
  if (end < bodyOffset || end > file.size) throw new Error(CUT_SHORT)
  return { message, offset, bodyOffset, end }
}

/** Structs of two 64-bit numbers. The accessors would make an object and two BigInts of each. */
function pairsOf(first: { bb_pos: number } | null, count: number, { bb }: RecordBatch): number[] {
  const numbers: number[] = []
  for (let at = first?.bb_pos ?? 0; numbers.length < 2 * count; at += 8) {
    const high = bb!.readInt32(at + 4)
    if (high < 0) throw new Error('a length is negative')
    numbers.push(bb!.readUint32(at) + high * 2 ** 32)
  }
  return numbers
}

function unpackedLengthsOf(file: SeekableFile, batch: Omit<StoredBatch, 'unpackedLengths'>): number[] {
  const { regions, bodyOffset, bodyLength, codec } = batch
  const body = codec && bodyLength <= SMALL_BODY_BYTES ? file.read(bodyOffset, bodyLength) : null
  return listOf(regions.length / 2, (index) => {
    const start = regions[2 * index]
    const length = regions[2 * index + 1]
    if (start + length > bodyLength) throw new Error('a buffer lies outside its batch')
    if (!codec || length === 0) return length
    if (length < LENGTH_BYTES) throw new Error('a packed buffer has no length')
    const stated = body ? int64At(body, start) : int64At(file.read(bodyOffset + start, LENGTH_BYTES), 0)
    if (stated < -1 || stated > mostUnpacked(codec, length))
      throw new Error('the length of a packed buffer is impossible')
    return stated === -1 ? length - LENGTH_BYTES : stated
  })
}

function storedBatch(file: SeekableFile, { message, offset, bodyOffset, end }: Envelope): StoredBatch {
  const { MessageHeader, DictionaryBatch, RecordBatch } = library()
  const kind = message.headerType()
  if (kind !== MessageHeader.RecordBatch && kind !== MessageHeader.DictionaryBatch)
    throw new Error('a message is not a batch')
  const dictionary = kind === MessageHeader.DictionaryBatch ? message.header(new DictionaryBatch()) : null
  const stored: RecordBatch = required(
    dictionary ? dictionary.data() : message.header(new RecordBatch()),
    'a batch',
  )
  const compression = stored.compression()
  const batch = {
    offset,
    bodyOffset,
    bodyLength: end - bodyOffset,
    version: message.version(),
    rowCount: Number(stored.length()),
    nodes: pairsOf(stored.nodes(0), stored.nodesLength(), stored),
    regions: pairsOf(stored.buffers(0), stored.buffersLength(), stored),
    viewBufferCounts: listOf(stored.variadicBufferCountsLength(), (index) =>
      Number(stored.variadicBufferCounts(index)),
    ),
    codec: compression ? required(CODECS[compression.codec()], 'the codec') : experimentalCodec(message),
    dictionary: dictionary ? { id: Number(dictionary.id()), isDelta: dictionary.isDelta() } : undefined,
  }
  if (batch.rowCount !== (batch.nodes[0] ?? 0))
    throw new Error('a batch and its first column differ in length')
  // Rows of nulls or runs take no bytes, so nothing else bounds their number.
  if (batch.rowCount > 2 ** 32) throw new Error('its number of rows is impossible')
  return { ...batch, unpackedLengths: unpackedLengthsOf(file, batch) }
}

/** How Arrow 0.17, the first to write Feather v2, named the codec. */
function experimentalCodec(message: Message): StoredBatch['codec'] {
  const name = new Map(metadataOf(message)).get('ARROW:experimental_compression')?.toLowerCase()
  return name ? required(CODECS[['lz4', 'zstd'].indexOf(name.replace('_frame', ''))], 'the codec') : null
}

function readSchema(
  file: SeekableFile,
  schema: Schema | null,
  version: number,
): Omit<ArrowFile, 'isStream' | 'batches'> {
  if (version < VERSIONS.V4 || version > VERSIONS.V5)
    throw unsupported(file.name, `version ${version + 1} of Arrow's metadata`)
  const fields = readFields(required(schema, 'the schema'), file.name)
  return { version, fields, metadata: metadataOf(schema!) }
}

function openStream(file: SeekableFile): ArrowFile {
  const { MessageHeader, Schema } = library()
  const { message, end } = required(envelopeAt(file, 0), 'the schema')
  const schema = message.headerType() === MessageHeader.Schema ? message.header(new Schema()) : null
  return {
    ...readSchema(file, schema, message.version()),
    isStream: true,
    *batches() {
      for (let offset = end; offset < file.size;) {
        const envelope = inMetadata(file, offset, () => envelopeAt(file, offset))
        if (!envelope) return
        yield inMetadata(file, offset, () => storedBatch(file, envelope))
        offset = envelope.end
      }
    },
  }
}

function openFooter(file: SeekableFile, start: number, length: number): ArrowFile {
  const footer = library().Footer.getRootAsFooter(readMetadata(file, start, length))
  const placeOf = (block: Block): [offset: number, end: number] => [
    Number(block.offset()),
    Number(block.offset() + block.bodyLength()) + block.metaDataLength(),
  ]
  const places = [
    ...listOf(footer.dictionariesLength(), (index) => placeOf(footer.dictionaries(index)!)),
    ...listOf(footer.recordBatchesLength(), (index) => placeOf(footer.recordBatches(index)!)),
  ]
  return {
    // Some writers left the footer's version unset.
    ...readSchema(file, footer.schema(), footer.version() || VERSIONS.V4),
    isStream: false,
    *batches() {
      for (const [offset, end] of places) {
        yield inMetadata(file, offset, () => {
          const envelope = required(envelopeAt(file, offset), 'a batch')
          if (envelope.end !== end) throw new Error('a batch is not as long as the footer says')
          return storedBatch(file, envelope)
        })
      }
    },
  }
}

/** A file or a stream. */
export function openArrow(file: SeekableFile): ArrowFile {
  if (file.read(0, MAGIC.length).toString('latin1') !== MAGIC)
    return inMetadata(file, 0, () => openStream(file))
  const tailStart = file.size - 4 - MAGIC.length
  const tail = file.read(tailStart, 4 + MAGIC.length)
  const length = tail.readInt32LE()
  if (tail.toString('latin1', 4) !== MAGIC || length < 0 || tailStart - length < ALIGNMENT)
    throw damaged(file.name, atByte(file.size), `it has no footer, so ${CUT_SHORT}`)
  return inMetadata(file, tailStart - length, () => openFooter(file, tailStart - length, length))
}
