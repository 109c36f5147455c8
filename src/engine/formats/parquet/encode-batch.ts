import type { Encoding } from 'hyparquet'
import type { DataType, Field } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { resetArena, temporarily, unfilled, unfilledBytes } from '../../columns/arena.ts'
import { everyPlace } from '../../columns/every-place.ts'
import { Sink } from '../../text/sink.ts'
import { misfitOf } from '../../vectors/misfits.ts'
import {
  type Batch,
  bytesOf,
  isBytes,
  type Numbers,
  presentCount,
  type Vector,
  wordsOf,
} from '../../vectors/vector.ts'
import type { ColumnChunk } from './column-chunk.ts'
import { writeSmallSteps } from './delta.ts'
import { encodeBytes } from './encode-bytes.ts'
import {
  type Dictionary,
  integerAt,
  numberBounds,
  numberDictionary,
  storedNumbers,
} from './encode-numbers.ts'
import { bitWidth, writeIndices, writePacked, writeRun } from './hybrid.ts'
import { writeLevels } from './levels.ts'
import { dataPage, dictionaryPage } from './pages.ts'
import { type Bounds, writeBooleans } from './plain.ts'
import { type EncodedGroup, GroupWriter } from './row-group.ts'
import { storedAs } from './schema.ts'
import { type Levels, rowLevels, shred } from './shred.ts'

const sink = new Sink()

function startPage({ count, repetitions, definitions, maxRepetition, maxDefinition }: Levels): void {
  sink.length = 0
  if (repetitions) writeLevels(sink, () => writePacked(sink, repetitions, count, bitWidth(maxRepetition)))
  const width = bitWidth(maxDefinition)
  writeLevels(sink, () =>
    definitions ? writePacked(sink, definitions, count, width) : writeRun(sink, maxDefinition, count, width),
  )
}

function appendPlain(values: Numbers): Encoding {
  if (values instanceof BigInt64Array) {
    const [words, numbers, places] = [
      wordsOf(values),
      unfilled(Float64Array, values.length),
      everyPlace(values.length),
    ]
    for (let index = 0; index < numbers.length; index++) numbers[index] = integerAt(words, index)
    if (writeSmallSteps(sink, numbers, places)) return 'DELTA_BINARY_PACKED'
  }
  sink.append(bytesOf(values))
  return 'PLAIN'
}

/** Appends at least one value, unless they go by a dictionary. */
function appendValues(
  type: DataType,
  vector: Vector,
  count: number,
): { bounds: Bounds; encoding?: Encoding; dictionary?: Dictionary } {
  if (type.kind === 'boolean')
    return { bounds: writeBooleans(sink, vector.values as Uint8Array, everyPlace(count)), encoding: 'PLAIN' }
  if (isBytes(type)) return encodeBytes(sink, vector, count)
  const values = storedNumbers(type, vector.values)
  const bounds = numberBounds(type, values)
  const dictionary = numberDictionary(type, values, bounds)
  return dictionary ? { bounds, dictionary } : { bounds, encoding: appendPlain(values) }
}

function encodeLeaf(type: DataType, vector: Vector, levels: Levels): ColumnChunk {
  const count = presentCount(vector)
  startPage(levels)
  const {
    bounds,
    dictionary,
    encoding = 'RLE_DICTIONARY',
  } = count > 0 ? appendValues(type, vector, count) : { bounds: {}, encoding: 'PLAIN' as const }
  if (dictionary) writeIndices(sink, dictionary.codes, count, dictionary.size)
  return {
    dictionary: dictionary && dictionaryPage(dictionary.plain, dictionary.size, unfilledBytes),
    data: dataPage(sink.written(), levels.count, encoding, unfilledBytes),
    levelCount: levels.count,
    nullCount: levels.count - count,
    bounds,
  }
}

/** A row group whose chunks go by the numbers of their leaves. `name` is the source's, for messages. It is in `room` if it fits. */
export function encodeBatch(
  fields: Field[],
  { rowCount, columns }: Batch,
  name: string,
  room?: Buffer,
): EncodedGroup {
  const group = new GroupWriter(room)
  fields.forEach((field, place) => {
    resetArena()
    shred(field.type, columns[place], rowLevels(rowCount), (type, vector, levels) => {
      const misfit = misfitOf(type, vector)
      if (misfit)
        throw new SluiceError(
          'damaged',
          `${name}: The column ${field.name} is declared as ${misfit.fault}.`,
          { advice: misfit.advice },
        )
      temporarily(() => group.add(String(group.count), storedAs(type), encodeLeaf(type, vector, levels)))
    })
  })
  return group.finish(rowCount)
}
