import type { Encoding, SchemaElement } from 'hyparquet'
import { deltaBinaryUnpack, deltaByteArray, deltaLengthByteArray } from 'hyparquet/src/delta.js'
import { SluiceError } from '../../../contract/errors.ts'
import { Sink } from '../../text/sink.ts'
import { bytesOf, copyBytes, type Vector, wordsOf } from '../../vectors/vector.ts'
import { readBits, readHybrid } from './read-hybrid.ts'
import type { UnpackedPage } from './read-pages.ts'

/** A leaf's values as the file stores them. */
export type Stored = Pick<Vector, 'offsets' | 'codes'> & { bytes: Uint8Array }

/** Gathers the values of a leaf's pages, of any number of row groups. */
export interface ValueReader {
  addDictionary(page: UnpackedPage): void
  add(page: UnpackedPage, count: number): void
  finish(): Stored
}

const WORD_BYTES: Partial<Record<string, number>> = { INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8 }

const isByDictionary = (encoding: Encoding): boolean => encoding.endsWith('_DICTIONARY')
const readerOf = ({ buffer, byteOffset, length }: Uint8Array): { view: DataView; offset: number } => ({
  view: new DataView(buffer, byteOffset, length),
  offset: 0,
})

function refuse(encoding: Encoding): never {
  throw new SluiceError('unsupported', `It uses the encoding ${encoding} where Sluice does not read it.`)
}

function firstBytes(bytes: Uint8Array, length: number): Uint8Array {
  if (!(length >= 0 && length <= bytes.length)) throw new Error('a page is cut short')
  return bytes.subarray(0, length)
}

/** Values of one width, one after the other. */
function fixedBytes({ encoding, values }: UnpackedPage, count: number, width: number): Uint8Array {
  const bytes = firstBytes(values, count * width)
  if (encoding !== 'BYTE_STREAM_SPLIT') return bytes
  const joined = new Uint8Array(bytes.length)
  for (let byte = 0; byte < width; byte++)
    for (let index = 0; index < count; index++) joined[index * width + byte] = bytes[byte * count + index]
  return joined
}

function readCodes({ values }: UnpackedPage, codes: Int32Array, size: number, first: number): void {
  readHybrid(values.subarray(1), values[0], codes)
  for (let index = 0; index < codes.length; index++) {
    if (codes[index] >>> 0 >= size) throw new Error('a value is not in its dictionary')
    codes[index] += first
  }
}

function booleanReader(most: number): ValueReader {
  const bytes = new Uint8Array(most)
  let filled = 0
  return {
    addDictionary: ({ encoding }) => refuse(encoding),
    add({ encoding, values }, count) {
      const out = bytes.subarray(filled, (filled += count))
      if (encoding === 'RLE') readHybrid(values.subarray(4), 1, out)
      else readBits(values, out)
    },
    finish: () => ({ bytes: bytes.subarray(0, filled) }),
  }
}

function gather(dictionary: Int32Array, codes: Int32Array, out: Int32Array): void {
  if (out.length === codes.length)
    for (let index = 0; index < codes.length; index++) out[index] = dictionary[codes[index]]
  else {
    for (let index = 0; index < codes.length; index++) {
      const at = codes[index] << 1
      out[index << 1] = dictionary[at]
      out[(index << 1) | 1] = dictionary[at | 1]
    }
  }
}

function wordReader(most: number, width: number): ValueReader {
  const bytes = Buffer.allocUnsafeSlow(most * width)
  let dictionary: Int32Array = new Int32Array(0)
  let filled = 0
  return {
    addDictionary: (page) => void (dictionary = wordsOf(new Uint8Array(fixedBytes(page, page.count, width)))),
    add(page, count) {
      const out = bytes.subarray(filled, (filled += count * width))
      if (isByDictionary(page.encoding)) {
        const codes = new Int32Array(count)
        readCodes(page, codes, dictionary.byteLength / width, 0)
        gather(dictionary, codes, wordsOf(out))
      } else if (page.encoding === 'DELTA_BINARY_PACKED')
        deltaBinaryUnpack(
          readerOf(page.values),
          count,
          width === 4 ? wordsOf(out) : new BigInt64Array(out.buffer, out.byteOffset, count),
        )
      else out.set(fixedBytes(page, count, width))
    },
    finish: () => ({ bytes: bytes.subarray(0, filled) }),
  }
}

/** A value that is not in a dictionary becomes an entry of its own. */
function bytesReader(most: number, width: number | undefined): ValueReader {
  const sink = new Sink()
  const codes = new Int32Array(most)
  let offsets = new Int32Array(1)
  let [filled, entries, first, size] = [0, 0, 0, 0]
  let hasDictionary = false

  function addPlain(values: Buffer, count: number): void {
    sink.reserve(values.length)
    const { bytes } = sink
    const view = new DataView(values.buffer, values.byteOffset, values.length)
    let { length } = sink
    for (let index = 0, at = 0; index < count; index++) {
      const end = at + 4 + view.getUint32(at, true)
      if (end > values.length) throw new Error('a page is cut short')
      copyBytes(values, at + 4, end, bytes, length)
      offsets[++entries] = length += end - at - 4
      at = end
    }
    sink.length = length
  }

  function addEntries(page: UnpackedPage, count: number): void {
    if (count > Math.max(most, page.values.length)) throw new Error('a page is cut short')
    if (entries + count >= offsets.length) {
      const longer = new Int32Array(2 * (entries + count) + 1)
      longer.set(offsets)
      offsets = longer
    }
    if (page.encoding.startsWith('DELTA_')) {
      const parts: Uint8Array[] = new Array(count)
      ;(page.encoding === 'DELTA_BYTE_ARRAY' ? deltaByteArray : deltaLengthByteArray)(
        readerOf(page.values),
        count,
        parts,
      )
      for (const part of parts) {
        sink.append(part)
        offsets[++entries] = sink.length
      }
    } else if (width === undefined) addPlain(page.values, count)
    else {
      for (let index = 1; index <= count; index++) offsets[++entries] = sink.length + index * width
      sink.append(fixedBytes(page, count, width))
    }
  }

  return {
    addDictionary(page) {
      ;[first, size, hasDictionary] = [entries, page.count, true]
      addEntries(page, page.count)
    },
    add(page, count) {
      const out = codes.subarray(filled, (filled += count))
      if (isByDictionary(page.encoding)) return readCodes(page, out, size, first)
      for (let index = 0; index < count; index++) out[index] = entries + index
      addEntries(page, count)
    },
    finish: () => ({
      bytes: bytesOf(sink.written()),
      offsets: offsets.subarray(0, entries + 1),
      codes: hasDictionary ? codes.subarray(0, filled) : undefined,
    }),
  }
}

/** `most` is the number of the leaf's levels. */
export function valueReader({ type, type_length }: SchemaElement, most: number): ValueReader {
  if (type === 'BOOLEAN') return booleanReader(most)
  const width = WORD_BYTES[type!]
  if (width) return wordReader(most, width)
  return bytesReader(most, type === 'BYTE_ARRAY' ? undefined : type === 'INT96' ? 12 : type_length)
}
