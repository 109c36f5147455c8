import type { DataType } from '../../../contract/data-type.ts'
import { Sink } from '../../text/sink.ts'
import { bytesOf, type Vector, wordsOf, viewOf } from '../../vectors/vector.ts'
import { MISSING_TEXT } from './arrangement.ts'
import { isMissingText } from './from-writable.ts'
import { putRange, type Spell, spellerOf } from '../../vectors/spell.ts'
import { appendInt, appendLength, appendSized } from './vint.ts'
import { classOf, standardFor, widthOf, writableOf } from './writables.ts'

/** Appends a row's key or value. Rows must be asked for in order. */
export type Put = (row: number) => void

/** Why a row cannot be written. */
export type Refusal = 'missing' | 'spelled-as-missing'

const MISSING_BYTES = Buffer.from(MISSING_TEXT)

function putFixed(type: DataType, width: number, { values }: Vector, sink: Sink): Spell {
  const numbers = type.kind === 'boolean' ? new Int32Array(values as Uint8Array) : wordsOf(values)
  if (width === 8) {
    const isWidened = widthOf(type) === 4
    return (index) => {
      appendInt(sink, isWidened ? 0 : numbers[2 * index + 1])
      appendInt(sink, numbers[isWidened ? index : 2 * index])
    }
  }
  return (index) => {
    appendInt(sink, numbers[index] << (32 - 8 * width))
    sink.length -= 4 - width
  }
}

function putSpelled(type: DataType, vector: Vector, sink: Sink): Spell {
  const text = new Sink()
  const spell = spellerOf(type, vector, text)
  return (index) => {
    text.length = 0
    spell(index)
    appendLength(sink, text.length)
    putRange(sink, text.view, 0, text.length)
  }
}

function putBytes(
  isText: boolean,
  { values, offsets, codes }: Vector,
  sink: Sink,
  refuse: () => never,
): Spell {
  const bytes = bytesOf(values)
  const view = viewOf(values)
  return (index) => {
    const entry = codes ? codes[index] : index
    const start = offsets![entry]
    const end = offsets![entry + 1]
    if (isText && isMissingText(bytes, start, end)) refuse()
    if (isText) appendLength(sink, end - start)
    else appendInt(sink, end - start)
    putRange(sink, view, start, end - start)
  }
}

export function putterOf(
  type: DataType,
  vector: Vector,
  sink: Sink,
  refuse: (row: number, why: Refusal) => never,
): Put {
  const writable = writableOf(classOf(standardFor(type)))
  if (writable.storage === 'nothing') return () => {}
  const isText = writable.storage === 'text'
  let current = 0
  let index = 0
  const put =
    writable.storage === 'fixed'
      ? putFixed(type, widthOf(writable.type), vector, sink)
      : writable.type.kind === type.kind
        ? putBytes(isText, vector, sink, () => refuse(current, 'spelled-as-missing'))
        : putSpelled(type, vector, sink)
  const { present } = vector
  return (row) => {
    current = row
    if (!present || present[row]) put(index++)
    else if (isText) appendSized(sink, MISSING_BYTES)
    else refuse(row, 'missing')
  }
}
