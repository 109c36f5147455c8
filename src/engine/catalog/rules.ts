import {
  type CategoryTotals,
  DEFAULT_CATEGORY,
  type FileChanges,
  IGNORED,
  NO_DATES,
  type Rule,
} from '../../contract/catalog.ts'
import { SluiceError } from '../../contract/errors.ts'
import { formatCount } from '../text/words.ts'
import { DatePattern } from './date-pattern.ts'
import { dateText, UNDATED } from './file-date.ts'
import { type Dating, findDates } from './find-dates.ts'
import { compileGlob, type Matcher, nameOf } from './glob.ts'
import { type Listing, sizeAt } from './listing.ts'
import { rhythmOf } from './rhythm.ts'

const MAX_RULES = 1000
const MAX_EXAMPLES = 20

/** What the rules make of each file of a listing. */
export interface Placement {
  /** The rule that takes it, or the number of rules if none does. */
  takenBy: Uint16Array
  dates: Float64Array
}

export interface Placed extends Placement {
  categories: CategoryTotals[]
  /** One for each rule, and one for the rest. */
  datings: Dating[]
}

export function fileChanges(paths: string[]): FileChanges {
  return { count: paths.length, examples: paths.slice(0, MAX_EXAMPLES) }
}

/** Fails if the rule cannot be used. */
export function compileRule({ glob, category, datePattern }: Rule): Matcher {
  const matcher = compileGlob(glob)
  if (!category.trim() || /\p{Cc}/u.test(category))
    throw new SluiceError('usage', `The rule for ${glob} needs a category, on one line.`)
  if (datePattern && datePattern !== NO_DATES) new DatePattern(datePattern)
  return matcher
}

export function refuseTooMany(rules: Rule[]): void {
  if (rules.length > MAX_RULES)
    throw new SluiceError('limit', `A store may have at most ${formatCount(MAX_RULES)} rules.`)
}

/** The rules as they are saved. Fails if one cannot be used. */
export function checkedRules(rules: Rule[]): Rule[] {
  refuseTooMany(rules)
  rules.forEach(compileRule)
  return rules.map(({ glob, category, datePattern }) => ({
    glob,
    category: category.trim(),
    ...(datePattern && { datePattern }),
  }))
}

export function categoryOf(rules: Rule[], takenBy: number): string {
  return rules[takenBy]?.category ?? DEFAULT_CATEGORY
}

export function readDates(paths: string[], datePattern?: string): Dating & { dates: Float64Array } {
  if (!datePattern) return findDates(paths)
  const dates = new Float64Array(paths.length)
  if (datePattern !== NO_DATES) {
    const pattern = new DatePattern(datePattern)
    for (let index = 0; index < paths.length; index++) dates[index] = pattern.read(paths[index])
  }
  return { dates, patterns: [datePattern], doubt: null }
}

/** `dates` are sorted in place. */
export function spanOf(dates: Float64Array): Pick<CategoryTotals, 'first' | 'last' | 'undated'> {
  const undated = dates.sort().lastIndexOf(UNDATED) + 1
  return { first: dateText(dates[undated] ?? UNDATED), last: dateText(dates.at(-1) ?? UNDATED), undated }
}

function totalsOf(name: string, files: number[], listing: Listing, allDates: Float64Array): CategoryTotals {
  const dates = new Float64Array(files.length)
  let bytes = 0
  for (let index = 0; index < files.length; index++) {
    dates[index] = allDates[files[index]]
    bytes += sizeAt(listing, files[index])
  }
  const span = spanOf(dates)
  const gaps = rhythmOf(dates.subarray(span.undated))?.missing.length ?? 0
  return { name, files: files.length, bytes, ...span, gaps }
}

export function place(listing: Listing, rules: Rule[]): Placed {
  const { paths } = listing
  const matchers = rules.map(compileRule)
  const takenBy = new Uint16Array(paths.length)
  const taken = Array.from({ length: rules.length + 1 }, (): number[] => [])
  for (let file = 0; file < paths.length; file++) {
    const name = nameOf(paths[file])
    let rule = 0
    while (rule < matchers.length && !matchers[rule](paths[file], name)) rule++
    takenBy[file] = rule
    taken[rule].push(file)
  }
  const dates = new Float64Array(paths.length)
  const datings = taken.map((files, rule): Dating => {
    const { dates: found, ...dating } = readDates(
      files.map((file) => paths[file]),
      rules[rule]?.category === IGNORED ? NO_DATES : rules[rule]?.datePattern,
    )
    for (let index = 0; index < files.length; index++) dates[files[index]] = found[index]
    return dating
  })
  const special = [DEFAULT_CATEGORY, IGNORED]
  const named = new Set(rules.map(({ category }) => category).filter((name) => !special.includes(name)))
  const categories = [...named, ...special].flatMap((name) => {
    const files = ([] as number[]).concat(...taken.filter((_, rule) => categoryOf(rules, rule) === name))
    return files.length > 0 || named.has(name) ? totalsOf(name, files, listing, dates) : []
  })
  return { takenBy, dates, categories, datings }
}
