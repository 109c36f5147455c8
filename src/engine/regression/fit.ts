import type { ModelSpec, Regression } from '../../contract/regression.ts'
import type { RowSet } from '../query/row-set.ts'
import { Design, usedRows } from './design.ts'
import { fTail } from './distributions.ts'
import { gramMatrix, momentsOf, sortedLevels, spreadsOf } from './moments.ts'
import { orthogonalise } from './orthogonalise.ts'
import { plotOf } from './plot.ts'
import { survey } from './survey.ts'
import { collinearOf, termsOf } from './terms.ts'
import { variablesOf } from './variables.ts'

/**
 * Least squares over all the rows, in two passes, and one more for the plot. Fails as `unsupported` if no row can be
 * used.
 */
export async function fitModel(rows: RowSet, model: ModelSpec, { plot = true } = {}): Promise<Regression> {
  const found = await survey(rows, variablesOf(rows, model))
  const moments = await momentsOf(rows, usedRows(rows, found), found)
  const design = new Design(found, sortedLevels(moments))
  const gram = gramMatrix(design, moments)
  const remainders = await orthogonalise(rows, design, gram)
  const spreads = spreadsOf(gram)
  const solution = { design, remainders, spreads }

  const slopes = remainders.slice(1, -1).filter(({ isDependent }) => !isDependent).length
  const degrees = found.rows - slopes - 1
  const total = spreads.at(-1)!
  const unexplained = degrees > 0 ? Math.min(remainders.at(-1)!.squares, total) : 0
  const variance = degrees > 0 ? unexplained / degrees : null
  const deviation = variance === null ? null : Math.sqrt(variance)
  const f = variance && slopes > 0 ? (total - unexplained) / slopes / variance : null
  const order = (column?: string): number => model.predictors.findIndex((each) => each.column === column)
  const inModelOrder = <Item extends { column?: string }>(items: Item[]): Item[] =>
    items.sort((a, b) => order(a.column) - order(b.column))

  return {
    model: {
      response: model.response,
      predictors: model.predictors.map(({ column, reference }) =>
        design.factors.some(({ name }) => name === column)
          ? { column, categorical: true, reference }
          : { column },
      ),
    },
    rows: found.rows,
    rowsLeftOut: found.rowsLeftOut,
    leftOut: inModelOrder(found.leftOut),
    rSquared: total > 0 ? 1 - unexplained / total : null,
    adjustedRSquared: total > 0 && variance !== null ? 1 - variance / (total / (found.rows - 1)) : null,
    residualStandardError: deviation === null ? null : deviation / found.numbers.at(-1)!.scale,
    degreesOfFreedom: degrees,
    f: f === null ? null : { value: f, degreesOfFreedom: [slopes, degrees], p: fTail(f, slopes, degrees) },
    terms: inModelOrder(termsOf(solution, deviation, degrees)),
    categories: design.factors.map(({ name, reference, places }, index) => ({
      column: name,
      levels: places.size + 1,
      reference,
      referenceRows: moments.levels[index].get(reference)!.rows,
    })),
    collinear: inModelOrder(collinearOf(solution)),
    ...(plot && { plot: await plotOf(rows, solution) }),
  }
}
