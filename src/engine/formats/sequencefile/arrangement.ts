import type { DataType, Field } from '../../../contract/data-type.ts'
import { LIMITS } from '../../../contract/limits.ts'
import { MAX_DECIMAL_DIGITS } from '../../columns/numbers.ts'
import type { Header } from './container.ts'
import { classOf, standardFor } from './writables.ts'

export const ARRANGEMENT_KEY = 'sluice.columns'
/** How Hive spells a missing value in Text. */
export const MISSING_TEXT = '\\N'

/** How a table's columns lie in keys and values. The file's metadata holds it, as JSON. */
export interface Arrangement {
  fields: Field[]
  /** The key's place among them. Null if the key is the row's number. */
  key: number | null
}

export const valuePlaces = ({ fields, key }: Arrangement): number[] =>
  [...fields.keys()].filter((place) => place !== key)

/** Several columns are one struct. */
export function valueType(arrangement: Arrangement): DataType {
  const fields = valuePlaces(arrangement).map((place) => arrangement.fields[place])
  return fields.length > 1 ? { kind: 'struct', fields } : (fields[0]?.type ?? { kind: 'null' })
}

export function classesOf(arrangement: Arrangement): Pick<Header, 'keyClass' | 'valueClass'> {
  const { fields, key } = arrangement
  return {
    keyClass: classOf(key === null ? 'LongWritable' : standardFor(fields[key].type)),
    valueClass: classOf(standardFor(valueType(arrangement))),
  }
}

function isType(type: DataType | undefined, depth: number): boolean {
  if (depth > LIMITS.nesting) return false
  const within = (value: number, least: number, most: number): boolean =>
    Number.isInteger(value) && value >= least && value <= most
  switch (type?.kind) {
    case 'integer':
      return [8, 16, 32, 64].includes(type.bits)
    case 'float':
      return [32, 64].includes(type.bits)
    case 'decimal':
      return within(type.precision, 1, MAX_DECIMAL_DIGITS) && within(type.scale, 0, type.precision)
    case 'time':
    case 'timestamp':
      return ['ms', 'us', 'ns'].includes(type.unit) && (!('zone' in type) || typeof type.zone === 'string')
    case 'list':
      return isType(type.item, depth + 1)
    case 'map':
      return isType(type.key, depth + 1) && isType(type.value, depth + 1)
    case 'struct':
      return (
        type.fields.length > 0 &&
        type.fields.every((field) => typeof field.name === 'string' && isType(field.type, depth + 1))
      )
    default:
      return ['null', 'boolean', 'date', 'text', 'binary'].includes(type?.kind ?? '')
  }
}

/** Null unless the metadata holds one that fits the file's classes. A job may have copied it from its input. */
export function storedArrangement({ metadata, keyClass, valueClass }: Header): Arrangement | null {
  try {
    const { fields, key }: Arrangement = JSON.parse(new Map(metadata).get(ARRANGEMENT_KEY) ?? '')
    const isSound = isType({ kind: 'struct', fields }, -1) && (key === null || Number.isInteger(key))
    const classes = classesOf({ fields, key })
    return isSound && classes.keyClass === keyClass && classes.valueClass === valueClass
      ? { fields, key }
      : null
  } catch {
    return null
  }
}
