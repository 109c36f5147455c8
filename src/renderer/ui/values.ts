import { type Column, isNumeric, isTemporal } from '../../contract/columns.ts'

// Values are formatted from their text, never through a number or a date, so no digit or zone can change.

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec']
const TEMPORAL = /^(\d{4})-(\d\d)-(\d\d)(?: (\d\d:\d\d:\d\d(?:\.\d+)?)(\+00)?)?$/
const LABEL_WORDS = /^(ids?|key|code|year|no|zip|postcode|phone)$/

/** Whether a column's numbers name things rather than count them, as `OwnerUserId` and `zip_code` do. */
function holdsLabels(name: string): boolean {
  const words =
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  const last = words.at(-1) ?? ''
  return LABEL_WORDS.test(last) || /^(num|number)$|^(user|page|parent|row)id$/.test(last) || words[0] === 'id'
}

/** Four digits stay together, since they are as often a year or a clock time. */
export function groupDigits(number: string): string {
  return number.replace(/^-?\d{5,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','))
}

function formatTemporal(text: string): string {
  const [, year, month, day, time, zone] = TEMPORAL.exec(text) ?? []
  if (!year) return text
  return `${day} ${MONTHS[Number(month) - 1]} ${year}${time ? `, ${time}` : ''}${zone ? ' UTC' : ''}`
}

export type Formatter = (text: string) => string

const plain: Formatter = (text) => text

export function formatterFor({ name, type }: Column, formatted = true): Formatter {
  if (!formatted) return plain
  if (isTemporal(type)) return formatTemporal
  return isNumeric(type) && !holdsLabels(name) ? groupDigits : plain
}

/** Shows the line breaks and control characters that a single line would hide. */
export function oneLine(text: string): string {
  return text
    .replace(/\r\n|[\r\n]/g, '↵')
    .replace(/\p{Cc}/gu, (control) =>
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
