import { childrenOf, type DataType } from '../../../contract/data-type.ts'
import { clickhouseTypes, FAR_DATES, hasSince, YEARS } from '../../inspect/dialects/clickhouse.ts'
import { type Definer, namesFor, type Naming } from '../../inspect/dialects/dialect.ts'
import { type Days, type Hold, typeParts, years } from './hold.ts'

/** A column's file is named after it, with three bytes for each that is not a letter or a digit. */
const MAX_FILE_NAME = 200
/** What every release with Date32 holds. */
const EARLY_YEARS = years(1925, 2282)
/** Old releases show their first day as 0000-00-00. */
const OLD_DAYS: Days = ['1970-01-02', `${YEARS.Date[1]}-12-31`]
const DECIMAL_DIGITS = [9, 18, 38]

export const NAMING: Naming = {
  rule: 'ClickHouse names a file after it, and allows no NUL in it',
  legal(name, suffix) {
    let [text, bytes] = ['', suffix.length]
    for (const character of name.replaceAll('\0', '_')) {
      bytes += /\w/.test(character) ? 1 : 3 * Buffer.byteLength(character)
      if (bytes <= MAX_FILE_NAME) text += character
    }
    return (text || '_') + suffix
  },
}

const inside = (type: string, wrapper: string): string | undefined =>
  type.startsWith(`${wrapper}(`) ? type.slice(wrapper.length + 1, -1) : undefined

/** A type without the wrappers that change no value. */
export function unwrapped(type: string): { plain: string; isNullable: boolean; item?: string } {
  const own = inside(type, 'LowCardinality') ?? type
  const plain = inside(own, 'Nullable')
  return { plain: plain ?? own, isNullable: plain !== undefined, item: inside(own, 'Array') }
}

/** Tuples and maps cannot be missing, and old releases lack them. */
export const columnsFor =
  (version: string): Definer =>
  (given, remarks) => {
    const fields = given.map((field) => {
      const { type } = field
      if (childrenOf(type.kind === 'list' ? type.item : type).length === 0) return field
      remarks.about([field.name], 'is nested, so it is JSON text.')
      return { ...field, type: { kind: 'text' as const } }
    })
    const types = clickhouseTypes(fields, remarks, version)
    return namesFor(fields, NAMING, remarks).map((name, place) => ({
      name,
      type: types[place],
      isRequired: !unwrapped(types[place]).isNullable,
    }))
  }

export function holdOf(version: string, type: string, given: DataType): Hold | undefined {
  const { plain, item } = unwrapped(type)
  if (item) {
    const hold = holdOf(version, item, given.kind === 'list' ? given.item : given)
    return hold && hold.kind !== 'list'
      ? { kind: 'list', item: hold, isItemRequired: !unwrapped(item).isNullable }
      : undefined
  }
  const {
    name,
    sizes: [size, scale],
  } = typeParts(plain)
  const [, unsigned, bits] = /^(U?)Int(8|16|32|64)$/.exec(name) ?? []
  if (bits) return { kind: 'integer', bits: Number(bits), unsigned: Boolean(unsigned) }
  const near = hasSince(version, 'Date32') ? years(YEARS.Date[0], YEARS.Date[1]) : OLD_DAYS
  const far = ([first, last]: number[]): Days =>
    hasSince(version, FAR_DATES) ? years(first, last) : hasSince(version, 'Date32') ? EARLY_YEARS : near
  switch (name) {
    case 'Bool':
      return { kind: 'boolean' }
    case 'Float32':
    case 'Float64':
      return { kind: 'float', bits: name === 'Float32' ? 32 : 64 }
    case 'Decimal':
      return size <= DECIMAL_DIGITS[2] ? { kind: 'decimal', precision: size, scale } : undefined
    case 'Date':
    case 'Date32':
      return { kind: 'date', days: name === 'Date' ? near : far(YEARS.Date32) }
    case 'DateTime':
      return { kind: 'timestamp', digits: 0, days: near, isInstant: true }
    case 'DateTime64':
      return {
        kind: 'timestamp',
        digits: size,
        days: far(size > 7 ? YEARS.nanoseconds : YEARS.DateTime64),
        isInstant: true,
      }
    case 'String':
      return { kind: given.kind === 'binary' ? 'binary' : 'text' }
    default:
      return undefined
  }
}

/** DuckDB's SQL for a value that lies in memory as ClickHouse wants it. */
export function wireValue(value: string, type: string, hold: Hold): string {
  const { plain, item } = unwrapped(type)
  switch (hold.kind) {
    case 'list':
      return `list_transform(${value}, lambda one: ${wireValue('one', item!, hold.item)})`
    case 'decimal':
      return `${value}::DECIMAL(${DECIMAL_DIGITS.find((digits) => digits >= hold.precision!)}, ${hold.scale})`
    case 'date':
      return `(${value} - DATE '1970-01-01')::${plain === 'Date' ? 'USMALLINT' : 'INTEGER'}`
    case 'timestamp': {
      const [ticks, digits] = hold.digits > 6 ? ['epoch_ns', 9] : ['epoch_us', 6]
      return `(${ticks}(${value}) // ${10 ** (digits - hold.digits)})::${plain.startsWith('DateTime64') ? 'BIGINT' : 'UINTEGER'}`
    }
    default:
      return value
  }
}
