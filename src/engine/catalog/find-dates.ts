import { DatePattern, MONTH_NAME } from './date-pattern.ts'
import { DAY, fieldOf, type FileDate, HOUR, MONTH, UNDATED, YEAR } from './file-date.ts'

const SAMPLE_FILES = 120
/** Patterns are drawn from so many differently shaped paths. */
const SAMPLE_SHAPES = 8
/** A feed may have changed its way of naming. */
const MAX_PATTERNS = 3

const YEAR_FIRST =
  /^(?:19|20)\d\d(?:([-_./ ]?|\/month=)\d\d(?:(\1|\/day=|\/)\d\d(?:([-_T./ ]?|\/(?:hour|hr)=)\d\d(?:([-_:.]?)\d\d(?:(\4)\d\d)?)?)?)?)?/
const YEAR_LAST = /^\d\d([-_. ]?)\d\d\1(?:19|20)\d\d(?!\d)/
/** Dates whose text is not as long as their pattern, with the patterns that may read them. */
const UNEVEN: [RegExp, string[]][] = [
  ['y([-.])\\d\\1d', 'YYYY$1MM$1DD'],
  ['d([-.])d\\1y', 'DD$1MM$1YYYY', 'MM$1DD$1YYYY'],
  ['d([-_. ]?)m\\1y', 'DD$1MMM$1YYYY'],
  ['m([-_. ]?)d(, |[-_. ])y', 'MMM$1DD$2YYYY'],
  ['y([-_./ ]?)m([-_./ ]?)d', 'YYYY$1MMM$2DD'],
  ['y([-_./ ]?)m', 'YYYY$1MMM'],
  ['m([-_. ]?)y', 'MMM$1YYYY'],
].map(([shape, ...patterns]) => {
  const fields: Record<string, string> = { y: '(?:19|20)\\d\\d', m: MONTH_NAME, d: '\\d\\d?' }
  return [new RegExp(`(?<!\\d)${shape.replace(/(?<!\\)[ymd]/g, (field) => fields[field])}(?!\\d)`), patterns]
})
const FIELD_NAMES = ['MM', 'DD', 'HH', 'mm', 'ss']
const ID_WORD = /(?:account|acct|customer|client|part|page|batch|(?<![a-z])(?:id|no|nr))([-_=]?)$/i

/** How the dates of some files are read. */
export interface Dating {
  patterns: string[]
  /** Why there is no pattern, where the names hold dates that read two ways. */
  doubt: string | null
}

/** The ways to read the digits at the start of `text`. */
function spellingsAt(text: string): string[] {
  const spellings: string[] = []
  const [last, between] = YEAR_LAST.exec(text) ?? []
  if (last) spellings.push(['DD', 'MM', 'YYYY'].join(between), ['MM', 'DD', 'YYYY'].join(between))
  const match = YEAR_FIRST.exec(text)
  if (!match) return spellings
  const steps = match.slice(1).flatMap((separator, index) => separator?.concat(FIELD_NAMES[index]) ?? [])
  // What follows a day may be a part's number and no time, but the start of a date is no date of its own.
  for (let count = Math.min(steps.length, DAY - 1); count <= steps.length; count++) {
    const spelling = `YYYY${steps.slice(0, count).join('')}`
    if (!/\d/.test(text.charAt(spelling.length))) spellings.push(spelling)
  }
  return spellings
}

/** Each spelling alone, and with the text around it that could tell it from another number. */
function patternsIn(path: string): string[] {
  const patterns: string[] = []
  let dateEnd = 0
  for (const { index } of path.matchAll(/\d+/g)) {
    for (const spelling of spellingsAt(path.slice(index))) {
      if (index < dateEnd && spelling.length < 8) continue
      dateEnd = index + spelling.length
      const [before] = /[^\d*\\]{0,12}$/.exec(path.slice(0, index))!
      const [after] = /^[^\d*\\]{0,12}/.exec(path.slice(dateEnd))!
      const contexts = [before.slice(-1) + spelling, spelling + after.slice(0, 1)]
      patterns.push(spelling, ...contexts, before + spelling, spelling + after)
    }
  }
  for (const [regex, spellings] of UNEVEN) {
    const [text] = regex.exec(path) ?? []
    if (text) patterns.push(...spellings.map((spelling) => text.replace(regex, spelling)))
  }
  return patterns
}

function compiled(text: string): DatePattern[] {
  try {
    return [new DatePattern(text)]
  } catch {
    // The text around the date ran into its letters.
    return []
  }
}

/** Spread by the golden ratio, since even steps could keep hitting the same hour or weekday. */
function sampleOf(paths: string[]): string[] {
  if (paths.length <= SAMPLE_FILES) return paths
  const place = (index: number): number => Math.floor(((index * 0.6180339887) % 1) * paths.length)
  return Array.from({ length: SAMPLE_FILES }, (_, index) => paths[place(index)])
}

/** Numbers after a day, such as `_01` and `_0002`, count parts unless they run through the day as times do. */
function hasLikelyTimes({ text, precision }: DatePattern, dates: FileDate[]): boolean {
  if (precision < HOUR || /DD(T|\/(hour|hr)=|)HH/.test(text)) return true
  return dates.some((date) => fieldOf(date, HOUR) >= (precision === HOUR ? 12 : 1))
}

interface Candidate {
  pattern: DatePattern
  dated: number
  /** Compared in order; more is better. */
  merits: number[]
}

function weigh(pattern: DatePattern, sample: string[]): Candidate[] {
  const matches = sample.flatMap((path) => {
    const match = pattern.firstMatch(path)
    return match ? { ...match, path } : []
  })
  const real = matches.filter(({ date }) => date !== UNDATED)
  const dates = real.map(({ date }) => date)
  if (real.length === 0 || real.length * 2 < matches.length || !hasLikelyTimes(pattern, dates)) return []
  const idWord = ID_WORD.exec(real[0].path.slice(0, real[0].at))
  if (pattern.precision < DAY && (idWord || real.length < Math.max(sample.length / 2, matches.length * 0.8)))
    return []
  const months = dates.map((date) => fieldOf(date, YEAR) * 12 + fieldOf(date, MONTH))
  const distinct = new Set(dates).size
  const merits = [
    idWord?.[1] !== '',
    distinct > 1,
    pattern.precision,
    real.length,
    !idWord,
    // A feed's dates lie close together, and numbers that only look like dates do not.
    distinct / (Math.max(...months) - Math.min(...months) + 1),
    -pattern.text.length,
  ].map(Number)
  return [{ pattern, dated: real.length, merits }]
}

function bestPattern(paths: string[]): DatePattern | undefined {
  const sample = sampleOf(paths)
  const shapes = new Map(sample.map((path) => [path.replace(/\d/g, '0'), path]))
  const models = [...shapes.values()].filter((path) => /(19|20)\d\d/.test(path)).slice(0, SAMPLE_SHAPES)
  const texts = new Set([...models, sample[0]].flatMap(patternsIn))
  const candidates = [...texts].flatMap(compiled).flatMap((pattern) => weigh(pattern, sample))
  const most = Math.max(...candidates.map(({ dated }) => dated))
  return candidates
    .filter(({ dated }) => dated >= most * 0.8)
    .sort((a, b) => b.merits.map((merit, index) => merit - a.merits[index]).find(Boolean) ?? 0)[0]?.pattern
}

/** Of `DD-MM-YYYY` and `MM-DD-YYYY`, those that read the most files. Both, if only the user can tell. */
function likelyOrders(pattern: DatePattern, paths: string[]): DatePattern[] {
  const swapped = pattern.text.replace(/(?<!M)(DD|MM)([^M]?)(DD|MM)(?=[^M]?YYYY)/, '$3$2$1')
  if (swapped === pattern.text) return [pattern]
  const orders = [pattern, new DatePattern(swapped)]
  const [ours, theirs] = orders.map((order) => paths.map((path) => order.read(path)))
  const lead = ours.filter(Boolean).length - theirs.filter(Boolean).length
  if (lead !== 0) return [orders[lead > 0 ? 0 : 1]]
  return ours.every((date, index) => date === theirs[index]) ? [pattern] : orders
}

/** Finds the files' dates by what their paths have in common. */
export function findDates(paths: string[]): Dating & { dates: Float64Array } {
  const dates = new Float64Array(paths.length)
  const patterns: string[] = []
  for (let undated = paths; undated.length > 0 && patterns.length < MAX_PATTERNS;) {
    const best = bestPattern(undated)
    if (!best || (patterns.length > 0 && best.precision < DAY)) break
    const [pattern, rival] = likelyOrders(best, undated)
    if (rival) {
      const doubt = `The dates read both as ${pattern.text} and as ${rival.text}. Set one as the date pattern.`
      return { dates, patterns, doubt }
    }
    patterns.push(pattern.text)
    undated = []
    for (let index = 0; index < paths.length; index++)
      if (!(dates[index] ||= pattern.read(paths[index]))) undated.push(paths[index])
    // A day and month in the other order are a fault in this feed, and no second way of naming.
    if (!/YYYY.*MM/.test(pattern.text)) undated = undated.filter((path) => !pattern.firstMatch(path))
  }
  return { dates, patterns, doubt: null }
}
