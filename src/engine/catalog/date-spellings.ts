import { WEEKDAYS } from '../columns/date-format.ts'
import { MONTHS } from '../columns/times.ts'

/** A clock with colons, and what may follow it. */
const CLOCK =
  /(?<!\d)\d\d?:\d\d(:\d\d(?:([.,])\d{1,9})?)?(?:( ?)[ap]m)?(?:( ?)(?:(Z|[+-]\d\d(?::?\d\d)?)|(UTC|GMT))(?![a-z]))?/i
const COMPACT = /^(?:19|20)\d{6}(?:([T_ -]?)(\d\d|\d{4}|\d{6})(?:(\.)\d{1,9})?(Z|[+-]\d{4})?)?$/
/** From 2001 to 2033. */
const UNIX_SECONDS = /^1\d{9}(\.\d{1,9})?$/
const LONGEST_DATE = 64
/** Stand for the clock, and for a number whose meaning is open, while the rest of a format is worked out. */
const [CLOCK_MARK, NUMBER_MARK] = ['\ue000', '\ue001']

function clockFormat([
  ,
  seconds,
  mark,
  beforeHalfDay,
  beforeZone,
  offset,
  zoneName,
]: RegExpExecArray): string {
  const hasHalfDay = beforeHalfDay !== undefined
  return [
    hasHalfDay ? '%I:%M' : '%H:%M',
    seconds && ':%S',
    mark && `${mark}%f`,
    hasHalfDay && `${beforeHalfDay}%p`,
    offset && `${beforeZone}%z`,
    zoneName && `${beforeZone}%Z`,
  ]
    .filter(Boolean)
    .join('')
}

function compactFormats(text: string): string[] {
  const [whole, separator = '', clock = '', mark, offset] = COMPACT.exec(text) ?? []
  if (!whole || (mark && clock.length < 6)) return []
  return [`%Y%m%d${separator}${'%H%M%S'.slice(0, clock.length)}${mark ? '.%f' : ''}${offset ? '%z' : ''}`]
}

function directiveFor(word: string): string | undefined {
  if (/^\d+$/.test(word)) return word.length === 4 ? '%Y' : word.length <= 2 ? NUMBER_MARK : undefined
  const lower = word.toLowerCase()
  const isAmong = (names: string[]): boolean =>
    names.some((name) => name === lower || name.slice(0, 3) === lower)
  if (isAmong(MONTHS)) return word.length > 3 ? '%B' : '%b'
  if (isAmong(WEEKDAYS)) return word.length > 3 ? '%A' : '%a'
  return word === 'T' || word === 'at' ? word : undefined
}

/** What a format's open numbers could be, as directives in order. */
function ordersFor(format: string): string[] {
  const [hasYear, hasMonth] = [format.includes('%Y'), /%b/i.test(format)]
  if (hasMonth) return hasYear ? ['d'] : ['dy', 'yd']
  if (!hasYear) return ['mdy', 'dmy', 'ymd']
  return format.indexOf('%Y') < format.indexOf(NUMBER_MARK) ? ['md'] : ['md', 'dm']
}

function separatedFormats(text: string): string[] {
  const clock = CLOCK.exec(text)
  const pieces = text
    .replace(CLOCK, CLOCK_MARK)
    .replace(/\s+/g, ' ')
    .split(/(\d+|[a-z]+)/i)
    .map((piece, index) => (index % 2 === 1 ? directiveFor(piece) : piece.replaceAll('%', '%%')))
  const directives = pieces
    .filter((piece) => piece && /^%\w$/.test(piece))
    .map((piece) => piece!.toLowerCase())
  if (pieces.includes(undefined) || new Set(directives).size < directives.length) return []
  const format = pieces.join('')
  return ordersFor(format)
    .filter((order) => order.length === format.split(NUMBER_MARK).length - 1)
    .map((order) => [...order].reduce((filled, letter) => filled.replace(NUMBER_MARK, `%${letter}`), format))
    .map((filled) => (clock ? filled.replace(CLOCK_MARK, clockFormat(clock)) : filled))
}

/** The formats that a value has the shape of, the more usual first. Whether it is a real date in them is left open. */
export function formatsLike(text: string): string[] {
  if (text.length > LONGEST_DATE) return []
  const unix = UNIX_SECONDS.exec(text)
  return [...(unix ? [unix[1] ? '%s.%f' : '%s'] : []), ...compactFormats(text), ...separatedFormats(text)]
}
