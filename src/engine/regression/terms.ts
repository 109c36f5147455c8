import type { Collinear, Term } from '../../contract/regression.ts'
import type { Combination, Design } from './design.ts'
import { criticalT, tTails } from './distributions.ts'
import type { Remainder } from './orthogonalise.ts'
import { unitOf } from './variables.ts'

export interface Solution {
  design: Design
  /** One for each column of the design. */
  remainders: Remainder[]
  /** Each column's sum of squares about its mean. */
  spreads: number[]
}

type Label = Pick<Collinear, 'name' | 'column' | 'level'>

/** Of each column of the design but the intercept. */
function labelsOf({ factors, survey }: Design): Label[] {
  return [
    ...factors.flatMap(({ name, places }) =>
      [...places.keys()].map((level) => ({ name: `${name}[${level}]`, column: name, level })),
    ),
    ...survey.numbers.map(({ column: { name } }) => ({ name, column: name })),
  ]
}

/** The weight of the column at `place`, had the numbers not been centred. */
function uncentred({ survey, firstNumber }: Design, weights: Combination, place: number): number {
  if (place > 0) return weights[place]
  return survey.numbers.reduce(
    (sum, { centre, scale }, index) => sum - weights[firstNumber + index] * (centre * scale),
    weights[0],
  )
}

/** `deviation` is that of the residuals, on the response's working scale. */
export function termsOf(
  { design, remainders, spreads }: Solution,
  deviation: number | null,
  degrees: number,
): Term[] {
  const labels = labelsOf(design)
  const residuals = remainders.at(-1)!
  const predictors = remainders.slice(0, -1)
  const independent = predictors.filter(({ isDependent }) => !isDependent)
  const reach = deviation === null ? 0 : criticalT(0.05, degrees)

  return predictors.flatMap(({ isDependent }, place): Term | [] => {
    if (isDependent) return []
    const number = design.numberAt(place)
    const rescale = (value: number): number =>
      (value * (number?.scale ?? 1)) / design.survey.numbers.at(-1)!.scale
    const variance = independent.reduce(
      (sum, { weights, squares }) => sum + uncentred(design, weights, place) ** 2 / squares,
      0,
    )
    const estimate = 0 - rescale(uncentred(design, residuals.weights, place))
    const standardError = deviation === null ? null : rescale(deviation * Math.sqrt(variance))
    const t = standardError ? estimate / standardError : null
    const unit = number && unitOf(number.column)
    return {
      ...(labels[place - 1] ?? { name: '(Intercept)' }),
      ...(unit && { unit }),
      estimate,
      standardError,
      t,
      p: t === null ? null : tTails(t, degrees),
      interval:
        standardError === null ? null : [estimate - reach * standardError, estimate + reach * standardError],
      ...(number && { vif: Math.max(variance * spreads[place], 1) }),
    }
  })
}

export function collinearOf({ design, remainders }: Solution): Collinear[] {
  const labels = labelsOf(design)
  const constants = design.factors
    .filter(({ places }) => places.size === 0)
    .map(({ name }) => ({ name, column: name, dependsOn: [] }))
  const dependent = remainders.slice(0, -1).flatMap(({ isDependent, weights, rounding }, place) => {
    if (!isDependent) return []
    const label = labels[place - 1]
    const matters = (other: number): boolean =>
      Math.abs(weights[other]) * Math.sqrt(remainders[other].squares) > rounding
    const causes = labels.filter(({ column }, index) => column !== label.column && matters(index + 1))
    return { ...label, dependsOn: [...new Set(causes.map(({ column }) => column))] }
  })
  return [...constants, ...dependent]
}
