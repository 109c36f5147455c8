import { DEFAULT_CATEGORY, IGNORED, type Rule } from '../../contract/catalog.ts'
import { MONTH_NAME } from './date-pattern.ts'
import { findDates } from './find-dates.ts'
import { compileGlob, escapeGlob, MAX_WILDCARDS, nameOf } from './glob.ts'
import { originalName, withoutPacking } from './names.ts'

/** What tools leave beside data. */
const LITTER = [
  ...['_SUCCESS', '_metadata', '_common_metadata', '_started_*', '_committed_*', '*_$folder$'],
  ...['**/_temporary/**', '**/__MACOSX/**', 'Thumbs.db', 'desktop.ini', '~$*', '*~'],
  ...['README*', 'readme*', 'Readme*', 'LICENSE*', 'MD5SUMS', 'SHA*SUMS'],
  ...['tmp', 'temp', 'partial', 'part', 'crdownload', 'bak', 'lock', 'done'].map((ending) => `*.${ending}`),
  ...['crc', 'md5', 'sha1', 'sha256'].map((ending) => `*.${ending}`),
]
const MAX_PROPOSED = 100
/** One dated file may be the start of a feed, but many such are just files. */
const MAX_LONE_FILES = 3
/** Other families that a glob is tried on, to see that it leaves them alone. */
const MAX_RIVALS = 2000

/** Stands for what differs between a feed's files. No name can hold it. */
const NUMBER = '\0'
/** A UUID, a hash, or a word of letters and digits by turns that holds no date. */
const RANDOM =
  /(?<![a-z\d])(?=[a-z\d]{8})(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,}|(?![a-z\d]*\d{6})[a-z]*\d+[a-z]+\d[a-z\d]*)/gi
const NUMBERS = /\d+(?:[-_.:T]\d+)*(?:Z\b)?/g
/** The same, but for those that may be part of a word, as in `s3` and `ec2`. */
const FREE_NUMBERS = /(?!(?<=[a-zA-Z])\d\d?(?!\d))(?<!\d)\d+(?:[-_.:T]\d+)*(?:Z\b)?/g
/** A month's name beside a year, as in `Mar_2024`, `March 5, 2024` and `2024-Mar`. */
const NAMED_MONTH = new RegExp(
  `${MONTH_NAME}[-_. ]?(?:\\d\\d?,?[-_. ])?(?=(?:19|20)\\d\\d(?!\\d))|(?<=(?<!\\d)(?:19|20)\\d\\d[-_. ]?)${MONTH_NAME}`,
  'g',
)
const ROTATION = /(?<=[._](log|out|txt))[-.]\d[\d-]*$|(?<=\.[a-z]+)\.\d+$/i
/** Names that say nothing of what the files hold, so that their folder must. */
const NAMELESS = /^(part|data|file|chunk|output|export|c|m|r|_)*$/i

interface Family {
  /** Set where the names are `NAMELESS`. */
  folder: string | null
  shape: string
  /** What follows the shape: packing, or the number of a rotated log. */
  endings: Set<string>
  paths: string[]
}

function wordsOf(shape: string): string {
  return (shape.match(/\p{L}[\p{L}\p{M}\d]*/gu) ?? []).join('_')
}

function nameWords(shape: string): string {
  return wordsOf(shape.replace(/(\.[a-z]+)+(?=[-_.]?\0?$)/i, ''))
}

function stemOf(path: string): string {
  return withoutPacking(nameOf(path)).replace(ROTATION, '')
}

function shapeOf(name: string, numbers: RegExp = NUMBERS): string {
  return name
    .replace(NAMED_MONTH, '0')
    .replace(RANDOM, NUMBER)
    .replace(numbers, NUMBER)
    .replace(/\0(?:[-_.]\0)+/g, NUMBER)
}

/** The same for a feed whose names come in several letter cases, as `Sales_1.CSV` and `sales_2.csv`. */
function feedOf({ folder, shape }: Family): string {
  return JSON.stringify([folder, shape.toLowerCase()])
}

/** Puts back the digits in its words, if all its files agree on them. */
function withOwnDigits(family: Family): Family {
  const shape = shapeOf(stemOf(family.paths[0]), FREE_NUMBERS)
  const isOwn =
    shape !== family.shape && family.paths.every((path) => shapeOf(stemOf(path), FREE_NUMBERS) === shape)
  return isOwn ? { ...family, shape } : family
}

/** A year alone is too little to go by, unless it is all that the name says. */
function startsFeed({ paths, folder }: Family): boolean {
  return findDates(paths).patterns.some((pattern) => folder !== null || pattern.includes('MM'))
}

/** Folders such as `dt=2014-09-01`, `region=eu` and `2014` divide one feed. */
function folderShape(path: string): string {
  const folders = path.split('/').slice(0, -1)
  return folders.map((name) => `${shapeOf(name.replace(/=.*/s, `=${NUMBER}`))}/`).join('')
}

function familiesOf(paths: string[]): Family[] {
  const families = new Map<string, Family>()
  const isNameless = new Map<string, boolean>()
  for (const path of paths) {
    const stem = stemOf(path)
    const shape = shapeOf(stem)
    if (!isNameless.has(shape)) isNameless.set(shape, NAMELESS.test(nameWords(shape)))
    const folder = isNameless.get(shape) ? folderShape(path) : null
    const key = folder === null ? shape : `/${folder}${shape}`
    if (!families.has(key)) families.set(key, { folder, shape, endings: new Set(), paths: [] })
    families.get(key)!.endings.add(nameOf(path).slice(stem.length))
    families.get(key)!.paths.push(path)
  }
  return [...families.values()].sort((a, b) => b.paths.length - a.paths.length)
}

function endingGlob({ endings }: Family): string {
  const all = [...endings].sort()
  if (all.some((ending) => withoutPacking(ending) !== '')) return '*'
  return all.length === 1 ? all[0] : `{${all.join(',')}}`
}

/** From the plainest to the most exact. */
function globsFor(family: Family): string[] {
  const { folder, shape, paths } = family
  const spelled = (text: string, number: string): string => escapeGlob(text).replaceAll(NUMBER, number)
  const [loose, exact] = ['*', '[0-9]*'].map((number) =>
    (spelled(shape, number) + endingGlob(family)).replace(/(?<!\\)\*\*$/, '*'),
  )
  const names = shape.startsWith(NUMBER) ? [exact, loose] : [loose, exact]
  // Runs of dated folders become one wildcard.
  const place = folder ? spelled(folder, '*').replace(/(?:(?<=^|\/)(?:[^/=]*=)?\*\/)+/g, '**/') : '/'
  const globs = folder === null ? names : names.map((name) => (place === '**/' ? '' : place) + name)
  const fallback = `${escapeGlob(shape.split(NUMBER)[0])}*`
  return [...(folder === '' ? names : []), ...globs, ...(fallback === '*' ? [] : [fallback])].filter(
    (glob) => {
      if ((glob.match(/\*+/g) ?? []).length > MAX_WILDCARDS) return false
      const matches = compileGlob(glob)
      return paths.every((path) => matches(path, nameOf(path)))
    },
  )
}

function categoryFor({ folder, shape }: Family, storeName: string): string {
  const folders = (folder ?? '').split('/').filter((name) => !name.includes('='))
  const words = folder === null ? nameWords(shape) : folders.map(wordsOf).findLast(Boolean)
  return words || storeName || 'files'
}

function freeName(name: string, taken: Set<string>): string {
  let free = name
  for (let count = 2; taken.has(free); count++) free = `${name}_${count}`
  return free
}

/** Rules for `paths`, which no rule matches yet. A new category gets a name that is not in `used`. */
export function proposeRules(paths: string[], storeName: string, used: string[]): Rule[] {
  const rules: Rule[] = []
  let [rest, names] = [paths, paths.map(nameOf)]
  for (const glob of LITTER) {
    const matches = compileGlob(glob)
    if (!rest.some((path, file) => matches(path, names[file]))) continue
    rules.push({ glob, category: IGNORED })
    rest = rest.filter((path, file) => !matches(path, names[file]))
    names = rest.map(nameOf)
  }

  // A second delivery belongs with its feed, whose calendar then shows it.
  const originals = new Set(rest.map(withoutPacking))
  const isCopy = (path: string): boolean =>
    originalName(path) !== withoutPacking(path) && originals.has(originalName(path))
  const families = familiesOf(rest.filter((path) => !isCopy(path)))
  const kin = Map.groupBy(families, feedOf)
  const isLone = (family: Family): boolean =>
    family.paths.length === 1 && kin.get(feedOf(family))!.length === 1
  const lone = families
    .filter((family) => isLone(family) && /\d{4}/.test(family.paths[0]))
    .slice(0, MAX_RIVALS / 10)
    .filter(startsFeed)
  const feeds = [
    ...families.filter((family) => !isLone(family)),
    ...(lone.length <= MAX_LONE_FILES ? lone : []),
  ]
  const rivals = families.slice(0, MAX_RIVALS)
  const taken = new Set([DEFAULT_CATEGORY, IGNORED, ...used])
  const categories = new Map<string, string>()
  const [narrow, broad]: Rule[][] = [[], []]
  for (const family of feeds.slice(0, MAX_PROPOSED)) {
    const spelled = withOwnDigits(family)
    const globs = globsFor(spelled)
    const own = globs.find((glob) => {
      const matches = compileGlob(glob)
      return !rivals.some((rival) => rival !== family && matches(rival.paths[0], nameOf(rival.paths[0])))
    })
    if (globs.length === 0) continue
    const category = categories.get(feedOf(family)) ?? freeName(categoryFor(spelled, storeName), taken)
    categories.set(feedOf(family), category)
    taken.add(category)
    const { patterns } = findDates(family.paths)
    const rule = {
      glob: own ?? globs[0],
      category,
      ...(patterns.length === 1 && { datePattern: patterns[0] }),
    }
    ;(own ? narrow : broad).push(rule)
  }
  // A glob that also matches another feed's files must come after that feed's.
  narrow.sort((a, b) => a.category.localeCompare(b.category, 'en', { numeric: true }))
  broad.sort((a, b) => b.glob.length - a.glob.length)
  return [...rules, ...narrow, ...broad]
}
