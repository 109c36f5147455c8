import type { Notice } from '../../../contract/dataset.ts'
import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'
import type { ReadOptions } from '../../../contract/recipe.ts'
import { LF } from '../../text/search.ts'
import { type Earlier, type Head, NO_RECORD, type Probe } from '../text-format.ts'
import { declaredEntities } from './entities.ts'
import { knownReading, WIKI_PAGE } from './known-dumps.ts'
import { splitLongPages } from './long-pages.ts'
import type { XmlPlan } from './scan.ts'

const MOST_CANDIDATES = 30
const WITHOUT_TEXT: Notice = {
  level: 'offer',
  message: 'Only the metadata is read: each revision has the length of its text, and not the text.',
  choices: [{ label: 'Read the text too', change: { metadataOnly: false } }],
}

interface Candidate {
  path: string
  /** How much of the head its occurrences cover. */
  span: number
  repeats: boolean
  /** Whether it has attributes or children, and not only text. */
  structured: boolean
}

async function survey(text: string): Promise<{ candidates: Candidate[]; doctype: string }> {
  const parser = (await import('sax')).parser(true, {
    maxBufferLength: Infinity,
    maxTagDepth: Infinity,
    multipleDocuments: true,
  })
  const candidates = new Map<string, Candidate>()
  const top = {
    candidate: { path: '', span: 0, repeats: false, structured: false },
    start: 0,
    seen: new Set<string>(),
  }
  const open = [top]
  let doctype = ''
  const close = (): void => {
    const { candidate, start } = open.pop()!
    candidate.span += Math.max(0, parser.position - start)
  }
  // Faults are the scanner's to report, record by record.
  parser.onerror = () => void parser.resume()
  parser.ondoctype = (declaration) => void (doctype ||= declaration)
  parser.onopentag = ({ name, attributes }) => {
    // The scanner deals with what is past the limit.
    if (open.length > LIMITS.nesting) return void open.push({ ...open.at(-1)!, start: Infinity })
    const parent = open.at(-1)!
    const path = parent === top ? name : `${parent.candidate.path}/${name}`
    const candidate = candidates.get(path) ?? { path, span: 0, repeats: false, structured: false }
    candidates.set(path, candidate)
    candidate.repeats ||= parent.seen.has(name)
    candidate.structured ||= Object.keys(attributes).some((key) => !/^(xmlns|xsi:)/.test(key))
    parent.candidate.structured = true
    parent.seen.add(name)
    open.push({ candidate, start: parser.startTagPosition, seen: new Set() })
  }
  parser.onclosetag = close
  parser.write(text)
  while (open.length > 1) close()
  return { candidates: [...candidates.values()], doctype }
}

/** The repeated element that covers most. With none worth the name, the root's one child, or else the root. */
function likelyRecord(candidates: Candidate[]): Candidate {
  const [root] = candidates
  const bySpan = candidates.toSorted((a, b) => b.span - a.span)
  const repeated = bySpan.find(({ repeats }) => repeats)
  const children = bySpan.filter(({ path }) => path.split('/').length === 2)
  const isFieldOfOneRecord = repeated && !repeated.structured && repeated.path.split('/').length > 2
  if (repeated && !isFieldOfOneRecord && repeated.span * 4 > (children[0]?.span ?? 0)) return repeated
  const largest = children[0]
  return largest?.structured && children.every((child) => child === largest || child.span * 2 < largest.span)
    ? largest
    : root
}

/** An earlier file's path holds, unless this one shows that path to lie within a record. */
function pathAmongOthers(candidates: Candidate[], earlier?: string): string {
  const [root] = candidates
  if (candidates.length === 1 && !root.repeats && !root.structured) return earlier ?? root.path + NO_RECORD
  const own = likelyRecord(candidates)
  return !earlier || (own.repeats && earlier.startsWith(`${own.path}/`)) ? own.path : earlier
}

/** A tag as the source's bytes. In a code page, each character is the byte that decodes to it. */
function spelled(head: Head, tag: string): Uint8Array {
  if (head.decode(Buffer.from(tag)) === tag) return Uint8Array.from(Buffer.from(tag))
  const page = head.decode(Uint8Array.from({ length: 256 }, (_, byte) => byte))
  return Uint8Array.from(tag, (character) => page.indexOf(character))
}

export async function probeXml(
  head: Head,
  options: ReadOptions,
  earlier: Earlier,
): Promise<Probe<XmlPlan> | null> {
  const text = head.decode(head.bytes)
  const { candidates, doctype } = await survey(text)
  if (candidates.length < 2 && !head.complete && !candidates[0]?.repeats) return null
  if (candidates.length === 0) throw new SluiceError('damaged', 'It starts like XML, but holds no element.')
  // One page can fill the head by itself, so its path cannot be left to counting.
  const isWiki =
    candidates[0].path === 'mediawiki' && !candidates.some(({ path }) => path === 'mediawiki/logitem')
  const likely = isWiki ? WIKI_PAGE : pathAmongOthers(candidates, earlier.recordPaths.get(candidates[0].path))
  const recordPath = options.recordPath?.split('/').filter(Boolean).join('/') || likely
  const others = candidates
    .filter(({ repeats, structured }) => repeats || structured)
    .sort((a, b) => Number(b.repeats) - Number(a.repeats) || b.span - a.span)
  const names = recordPath.split('/')
  const { dump, metadataOnly, textColumns, ...reading } = await knownReading(text, recordPath, options)
  return {
    plan: {
      ...reading,
      recordPath,
      nested: Boolean(options.nested),
      recordTag: spelled(head, `<${names.at(-1)}`),
      parentEndTag: spelled(head, `</${names.at(-2) ?? ' '}`),
      entities: declaredEntities(doctype),
    },
    settings: { recordPath, rowElement: reading.rowElement, metadataOnly, nested: Boolean(options.nested) },
    dump,
    textColumns,
    rewrite: dump?.kind === 'mediawiki' ? splitLongPages : undefined,
    recordPaths: [...new Set([likely, ...others.map(({ path }) => path)])]
      .filter((path) => path !== recordPath)
      .slice(0, MOST_CANDIDATES),
    dataStart: 0,
    stateAtCut: names.slice(0, -1).join('/'),
    lineEnd: LF,
    dotIsDecimal: true,
    notices: metadataOnly ? [WITHOUT_TEXT] : [],
  }
}
