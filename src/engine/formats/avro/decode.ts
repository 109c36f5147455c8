import { SluiceError } from '../../../contract/errors.ts'
import { CUT_SHORT } from '../../bytes/faults.ts'
import type { Column } from '../../vectors/column.ts'
import { copyRange } from '../../vectors/copy.ts'
import { type Cursor, NO_SUCH_BRANCH, NO_SUCH_SYMBOL, TOO_LONG } from './cursor.ts'
import { bigEndian } from './json-text.ts'
import * as ops from './steps.ts'
import type { Step } from './steps.ts'

const WORD = 2 ** 32
/** A float that is within this share of a bound may be on either side of it. */
const NEARLY = 1 - 1e-9
const HEX_DIGITS = Buffer.from('0123456789abcdef')
const UUID_LENGTH = 36
const DASH = 0x2d
const FLOAT_BITS = new DataView(new ArrayBuffer(8))

/** Damage, with the column where it showed. */
export class ColumnFault extends Error {
  readonly path: string[]

  constructor({ path }: Column, reason: string) {
    super(reason)
    this.path = path
  }
}

function outOfBounds({ column: { type } }: Step, value: number | bigint): Error {
  if (type.kind === 'time') return new Error(`${value} ${type.unit} is not a time of day`)
  if (type.kind === 'decimal')
    return new Error(`a decimal has more than the ${type.precision} digits of its type`)
  return new Error(`${value} is too large or too small for its type`)
}

function addBytes(column: Column, input: Cursor, at: number, length: number): number {
  if (length < 0) throw new Error('a length is negative')
  if (length > input.bytes.length - at) throw new Error(CUT_SHORT)
  if (column.used + length > column.view.byteLength) column.growBytes(length)
  copyRange(input.view, at, length, column.view, column.used)
  column.words[++column.count] = column.used += length
  return at + length
}

function addFloat(column: Column, value: number, width: number): void {
  if (width === 1) FLOAT_BITS.setFloat32(0, value, true)
  else FLOAT_BITS.setFloat64(0, value, true)
  const place = width * column.count++
  for (let word = 0; word < width; word++) column.words[place + word] = FLOAT_BITS.getInt32(4 * word, true)
}

function addDecimal(step: Step, bytes: Buffer, start: number, length: number): number {
  const end = start + length
  if (length < 0 || end > bytes.length) throw new Error(CUT_SHORT)
  let first = length > 0 ? (bytes[start] << 24) >> 31 : 0
  let second = first
  let third = first
  let fourth = first
  let roughly = first
  for (let at = start; at < end; at++) {
    fourth = (fourth << 8) | (third >>> 24)
    third = (third << 8) | (second >>> 24)
    second = (second << 8) | (first >>> 24)
    first = (first << 8) | bytes[at]
    roughly = roughly * 256 + bytes[at]
  }
  if (roughly < step.min * NEARLY || roughly > step.max * NEARLY) {
    const exactly = bigEndian(bytes.subarray(start, end))
    if (exactly < step.bounds[0] || exactly > step.bounds[1]) throw outOfBounds(step, exactly)
  }
  const { words } = step.column
  const place = step.words * step.column.count++
  words[place] = first
  words[place + 1] = second
  if (step.words === 4) {
    words[place + 2] = third
    words[place + 3] = fourth
  }
  return end
}

function addUuid(column: Column, bytes: Buffer, at: number): number {
  if (column.used + UUID_LENGTH > column.view.byteLength) column.growBytes(UUID_LENGTH)
  const { view } = column
  let { used } = column
  for (let index = 0; index < 16; index++, at++) {
    if (index >= 4 && index <= 10 && index % 2 === 0) view.setUint8(used++, DASH)
    view.setUint8(used++, HEX_DIGITS[bytes[at] >> 4])
    view.setUint8(used++, HEX_DIGITS[bytes[at] & 15])
  }
  column.words[++column.count] = column.used = used
  return at
}

function addItems({ column, steps, hasEmptyItems }: Step, input: Cursor): void {
  for (let count; (count = input.itemCount(hasEmptyItems)) > 0;) {
    column.used += count
    for (; count > 0; count--) runSteps(steps, input)
  }
  column.words[++column.count] = column.used
}

function runRarer(step: Step, input: Cursor): void {
  switch (step.op) {
    case ops.RECORD:
      step.column.count++
      return runSteps(step.steps, input)
    case ops.ITEMS:
      return addItems(step, input)
    case ops.DEFAULT:
      step.input!.at = 0
      return runSteps(step.steps, step.input!)
    default:
      return step.other!(input)
  }
}

/** Reads one value for each step. Bytes past the end count as zeros until the check after that value. */
export function runSteps(steps: Step[], input: Cursor): void {
  const { bytes, view } = input
  const end = bytes.length
  let { at } = input
  let index = 0
  try {
    for (; index < steps.length; index++) {
      const step = steps[index]
      const { op, column, nullTag } = step
      if (nullTag >= 0) {
        const tag = bytes[at++]
        if (tag === nullTag) {
          column.addMissing()
          continue
        }
        if (tag !== 2 - nullTag) throw new Error(at > end ? CUT_SHORT : NO_SUCH_BRANCH)
      }
      if (column.count === column.capacity) column.grow()
      let low = 0
      let high = 0
      if (op <= ops.SIZED_DECIMAL) {
        let byte = bytes[at++]
        low = byte & 0x7f
        for (let shift = 7; byte > 0x7f && shift < 35; shift += 7) {
          byte = bytes[at++]
          low |= (byte & 0x7f) << shift
          if (shift === 28) high = (byte & 0x7f) >> 4
        }
        for (let shift = 3; byte > 0x7f; shift += 7) {
          byte = bytes[at++]
          if (shift === 31 && byte > 1) throw new Error(TOO_LONG)
          high |= (byte & 0x7f) << shift
        }
        const sign = (low << 31) >> 31
        low = ((low >>> 1) | (high << 31)) ^ sign
        high = (high >>> 1) ^ sign
        if (high !== low >> 31 && op !== ops.LONG && op !== ops.BOUNDED && op !== ops.INTEGER_AS_FLOAT)
          throw new Error(TOO_LONG)
      }
      switch (op) {
        case ops.INT:
          column.words[column.count++] = low
          break
        case ops.LONG: {
          const place = 2 * column.count++
          column.words[place] = low
          column.words[place + 1] = high
          break
        }
        case ops.SIZED_BYTES:
          at = addBytes(column, input, at, low)
          break
        case ops.BOUNDED: {
          const value = high * WORD + (low >>> 0)
          if (value < step.min || value > step.max) throw outOfBounds(step, value)
          const place = step.words * column.count++
          column.words[place] = low
          if (step.words === 2) column.words[place + 1] = high
          break
        }
        case ops.INTEGER_AS_FLOAT:
          addFloat(column, high * WORD + (low >>> 0), step.words)
          break
        case ops.SYMBOL:
          if (low < 0 || low >= step.places.length) throw new Error(NO_SUCH_SYMBOL)
          if (step.places[low] < 0) step.other!(input)
          column.words[column.count++] = step.places[low]
          break
        case ops.CHOICE:
          if (low < 0 || low >= step.branches.length) throw new Error(NO_SUCH_BRANCH)
          input.at = at
          runSteps(step.branches[low], input)
          at = input.at
          break
        case ops.SIZED_DECIMAL:
          at = addDecimal(step, bytes, at, low)
          break
        case ops.FIXED_DECIMAL:
          at = addDecimal(step, bytes, at, step.size)
          break
        case ops.ONE_WORD:
          column.words[column.count++] = view.getInt32(at, true)
          at += 4
          break
        case ops.TWO_WORDS: {
          const place = 2 * column.count++
          column.words[place] = view.getInt32(at, true)
          column.words[place + 1] = view.getInt32(at + 4, true)
          at += 8
          break
        }
        case ops.BOOLEAN:
          if (bytes[at] > 1) throw new Error('a boolean is neither true nor false')
          column.words[column.count++] = bytes[at++]
          break
        case ops.FIXED_BYTES:
          at = addBytes(column, input, at, step.size)
          break
        case ops.FLOAT_AS_DOUBLE:
          addFloat(column, view.getFloat32(at, true), 2)
          at += 4
          break
        case ops.UUID:
          at = addUuid(column, bytes, at)
          break
        case ops.MISSING:
          column.addMissing()
          break
        default:
          input.at = at
          runRarer(step, input)
          at = input.at
      }
      if (at > end) throw new Error(CUT_SHORT)
    }
  } catch (error) {
    if (error instanceof ColumnFault || error instanceof SluiceError) throw error
    // A `DataView` refuses to read past its end.
    throw new ColumnFault(
      steps[index].column,
      error instanceof RangeError ? CUT_SHORT : (error as Error).message,
    )
  }
  input.at = at
}
