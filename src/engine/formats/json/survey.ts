import type { Head } from '../text-format.ts'
import { MAX_FIELDS } from './keys.ts'
import { ITEMS, type JsonPlan, membersOf } from './plan.ts'
import { CLOSE_ARRAY, CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT } from './tokens.ts'
import { type Visitor, Walk, type WalkedText } from './walk.ts'

/** An array or an object whose parts could be the records. */
export interface Candidate {
  path: string
  isArray: boolean
  count: number
  objects: number
  arrays: number
  /** How many bytes of the head its parts cover. */
  span: number
  /** Whether all else at the top of the file looks like what an API says of its answer. */
  isWrapped?: boolean
}

/** APIs put their records under these keys and beside those, which shows where they are even if there are few or none. */
const USUAL_PATH = /^([^/]+\/)?(data|items|results?|records|rows|features|entries|hits|docs|value|events)$/i
const WRAPPING =
  /total|count|pag(e|in)|next|prev|cursor|offset|limit|size|meta|link|status|success|^ok$|error|^(type|kind|crs|bbox)$|more|token|took|timed|shards|version|odata|quota|incomplete/i
/** So many members, if all are objects, are records under their ids. */
const MANY_MEMBERS = 50

export function textOf({ bytes, view, complete, decode }: Head, length = bytes.length): WalkedText {
  const decoder = { decode } as WalkedText['decoder']
  return {
    bytes: bytes.subarray(0, length),
    view,
    decoder,
    state: '',
    isLast: complete && length >= bytes.length,
  }
}

/** What could be the records in the first `length` bytes, the largest first. */
export function survey(head: Head, length: number, plan: JsonPlan): Candidate[] {
  const candidates = new Map<string, Candidate>()
  const latest = new Map<string, number>()
  const topKeys = new Set<string>()
  function candidateAt(path: string, isArray: boolean): Candidate {
    const own = isArray ? path || ITEMS : membersOf(path)
    if (!candidates.has(own))
      candidates.set(own, { path: own, isArray, count: 0, objects: 0, arrays: 0, span: 0 })
    return candidates.get(own)!
  }
  const visitor: Visitor = {
    takeRecord: (_, at) => at,
    dropRecord() {},
    keepRecord: () => true,
    refuse: () => true,
    pass({ closer, path: outer }, path, start, at, end) {
      const first = head.bytes[at]
      if (first === OPEN_ARRAY && end === undefined) candidateAt(path, true)
      if (closer !== CLOSE_ARRAY && closer !== CLOSE_OBJECT) return
      if (outer === '') topKeys.add(path)
      const candidate = candidateAt(outer, closer === CLOSE_ARRAY)
      candidate.count++
      if (first === OPEN_OBJECT) candidate.objects++
      if (first === OPEN_ARRAY) candidate.arrays++
      // An object's members are not passed whole, so each counts for the text since the one before.
      candidate.span += candidate.isArray && end ? end - start : start - (latest.get(candidate.path) ?? start)
      latest.set(candidate.path, start)
    },
  }
  new Walk(textOf(head, length), { ...plan, recordPath: null }, visitor).run()
  const ownKeys = [...topKeys].filter((key) => !WRAPPING.test(key))
  for (const candidate of candidates.values())
    candidate.isWrapped =
      USUAL_PATH.test(candidate.path) && ownKeys.every((key) => key === candidate.path.split('/')[0])
  return [...candidates.values()]
    .filter(
      ({ isArray, count, objects }) => isArray || (count > 1 && objects === count) || count > MAX_FIELDS,
    )
    .sort((a, b) => b.span - a.span)
}

export function holdsContainers({ count, objects, arrays }: Candidate): boolean {
  return (objects + arrays) * 2 > count
}

/** Where the records of a file that is one object are. Undefined if that object is the one record. */
export function likelyRecords(candidates: Candidate[], { bytes, complete }: Head): Candidate | undefined {
  const isTable = (candidate: Candidate): boolean =>
    candidate.isArray ? holdsContainers(candidate) && candidate.count > 1 : candidate.count >= MANY_MEMBERS
  const largest = candidates.find((candidate) => !complete || isTable(candidate))
  if (largest && (largest.span * 2 > bytes.length || !complete)) return largest
  return candidates.find(
    ({ isWrapped, isArray, count, objects }) => isWrapped && isArray && objects === count,
  )
}
