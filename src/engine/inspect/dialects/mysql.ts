import { type Fitted, narrowed } from '../narrow.ts'
import { boundedText, type Definer, definer, FRACTION_DIGITS, type Naming, type Remarks } from './dialect.ts'

const MAX_NAME_LENGTH = 64
/** A row's varchars share 65,535 bytes, at four for a character. */
const MAX_VARCHAR = 255
const INTEGERS = { 8: 'tinyint', 16: 'smallint', 32: 'int', 64: 'bigint' }
/** MariaDB allows 38. */
const MAX_SCALE = 30

export const NAMING: Naming = {
  rule: `MySQL ignores a name’s case, and allows ${MAX_NAME_LENGTH} characters in it, no NUL or emoji, and no space at its end`,
  foldsCase: true,
  legal(name, suffix) {
    const text = name.replace(/[\0\u{10000}-\u{10ffff}]/gu, '_').slice(0, MAX_NAME_LENGTH - suffix.length)
    return (text.trimEnd() || '_') + suffix
  },
}

function typeOf(field: Fitted, remarks: Remarks): string {
  const type = field.facts
    ? narrowed(field, field.type.kind === 'integer' && field.type.unsigned)
    : field.type
  switch (type.kind) {
    case 'integer':
      return `${INTEGERS[type.bits]}${type.unsigned ? ' unsigned' : ''}`
    case 'float':
      return type.bits === 32 ? 'float' : 'double'
    case 'decimal':
      if (type.scale <= MAX_SCALE) return `decimal(${type.precision}, ${type.scale})`
      remarks.about([field.name], `has over ${MAX_SCALE} decimal places, so it is text.`)
      return 'longtext'
    case 'time':
    case 'timestamp':
      if ('zone' in type)
        remarks.about([field.name], 'is a datetime in UTC, since MySQL’s timestamp ends in 2038.')
      return `${type.kind === 'time' ? 'time' : 'datetime'}(${Math.min(FRACTION_DIGITS[type.unit], 6)})`
    case 'text':
    case 'null':
      return boundedText(field, MAX_VARCHAR) ?? 'longtext'
    case 'binary':
      return 'longblob'
    case 'boolean':
    case 'date':
      return type.kind
    default:
      // MySQL's own json type rounds long numbers.
      remarks.about([field.name], 'is nested, so it is JSON text.')
      return 'longtext'
  }
}

export const mysqlColumns: Definer = definer(NAMING, typeOf)
