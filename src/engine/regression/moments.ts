import type { RowSet } from '../query/row-set.ts'
import { withLeadingZero } from '../query/sql.ts'
import type { Design } from './design.ts'
import type { Survey } from './survey.ts'

/** How many figures one query may keep for its groups. A single pair of categories may take more. */
const MAX_FIGURES = 500_000

/** A symmetric matrix, as its rows up to the diagonal. */
export type Triangle = Float64Array[]

interface Level {
  /** Its place in sorted order. */
  rank: number
  rows: number
  /** Of each number. */
  sums: Float64Array
  /** The rows that it shares with each level of the categories before its own. */
  shared: Map<Level, number>
}

/** What one reading of the rows tells of the sums of products of the design's columns. */
interface Moments {
  /** Of each number. */
  sums: Float64Array
  products: Triangle
  /** Of each category. */
  levels: Map<string, Level>[]
}

/** One query: its groups, and what it adds to the moments. */
interface Grouping {
  by: number[]
  /** The categories whose levels it counts and sums. */
  singles: number[]
  pairs: [later: number, earlier: number][]
  hasProducts: boolean
}

const triangle = (size: number): Triangle =>
  Array.from({ length: size }, (_, row) => new Float64Array(row + 1))

/** One query if all the categories have few combinations. Otherwise as many as put each pair of them together. */
function planGroupings({ categories, numbers }: Survey): Grouping[] {
  const all = [...categories.keys()]
  const groups = (by: number[]): number =>
    by.reduce((count, index) => count * categories[index].estimatedLevels, 1)
  let pairs = all.flatMap((later) => all.slice(0, later).map((earlier): [number, number] => [later, earlier]))
  if (groups(all) * (((numbers.length + 1) * (numbers.length + 2)) / 2 + all.length) <= MAX_FIGURES)
    return [{ by: all, singles: all, pairs, hasProducts: true }]

  const plan: Grouping[] = [{ by: [], singles: [], pairs: [], hasProducts: true }]
  let singles = all
  while (pairs.length + singles.length > 0) {
    const by = [...(pairs[0] ?? [singles[0]])]
    for (const other of new Set(pairs.flat()))
      if (!by.includes(other) && groups([...by, other]) * (by.length + numbers.length + 2) <= MAX_FIGURES)
        by.push(other)
    const isIn = (index: number): boolean => by.includes(index)
    plan.push({
      by,
      singles: singles.filter(isIn),
      pairs: pairs.filter((pair) => pair.every(isIn)),
      hasProducts: false,
    })
    singles = singles.filter((index) => !isIn(index))
    pairs = pairs.filter((pair) => !pair.every(isIn))
  }
  return plan
}

async function addGrouping(
  { database, signal }: RowSet,
  from: string,
  { categories }: Survey,
  { by, singles, pairs, hasProducts }: Grouping,
  { sums, products, levels }: Moments,
): Promise<void> {
  const numbers = hasProducts || singles.length > 0 ? [...sums.keys()] : []
  const factors = hasProducts
    ? numbers.flatMap((row) => numbers.slice(0, row + 1).map((column) => [row, column]))
    : []
  // `fsum` is compensated, so its error does not grow with the rows.
  const figures = [
    'count(*)::DOUBLE',
    ...numbers.map((index) => `fsum(z${index})`),
    ...factors.map(([row, column]) => `fsum(z${row} * z${column})`),
    ...by.map(
      (index) =>
        `${withLeadingZero(`g${index}`, categories[index].type)}::VARCHAR, ${singles.includes(index) ? `dense_rank() OVER (ORDER BY g${index})::DOUBLE` : 0}`,
    ),
  ]
  // A single compensated sum waits on its own last step. Spread over arbitrary groups, it is several times quicker.
  const groupBy = by.length > 0 ? by.map((index) => `g${index}`) : `hash(z0, z${sums.length - 1}) & 63`
  const groups = await database.rows(`SELECT ${figures} FROM ${from} GROUP BY ${groupBy}`, signal)
  const firstProduct = 1 + numbers.length
  const firstKey = firstProduct + factors.length
  const found: Level[] = []
  for (const group of groups) {
    const values = group as number[]
    for (const [at, index] of by.entries()) {
      const text = group[firstKey + 2 * at] as string
      const rank = values[firstKey + 2 * at + 1]
      if (!levels[index].has(text))
        levels[index].set(text, { rank, rows: 0, sums: new Float64Array(sums.length), shared: new Map() })
      found[index] = levels[index].get(text)!
    }
    for (const index of singles) {
      found[index].rows += values[0]
      for (const number of numbers) found[index].sums[number] += values[1 + number]
    }
    for (const [later, earlier] of pairs) {
      const { shared } = found[later]
      shared.set(found[earlier], (shared.get(found[earlier]) ?? 0) + values[0])
    }
    if (hasProducts) for (const number of numbers) sums[number] += values[1 + number]
    for (const [at, [row, column]] of factors.entries()) products[row][column] += values[firstProduct + at]
  }
}

/** `from` is as `usedRows` gives it. */
export async function momentsOf(rows: RowSet, from: string, survey: Survey): Promise<Moments> {
  const moments: Moments = {
    sums: new Float64Array(survey.numbers.length),
    products: triangle(survey.numbers.length),
    levels: survey.categories.map(() => new Map()),
  }
  for (const grouping of planGroupings(survey)) await addGrouping(rows, from, survey, grouping, moments)
  return moments
}

export function sortedLevels({ levels }: Moments): string[][] {
  return levels.map((each) => [...each].sort(([, a], [, b]) => a.rank - b.rank).map(([text]) => text))
}

/** The sums of products of every two columns of the design. */
export function gramMatrix(design: Design, { sums, products, levels }: Moments): Triangle {
  const { size, firstNumber, factors, survey } = design
  const gram = triangle(size)
  const places = new Map(
    factors.flatMap((factor, index) =>
      [...factor.places].map(([text, place]) => [levels[index].get(text)!, place]),
    ),
  )
  gram[0][0] = survey.rows
  for (const [level, place] of places) {
    gram[place][0] = gram[place][place] = level.rows
    for (const [other, count] of level.shared) if (places.has(other)) gram[place][places.get(other)!] = count
    for (const [number, sum] of level.sums.entries()) gram[firstNumber + number][place] = sum
  }
  for (const [number, sum] of sums.entries()) {
    gram[firstNumber + number][0] = sum
    gram[firstNumber + number].set(products[number], firstNumber)
  }
  return gram
}

/** Each column's sum of squares about its mean, and 0 where that is only rounding. */
export function spreadsOf(gram: Triangle): number[] {
  return gram.map((row, place) => {
    const spread = row[place] - row[0] ** 2 / gram[0][0]
    return spread > 8 * Number.EPSILON * row[place] ? spread : 0
  })
}
