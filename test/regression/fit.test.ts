import { inspect } from 'node:util'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { notesOf, warningsOf } from '../../src/contract/regression-text.ts'
import { fitModel } from '../../src/engine/regression/fit.ts'
import { fileOf, range } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { expectDigits, fit, modelOf, noise, rowsOf } from './fitting.ts'

const table = (count, columns) => `SELECT ${columns} FROM range(${count}) AS numbers(i)`
const factor = (column, reference?) => ({ column, categorical: true, reference })
const names = ({ terms }) => terms.map(({ name }) => name)
const estimates = ({ terms }) => terms.map(({ estimate }) => estimate)
const near = (values) => values.map((value) => expect.closeTo(value, 9))
const failure = (work) => work.then(undefined, (error) => error.failure)

test('gives every figure of a fit that can be worked out on paper', async () => {
  const result = await fit('FROM (VALUES (0, 1), (1, 3), (2, 2), (3, 6)) AS points(x, y)', 'y', 'x')
  // Sxx is 5, Sxy 7 and Syy 14, and two degrees of freedom have closed forms.
  const error = Math.sqrt(2.1 / 5)
  const p = 1 - Math.sqrt(0.7)
  const reach = 0.95 * Math.sqrt(2 / (1 - 0.95 ** 2)) * error
  const [rSquared, adjustedRSquared, value, estimate, standardError, t, chance] = near([
    0.7,
    0.55,
    9.8 / 2.1,
    1.4,
    error,
    1.4 / error,
    p,
  ])
  expect(result).toMatchObject({
    rows: 4,
    degreesOfFreedom: 2,
    rSquared,
    adjustedRSquared,
    f: { value, degreesOfFreedom: [1, 2], p: chance },
    terms: [
      { name: '(Intercept)', estimate: expect.closeTo(0.9, 9) },
      { name: 'x', estimate, standardError, t, p: chance, interval: near([1.4 - reach, 1.4 + reach]) },
    ],
  })
})

test('counts the rows left out, by column and reason', async () => {
  const result = await fit(
    table(
      100,
      `CASE i WHEN 0 THEN NULL WHEN 1 THEN 'nan' WHEN 2 THEN '-inf' ELSE i::DOUBLE END AS x,
       CASE WHEN i % 10 > 0 THEN 2 * i END AS y,
       CASE WHEN i = 1 THEN 'only here' WHEN i <> 5 THEN 'k' || i % 2 END AS k`,
    ),
    'y',
    'x',
    'k',
  )
  expect(result).toMatchObject({ rows: 87, rowsLeftOut: 13 })
  expect(names(result)).toEqual(['(Intercept)', 'x', 'k[k1]'])
  expect(estimates(result)).toEqual(near([0, 2, 0]))
  expect(notesOf(result)).toEqual([
    '13 rows left out: y is missing in 10; x is missing in 1 and not finite in 2; k is missing in 1.',
    'The levels of k are compared with “k0” (39 rows).',
  ])
})

describe('categories', () => {
  test('sort by their type, and are compared with the first or a chosen level', async () => {
    const query = table(30, '[10, 9, 100][i % 3 + 1] AS k, 2 * k AS y')
    const first = await fit(query, 'y', factor('k'))
    expect([names(first), estimates(first)]).toEqual([['(Intercept)', 'k[10]', 'k[100]'], near([18, 2, 182])])
    const chosen = await fit(query, 'y', factor('k', '100'))
    expect([names(chosen), estimates(chosen)]).toEqual([
      ['(Intercept)', 'k[9]', 'k[10]'],
      near([200, -182, -180]),
    ])
    expect(chosen.categories).toEqual([{ column: 'k', levels: 3, reference: '100', referenceRows: 10 }])
    expect(await failure(fit(query, 'y', factor('k', '7')))).toMatchObject({
      message: 'No row used has the reference level 7 of k.',
    })
  })

  test.each([
    [`['', 'a''; DROP', 'é' || chr(0), '__proto__'][i % 4 + 1]`, 4],
    ['i % 2 = 0', 2],
    ['[0.1, 0.2, 1e-30][i % 3 + 1]::FLOAT', 3],
    [`['0', '-0.0', '0.1'][i % 3 + 1]::DOUBLE`, 2],
    [`DATE '2020-01-01' + (i % 3)::INT`, 3],
    ['(18446744073709551610 + i % 3)::UBIGINT', 3],
  ])('of %s each get their own mean, in the plot too', async (level, count) => {
    const result = await fit(
      `SELECT k, 10 * dense_rank() OVER (ORDER BY k) AS y FROM (${table(60, `${level} AS k`)})`,
      'y',
      factor('k'),
    )
    expect(estimates(result)).toEqual(near(range(count).map((place) => 10 * Math.max(place, 1))))
    expect(result.plot.observed.means).toEqual(
      range(count).map((place) => near([10 * place + 10, 10 * place + 10])),
    )
  })

  test('may have as many levels as the limit allows, and a rare reference', async () => {
    const result = await fit(
      table(50_000, `if(i = 0, 0, 1 + i % 999) AS k, k + (i // 999) % 2 AS y`),
      'y',
      factor('k'),
    )
    expect(result).toMatchObject({ collinear: [], terms: { length: 1000 } })
    // The first 50 runs of 999 rows are whole.
    expect(result.terms[999].estimate).toBeCloseTo(999.5, 6)
  })

  test('past the limit are refused, and without a pass if their first rows show it', async () => {
    const ids = await rowsOf(table(200_000, `i AS y, 'id' || i AS k`))
    expect(await failure(fitModel(ids, modelOf('y', 'k')))).toMatchObject({
      kind: 'limit',
      message: expect.stringMatching(/^k has too many different values.*1,000 terms/),
    })
    expect(ids.queries).toEqual([expect.stringContaining('LIMIT')])
    for (const levels of [1001, 50_000]) {
      const late = table(100_000 + levels, 'i AS y, greatest(i - 100000, 0) AS k')
      expect(await failure(fit(late, 'y', factor('k')))).toMatchObject({ kind: 'limit' })
    }
  })
})

describe('collinear predictors', () => {
  const base = `${noise(1)} AS a, ${noise(2)} AS b, ${noise(3)} AS free, 'k' || i % 6 AS k, a - b + free + ${noise(4)} AS y`

  test.each([
    ['a', ['a']],
    ['0.1 * a - 3 * b + 7', ['a', 'b']],
    ['a + 1e9', ['a']],
    [`printf('%.15g', 1.8 * a + 32)::DOUBLE`, ['a']],
    ['i % 6 * 1.1', ['k']],
    ['b + i % 2', ['k', 'b']],
    ['0.1::DOUBLE', []],
    ['if(i % 2 = 0, 0.1::DOUBLE + 0.2::DOUBLE, 0.3)', []],
    ['1234567890123456789', []],
  ])('name what %s depends on, and leave the rest of the fit as it was', async (expression, dependsOn) => {
    const rows = await rowsOf(table(5000, `${base}, ${expression} AS c`))
    const result = await fitModel(rows, modelOf('y', 'k', 'a', 'b', 'c', 'free'))
    const without = await fitModel(rows, modelOf('y', 'k', 'a', 'b', 'free'))
    expect(result.collinear).toEqual([{ name: 'c', column: 'c', dependsOn }])
    expect([names(result), result.degreesOfFreedom]).toEqual([names(without), without.degreesOfFreedom])
    for (const [index, { estimate, standardError }] of without.terms.entries()) {
      expectDigits(result.terms[index].estimate, estimate, 10)
      expectDigits(result.terms[index].standardError, standardError, 10)
    }
  })

  test('are found when one hides behind a nearly collinear one', async () => {
    const rows = await rowsOf(
      table(500, `i % 97 * 1000000000 AS a, i % 13 AS c, a + c AS b, 1e6 * c + ${noise(1)} AS y`),
    )
    const result = await fitModel(rows, modelOf('y', 'a', 'b', 'c'))
    expect(result.collinear).toEqual([{ name: 'c', column: 'c', dependsOn: ['a', 'b'] }])
    expect(estimates(result).slice(1)).toEqual([expect.closeTo(-1e6, 0), expect.closeTo(1e6, 0)])
  })

  test('include levels that other categories fix, and a category of one level', async () => {
    const result = await fit(table(600, `${base}, 'g' || i % 3 AS g, 'same' AS one`), 'y', 'k', 'g', 'one')
    expect(warningsOf(result)).toEqual([
      'g[g1] and g[g2] are collinear with k, so they have no estimate.',
      'one is constant in the rows used, so it has no estimate.',
    ])
  })

  test('that are only nearly so keep their estimates, with a warning', async () => {
    const result = await fit(table(500, `${base}, a + b / 100 AS c`), 'y', 'a', 'c', 'free')
    const { rSquared } = await fit(table(500, `${base}, a + b / 100 AS c`), 'c', 'a', 'free')
    expectDigits(result.terms[2].vif, 1 / (1 - rSquared), 9)
    expect(warningsOf(result)).toEqual([
      expect.stringMatching(/^Nearly collinear.*: a \(VIF [\d,]+\) and c \(VIF [\d,]+\)\.$/),
    ])
  })

  test('leave as many terms as the design has rank, in small random tables', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(fc.nat(3), { minLength: 6, maxLength: 6 }), { minLength: 1, maxLength: 12 }),
        async (rows) => {
          const query = `FROM (VALUES ${rows.map((row) => `(${row})`)}) AS cells(y, g, h, a, b, c)`
          const result = await fit(query, 'y', factor('g'), factor('h'), 'a', 'b', 'c')
          // Elimination in whole numbers.
          let left = rows.map(([, g, h, ...numbers]) =>
            [...range(4).flatMap((level) => [g === level, h === level]), ...numbers].map(BigInt),
          )
          let rank = 0
          for (const column of left[0].keys()) {
            const pivot = left.find((row) => row[column] !== 0n)
            if (!pivot) continue
            rank++
            left = left.map((row) => row.map((value, at) => value * pivot[column] - pivot[at] * row[column]))
          }
          expect(result.terms).toHaveLength(rank)
          expect(inspect(result, { depth: null })).not.toMatch(/NaN|Infinity/)
        },
      ),
      { seed: 6, numRuns: 60 },
    ))
})

describe('degenerate fits', () => {
  test('an exact one has no t or p', async () => {
    const result = await fit(table(50, `${noise(1)} AS x, 0.3 + 0.7 * x AS y`), 'y', 'x')
    expect(result).toMatchObject({ rSquared: 1, residualStandardError: 0, f: null })
    expect(result.terms[1]).toMatchObject({
      estimate: expect.closeTo(0.7, 14),
      standardError: 0,
      t: null,
      p: null,
    })
    expect(warningsOf(result)).toEqual([expect.stringContaining('exactly')])
  })

  test('a constant response has no R²', async () => {
    const result = await fit(table(50, 'i AS x, 0.1::DOUBLE AS y'), 'y', 'x')
    expect([result.rSquared, estimates(result)]).toEqual([null, [0.1, 0]])
  })

  test('one row gives an intercept with no error', async () => {
    const result = await fit('SELECT 3 AS x, 5 AS y', 'y', 'x')
    expect(result).toMatchObject({
      degreesOfFreedom: 0,
      terms: [{ estimate: 5, standardError: null, interval: null }],
      collinear: [{ name: 'x', dependsOn: [] }],
    })
  })

  test('no predictors give the mean', async () => {
    expect(await fit(table(4, 'i AS y'), 'y')).toMatchObject({
      rSquared: 0,
      f: null,
      terms: [{ estimate: 1.5 }],
    })
  })

  test.each([
    [table(0, 'i AS x, i AS y'), 'There are no rows to fit.'],
    [table(5, 'NULL::INT AS x, i AS y'), 'No row can be used: x is always missing.'],
    [table(2, 'nullif(i, 0) AS x, nullif(i, 1) AS y'), 'No row has a value in all of x, y.'],
    [table(2, `i AS x, 'a' AS y`), 'The response y is text, not numbers.'],
    [table(2, '[i] AS x, i AS y'), 'x is nested, which cannot be a predictor.'],
  ])('%s is refused', async (query, message) => {
    expect(await failure(fit(query, 'y', 'x'))).toMatchObject({ message })
  })
})

test('dates count days, times count seconds, and a boolean response is 0 or 1', async () => {
  const days = await fit(
    table(10, `if(i = 0, 'infinity', DATE '1970-01-11' + i::INT) AS d, 2 * i AS y`),
    'y',
    'd',
  )
  expect([days.rowsLeftOut, days.terms[1].unit, estimates(days)]).toEqual([1, 'day', near([-20, 2])])
  const times = await fit(table(10, `TIMESTAMP '2024-01-01' + to_minutes(i) AS t, 6 * i AS y`), 'y', 't')
  expect(times.terms[1]).toMatchObject({ unit: 'second', estimate: expect.closeTo(0.1, 12) })
  expect(estimates(await fit(table(8, 'i < 2 AS y'), 'y'))).toEqual([0.25])
})

test('takes two passes, and a third for the plot, with up to 50 predictors', async () => {
  const columns = range(51).map((index) => `x${index}`)
  const rows = await rowsOf(
    table(300, `${columns.map((name) => `${noise(name)} AS ${name}`)}, x7 + ${noise(1)} AS y`),
  )
  const result = await fitModel(rows, modelOf('y', ...columns.slice(1)), { plot: false })
  expect([rows.queries.length, result.plot]).toEqual([2, undefined])
  expect(result.terms[7].estimate).toBeCloseTo(1, 0)
  await fitModel(rows, modelOf('y', 'x1'))
  expect(rows.queries).toHaveLength(5)
  expect(await failure(fitModel(rows, modelOf('y', ...columns)))).toMatchObject({ kind: 'limit' })
})

test.each([[['x']], [['x', 'k']]])(
  'the plot against %s has every row in its own cell',
  async (predictors) => {
    const rows = await rowsOf(
      table(
        3000,
        `2000 + 50 * ${noise(1)} AS x, i % 2 = 0 AS k, x / 3 + 4 * k::INT + 1 / (${noise(2)} + 0.51) + if(i = 7, 900, 0) - if(i = 8, 400, 0) AS y`,
      ),
    )
    const { terms, plot } = await fitModel(rows, modelOf('y', ...predictors))
    const [intercept, slope, shift = 0] = estimates({ terms })
    const points = (await rows.database.rows(`SELECT x, k, y FROM ${rows.from}`)).map(([x, k, y]) => {
      const fitted = intercept + slope * x + shift * k
      return { across: predictors.length === 1 ? x : fitted, observed: y, residuals: y - fitted }
    })
    expect(plot.against?.column).toBe(predictors.length === 1 ? 'x' : undefined)
    for (const which of ['observed', 'residuals']) {
      const { x, y, cells, means } = plot[which]
      const bin = (value, { from, width, count, lowest = from, highest = from + count * width }) =>
        value < lowest || value > highest
          ? 'outside'
          : Math.min(Math.max(Math.floor((value - from) / width), -1), count)
      const counted = Map.groupBy(points, (point) => `${bin(point.across, x)} ${bin(point[which], y)}`)
      expect(new Map(cells.map(([column, row, count]) => [`${column} ${row}`, count]))).toEqual(
        new Map([...counted].map(([cell, { length }]) => [cell, length])),
      )
      expect([y.lowest, y.highest, x.highest]).toEqual([expect.any(Number), expect.any(Number), undefined])
      const first = points.filter(({ across }) => bin(across, x) === bin(means[0][0], x))
      expect(means[0]).toEqual(
        near(
          ['across', which].map((key) => first.reduce((sum, point) => sum + point[key], 0) / first.length),
        ),
      )
    }
    const { x, line } = plot.observed
    expect(line[0]).toBeCloseTo(plot.against ? intercept + slope * x.from : x.from, 8)
  },
)

test('the service fits the result of steps and filters, and drops an overtaken fit', async () => {
  const { api, open } = start()
  const { view } = await open(
    fileOf(
      `a "b",y\n${range(40)
        .map((i) => `${i},${i < 20 ? 3 * i : 0}`)
        .join('\n')}\n`,
      'in.csv',
    ),
  )
  const stepped = {
    ...view,
    steps: [{ kind: 'compute', name: 'twice', expression: '2 * y' }],
    filters: [{ column: 'a "b"', op: '<', value: '20' }],
  }
  const model = modelOf('twice', 'a "b"')
  const overtaken = failure(api.regress(stepped, model, 'model'))
  const result = await api.regress(stepped, model, 'model')
  expect([result.rows, estimates(result)]).toEqual([20, near([0, 6])])
  expect(await overtaken).toMatchObject({ kind: 'cancelled' })
})
