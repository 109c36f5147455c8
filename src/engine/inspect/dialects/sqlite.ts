import { type Fitted, narrowed } from '../narrow.ts'
import { type Definer, definer, type Naming, type Remarks } from './dialect.ts'

const MAX_INTEGER_DIGITS = 18

export const NAMING: Naming = {
  rule: 'SQLite ignores a name’s case, and allows no NUL in it',
  foldsCase: true,
  legal: (name, suffix) => name.replaceAll('\0', '_') + suffix,
}

export function sqliteType(field: Fitted, remarks: Remarks): string {
  const type = narrowed(field)
  switch (type.kind) {
    case 'integer':
      return 'INTEGER'
    case 'float':
      return 'REAL'
    case 'decimal':
      if (type.scale === 0 && type.precision <= MAX_INTEGER_DIGITS) return 'INTEGER'
      remarks.about([field.name], 'is text, since SQLite would round such numbers.')
      return 'TEXT'
    case 'text':
    case 'null':
      return 'TEXT'
    case 'binary':
      return 'BLOB'
    // SQLite keeps these as 0 and 1, and as ISO 8601 text. The names tell other programs what they mean.
    case 'boolean':
    case 'date':
    case 'time':
    case 'timestamp':
      return type.kind.toUpperCase()
    default:
      remarks.about([field.name], 'is nested, so it is JSON text.')
      return 'TEXT'
  }
}

export const sqliteColumns: Definer = definer(NAMING, sqliteType)
