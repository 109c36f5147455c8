import type { Notice } from '../../../contract/dataset.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import { CR, LF, overPadded } from '../../text/search.ts'
import { counted, shortened } from '../../text/words.ts'
import { type Earlier, type Head, JSON_ROOT, type Probe } from '../text-format.ts'
import { type Outline, outlineOf, PREAMBLE } from './outline.ts'
import { ITEMS, type JsonPlan, WHOLE } from './plan.ts'
import { indentOf, kindOf, sampleOf } from './sample.ts'
import { type Candidate, holdsContainers, likelyRecords, survey } from './survey.ts'
import { OPEN_ARRAY, OPEN_OBJECT, skipSpace, UNFINISHED } from './tokens.ts'

/** A first value that runs on for longer than this is taken to hold the records, and not to be one. */
const LONGEST_HEAD = 4 << 20
/** Of a file whose records are known, this much is searched for others to offer. */
const OFFER_BYTES = 1 << 15
const MOST_CANDIDATES = 30
const LEAST_REACH = 1 << 16
/** Only its name tells a single line of JSON Lines from an object that holds records. */
const LINES_NAME = /\.(jsonl|ndjson|ldjson)(\.\w+)?$/i

function isArrayOfObjects({ bytes, view }: Head, start: number): boolean {
  return bytes[start] === OPEN_ARRAY && bytes[skipSpace(view, start + 1, bytes.length)] === OPEN_OBJECT
}

/** A file of one object follows the first file of a merge, as it may have too few records to show where they are. */
function findPath(head: Head, outline: Outline, candidates: () => Candidate[], earlier?: string): string {
  const { start, isLines } = outline
  const isSeveral = outline.isSeveral || (isLines && LINES_NAME.test(head.name))
  if (head.bytes[start] === OPEN_ARRAY) return !isSeveral || isArrayOfObjects(head, start) ? ITEMS : WHOLE
  if (isSeveral || earlier === WHOLE) return WHOLE
  if (earlier && candidates().some(({ path }) => path === earlier)) return earlier
  return likelyRecords(candidates(), head)?.path ?? WHOLE
}

function noticesOfPreamble(preamble: string): Notice[] {
  const lines = preamble.split(/\r?\n/).filter((line) => line.trim())
  const examples = lines.slice(0, 5).map((line) => shortened(line, 200))
  return lines.length > 0
    ? [{ level: 'info', message: `Skipped ${counted(lines.length, 'line')} above the JSON.`, examples }]
    : []
}

export function probeJson(whole: Head, options: ReadOptions, earlier: Earlier): Probe<JsonPlan> | null {
  const dataStart = PREAMBLE.exec(whole.bytes.toString('latin1', 0, 4096))![0].length
  const head = { ...whole, ...overPadded(whole.bytes.subarray(dataStart)) }
  const { bytes, complete } = head
  const mayGrow = !complete && whole.bytes.length < LONGEST_HEAD
  const lineEnd = !bytes.includes(LF) && bytes.includes(CR) ? CR : LF
  const outline = outlineOf(head, lineEnd)
  if (mayGrow && outline.end === UNFINISHED && !isArrayOfObjects(head, outline.start)) return null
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
  plan.kind = kindOf(head, sample)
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
    dataStart,
    stateAtCut: plan.isLines ? '' : sample.state,
    lineEnd,
    rowBytes: sizes.length > 0 ? sizes.reduce((sum, size) => sum + size) / sizes.length : undefined,
    dotIsDecimal: true,
    notices: noticesOfPreamble(whole.decode(whole.bytes.subarray(0, dataStart))),
  }
}
