import { SluiceError } from '../../contract/errors.ts'
import { MODEL_LIMITS } from '../../contract/regression.ts'
import type { RowSet } from '../query/row-set.ts'
import { quoteText } from '../query/sql.ts'
import { shortened } from '../text/words.ts'
import { type Centred, type Survey, tooManyTerms } from './survey.ts'
import { double, isComplete } from './variables.ts'

/** A sum of the design's columns, as the weight of each. */
export type Combination = Float64Array

interface Factor {
  name: string
  reference: string
  /** The design's column for each other level, in sorted order. */
  places: Map<string, number>
}

/** The columns of the design matrix: the intercept, each level but the references, and then `survey.numbers`. */
export class Design {
  readonly factors: Factor[]
  readonly firstNumber: number
  readonly size: number
  readonly survey: Survey

  /** `levels` has those of each category, sorted. */
  constructor(survey: Survey, levels: string[][]) {
    this.survey = survey
    let place = 1
    this.factors = survey.categories.map(({ name, reference: chosen }, index) => {
      const all = levels[index]
      const reference = chosen ?? all[0]
      if (!all.includes(reference))
        throw new SluiceError('not-found', `No row used has the reference level ${reference} of ${name}.`, {
          advice: `Choose one of its levels, such as ${shortened(all.slice(0, 5).join(', '), 200)}.`,
        })
      const others = all.filter((level) => level !== reference)
      return { name, reference, places: new Map(others.map((level) => [level, place++])) }
    })
    this.firstNumber = place
    this.size = place + survey.numbers.length
    if (this.size - 1 > MODEL_LIMITS.terms)
      throw tooManyTerms(this.factors.toSorted((a, b) => b.places.size - a.places.size)[0].name)
  }

  numberAt(place: number): Centred | undefined {
    return this.survey.numbers[place - this.firstNumber]
  }

  /** The column at `place` by itself. */
  only(place: number): Combination {
    return new Float64Array(this.size).fill(1, place, place + 1)
  }

  /** Like `usedRows`, with `z0`, `z1` and so on as these combinations. */
  combinedRows(rows: RowSet, combinations: Combination[]): string {
    const sums = combinations.map((weights) =>
      this.survey.numbers.flatMap((_, index) => {
        const weight = weights[this.firstNumber + index]
        return weight === 0 ? [] : `used.z${index} * ${double(weight)}`
      }),
    )
    const joins = this.factors.flatMap(({ reference, places }, index) => {
      const weightsOf = (place: number): number[] => combinations.map((weights) => weights[place])
      if (places.values().every((place) => weightsOf(place).every((weight) => weight === 0))) return []
      const entry = (level: string, weights: number[]): string =>
        `(${quoteText(level)}::${this.survey.categories[index].sqlType}, ${weights.map(double)})`
      const entries = [
        entry(reference, Array(combinations.length).fill(0)),
        ...places.entries().map(([level, place]) => entry(level, weightsOf(place))),
      ]
      for (const [at, sum] of sums.entries()) sum.push(`levels${index}.w${at}`)
      // A left join, so that the few levels are what is held in memory, whatever DuckDB guesses of the rows.
      return `LEFT JOIN (VALUES ${entries}) AS levels${index}(level, ${sums.map((_, at) => `w${at}`)})
              ON g${index} = levels${index}.level`
    })
    const columns = [
      ...this.factors.map((_, index) => `g${index}`),
      ...sums.map((sum, at) => `${[...sum, double(combinations[at][0])].join(' + ')} AS z${at}`),
    ]
    return `(SELECT ${columns} FROM ${usedRows(rows, this.survey)} AS used ${joins.join(' ')})`
  }
}

/** The rows that the model uses, with the categories as `g0`, `g1` and so on, and the centred numbers as `z0`, `z1`. */
export function usedRows({ from }: RowSet, { numbers, categories }: Survey): string {
  const columns = [
    ...categories.map(({ sql }, index) => `${sql} AS g${index}`),
    ...numbers.map(({ sql }, index) => `${sql} AS z${index}`),
  ]
  const complete = isComplete({ numbers: numbers.map(({ column }) => column), categories })
  return `(SELECT ${columns} FROM ${from} WHERE ${complete})`
}
