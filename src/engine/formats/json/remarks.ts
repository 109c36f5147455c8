import type { Notice } from '../../../contract/dataset.ts'
import { counted } from '../../text/words.ts'
import type { Remark } from '../text-format.ts'
import { WHOLE } from './plan.ts'
import { CLOSE_ARRAY, opens } from './tokens.ts'
import type { Frame } from './walk.ts'

export const REPEATED_KEY = 'repeated-key'
export const HALF_CHARACTER = 'half-character'
const MORE_BESIDE = 'more'
// These two are followed by a path.
const VALUE = 'value '
const ITEM = 'item '
/** Where keys are data, there is no end to the paths. */
const MAX_KINDS = 50

/** The kind of remark for a value outside the records, which starts with `first`. Null if another one covers it. */
export function kindOfUnread(
  within: Frame,
  path: string,
  first: number,
  remarks: Map<string, Remark>,
): string | null {
  const isAbove = within.place === 'above'
  if (!isAbove && !(within.closer === CLOSE_ARRAY && opens(first))) return null
  const kind = (isAbove ? VALUE : ITEM) + path
  return remarks.size < MAX_KINDS || remarks.has(kind) ? kind : MORE_BESIDE
}

export function describeRemark(kind: string, count: number): Notice | null {
  const path = kind.slice(kind.indexOf(' ') + 1)
  if (kind === REPEATED_KEY)
    return {
      level: 'warning',
      message: `In ${counted(count, 'record')}, an object has a key twice. Only its last value is kept.`,
    }
  if (kind === HALF_CHARACTER)
    return {
      level: 'warning',
      message: `In ${counted(count, 'record')}, an escape such as \\ud83d is only half of a character. It is kept as it is written.`,
    }
  if (kind === MORE_BESIDE)
    return { level: 'warning', message: `Skipped ${counted(count, 'more value')} beside the records.` }
  if (kind.startsWith(VALUE)) {
    const examples = [path || 'a value with no key']
    const choices = [{ label: 'Read the whole as a record', change: { recordPath: WHOLE } }]
    return { level: 'warning', message: 'What lies beside the records is not read.', examples, choices }
  }
  return {
    level: 'warning',
    message: `Skipped ${counted(count, 'item')} of ${path}, outside the records.`,
    choices: [{ label: 'Read these instead', change: { recordPath: path } }],
  }
}
