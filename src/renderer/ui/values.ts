import { type Column, isNumeric, isTemporal } from '../../contract/columns.ts'

// Values are formatted from their text, never through a number or a date, so no digit or zone can change.

export const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec']
const TEMPORAL = /^(\d{4})-(\d\d)-(\d\d)(?: (\d\d:\d\d:\d\d(?:\.\d+)?)(\+00)?)?$/
/** Numbers that name things rather than count them, as in `owner user id` and `zip code`. */
const LABEL_NAME = /^id\b|\b((user|page|parent|row)?ids?|key|code|no|num|number|zip|postcode|phone)$/
const CALENDAR_NAME = /year|\b(yr|time|date)\b/
const YEAR = /^(1[5-9]|2[01])\d\d$/

export type Formatter = (text: string) => string

const plain: Formatter = (text) => text

export function groupDigits(number: string): string {
  return number.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','))
}

function numberFormatter({ name, examples }: Column): Formatter {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim()
  if (LABEL_NAME.test(words)) return plain
  const yearsOrClockTimes =
    CALENDAR_NAME.test(words) || (examples.length > 0 && examples.every((text) => YEAR.test(text)))
  return yearsOrClockTimes ? (text) => (/^-?\d{5}/.test(text) ? groupDigits(text) : text) : groupDigits
}

export function formatTemporal(text: string): string {
  const [, year, month, day, time, zone] = TEMPORAL.exec(text) ?? []
  if (!year) return text
  return `${day} ${MONTHS[Number(month) - 1]} ${year}${time ? `, ${time}` : ''}${zone ? ' UTC' : ''}`
}

export function formatterFor(column: Column, formatted = true): Formatter {
  if (!formatted) return plain
  if (isTemporal(column.type)) return formatTemporal
  return isNumeric(column.type) ? numberFormatter(column) : plain
}

/** Shows the line breaks and control characters that a single line would hide, or that would turn the rest of it around. */
export function oneLine(text: string): string {
  return text
    .replace(/\r\n|[\r\n\u2028\u2029]/g, '↵')
    .replace(/[\p{Cc}\u202d\u202e\ufffe\uffff]/gu, (control) =>
      control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '�',
    )
}

/** Indents JSON, with its numbers spelled as they were. */
export function indentJson(text: string): string {
  const { rawJSON } = JSON as unknown as { rawJSON(source?: string): unknown }
  const keepDigits = (_key: string, value: unknown, context?: { source: string }): unknown =>
    typeof value === 'number' ? rawJSON(context?.source) : value
  try {
    return JSON.stringify(JSON.parse(text, keepDigits), null, 2)
  } catch {
    // A list of floats can hold NaN, which JSON cannot.
    return text
  }
}
