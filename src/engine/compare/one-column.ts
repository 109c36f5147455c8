import type { ColumnRead } from '../../contract/format-comparison.ts'
import { arraysOf, Body } from '../formats/arrow/arrays.ts'
import type { ArrowField } from '../formats/arrow/layout.ts'
import { openArrow, type StoredBatch } from '../formats/arrow/messages.ts'
import { toVector } from '../formats/arrow/to-vector.ts'
import { reader as orc } from '../formats/orc/read.ts'
import { readFooter } from '../formats/parquet/footer.ts'
import { decodeParquet, planParquet } from '../formats/parquet/read.ts'
import type { TypedReader } from '../formats/typed-format.ts'
import { TYPED_FORMATS } from '../formats/typed-table.ts'

// Readers of the column at `place` alone, each by the quickest way that its format has. They are for numbers, in files
// that Sluice wrote.

export function parquetReader(places?: number[]): TypedReader {
  return { open: async (file) => planParquet(readFooter(file), 'us', places), decode: decodeParquet }
}

function ofOrc(place: number): typeof orc {
  return {
    decode: orc.decode,
    async open(file, options) {
      const { fields, plan, ...source } = await orc.open(file, options)
      const root = { ...plan.root, children: [plan.root.children[place]] }
      return { ...source, fields: [fields[place]], plan: { ...plan, root } }
    },
  }
}

function ofArrow(place: number): TypedReader<ArrowField[], StoredBatch> {
  return {
    async open(file) {
      const arrow = openArrow(file)
      const slices = [...arrow.batches()]
        .filter(({ dictionary }) => !dictionary)
        .map((slice) => ({ slice, bytes: 0 }))
      return { fields: [arrow.fields[place]], plan: arrow.fields, codecs: [], notices: [], slices }
    },
    *decode(file, fields, batch) {
      const dictionary = (): never => {
        throw new Error('Numbers are written without a dictionary.')
      }
      const { rowCount } = batch
      const context = { body: new Body(file, batch), dictionary }
      yield { rowCount, columns: [toVector(context, arraysOf(fields, batch)[place], 0, rowCount)] }
    },
  }
}

/** A row-wise format decodes every column. Avro could step over them with a reader schema, but that is slower. */
function ofRows(format: 'avro' | 'sequencefile', place: number): TypedReader {
  const reader = TYPED_FORMATS[format].reader!
  return {
    async open(file, options) {
      const source = await reader.open(file, options)
      return { ...source, fields: [source.fields[place]] }
    },
    async *decode(...slice) {
      for await (const { rowCount, columns } of reader.decode(...slice))
        yield { rowCount, columns: [columns[place]] }
    },
  }
}

export const ONE_COLUMN = {
  parquet: { reads: 'column', reader: (place) => parquetReader([place]) },
  orc: { reads: 'column', reader: ofOrc },
  arrow: { reads: 'column', reader: ofArrow },
  avro: { reads: 'everything', reader: (place) => ofRows('avro', place) },
  sequencefile: { reads: 'everything', reader: (place) => ofRows('sequencefile', place) },
} satisfies Record<string, { reads: ColumnRead; reader(place: number): TypedReader }>
