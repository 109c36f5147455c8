import { childrenOf, type DataType } from '../../../contract/data-type.ts'
import { keyOf } from '../keys.ts'
import { type Fitted, narrowed } from '../narrow.ts'
import { createTable, FRACTION_DIGITS, type Remarks, type Speller } from './dialect.ts'

/** Up to here a dictionary pays, by ClickHouse's manual, if values repeat at all. */
const FEW_VALUES = 10_000
/** Outside these a date is not refused, but changed. */
export const YEARS = {
  Date: [1970, 2105],
  Date32: [1900, 2299],
  DateTime64: [1900, 2299],
  nanoseconds: [1900, 2261],
}
export const FAR_DATES = 'dates before 1970 or after 2105'
/** The release in which a type became usable. */
const SINCE: Record<string, string> = {
  LowCardinality: '19.1',
  DateTime64: '20.1',
  Map: '21.8',
  Date32: '21.9',
  Bool: '21.12',
  [FAR_DATES]: '22.8',
}

/** Whether a server of that version has one of the types or abilities above. */
export const hasSince = (version: string, feature: string): boolean =>
  version.localeCompare(SINCE[feature], 'en', { numeric: true }) >= 0

function quoted(text: string, mark = '`'): string {
  const escaped = text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`)
  return mark + escaped.replaceAll('\0', '\\0') + mark
}

/** Undefined if the values are not known. */
function liesWithin([first, last]: number[], { type, facts }: Fitted): boolean | undefined {
  if (!facts?.count) return undefined
  const [from, min, max, end] = [`${first}-01-01`, facts.min!, facts.max!, `${last + 1}-01-01`].map((text) =>
    keyOf(type, text),
  )
  return from! <= min! && max! < end!
}

/** For a server of that `version`, or else for the latest. Adds what it uses of `SINCE` to `needed`. */
export function clickhouseTypes(
  fields: Fitted[],
  remarks: Remarks,
  version?: string,
  needed: Set<string> = new Set(),
): string[] {
  const lacks = (type: string): boolean => version !== undefined && !hasSince(version, type)
  const using = (type: string, details?: string): string => {
    if (SINCE[type]) needed.add(type)
    return details ? `${type}(${details})` : type
  }

  function timeType(field: Fitted, path: string[], type: DataType): string {
    if (type.kind === 'date' && liesWithin(YEARS.Date, field)) return 'Date'
    const kind = type.kind === 'timestamp' ? 'DateTime64' : 'Date32'
    if (lacks(kind)) return kind === 'Date32' ? 'Date' : "DateTime('UTC')"
    const years = YEARS['unit' in type && type.unit === 'ns' ? 'nanoseconds' : kind]
    const [fits, span] = [liesWithin(years, field), `the years ${years.join(' to ')}`]
    if (fits === false) {
      remarks.about(path, `goes beyond ${span}, which ${kind} holds, so it is a String.`)
      return 'String'
    }
    if (!fits)
      remarks.about(
        path,
        `must stay within ${span}. ClickHouse changes other dates without an error.`,
        'lossy',
      )
    if (!liesWithin(YEARS.Date, field)) needed.add(FAR_DATES)
    // In UTC, no wall-clock time falls into the gap of a change of clocks.
    return using(
      kind,
      'unit' in type && type.kind === 'timestamp'
        ? `${FRACTION_DIGITS[type.unit]}, ${quoted(type.zone ?? 'UTC', "'")}`
        : undefined,
    )
  }

  function plainType(field: Fitted, path: string[]): string {
    const type = field.facts || field.type.kind !== 'integer' ? narrowed(field, true) : field.type
    const inner = childrenOf(type).map((child) =>
      typeOf(child, [...path, child.name], type.kind === 'map' && child.name === 'key'),
    )
    switch (type.kind) {
      case 'boolean':
        if (!lacks('Bool')) return using('Bool')
        remarks.about(path, `is a UInt8 of 0 and 1, since ClickHouse ${version} has no Bool.`)
        return 'UInt8'
      case 'integer':
        return `${type.unsigned ? 'U' : ''}Int${type.bits}`
      case 'float':
        return `Float${type.bits}`
      case 'decimal':
        return `Decimal(${type.precision}, ${type.scale})`
      case 'date':
      case 'timestamp':
        return timeType(field, path, type)
      case 'time':
        remarks.about(path, 'is a time of day, which most releases of ClickHouse lack, so it is a String.')
        return 'String'
      case 'list':
        return `Array(${inner[0]})`
      case 'map':
        return using('Map', inner.join(', '))
      case 'struct':
        return `Tuple(${type.fields.map((child, place) => `${quoted(child.name)} ${inner[place]}`).join(', ')})`
      default:
        return 'String'
    }
  }

  function typeOf(field: Fitted, path: string[], isKey = false): string {
    const { type, facts } = field
    const [plain, isFilled] = [plainType(field, path), isKey || facts?.isFilled]
    if (childrenOf(type).length > 0) {
      if (!isFilled)
        remarks.about(
          path,
          `cannot be Nullable in ClickHouse, so a missing ${type.kind} becomes an empty one.`,
          'lossy',
        )
      return plain
    }
    const own = isFilled ? plain : `Nullable(${plain})`
    const repeats =
      type.kind === 'text' && facts?.count && facts.distinct <= Math.min(FEW_VALUES, facts.count / 2)
    return repeats && !lacks('LowCardinality') ? using('LowCardinality', own) : own
  }

  return fields.map((field) => typeOf(field, [field.name]))
}

export const clickhouse: Speller = (fields, name, remarks) => {
  const needed = new Set<string>()
  const columns = clickhouseTypes(fields, remarks, undefined, needed).map(
    (type, place) => `${quoted(fields[place].name)} ${type}`,
  )
  const releases = Object.keys(SINCE).flatMap((type) =>
    needed.has(type) ? `${SINCE[type]} for ${type}` : [],
  )
  if (releases.length > 0) remarks.aboutTable(`It needs at least ClickHouse ${releases.join(', ')}.`)
  return createTable(quoted(name), columns, '\nENGINE = MergeTree\nORDER BY tuple()')
}
