import { SluiceError } from '../../contract/errors.ts'
import type { RowSet } from '../query/row-set.ts'
import type { Combination, Design } from './design.ts'
import { gramMatrix, momentsOf, type Triangle } from './moments.ts'

/** A remainder under this share of the sums of squares that cancelled to give it is measured again, from the rows. */
const TRUSTED_SHARE = 1e-4
/** Under this share it is lost in their rounding. */
const LOST_SHARE = 1e-13
/** A remainder this small, beside the values that it is made of, is their rounding. It allows for 15-digit text. */
const ROUNDING = 4e-15
const MAX_ROUNDS = 8

/** What is left of a column after least squares on the independent ones before it. The last is the residuals. */
export interface Remainder {
  /** Its own column has weight 1, and dependent ones have 0. */
  weights: Combination
  squares: number
  /** The length under which it, or any column's part in it, is only rounding. */
  rounding: number
  /** Nothing is left but rounding. */
  isDependent: boolean
}

function addMultiple(target: Float64Array, factor: number, source: Float64Array, length: number): void {
  if (factor !== 0) for (let at = 0; at < length; at++) target[at] += factor * source[at]
}

function weighted(weights: Combination, sizes: number[]): number {
  return sizes.reduce((sum, size, at) => sum + Math.abs(weights[at]) * size, 0)
}

/**
 * An LDLᵀ factorisation of `gram`, whose numeric columns are the combinations `measured`. It also says which of those
 * cancelled too far to be trusted.
 */
function factorise(
  design: Design,
  gram: Triangle,
  measured: Combination[],
  magnitudes: number[],
): { remainders: Remainder[]; doubtful: number[] } {
  const { firstNumber } = design
  const norms = gram.map((row) => Math.sqrt(row.at(-1)!))
  const remainders: Remainder[] = []
  const doubtful: number[] = []
  const pivots: { place: number; squares: number; lower: Float64Array; inverse: Combination }[] = []

  for (const [place, products] of gram.entries()) {
    const lower = new Float64Array(pivots.length)
    const scaled = new Float64Array(pivots.length)
    const inverse = design.only(place)
    let squares = products[place]
    for (const [at, pivot] of pivots.entries()) {
      let product = products[pivot.place]
      for (let before = 0; before < at; before++) product -= scaled[before] * pivot.lower[before]
      scaled[at] = product
      lower[at] = product / pivot.squares
      squares -= product * lower[at]
      addMultiple(inverse, -lower[at], pivot.inverse, pivot.place + 1)
    }

    const weights = inverse.slice().fill(0, firstNumber)
    for (let at = firstNumber; at <= place; at++)
      addMultiple(weights, inverse[at], measured[at - firstNumber], at + 1)
    let isStale = false
    // An earlier round may have leant on a column that has since proved dependent.
    for (let at = place - 1; at >= firstNumber; at--) {
      if (!remainders[at].isDependent || weights[at] === 0) continue
      addMultiple(weights, -weights[at], remainders[at].weights, at + 1)
      isStale = true
    }

    const cancelled = weighted(inverse, norms) ** 2
    // Counts of levels are exact, and cannot be measured any better.
    const isLevel = place < firstNumber
    const isLost = squares <= LOST_SHARE * cancelled
    const rounding = isLevel ? Math.sqrt(LOST_SHARE * cancelled) : ROUNDING * weighted(weights, magnitudes)
    const isDependent = isLevel ? isLost : squares + LOST_SHARE * cancelled <= rounding ** 2
    if (!isLevel && (isStale || (!isDependent && squares < TRUSTED_SHARE * cancelled))) doubtful.push(place)
    if (!isLost && !isDependent) pivots.push({ place, squares, lower, inverse })
    remainders.push({ weights, squares: isDependent ? 0 : squares, rounding, isDependent })
  }
  return { remainders, doubtful }
}

/**
 * Sums of products lose twice as many digits as QR does. So wherever they cancel, the remainder that they suggest is
 * worked out row by row, and its own products are summed in another pass. That is repeated Cholesky QR.
 */
export async function orthogonalise(rows: RowSet, design: Design, first: Triangle): Promise<Remainder[]> {
  const { firstNumber, survey } = design
  const magnitudes = first.map((row, place) => {
    const number = design.numberAt(place)
    const offset = !number || number.isExact ? 0 : number.centre * number.scale
    return Math.sqrt(row[place] + survey.rows * offset ** 2)
  })
  const measured = survey.numbers.map((_, index) => design.only(firstNumber + index))
  let gram = first
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const { remainders, doubtful } = factorise(design, gram, measured, magnitudes)
    if (doubtful.length === 0) return remainders
    for (const place of doubtful) measured[place - firstNumber] = remainders[place].weights
    gram = gramMatrix(design, await momentsOf(rows, design.combinedRows(rows, measured), survey))
  }
  throw new SluiceError('unsupported', 'The predictors are too nearly collinear to be told apart.', {
    advice: 'Take out some of those that measure the same thing.',
  })
}
