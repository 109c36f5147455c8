// A workbook stores a date or a time as a number of days, and only the cell's format tells it from a number.

/** What a number format shows. */
export type Shown = 'number' | 'date' | 'timestamp' | 'time' | 'duration'

export const MS_PER_DAY = 86_400_000
/** The serial of 1970-01-01. Excel takes 1900 for a leap year, so it holds from `FIRST_TRUE_SERIAL` on. */
export const UNIX_SERIAL = 25_569
export const FIRST_TRUE_SERIAL = 61
const UNIX_SERIAL_1904 = 24_107
/** 0001-01-01 and 9999-12-31, in days since 1970. */
const FIRST_DAY = -719_162
export const LAST_DAY = 2_932_896

/** Ranges of the formats that a workbook need not spell out (ECMA-376, 18.8.30). From 27 on, most are East Asian or Thai. */
const BUILT_IN: [first: number, last: number, Shown][] = [
  [14, 17, 'date'],
  [18, 21, 'time'],
  [22, 22, 'timestamp'],
  [27, 31, 'date'],
  [32, 35, 'time'],
  [36, 36, 'date'],
  [45, 45, 'time'],
  [46, 46, 'duration'],
  [47, 47, 'time'],
  [50, 58, 'date'],
  [71, 74, 'date'],
  [75, 76, 'time'],
  [77, 77, 'timestamp'],
  [78, 78, 'time'],
  [79, 79, 'duration'],
  [80, 80, 'time'],
  [81, 81, 'date'],
]

export function shownByBuiltIn(id: number): Shown {
  return BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2] ?? 'number'
}

/** Quoted and escaped text, padding, and colours, conditions and locales, but not `[h]`. */
const LITERALS = /"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^\]]*\]|general/gi

export function shownByCode(code: string): Shown {
  const [letters] = code.replace(LITERALS, '').toLowerCase().split(';')
  if (letters.includes('[')) return 'duration'
  // Digits beside letters, as in `0.0 m`, make those a unit. After seconds they are a fraction.
  if (/[0#?]/.test(letters.replace(/s[.,]0+/g, 's'))) return 'number'
  const hasClock = /[hs]/.test(letters)
  // Beside hours or seconds, one or two `m` are minutes.
  const hasDate = (hasClock ? /[yd]|mmm/ : /[ydm]|ge|ee/).test(letters)
  return hasDate ? (hasClock ? 'timestamp' : 'date') : hasClock ? 'time' : 'number'
}

const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'))

/** Hours may pass 23. */
function clockText(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000)
  const hours = Math.floor(seconds / 3600)
  const fraction = milliseconds % 1000 === 0 ? '' : `.${String(milliseconds % 1000).padStart(3, '0')}`
  return `${TWO_DIGITS[hours] ?? hours}:${TWO_DIGITS[Math.floor(seconds / 60) % 60]}:${TWO_DIGITS[seconds % 60]}${fraction}`
}

const MOST_REMEMBERED_DAYS = 1 << 16
const dayTexts = new Map<number, string>()

function dayText(day: number): string {
  if (dayTexts.size > MOST_REMEMBERED_DAYS) dayTexts.clear()
  if (!dayTexts.has(day)) dayTexts.set(day, new Date(day * MS_PER_DAY).toISOString().slice(0, 10))
  return dayTexts.get(day)!
}

/** To the millisecond, as Excel keeps it. A part that the format hides is kept too. Null if no date has that serial. */
export function serialText(serial: number, shown: Shown, is1904: boolean): string | null {
  const total = Math.round(serial * MS_PER_DAY)
  if (!Number.isSafeInteger(total)) return null
  const days = Math.floor(total / MS_PER_DAY)
  if (shown === 'duration' || (shown === 'time' && days < FIRST_TRUE_SERIAL))
    return (total < 0 ? '-' : '') + clockText(Math.abs(total))
  const milliseconds = total - days * MS_PER_DAY
  // Excel shows day 0 as the 0th of January.
  if (days === 0 && !is1904) return clockText(milliseconds)
  const isBeforeLeapDay = days > 0 && days < FIRST_TRUE_SERIAL
  const day = is1904 ? days - UNIX_SERIAL_1904 : days - UNIX_SERIAL + Number(isBeforeLeapDay)
  if (day < FIRST_DAY || day > LAST_DAY) return null
  const date = !is1904 && days === FIRST_TRUE_SERIAL - 1 ? '1900-02-29' : dayText(day)
  return shown === 'date' && milliseconds === 0 ? date : `${date} ${clockText(milliseconds)}`
}
