// A place in a record has an id such as `."user"."tags"[]`. A leaf's key is its id and a mark. So the keys of all
// chunks, put together in any order, tell the shape of the table.

import { ITEM, type Level, listDepthOf, REPEATS } from '../../columns/nesting.ts'
import type { Leaf } from '../text-format.ts'

/** Only null was seen there, or only `{}`. Both give way to whatever else turns up. */
export const ONLY_NULL = '#null'
export const ONLY_EMPTY = '#empty'
/** Its values are kept as JSON text. */
export const AS_JSON = '#json'
/** The id of the key that a record lies under. It has no quotes, to differ from the record's own `key`. */
export const OWN_KEY = '.key'
/** An object with more different keys than this is taken to hold data in them. */
export const MAX_FIELDS = 1000
/** So is one with more than this many that hold objects or arrays. */
const MAX_NESTED_FIELDS = 100
/** DuckDB's time to read a value doubles with each list around it. */
const MAX_LIST_DEPTH = 8

const STEP = /\.(?:"(?:[^"\\]|\\.)*"|\w+)|\[\]|#\w+$/g
const WHY_JSON =
  'Its values differ in shape, or have too many keys or levels to be fields, so each is kept as JSON text.'
const WHY_EMPTY = 'Every value is an empty object, which is kept as JSON text.'

export function stepTo(name: string): string {
  return `.${JSON.stringify(name)}`
}

/** Parquet's readers need a name that is not empty and has no NUL. */
function nameOf(step: string): string {
  return (step[1] === '"' ? JSON.parse(step.slice(1)) : step.slice(1)).replaceAll('\0', ' ') || 'unnamed'
}

/** The names that lead to an id. */
export function namesIn(id: string): string[] {
  return id.match(STEP)!.flatMap((step) => (step === ITEM ? [] : nameOf(step)))
}

interface Shape {
  /** The empty mark is that of a scalar. */
  marks: Set<string>
  /** By step. */
  inner: Map<string, Shape>
}

function shapeOf(keys: string[]): Shape {
  const record: Shape = { marks: new Set(), inner: new Map() }
  for (const key of keys) {
    const steps: string[] = key.match(STEP)!
    const mark = steps.at(-1)!.startsWith('#') ? steps.pop()! : ''
    let shape = record
    for (const step of steps) {
      if (!shape.inner.has(step)) shape.inner.set(step, { marks: new Set(), inner: new Map() })
      shape = shape.inner.get(step)!
    }
    shape.marks.add(mark)
  }
  return record
}

function isNested({ marks, inner }: Shape): boolean {
  return inner.size > 0 || marks.has(AS_JSON) || marks.has(ONLY_EMPTY)
}

/** Null for a struct or a list. */
function markOf({ marks, inner }: Shape, listDepth: number): string | null {
  const isList = inner.has(ITEM)
  const isStruct = inner.size > Number(isList) || marks.has(ONLY_EMPTY)
  const kinds = Number(isList) + Number(isStruct) + Number(marks.has(''))
  if (kinds > 1 || marks.has(AS_JSON) || inner.size > MAX_FIELDS) return AS_JSON
  if (inner.size > MAX_NESTED_FIELDS && [...inner.values()].filter(isNested).length > MAX_NESTED_FIELDS)
    return AS_JSON
  if (isList && listDepth >= MAX_LIST_DEPTH) return AS_JSON
  if (inner.size > 0) return null
  return isStruct ? ONLY_EMPTY : kinds > 0 ? '' : ONLY_NULL
}

/** One column, named by the whole path, with no struct left in it. */
function flattened(path: Level[]): Level[] {
  const name = path.flatMap((level) => level.name ?? []).join('_')
  const kept = path.filter((_, index) => path[index + 1]?.name === undefined)
  return kept.map(({ id }, index) => (index === 0 ? { id, name } : { id }))
}

export function arrangeJson(keys: string[], nested = true): Map<string, Leaf> {
  const leaves = new Map<string, Leaf>()
  function add({ inner }: Shape, above: Level[]): void {
    const outer = above.at(-1)?.id ?? ''
    for (const [step, shape] of inner) {
      const id = outer + step
      const path = [
        ...above,
        ...(step === ITEM ? [{ id: outer + REPEATS }, { id }] : [{ id, name: nameOf(step) }]),
      ]
      const mark = markOf(shape, listDepthOf(path))
      if (mark === null) add(shape, path)
      else {
        const whyJson = mark === AS_JSON ? WHY_JSON : mark === ONLY_EMPTY ? WHY_EMPTY : undefined
        leaves.set(id + mark, { path: nested ? path : flattened(path), standsAlone: !nested, whyJson })
      }
    }
  }
  add(shapeOf(keys), [])
  return leaves
}

export function isSuperseded(key: string, leaves: Set<string>): boolean {
  if (key.endsWith(AS_JSON)) return true
  let id = ''
  for (const step of key.match(STEP)!) {
    id += step
    if (leaves.has(id + AS_JSON)) return key !== id + ONLY_NULL
  }
  return false
}
