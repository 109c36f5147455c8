// A record path is keys joined by `/`, such as `data/items`. Arrays on the way are passed through. The items of an
// array at its end are the records, and any other value there is one itself.

import { OPEN_ARRAY, OPEN_OBJECT } from './tokens.ts'

/** Each value at the top of the file is a record, as in JSON Lines. */
export const WHOLE = '.'
/** The items of the array that the file is. */
export const ITEMS = '[]'
/** As the last step: the members of an object are the records. */
export const MEMBERS = '*'

/** An `object` has a column for each key, a `row` one for each item, and a `value` is one column. */
export type RecordKind = 'object' | 'row' | 'value'

export const OPENERS = { object: OPEN_OBJECT, row: OPEN_ARRAY, value: null }

export interface JsonPlan {
  /** Null while the probe looks for it. */
  recordPath: string | null
  kind: RecordKind
  /** Whether the values at the top of the file each have a line. */
  isLines: boolean
  /** How far each record's first line is indented, or -1 if records do not start lines. */
  indent: number
  lineEnd: number
  /** More than a record is likely to take. */
  reach: number
  nested: boolean
  /** The names of the columns and fields that the user wants as text. */
  textNames: string[]
}

/** `~` and `/` are escaped as in a JSON Pointer, and `~2` goes before a key that would mean something else. */
export function pathBelow(path: string, key: string): string {
  const step = ['', WHOLE, ITEMS, MEMBERS].includes(key)
    ? `~2${key}`
    : key.replaceAll('~', '~0').replaceAll('/', '~1')
  return path ? `${path}/${step}` : step
}

export function membersOf(path: string): string {
  return path ? `${path}/${MEMBERS}` : MEMBERS
}
