import type { Encoding, SchemaElement } from 'hyparquet'
import { deltaByteArray } from 'hyparquet/src/delta.js'
import { inRuns } from '../../columns/runs.ts'
import { PADDING } from '../../text/search.ts'
import { Sink } from '../../text/sink.ts'
import { SHORT_COPY } from '../../vectors/copy.ts'
import type { Allocate } from '../../vectors/recycled.ts'
import { bytesOf, type Vector, viewOf, wordsOf } from '../../vectors/vector.ts'
import { readDeltas } from './read-delta.ts'
import { cutShort, readBits, readHybrid } from './read-hybrid.ts'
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

export const isByDictionary = (encoding: Encoding): boolean => encoding.endsWith('_DICTIONARY')

function firstBytes(bytes: Uint8Array, length: number): Uint8Array {
  if (!(length >= 0 && length <= bytes.length)) throw cutShort()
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

const scratch = { codes: new Int32Array(0) }

export function notInDictionary(): never {
  throw new Error('a value is not in its dictionary')
}

export function readCodes({ values }: UnpackedPage, codes: Int32Array): Int32Array {
  readHybrid(values.subarray(1), values[0], codes)
  return codes
}

/** Makes places in one dictionary, of `size` entries from `first` on, into places among all entries. */
function shiftCodes(codes: Int32Array, size: number, first: number): void {
  for (let index = 0; index < codes.length; index++) {
    if (codes[index] >>> 0 >= size) notInDictionary()
    codes[index] += first
  }
}

export function countFrom(first: number, out: Int32Array): void {
  for (let index = 0; index < out.length; index++) out[index] = first + index
}

function booleanReader(most: number): ValueReader {
  const bytes = new Uint8Array(most)
  let filled = 0
  return {
    addDictionary() {
      throw new Error('true and false have a dictionary')
    },
    add({ encoding, values }, count) {
      const out = bytes.subarray(filled, (filled += count))
      if (encoding === 'RLE') readHybrid(values.subarray(4), 1, out)
      else readBits(values, out)
    },
    finish: () => ({ bytes: bytes.subarray(0, filled) }),
  }
}

function gatherWords(dictionary: Int32Array, codes: Int32Array, out: Int32Array): void {
  for (let index = 0; index < codes.length; index++) {
    if (codes[index] >>> 0 >= dictionary.length) notInDictionary()
    out[index] = dictionary[codes[index]]
  }
}

function gatherPairs(dictionary: Int32Array, codes: Int32Array, out: Int32Array): void {
  const size = dictionary.length >> 1
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index]
    if (code >>> 0 >= size) notInDictionary()
    out[index << 1] = dictionary[code << 1]
    out[(index << 1) | 1] = dictionary[(code << 1) | 1]
  }
}

function wordReader(most: number, width: number, allocate: Allocate): ValueReader {
  const bytes = allocate(most * width)
  let dictionary: Int32Array = new Int32Array(0)
  let filled = 0
  return {
    addDictionary: (page) => void (dictionary = wordsOf(new Uint8Array(fixedBytes(page, page.count, width)))),
    add(page, count) {
      const out = bytes.subarray(filled, (filled += count * width))
      if (isByDictionary(page.encoding)) {
        if (scratch.codes.length < count) scratch.codes = new Int32Array(count)
        const gather = width === 4 ? gatherWords : gatherPairs
        gather(dictionary, readCodes(page, scratch.codes.subarray(0, count)), wordsOf(out))
      } else if (page.encoding === 'DELTA_BINARY_PACKED') readDeltas(page.values, wordsOf(out), width / 4)
      else out.set(fixedBytes(page, count, width))
    },
    finish: () => ({ bytes: bytes.subarray(0, filled) }),
  }
}

function closeUpRun(
  { sink, start, ends }: { sink: Sink; start: number; ends: Int32Array },
  first: number,
  stop: number,
): void {
  const { bytes, view, length: limit } = sink
  let to = first === 0 ? start : ends[first - 1]
  for (let index = first; index < stop; index++) {
    const from = (to + 4 * index + 4) | 0
    const length = view.getInt32(from - 4, true)
    if (length < 0 || length > limit - from) throw cutShort()
    if (length > SHORT_COPY) bytes.copyWithin(to, from, from + length)
    // The last word may run over, but only into what has been read.
    else
      for (let at = 0; at < length; at = (at + 4) | 0)
        view.setInt32((to + at) | 0, view.getInt32((from + at) | 0, true), true)
    ends[index] = to = (to + length) | 0
  }
}

/** Takes out the lengths between the sink's values from `start` on, notes where each then ends, and gives the last end. */
function closeUp(sink: Sink, start: number, ends: Int32Array): number {
  inRuns(ends.length, closeUpRun, { sink, start, ends })
  return ends.at(-1) ?? start
}

/** Gives the last end, or NaN if a length is negative. */
function lengthsToEnds(lengths: Int32Array, start: number): number {
  let end = start
  let signs = 0
  for (let index = 0; index < lengths.length; index++) {
    signs |= lengths[index]
    lengths[index] = end += lengths[index]
  }
  return signs < 0 ? NaN : end
}

/** A value that is not in a dictionary becomes an entry of its own. */
function bytesReader(
  most: number,
  width: number | undefined,
  allocate: Allocate,
  likelyBytes: number,
): ValueReader {
  const sink = new Sink(allocate(likelyBytes + PADDING))
  const codes = wordsOf(allocate(most * 4))
  let offsets: Int32Array = new Int32Array(1)
  let [filled, entries, first, size] = [0, 0, 0, 0]
  let hasDictionary = false

  function addPlain(values: Buffer, count: number): void {
    const start = sink.length
    sink.append(values)
    sink.length = closeUp(sink, start, offsets.subarray(entries + 1, (entries += count) + 1))
  }

  function addAfterLengths(values: Buffer, count: number): void {
    const ends = offsets.subarray(entries + 1, (entries += count) + 1)
    const texts = values.subarray(readDeltas(values, ends, 1))
    sink.append(firstBytes(texts, lengthsToEnds(ends, sink.length) - sink.length))
  }

  function addEntries(page: UnpackedPage, count: number): void {
    if (count > Math.max(most, page.values.length)) throw cutShort()
    if (entries + count >= offsets.length) {
      const longer = wordsOf(allocate(4 * (2 * entries + count + 1)))
      longer.set(offsets)
      offsets = longer
    }
    if (page.encoding === 'DELTA_LENGTH_BYTE_ARRAY') addAfterLengths(page.values, count)
    else if (page.encoding === 'DELTA_BYTE_ARRAY') {
      const parts: Uint8Array[] = new Array(count)
      deltaByteArray({ view: viewOf(page.values), offset: 0 }, count, parts)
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
      if (isByDictionary(page.encoding)) return shiftCodes(readCodes(page, out), size, first)
      countFrom(entries, out)
      addEntries(page, count)
    },
    finish: () => ({
      bytes: bytesOf(sink.written()),
      offsets: offsets.subarray(0, entries + 1),
      codes: hasDictionary ? codes.subarray(0, filled) : undefined,
    }),
  }
}

/** `most` is the number of the leaf's levels, and `likelyBytes` the size of its pages. */
export function valueReader(
  { type, type_length }: SchemaElement,
  most: number,
  likelyBytes: number,
  allocate: Allocate,
): ValueReader {
  if (type === 'BOOLEAN') return booleanReader(most)
  const width = WORD_BYTES[type!]
  if (width) return wordReader(most, width, allocate)
  return bytesReader(
    most,
    type === 'BYTE_ARRAY' ? undefined : type === 'INT96' ? 12 : type_length,
    allocate,
    likelyBytes,
  )
}
