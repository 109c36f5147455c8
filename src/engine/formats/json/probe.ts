import type { ReadOptions } from '../../../contract/recipe.ts'
import { CR, LF } from '../../text/search.ts'
import { type Earlier, type Head, JSON_ROOT, type Probe } from '../text-format.ts'
import { MAX_FIELDS } from './keys.ts'
import { ITEMS, type JsonPlan, type RecordKind, WHOLE } from './plan.ts'
import { type Candidate, holdsContainers, likelyRecords, survey, textOf } from './survey.ts'
import { LETTER_N, OPEN_ARRAY, OPEN_OBJECT, opens, skipSpace, UNFINISHED, valueEnd } from './tokens.ts'
import { Walk } from './walk.ts'

/** A first value that runs on for longer than this is taken to hold the records, and not to be one. */
const LONGEST_HEAD = 4 << 20
const SAMPLE_RECORDS = 20
/** Of a file whose records are known, this much is searched for others to offer. */
const OFFER_BYTES = 1 << 15
const MOST_CANDIDATES = 30
const LEAST_REACH = 1 << 16

interface Outline {
  /** Whether other values follow the first. */
  isSeveral: boolean
  isLines: boolean
  /** Where the first value that parses starts and ends, or else the first. */
  start: number
  end: number
}

/** For a file whose first value does not parse: whether most of its first lines do, each by itself. */
function firstWholeLine(
  { bytes, view }: Head,
  lineEnd: number,
  fewest: number,
): Pick<Outline, 'start' | 'end'> | null {
  const whole = []
  let lines = 0
  for (let from = 0; from < bytes.length && lines < SAMPLE_RECORDS; lines++) {
    const start = skipSpace(view, from, bytes.length)
    const stop = bytes.indexOf(lineEnd, start)
    from = stop < 0 ? bytes.length : stop + 1
    const end = opens(bytes[start]) ? valueEnd(view, start, from, 0) : -1
    if (end > 0 && skipSpace(view, end, from) === from) whole.push({ start, end })
  }
  return whole.length * 2 >= lines && whole.length >= fewest ? whole[0] : null
}

function outlineOf(head: Head, lineEnd: number): Outline {
  const { bytes, view } = head
  const start = bytes.findIndex((byte) => byte > 0x20)
  const end = valueEnd(view, start, bytes.length, 0)
  const next = end < 0 ? 0 : skipSpace(view, end, bytes.length)
  if (end >= 0 && opens(bytes[start]) && !/^,\s*"/.test(bytes.toString('latin1', next, next + 100))) {
    const isSeveral = next < bytes.length
    const firstBreak = bytes.indexOf(lineEnd, start)
    const isAlone = !isSeveral || (firstBreak >= 0 && firstBreak < next + 2) || !opens(bytes[next])
    return { isSeveral, isLines: (firstBreak < 0 || firstBreak >= end) && isAlone, start, end }
  }
  const line = firstWholeLine(head, lineEnd, end === UNFINISHED ? 2 : 1)
  if (line) return { isSeveral: true, isLines: true, ...line }
  const isSeveral = /^\}\s*^\{/m.test(bytes.toString('latin1'))
  return { isSeveral, isLines: false, start, end: end === UNFINISHED ? end : bytes.length }
}

/** A file of one object follows the first file of a merge, as it may have too few records to show where they are. */
function findPath(head: Head, outline: Outline, candidates: () => Candidate[], earlier?: string): string {
  const { bytes, view } = head
  const { isSeveral, start } = outline
  if (bytes[start] === OPEN_ARRAY)
    return !isSeveral || bytes[skipSpace(view, start + 1, bytes.length)] === OPEN_OBJECT ? ITEMS : WHOLE
  if (isSeveral || earlier === WHOLE) return WHOLE
  if (earlier && candidates().some(({ path }) => path === earlier)) return earlier
  return likelyRecords(candidates(), head)?.path ?? WHOLE
}

interface Sample {
  /** Where each record starts, where its value does, and where it ends. */
  records: { start: number; at: number; end: number }[]
  state: string
}

function sampleOf(head: Head, plan: JsonPlan): Sample {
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

function itemCount(head: Head, plan: JsonPlan, start: number, end: number): number {
  let count = 0
  const bytes = head.bytes.subarray(start, end)
  const view = new DataView(head.view.buffer, head.view.byteOffset + start)
  new Walk(
    textOf({ ...head, bytes, view, complete: true }),
    { ...plan, recordPath: ITEMS },
    {
      takeRecord: (_, at) => valueEnd(view, at, bytes.length, 0),
      dropRecord() {},
      keepRecord: () => ++count <= MAX_FIELDS,
      refuse: () => true,
      pass() {},
    },
  ).run()
  return count
}

/** Arrays are rows if most have one length. */
function kindOf(head: Head, plan: JsonPlan, { records }: Sample): RecordKind {
  const filled = records.filter(({ at }) => head.bytes[at] !== LETTER_N)
  const startingWith = (byte: number): Sample['records'] => filled.filter(({ at }) => head.bytes[at] === byte)
  if (startingWith(OPEN_OBJECT).length * 2 >= filled.length) return 'object'
  const lengths = Map.groupBy(startingWith(OPEN_ARRAY), ({ at, end }) => itemCount(head, plan, at, end))
  const areRows = [...lengths].some(
    ([length, alike]) => length > 0 && length <= MAX_FIELDS && alike.length * 3 > filled.length * 2,
  )
  return areRows ? 'row' : 'value'
}

function indentOf({ bytes }: Head, { records }: Sample, lineEnd: number): number {
  const indents = records.map(({ start }) => {
    let at = start
    while (bytes[at - 1] === 0x20 || bytes[at - 1] === 0x09) at--
    return at === 0 || bytes[at - 1] === lineEnd ? start - at : -1
  })
  return indents.length > 0 && indents.every((indent) => indent === indents[0]) ? indents[0] : -1
}

export function probeJson(head: Head, options: ReadOptions, earlier: Earlier): Probe<JsonPlan> | null {
  const { bytes, complete } = head
  const mayGrow = !complete && bytes.length < LONGEST_HEAD
  const lineEnd = !bytes.includes(LF) && bytes.includes(CR) ? CR : LF
  const outline = outlineOf(head, lineEnd)
  if (mayGrow && outline.end === UNFINISHED && bytes[outline.start] === OPEN_OBJECT) return null
  const nested = options.nested ?? true
  const plan: JsonPlan = {
    recordPath: null,
    kind: 'object',
    isLines: outline.isLines,
    indent: -1,
    lineEnd,
    reach: LEAST_REACH,
    nested,
    textNames: Object.entries(options.columns ?? {}).flatMap(([name, { readAs }]) =>
      readAs === 'text' ? name : [],
    ),
  }
  const isOneObject = !outline.isSeveral && bytes[outline.start] === OPEN_OBJECT
  let surveyed: Candidate[] | undefined
  const candidates = (): Candidate[] =>
    (surveyed ??= survey(head, isOneObject ? bytes.length : OFFER_BYTES, plan))
  const earlierPath = earlier.recordPaths.get(JSON_ROOT)
  const likely = findPath(head, outline, candidates, earlierPath)
  const recordPath = (plan.recordPath = options.recordPath?.split('/').filter(Boolean).join('/') || likely)

  const sample = sampleOf(head, plan)
  if (mayGrow && sample.records.length === 0) return null
  plan.kind = kindOf(head, plan, sample)
  plan.indent = plan.isLines ? -1 : indentOf(head, sample, lineEnd)
  const sizes = sample.records.map(({ start, end }) => end - start + 1)
  while (plan.reach < 4 * Math.max(...sizes)) plan.reach *= 2
  // Only the first file's offers are shown.
  const others =
    earlier.keys.length > 0
      ? []
      : candidates().filter((candidate) => isOneObject || (candidate.isArray && holdsContainers(candidate)))
  const offers = [likely, ...others.filter(({ count }) => count > 0).map(({ path }) => path), WHOLE]
  return {
    plan,
    settings: { recordPath, nested },
    recordPaths: [...new Set(offers)]
      .filter((path) => path !== recordPath && (path !== WHOLE || likely !== ITEMS))
      .slice(0, MOST_CANDIDATES),
    dataStart: 0,
    stateAtCut: plan.isLines ? '' : sample.state,
    lineEnd,
    rowBytes: sizes.length > 0 ? sizes.reduce((sum, size) => sum + size) / sizes.length : undefined,
    dotIsDecimal: true,
    notices: [],
  }
}
