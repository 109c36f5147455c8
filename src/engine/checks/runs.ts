import { hash } from 'node:crypto'
import type { DriftCell, DriftPage, DriftRun, Paging } from '../../contract/checks.ts'
import { typeLabel } from '../../contract/columns.ts'
import type { FileSchema } from '../ingest/file-facts.ts'
import { anyOf } from '../query/relation.ts'
import { between, ROW } from '../query/sql.ts'
import { type Files, filesOf, type PlacedFile } from './files.ts'
import type { Subject } from './subject.ts'

export const EMPTY = 'empty'
/** Past so many runs, a column that merely has no values in some files no longer ends one. */
const MAX_STRICT_RUNS = 25
/** A table of more columns shows only those that differ. */
const ALL_COLUMNS_UP_TO = 12
const MAX_SHOWN_COLUMNS = 200
/** The rows of more runs go in a table, as a condition that long is slow to plan. */
const MAX_SPELLED_RUNS = 32

/** By source name, in the files' own order. */
type Types = Map<string, string>

/** Files in a row that have the same columns. */
export interface Run {
  first: PlacedFile
  last: PlacedFile
  files: number
  kept: number
  types: Types
  /** What differs from the files before, by source name. */
  changes: Map<string, DriftCell['changes']>
}

function typesOf(schema: FileSchema, { columns, dataset }: Subject): Types {
  const inTable = new Map(columns.map(({ sourceName, type }) => [sourceName, type]))
  const types: Types = new Map()
  for (const { sourceName, type } of schema) {
    const whole = inTable.get(sourceName)
    if (!whole) continue
    // `01/03/2024` and `1,250` are text by themselves, until other files show how they are read.
    const isSettled = type.kind === 'text' && whole.kind !== 'empty' && dataset.layout.format !== 'parquet'
    // A decimal's size follows from its values, and is no change of type.
    types.set(sourceName, typeLabel(isSettled ? whole : type).replace(/\(.*/, ''))
  }
  return types
}

/** The types of both, if they differ only where one has no values. */
function merged(first: Types, second: Types): Types | undefined {
  if (first.size !== second.size) return undefined
  const others = [...second]
  const both: Types = new Map()
  for (const [name, type] of first) {
    const [otherName, other] = others[both.size]
    if (name !== otherName || (type !== other && type !== EMPTY && other !== EMPTY)) return undefined
    both.set(name, type === EMPTY ? other : type)
  }
  return both
}

function fold(
  files: PlacedFile[],
  types: Types[],
  join: (run: Types, next: Types) => Types | undefined,
): Run[] {
  const runs: Run[] = []
  for (const file of files) {
    const [run, own] = [runs.at(-1), types[file.schema]]
    const joined = run && (run.last.schema === file.schema ? run.types : join(run.types, own))
    if (joined)
      Object.assign(run, { last: file, files: run.files + 1, kept: run.kept + file.kept, types: joined })
    else runs.push({ first: file, last: file, files: 1, kept: file.kept, types: own, changes: new Map() })
  }
  return runs
}

/** The fewest columns that must have moved: those outside a longest sequence that kept its order. */
function movedColumns(before: Types, after: Types): string[] {
  const places = new Map([...before.keys()].map((name, place) => [name, place]))
  const shared = [...after.keys()].filter((name) => places.has(name))
  type Link = { name: string; place: number; previous?: Link }
  const ends: Link[] = []
  for (const name of shared) {
    const place = places.get(name)!
    const length = ends.findLastIndex((end) => end.place < place) + 1
    ends[length] = { name, place, previous: ends[length - 1] }
  }
  const stayed = new Set<string>()
  for (let link = ends.at(-1); link; link = link.previous) stayed.add(link.name)
  return shared.filter((name) => !stayed.has(name))
}

function markChanges(runs: Run[]): void {
  const lastTypes: Types = new Map()
  runs.forEach(({ types, changes }, index) => {
    const before = runs[index - 1]?.types ?? types
    const mark = (name: string, change: DriftCell['changes'][number]): unknown =>
      changes.set(name, [...(changes.get(name) ?? []), change])
    for (const name of before.keys()) if (!types.has(name)) mark(name, 'missing')
    for (const [name, type] of types) {
      if (!before.has(name)) mark(name, 'added')
      if (type === EMPTY) continue
      if ((lastTypes.get(name) ?? type) !== type) mark(name, 'retyped')
      lastTypes.set(name, type)
    }
    for (const name of movedColumns(before, types)) mark(name, 'moved')
  })
}

const known = new WeakMap<Files, Run[]>()

/** A file with no columns at all is in none. */
export async function runsOf(subject: Subject): Promise<Run[]> {
  const facts = await filesOf(subject.dataset)
  if (known.has(facts)) return known.get(facts)!
  const types = facts.schemas.map((schema) => typesOf(schema, subject))
  const files = facts.files.filter(({ schema }) => facts.schemas[schema].length > 0)
  const spelled = (types: Types): string => JSON.stringify([...types])
  const strict = fold(files, types, (run, next) => (spelled(run) === spelled(next) ? run : undefined))
  const runs = strict.length <= MAX_STRICT_RUNS ? strict : fold(files, types, merged)
  markChanges(runs)
  known.set(facts, runs)
  return runs
}

/** The SQL for whether a row is from one of these runs. */
export async function inRuns(subject: Subject, runs: Run[]): Promise<string> {
  if (runs.length <= MAX_SPELLED_RUNS) return anyOf(runs.map(({ first, kept }) => between(first.start, kept)))
  const lines = runs.map(({ first, kept }) => `${first.start},${kept}\n`).join('')
  const { from } = await subject.stashedAs(
    `runs ${hash('sha256', lines)}`,
    async (asTable) =>
      `SELECT unnest(range(start, start + kept)) AS position FROM ${await asTable("start: 'BIGINT', kept: 'BIGINT'", lines)}`,
  )
  return `${ROW} IN (SELECT position FROM ${from})`
}

export async function driftMatrix(subject: Subject, { offset, limit }: Paging): Promise<DriftPage> {
  const runs = await runsOf(subject)
  const changed = new Set(runs.flatMap(({ changes }) => [...changes.keys()]))
  const differs = (name: string): boolean =>
    runs.some(({ types }) => types.get(name) !== runs[0].types.get(name))
  // What changed comes before what merely has no values in some files, so that the limit never hides it.
  const wanted =
    subject.columns.length <= ALL_COLUMNS_UP_TO
      ? subject.columns
      : [
          ...subject.columns.filter(({ sourceName }) => changed.has(sourceName)),
          ...subject.columns.filter(({ sourceName }) => !changed.has(sourceName) && differs(sourceName)),
        ]
  const shown = wanted.slice(0, MAX_SHOWN_COLUMNS)
  const items = runs.slice(offset, offset + limit).map((run): DriftRun => ({
    first: { name: run.first.name, date: run.first.date },
    last: { name: run.last.name, date: run.last.date },
    files: run.files,
    kept: run.kept,
    rows: { kind: 'range', from: run.first.start, to: run.first.start + run.kept },
    cells: shown.map(({ sourceName }) => ({
      type: run.types.get(sourceName) ?? null,
      changes: run.changes.get(sourceName) ?? [],
    })),
  }))
  return {
    items,
    total: runs.length,
    columns: shown.map(({ name }) => name),
    leftOut: { alike: subject.columns.length - wanted.length, differing: wanted.length - shown.length },
  }
}
