import { type Column, isNested, isNumeric } from '../../contract/columns.ts'
import { looseName } from '../../contract/text.ts'

const MOST_SUGGESTED = 4
const KEY_WORD = /(id|key|code|num|number|no)$/

export interface KeyPair {
  left: string
  right: string
}

const family = ({ type }: Column): string => (isNumeric(type) ? 'number' : type.kind)
/** Such as `AAA` for `JFK`. Only short codes have one: any two words or small numbers would look alike. */
const codeShape = ({ type, examples }: Column): string | undefined => {
  const shapes = new Set(examples.map((text) => text.replace(/[A-Z]/g, 'A').replace(/\d/g, '9')))
  const [shape] = shapes
  return type.kind === 'text' && shapes.size === 1 && /^[A9-]{2,12}$/.test(shape) ? shape : undefined
}

/** What a column of the other table could be known by, and how much each counts. */
function clues(column: Column, table?: string): [clue: string, weight: number][] {
  const name = looseName(column.name)
  const shape = codeShape(column)
  const found: [string, number][] = [[`name ${name}`, KEY_WORD.test(name) ? 6 : 4]]
  // The `id` of `customers` is the `customer_id` of an order, rather than the order's own `id`.
  if (table) found.push([`name ${table}${name}`, 8], [`name ${table}`, KEY_WORD.test(name) ? 5 : 0])
  if (shape) found.push([`shape ${shape}`, 2])
  if (column.type.kind === 'text')
    found.push(...column.examples.map((text): [string, number] => [`value ${text}`, 1]))
  return found.map(([clue, weight]) => [`${family(column)} ${clue}`, weight])
}

/** The pairs of columns that a join is likeliest to go by, best first. Only names, types and examples are looked at. */
export function likelyKeys(left: Column[], right: Column[], rightName: string): KeyPair[] {
  const table = looseName(rightName.replace(/\..*/, '')).replace(/ies$/, 'y').replace(/s$/, '')
  const usable = (columns: Column[]) => columns.filter(({ type }) => !isNested(type) && type.kind !== 'empty')
  const byClue = Map.groupBy(
    usable(right).flatMap((column) =>
      clues(column, table).map(([clue, weight]) => ({ clue, weight, column })),
    ),
    ({ clue }) => clue,
  )
  const scored = usable(left).flatMap((column) => {
    const scores = new Map<string, number>()
    for (const [clue] of clues(column)) {
      // A clue that many columns share tells none of them apart.
      for (const {
        column: { name },
        weight,
      } of byClue.get(clue)?.slice(0, MOST_SUGGESTED) ?? [])
        scores.set(name, (scores.get(name) ?? 0) + weight)
    }
    return [...scores].map(([name, score]) => ({ pair: { left: column.name, right: name }, score }))
  })
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SUGGESTED)
    .map(({ pair }) => pair)
}
