import { SluiceError } from '../../../contract/errors.ts'
import { withoutCodes } from '../../vectors/vector.ts'
import type { Input } from './input.ts'
import { type IntegerStream, readIntegers } from './read-integers.ts'
import { readOffsets, type ValueReader } from './read-values.ts'
import { OutOfRoom, Room } from './room.ts'
import type { Column } from './schema.ts'
import type { StripeStreams } from './stripe.ts'

const MAX_DICTIONARY_BYTES = 1 << 29

interface Texts {
  values: Uint8Array
  offsets: Int32Array
}

function readTexts(lengths: IntegerStream, bytes: Input, count: number, room: Room): Texts {
  const offsets = readOffsets(lengths, count, room)
  bytes.expect(offsets[count])
  const values = room.take(Uint8Array, offsets[count])
  bytes.copyTo(values)
  return { values, offsets }
}

function readDictionary(stripe: StripeStreams, column: Column): Texts {
  try {
    return readTexts(
      stripe.integers(column, 'length', false),
      stripe.input(column, 'dictionary'),
      stripe.stored(column).dictionarySize,
      new Room(MAX_DICTIONARY_BYTES),
    )
  } catch (error) {
    if (!(error instanceof OutOfRoom)) throw error
    throw new SluiceError(
      'limit',
      `${stripe.file.name} has a dictionary over the limit of ${MAX_DICTIONARY_BYTES >> 20} MB ${stripe.place(column)}.`,
    )
  }
}

/** Also checks the codes. */
function spelledLength(codes: Int32Array, offsets: Int32Array): number {
  let total = 0
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index]
    if (code < 0 || code >= offsets.length - 1) throw new Error('a value is not in its dictionary')
    total += offsets[code + 1] - offsets[code]
  }
  return total
}

/** For binary too. */
export function textReader(stripe: StripeStreams, column: Column): ValueReader {
  if (!stripe.hasDictionary(column)) {
    const [lengths, bytes] = [stripe.integers(column, 'length', false), stripe.input(column, 'data')]
    return (count, room) => readTexts(lengths, bytes, count, room)
  }
  const dictionary = readDictionary(stripe, column)
  const codeStream = stripe.integers(column, 'data', false)
  return (count, room) => {
    const codes = readIntegers(codeStream, count, 1, room)
    const length = spelledLength(codes, dictionary.offsets)
    room.claim(length)
    // Otherwise each batch of a long stripe would carry the whole of a large dictionary.
    if (dictionary.values.length <= length) return { ...dictionary, codes }
    const { values, offsets } = withoutCodes({
      ...dictionary,
      codes,
      length: count,
      present: null,
      children: [],
    })
    return { values, offsets }
  }
}
