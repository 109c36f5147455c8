import type { DataType } from '../../../contract/data-type.ts'
import { SHORT_DECIMAL_DIGITS } from '../../vectors/vector.ts'
import { Column } from '../../vectors/column.ts'
import { UNITS_IN_A_DAY } from '../../vectors/misfits.ts'
import { Cursor } from './cursor.ts'
import { jsonOf, textOf } from './json-text.ts'
import { mismatchError } from './mismatches.ts'
import type { RecordResolution, Resolution } from './resolve.ts'
import { type Scalar, takesNoBytes } from './schema.ts'
import { realBranches } from './table-types.ts'

// A resolution, laid out as steps that each read one value into one column.

/** The ops up to `SIZED_DECIMAL` start with a varint. */
export const INT = 0
export const LONG = 1
export const SIZED_BYTES = 2
export const BOUNDED = 3
export const INTEGER_AS_FLOAT = 4
export const SYMBOL = 5
export const CHOICE = 6
export const SIZED_DECIMAL = 7
export const FIXED_DECIMAL = 8
export const ONE_WORD = 9
export const TWO_WORDS = 10
export const BOOLEAN = 11
export const FIXED_BYTES = 12
export const FLOAT_AS_DOUBLE = 13
export const UUID = 14
export const RECORD = 15
export const ITEMS = 16
export const MISSING = 17
export const OTHER = 18
export const DEFAULT = 19

export class Step {
  readonly op: number
  readonly column: Column
  /** The byte that says "missing", if the value is in a union with null and nothing else. */
  nullTag = -1
  /** The bytes of a fixed. */
  size = 0
  /** How many words a value takes in its column. */
  words = 0
  /** Of a record, of an item, or of a default. */
  steps: Step[] = []
  /** Of a union. */
  branches: Step[][] = []
  /** Of an enum's symbols. */
  places: number[] = []
  /** The least and the greatest value, exactly and as floats. */
  bounds: bigint[] = []
  min = -Infinity
  max = Infinity
  hasEmptyItems = false
  /** A default's bytes. */
  input: Cursor | null = null
  /** What is too rare to have an op of its own. */
  other: ((input: Cursor) => void) | null = null

  constructor(op: number, column: Column, details: Partial<Step> = {}) {
    this.op = op
    this.column = column
    Object.assign(this, details)
  }
}

/** For a type that holds less than what carries it in the file. */
function boundsOf(type: DataType): Partial<Step> {
  const step = (min: bigint, max: bigint, words: number): Partial<Step> => ({
    bounds: [min, max],
    min: Number(min),
    max: Number(max),
    words,
  })
  if (type.kind === 'time') return step(0n, BigInt(UNITS_IN_A_DAY[type.unit]), 2)
  if (type.kind === 'decimal') {
    const max = 10n ** BigInt(type.precision) - 1n
    return step(-max, max, type.precision > SHORT_DECIMAL_DIGITS ? 4 : 2)
  }
  if (type.kind !== 'integer' || (type.bits >= 32 && !type.unsigned)) return {}
  const count = 1n << BigInt(type.bits)
  const min = type.unsigned ? 0n : -count / 2n
  return step(min, min + count - 1n, type.bits === 64 ? 2 : 1)
}

function scalarStep(writer: Scalar, reader: Scalar, column: Column): Step {
  const { type, size } = reader
  const limits = boundsOf(type)
  switch (writer.kind) {
    case 'null':
      return new Step(MISSING, column)
    case 'boolean':
      return new Step(BOOLEAN, column)
    case 'float':
      return new Step(reader.kind === 'float' ? ONE_WORD : FLOAT_AS_DOUBLE, column)
    case 'double':
      return new Step(TWO_WORDS, column)
    case 'int':
    case 'long':
      if (type.kind === 'float') return new Step(INTEGER_AS_FLOAT, column, { words: type.bits / 32 })
      return new Step(limits.bounds ? BOUNDED : reader.kind === 'int' ? INT : LONG, column, limits)
  }
  if (reader.logical === 'duration')
    return new Step(RECORD, column, { steps: column.children.map((part) => new Step(ONE_WORD, part)) })
  if (limits.bounds)
    return size === undefined
      ? new Step(SIZED_DECIMAL, column, limits)
      : new Step(FIXED_DECIMAL, column, { ...limits, size })
  if (reader.logical?.includes('decimal'))
    return new Step(OTHER, column, { other: (input) => column.addText(textOf(reader, input)) })
  if (size === undefined) return new Step(SIZED_BYTES, column)
  return new Step(reader.logical === 'uuid' ? UUID : FIXED_BYTES, column, { size })
}

function fieldSteps({ written, defaults }: RecordResolution, { children: columns, path }: Column): Step[] {
  const read = written.map(({ field, target }) =>
    target
      ? stepOf(target.resolution, columns[target.index])
      : new Step(OTHER, new Column({ kind: 'null' }, [...path, field.originalName]), {
          other: (input) => input.skip(field.type),
        }),
  )
  const filled = defaults.map(({ index, resolution, bytes }) => {
    const column = columns[index]
    return new Step(DEFAULT, column, { steps: [stepOf(resolution, column)], input: new Cursor(bytes) })
  })
  return [...read, ...filled]
}

function choiceStep(branches: Step[], column: Column): Step {
  const nullPlace = branches.findIndex(({ op }) => op === MISSING)
  if (branches.length !== 2 || nullPlace < 0)
    return new Step(CHOICE, column, { branches: branches.map((branch) => [branch]) })
  return Object.assign(branches[1 - nullPlace], { nullTag: 2 * nullPlace })
}

/** A mismatch within a branch of the writer's union fails only when a value takes that branch. */
export function stepOf(resolution: Resolution, column: Column): Step {
  const fail = (): never => {
    throw mismatchError(resolution, column.path)
  }
  switch (resolution.kind) {
    case 'mismatch':
      return new Step(OTHER, column, { other: fail })
    case 'scalar':
      return scalarStep(resolution.writer, resolution.reader, column)
    case 'enum':
      column.useSymbols(resolution.reader.symbols)
      return new Step(SYMBOL, column, { places: resolution.places, other: fail })
    case 'record':
      if (resolution.unfilled.length > 0) return new Step(OTHER, column, { other: fail })
      if (column.type.kind === 'struct')
        return new Step(RECORD, column, { steps: fieldSteps(resolution, column) })
      return new Step(OTHER, column, {
        other: (input) => column.addText(jsonOf(resolution, input, column.path)),
      })
    case 'choice':
      return choiceStep(
        resolution.branches.map((branch) => stepOf(branch, column)),
        column,
      )
    case 'branch': {
      const branches = realBranches(resolution.reader)
      const place = branches.indexOf(resolution.reader.branches[resolution.index])
      if (branches.length < 2 || place < 0) return stepOf(resolution.resolution, column)
      const steps = column.children.map((child, other) =>
        other === place ? stepOf(resolution.resolution, child) : new Step(MISSING, child),
      )
      return new Step(RECORD, column, { steps })
    }
    case 'collection': {
      const { writer, item } = resolution
      const { children, path } = column
      if (writer.kind === 'map')
        return new Step(ITEMS, column, {
          steps: [new Step(SIZED_BYTES, children[0]), stepOf(item, children[1])],
        })
      // An array that stands for a map has records, whose fields go straight to the map's two children.
      const items =
        column.type.kind === 'list' ? children[0] : new Column({ kind: 'struct', fields: [] }, path, children)
      return new Step(ITEMS, column, {
        steps: [stepOf(item, items)],
        hasEmptyItems: takesNoBytes(writer.item),
      })
    }
  }
}
