import { SPACE, TAB } from '../../text/search.ts'
import type { Head } from '../text-format.ts'
import { MAX_FIELDS } from './keys.ts'
import type { JsonPlan, RecordKind } from './plan.ts'
import { textOf } from './survey.ts'
import { CLOSE_ARRAY, LETTER_N, OPEN_ARRAY, OPEN_OBJECT, skipSpace, valueEnd } from './tokens.ts'
import { Walk } from './walk.ts'

const SAMPLE_RECORDS = 20

/** The first records, and the state of the walk among them. */
export interface Sample {
  /** Where each record starts, where its value does, and where it ends. */
  records: { start: number; at: number; end: number }[]
  state: string
}

export function sampleOf(head: Head, plan: JsonPlan): Sample {
  const sample: Sample = { records: [], state: '' }
  let at = 0
  const walk: Walk = new Walk(textOf(head), plan, {
    takeRecord: (_, value) => valueEnd(head.view, (at = value), head.bytes.length, 0),
    dropRecord() {},
    keepRecord(start, end) {
      if (sample.records.length === 0) sample.state = walk.state()
      return sample.records.push({ start, at, end }) < SAMPLE_RECORDS
    },
    refuse: () => true,
    pass() {},
  })
  walk.run()
  return sample
}

/** Of an array that parses. */
function itemCount({ bytes, view }: Head, start: number, end: number): number {
  let count = 0
  for (let at = skipSpace(view, start + 1, end); at < end && bytes[at] !== CLOSE_ARRAY; count++)
    at = skipSpace(view, skipSpace(view, valueEnd(view, at, end, 0), end) + 1, end)
  return count
}

/** Arrays are rows if most have one length. */
export function kindOf(head: Head, { records }: Sample): RecordKind {
  const filled = records.filter(({ at }) => head.bytes[at] !== LETTER_N)
  const startingWith = (byte: number): Sample['records'] => filled.filter(({ at }) => head.bytes[at] === byte)
  if (startingWith(OPEN_OBJECT).length * 2 >= filled.length) return 'object'
  const lengths = Map.groupBy(startingWith(OPEN_ARRAY), ({ at, end }) => itemCount(head, at, end))
  const areRows = [...lengths].some(
    ([length, alike]) => length > 0 && length <= MAX_FIELDS && alike.length * 3 > filled.length * 2,
  )
  return areRows ? 'row' : 'value'
}

export function indentOf({ bytes }: Head, { records }: Sample, lineEnd: number): number {
  const indents = records.map(({ start }) => {
    let at = start
    while (bytes[at - 1] === SPACE || bytes[at - 1] === TAB) at--
    return at === 0 || bytes[at - 1] === lineEnd ? start - at : -1
  })
  return indents.length > 0 && indents.every((indent) => indent === indents[0]) ? indents[0] : -1
}
