import { newValues } from '../../vectors/vector.ts'
import type { Column } from '../../vectors/column.ts'
import { MISSING_TEXT } from './arrangement.ts'
import { addBytes, addText, addWords, type Fill, type Input } from './fill.ts'
import { misfit, parserOf } from './parse.ts'
import { isNegativeVint, vintAt, vintBytes } from './vint.ts'
import { type Storage, widthOf, type Writable } from './writables.ts'

const wrongLength = (): Error => new Error('a key or value is not as long as its class needs')

export const isMissingText = (bytes: Uint8Array, start: number, end: number): boolean =>
  end - start === 2 &&
  bytes[start] === MISSING_TEXT.charCodeAt(0) &&
  bytes[start + 1] === MISSING_TEXT.charCodeAt(1)

/** Passes over the length in front of text or bytes, which must be that of the rest. */
function passLength(input: Input, storage: Storage): void {
  const { bytes, view, at, end } = input
  if (storage === 'opaque') return
  input.at += storage === 'text' ? vintBytes(bytes[at]) : storage === 'bytes' ? 4 : 2
  if (input.at > end) throw wrongLength()
  const length =
    storage === 'text' ? vintAt(bytes, at) : storage === 'bytes' ? view.getInt32(at) : view.getUint16(at)
  if (length !== end - input.at) throw wrongLength()
}

function fillFixed(column: Column, width: number, size: number): Fill {
  const isBoolean = column.type.kind === 'boolean'
  return ({ view, at, end }) => {
    if (end - at !== width) throw wrongLength()
    if (width === 8) addWords(column, size, view.getInt32(at + 4), view.getInt32(at))
    else if (width === 4) addWords(column, size, view.getInt32(at), 0)
    else if (width === 2) addWords(column, size, view.getInt16(at), 0)
    else addWords(column, size, isBoolean ? Math.min(view.getUint8(at), 1) : view.getInt8(at), 0)
  }
}

function fillVint(column: Column, size: number): Fill {
  return ({ bytes, at, end }) => {
    const first = bytes[at]
    if (end - at !== vintBytes(first)) throw wrongLength()
    let low = end - at === 1 ? (first << 24) >> 24 : 0
    let high = low >> 31
    for (let place = at + 1; place < end; place++) {
      high = (high << 8) | (low >>> 24)
      low = (low << 8) | bytes[place]
    }
    if (size === 1 && high !== low >> 31) throw new Error('a number is too large for its class')
    const inverted = isNegativeVint(first) ? -1 : 0
    addWords(column, size, low ^ inverted, high ^ inverted)
  }
}

/** Text that Sluice wrote, which spells the column's type or a missing value. */
export function fillFromOwnText(column: Column, mayBeMissing: boolean): Fill {
  const parse = column.type.kind === 'text' ? null : parserOf(column)
  return (input) => {
    passLength(input, 'text')
    if (mayBeMissing && isMissingText(input.bytes, input.at, input.end)) return column.addMissing()
    if (!parse) return addBytes(column, input.view, input.at, input.end - input.at)
    parse(input)
    if (input.at !== input.end) throw misfit()
  }
}

/** `decode` is for text in another encoding than UTF-8. */
export function fillFromWritable(
  { storage, type }: Writable,
  column: Column,
  decode?: (bytes: Buffer) => string,
): Fill {
  const size = Math.ceil(newValues(column.type, 1).byteLength / 4)
  if (storage === 'fixed') return fillFixed(column, widthOf(type), size)
  if (storage === 'vint') return fillVint(column, size)
  return (input) => {
    if (storage === 'nothing') {
      if (input.at !== input.end) throw wrongLength()
      return column.addMissing()
    }
    passLength(input, storage)
    if (decode && column.type.kind === 'text')
      addText(column, decode(input.bytes.subarray(input.at, input.end)))
    else addBytes(column, input.view, input.at, input.end - input.at)
  }
}
