import { childrenOf } from '../../../contract/data-type.ts'
import { quoteName } from '../../query/sql.ts'
import { type Fitted, narrowed } from '../narrow.ts'
import {
  boundedText,
  createTable,
  type Definer,
  definer,
  definitions,
  FRACTION_DIGITS,
  type Naming,
  type Remarks,
  type Speller,
} from './dialect.ts'

const MAX_NAME_BYTES = 63
const MAX_COLUMNS = 1600
const MAX_VARCHAR = 10_485_760
const SYSTEM_COLUMNS = /^(tableoid|xmin|cmin|xmax|cmax|ctid)$/
const INTEGERS = { 8: 'smallint', 16: 'smallint', 32: 'integer', 64: 'bigint' }

export const NAMING: Naming = {
  rule: `PostgreSQL keeps ${MAX_NAME_BYTES} bytes of a name, allows no NUL in it, and has system columns such as xmin`,
  legal(name, suffix) {
    const text = name.replaceAll('\0', '_').replace(SYSTEM_COLUMNS, '$&_') || '_'
    const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_NAME_BYTES - suffix.length))
    return text.slice(0, read) + suffix
  },
}

function typeOf(field: Fitted, remarks: Remarks): string {
  const type = narrowed(field)
  switch (type.kind) {
    case 'integer':
      return INTEGERS[type.bits]
    case 'float':
      return type.bits === 32 ? 'real' : 'double precision'
    case 'decimal':
      return `numeric(${type.precision}, ${type.scale})`
    case 'time':
    case 'timestamp':
      if (type.unit === 'ns')
        remarks.about([field.name], 'has nanoseconds, which PostgreSQL rounds to microseconds.', 'lossy')
      return `${type.kind}${'zone' in type ? 'tz' : ''}(${Math.min(FRACTION_DIGITS[type.unit], 6)})`
    case 'text':
    case 'null':
      return boundedText(field, MAX_VARCHAR) ?? 'text'
    case 'binary':
      return 'bytea'
    case 'boolean':
    case 'date':
      return type.kind
    default:
      // An array of arrays would need rows of equal length.
      if (type.kind === 'list' && childrenOf(type.item).length === 0)
        return `${typeOf({ name: field.name, type: type.item }, remarks)}[]`
      remarks.about([field.name], 'is nested, so it is jsonb.')
      return 'jsonb'
  }
}

export const postgresqlColumns: Definer = definer(NAMING, typeOf)

export const postgresql: Speller = (fields, name, remarks) => {
  if (fields.length > MAX_COLUMNS)
    remarks.aboutTable('PostgreSQL allows 1,600 columns in a table, so some must be left out.')
  return createTable(
    quoteName(NAMING.legal(name, '')),
    definitions(postgresqlColumns(fields, remarks), quoteName),
  )
}
