import type { Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/recipe.ts'
import { joined } from '../../bytes/reading.ts'
import { Sink } from '../../text/sink.ts'
import { NO_VALUES } from '../../vectors/vector.ts'
import type { TypedWriter } from '../typed-format.ts'
import {
  CALENDAR,
  CODECS,
  ENCODINGS,
  FOOTER,
  INDEX_ENTRY,
  LIST,
  MAGIC,
  POSTSCRIPT,
  SLUICE_WRITER,
  STREAM,
  STRIPE_FOOTER,
  STRIPE_STATISTICS,
} from './messages.ts'
import { appendStream, CHUNK_BYTES, WRITTEN_CODECS, type WrittenCodec } from './output.ts'
import { encode } from './protobuf.ts'
import { joinSummaries, type Summary } from './summary.ts'
import { writeColumn } from './write-columns.ts'
import { caveats, columnTypes, storedTypes } from './write-schema.ts'
import { statisticsOf } from './write-statistics.ts'

const INDEX_STRIDE = 10_000
/** The first that writers other than Java's may claim. */
const WRITER_VERSION = 6

interface Plan {
  fields: Field[]
  codec: WrittenCodec
}

interface StripeFacts {
  indexLength: number
  dataLength: number
  footerLength: number
  /** By column id. */
  summaries: Summary[]
}

/** Kept from stripe to stripe. */
const stripeData = new Sink()

function codecOf({ codec }: Output): WrittenCodec {
  const known = WRITTEN_CODECS.find((name) => name === codec)
  if (known) return known
  throw new SluiceError('usage', `ORC is not written with ${codec}.`, {
    advice: `Choose from ${WRITTEN_CODECS.join(', ')}.`,
  })
}

/** Gives its stored length. */
function append(sink: Sink, codec: WrittenCodec, bytes: Uint8Array): number {
  const start = sink.length
  appendStream(sink, codec, bytes)
  return sink.length - start
}

export const writer: TypedWriter<Plan, StripeFacts> = {
  caveats(fields, output) {
    codecOf(output)
    return caveats(fields)
  },

  async start(fields, output) {
    return { plan: { fields, codec: codecOf(output) }, header: Buffer.from(MAGIC) }
  },

  async encode({ rowCount, columns: children }, { fields, codec }, firstRow, { room }) {
    if (rowCount === 0)
      return { parts: [], facts: { indexLength: 0, dataLength: 0, footerLength: 0, summaries: [] } }
    const types = columnTypes(fields)
    const bounds = Array.from({ length: Math.ceil(rowCount / INDEX_STRIDE) + 1 }, (_, group) =>
      Math.min(rowCount, group * INDEX_STRIDE),
    )
    stripeData.length = 0
    const root = { length: rowCount, present: null, values: NO_VALUES, children }
    const columns = writeColumn(stripeData, codec, types[0], root, bounds, {
      path: [],
      rowOf: (row) => firstRow + row,
    })
    const dataLength = stripeData.length

    const index = new Sink()
    const indexStreams = columns.map(({ streams, summaries }, column) => {
      const items = summaries.map((summary, group) =>
        encode(INDEX_ENTRY, {
          positions: streams.positions[group],
          statistics: statisticsOf(types[column], summary),
        }),
      )
      return { kind: STREAM.rowIndex, column, length: append(index, codec, encode(LIST, { items })) }
    })
    const footer = encode(STRIPE_FOOTER, {
      streams: [
        ...indexStreams,
        ...columns.flatMap(({ streams }, column) => streams.streams.map((stream) => ({ ...stream, column }))),
      ],
      encodings: columns.map(({ streams: { encoding, dictionarySize } }) => ({
        kind: ENCODINGS.indexOf(encoding),
        dictionarySize,
      })),
      zone: 'GMT',
    })
    const footerLength = append(stripeData, codec, footer)
    return {
      parts: [joined([index.written(), stripeData.written()], room)],
      facts: {
        indexLength: index.length,
        dataLength,
        footerLength,
        summaries: columns.map(({ summaries }) => joinSummaries(summaries)),
      },
    }
  },

  async finish({ fields, codec }, pieces, offset) {
    const types = columnTypes(fields)
    const stripes = pieces.filter(({ rowCount }) => rowCount > 0)
    const tail = new Sink()
    const items = stripes.map(({ facts }) =>
      encode(STRIPE_STATISTICS, {
        columns: types.map((type, id) => statisticsOf(type, facts.summaries[id])),
      }),
    )
    const metadataLength = append(tail, codec, encode(LIST, { items }))
    const footer = encode(FOOTER, {
      headerLength: MAGIC.length,
      contentLength: offset,
      stripes: stripes.map(({ offset, rowCount, facts }) => ({ offset, rowCount, ...facts })),
      types: storedTypes(fields),
      rowCount: stripes.reduce((sum, { rowCount }) => sum + rowCount, 0),
      statistics: types.map((type, id) =>
        statisticsOf(type, joinSummaries(stripes.map(({ facts }) => facts.summaries[id]))),
      ),
      indexStride: INDEX_STRIDE,
      writer: SLUICE_WRITER,
      calendar: CALENDAR.proleptic,
      software: 'Sluice',
    })
    const postscript = encode(POSTSCRIPT, {
      footerLength: append(tail, codec, footer),
      codec: CODECS.indexOf(codec),
      chunkBytes: CHUNK_BYTES,
      version: [0, 12],
      metadataLength,
      writerVersion: WRITER_VERSION,
      magic: MAGIC,
    })
    return Buffer.concat([tail.written(), postscript, Uint8Array.of(postscript.length)])
  },
}
