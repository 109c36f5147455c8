import type { ColumnType } from '../../../contract/columns.ts'
import { Sink } from '../../text/sink.ts'
import { type ColumnChunk, missingChunk } from './column-chunk.ts'
import { bitWidth, writeRun } from './hybrid.ts'
import { writeLevels } from './levels.ts'
import { dataPage, dictionaryPage } from './pages.ts'
import { type Bounds, writeNumbers } from './plain.ts'
import { leafOf } from './schema.ts'

/** `count` rows of one text, or of one number as Parquet counts its type. */
export interface Run {
  value: string | number | null
  count: number
}

const sink = new Sink()

function writeDictionary(type: ColumnType, values: (string | number)[]): Bounds {
  if (type.kind !== 'text') {
    const numbers = Float64Array.from(values as number[])
    return writeNumbers(sink, leafOf(type), { numbers }, Int32Array.from(values.keys()))
  }
  const texts = values.map((value) => Buffer.from(value as string))
  for (const text of texts) {
    sink.append(new Uint8Array(Int32Array.of(text.length).buffer))
    sink.append(text)
  }
  texts.sort(Buffer.compare)
  return { min_value: texts[0], max_value: texts.at(-1) }
}

/** A column chunk for at most 65,536 runs. */
export function chunkOfRuns(type: ColumnType, allRuns: Run[]): ColumnChunk {
  const runs = allRuns.filter(({ count }) => count > 0)
  const present = runs.filter(({ value }) => value !== null)
  const rowsIn = (some: Run[]): number => some.reduce((sum, { count }) => sum + count, 0)
  const levelCount = rowsIn(runs)
  if (present.length === 0) return missingChunk(levelCount, 0)
  const values = [...new Set(present.map(({ value }) => value!))]
  const places = new Map(values.map((value, place) => [value, place]))
  sink.length = 0
  const bounds = writeDictionary(type, values)
  const dictionary = dictionaryPage(sink.written(), values.length)

  sink.length = 0
  writeLevels(sink, () =>
    runs.forEach(({ value, count }) => writeRun(sink, value === null ? 0 : 1, count, 1)),
  )
  const width = Math.max(1, bitWidth(values.length - 1))
  sink.append(Uint8Array.of(width))
  for (const { value, count } of present) writeRun(sink, places.get(value!)!, count, width)
  const data = dataPage(sink.written(), levelCount, 'RLE_DICTIONARY')
  return { dictionary, data, levelCount, nullCount: levelCount - rowsIn(present), bounds }
}
