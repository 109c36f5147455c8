import type { CheckResult, Finding } from '../../contract/checks.ts'
import type { Column } from '../../contract/columns.ts'
import { sumOf } from '../../contract/lists.ts'
import { counted, formatCount } from '../text/words.ts'
import { filesOf, type PlacedFile } from './files.ts'
import { EMPTY, type Run, runsOf } from './runs.ts'
import type { Subject } from './subject.ts'
import { agreeing, named } from './wording.ts'

const NUMBERS = ['integer', 'float', 'decimal']

const dated = ({ name, date }: PlacedFile): string => (date ? `${name} (${date})` : name)
const filesIn = (runs: Run[]): number => sumOf(runs, ({ files }) => files)
const rowsIn = (runs: Run[]): number => sumOf(runs, ({ kept }) => kept)
const share = (some: Run[], all: Run[]): string =>
  `${formatCount(filesIn(some))} of ${counted(filesIn(all), 'file')}`

export const runsWithout = (runs: Run[], column: string): Run[] =>
  runs.filter(({ types }) => !types.has(column))

export const reorderedRuns = (runs: Run[]): Run[] =>
  runs.filter(({ changes }) => [...changes.values()].some((change) => change.includes('moved')))

/** The runs in which a column has values, by their type. The type of most files comes first. */
function runsByType(runs: Run[], column: string): [type: string, runs: Run[]][] {
  const typed = runs.filter(({ types }) => (types.get(column) ?? EMPTY) !== EMPTY)
  return [...Map.groupBy(typed, ({ types }) => types.get(column)!)].sort(
    (a, b) => filesIn(b[1]) - filesIn(a[1]),
  )
}

/** Those that give a column another type than most files do. */
export function retypedRuns(runs: Run[], column: string): Run[] {
  return runsByType(runs, column)
    .slice(1)
    .flatMap(([, some]) => some)
    .sort((a, b) => a.first.start - b.first.start)
}

function absence(runs: Run[], { name, sourceName }: Column): Finding | undefined {
  const without = runsWithout(runs, sourceName)
  if (without.length === 0) return undefined
  const wasAdded = without.at(-1) === runs[without.length - 1] && without.length < runs.length
  const isGone = without[0] === runs.at(-without.length)
  const having = runs.filter(({ types }) => types.has(sourceName))
  const isStray = without[0] === runs[0] && having.length > 0 && filesIn(having) < filesIn(without)
  const message = wasAdded
    ? `${name} was added in ${dated(runs[without.length].first)}. The ${counted(filesIn(without), 'file')} before ${agreeing(filesIn(without), 'lacks', 'lack')} it.`
    : isStray
      ? `${name} is only in ${share(having, runs)}, first in ${dated(having[0].first)}.`
      : `${name} is missing from ${share(without, runs)}, ${isGone ? 'since' : 'first in'} ${dated(without[0].first)}.`
  const rows = { kind: 'absent', column: sourceName } as const
  return { level: 'warning', column: name, message, count: rowsIn(without), rows }
}

function retyping(runs: Run[], { name, sourceName }: Column): Finding | undefined {
  const byType = runsByType(runs, sourceName)
  if (byType.length < 2) return undefined
  const types = byType.map(([type]) => type)
  const unusual = retypedRuns(runs, sourceName)
  const turns = runs.filter(({ changes }) => changes.get(sourceName)?.includes('retyped'))
  const now = turns[0].types.get(sourceName)
  const message =
    turns.length === 1
      ? `${name} changed from ${types.find((type) => type !== now)} to ${now} in ${dated(turns[0].first)}.`
      : `${name} is ${types.slice(1).join(' or ')} instead of ${types[0]} in ${share(unusual, runs)}, first in ${dated(unusual[0].first)}.`
  return {
    // A file of prices may just happen to hold whole numbers.
    level: types.every((type) => NUMBERS.includes(type)) ? 'note' : 'warning',
    column: name,
    message,
    count: rowsIn(unusual),
    rows: { kind: 'retyped', column: sourceName },
  }
}

function reordering(subject: Subject, runs: Run[]): Finding | undefined {
  const reordered = reorderedRuns(runs)
  if (reordered.length === 0) return undefined
  const [{ first, changes }, ...later] = reordered
  const moved = subject.columns.filter(({ sourceName }) => changes.get(sourceName)?.includes('moved'))
  const again = later.length > 0 ? ` It changes ${counted(later.length, 'more time')}.` : ''
  return {
    level: 'note',
    message: `The order of the columns changed in ${dated(first)}: ${named(moved.map(({ name }) => name))} moved.${again} Columns are matched by name.`,
    count: rowsIn(reordered),
    rows: { kind: 'reordered' },
  }
}

function emptyFiles(files: PlacedFile[]): Finding | undefined {
  const names = files.filter(({ kept, setAside }) => kept + setAside === 0).map(({ name }) => name)
  if (names.length === 0) return undefined
  const message = `${counted(names.length, 'file')} ${agreeing(names.length, 'has', 'have')} no rows: ${named(names)}.`
  return { level: 'warning', message, count: 0 }
}

export async function checkSchemaDrift(subject: Subject): Promise<CheckResult> {
  const { files } = await filesOf(subject.dataset)
  if (files.length < 2)
    return { checked: 'There are no other files to compare with.', skipped: true, findings: [] }
  const runs = await runsOf(subject)
  const findings = [
    ...subject.columns.flatMap((column) => [absence(runs, column), retyping(runs, column)]),
    reordering(subject, runs),
    emptyFiles(files),
  ]
  return {
    checked: `Compared ${counted(files.length, 'file')} for added, missing, reordered and retyped columns.`,
    findings: findings.filter((finding) => !!finding),
  }
}
