import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fitModel } from '../../src/engine/regression/fit.ts'
import { newFolder } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { expectDigits, modelOf, noise, rowsOf } from './fitting.ts'

async function exactFit(rows, { response, predictors }) {
  const columns = []
  for (const { column, categorical } of [{ column: response }, ...predictors]) {
    const texts = async (from) => (await rows.database.rows(`SELECT ${column}::VARCHAR FROM ${from}`)).flat()
    const { kind } = rows.column(column).type
    const levels =
      categorical || kind === 'text'
        ? await texts(`(SELECT DISTINCT ${column} FROM ${rows.from}) ORDER BY ${column} OFFSET 1`)
        : undefined
    columns.push({ values: await texts(rows.from), isFloat: kind === 'float', levels })
  }
  const path = join(newFolder(), 'columns.json')
  writeFileSync(path, JSON.stringify(columns))
  return python(
    'import runpy\nprint(json.dumps(runpy.run_path(sys.argv[1])["fit"](json.load(open(sys.argv[2])))))',
    join(import.meta.dirname, 'exact.py'),
    path,
  )
}

const range = (count) => `range(${count}) AS numbers(i)`
const powers = (degree) => Array.from({ length: degree }, (_, index) => `x${index + 1}`)
const withPowers = (degree, query) =>
  `SELECT y, ${powers(degree).map(
    (name, index) =>
      `${Array(index + 1)
        .fill('x')
        .join(' * ')} AS ${name}`,
  )} FROM (${query})`
const factor = (column) => ({ column, categorical: true })

// All the data is synthetic. The digits asked for are what the design's conditioning leaves of a double's 16.
test.each([
  [
    'plain numbers',
    12,
    `SELECT ${noise(1)} AS a, i % 17 AS b, 3 + 2 * a - b / 9 + ${noise(2)} AS y FROM ${range(500)}`,
    ['a', 'b'],
  ],
  [
    'years and their squares',
    11,
    withPowers(2, `SELECT 1987 + i % 22 AS x, (x - 1995) ** 2 / 9 + ${noise(1)} AS y FROM ${range(300)}`),
    powers(2),
  ],
  [
    'a quartic in years',
    6,
    withPowers(4, `SELECT 1987 + i % 22 AS x, sin(x / 3) + ${noise(1)} AS y FROM ${range(300)}`),
    powers(4),
  ],
  [
    'Unix times',
    11,
    `SELECT 1700000000 + i + ${noise(1)} AS t, 1e12 + i / 8 + ${noise(2)} AS y FROM ${range(300)}`,
    ['t'],
  ],
  [
    'nanoseconds that a double cannot hold',
    12,
    `SELECT 1700000000000000001 + i AS t, 9000000000000000001 + 3 * i + i % 7 AS y FROM ${range(200)}`,
    ['t'],
  ],
  [
    'long decimals',
    11,
    `SELECT 12345678901234567890.12 + i * 0.01 AS d, i + ${noise(1)} AS y FROM ${range(200)}`,
    ['d'],
  ],
  [
    "six series that rise together, as Longley's do",
    10,
    `SELECT 83 + 2.2 * i + ${noise(1)} AS a, 234000 + 21000 * i + 9000 * ${noise(2)} AS b, 2300 + 120 * i + 900 * ${noise(3)} AS c,
       1600 + 60 * i + 700 * ${noise(4)} AS d, 107000 + 1450 * i + 300 * ${noise(5)} AS e, 1947 + i AS f,
       60000 + 700 * i + 500 * ${noise(6)} AS y FROM ${range(16)}`,
    [...'abcdef'],
  ],
  [
    'a polynomial of degree 10',
    6,
    withPowers(
      10,
      `SELECT -3.1 - i::DOUBLE / 14 AS x, tanh(x + 6) + ${noise(1)} / 100 AS y FROM ${range(82)}`,
    ),
    powers(10),
  ],
  [
    'a fit that is perfect to 9 digits',
    6,
    `SELECT ${noise(1)} AS a, ${noise(2)} AS b, 1 + a + 2 * b + 1e-9 * ${noise(3)} AS y FROM ${range(300)}`,
    ['a', 'b'],
  ],
  [
    'predictors alike to 9 digits',
    5,
    `SELECT ${noise(1)} AS a, a + 1e-9 * ${noise(2)} AS b, a + ${noise(3)} AS y FROM ${range(300)}`,
    ['a', 'b'],
  ],
  [
    'huge values',
    12,
    `SELECT 1e200 * (2 + ${noise(1)}) AS a, a / 1e60 + 1e140 * ${noise(2)} AS y FROM ${range(50)}`,
    ['a'],
  ],
  [
    'tiny values',
    12,
    `SELECT 1e-200 * (2 + ${noise(1)}) AS a, a * 1e60 + 1e-140 * ${noise(2)} AS y FROM ${range(50)}`,
    ['a'],
  ],
  [
    'categories among numbers',
    10,
    `SELECT 'k' || i % 5 AS k, i * i % 13 AS m, ${noise(1)} AS a, 2000 + i % 3 AS b, i % 5 - m / 3 + a + ${noise(2)} AS y FROM ${range(400)}`,
    ['a', 'k', 'b', factor('m')],
  ],
  [
    'a number that its category all but fixes',
    7,
    `SELECT 'it''s ' || i % 4 AS k, 1e6 * (i % 4) + ${noise(1)} AS a, 5 * a + ${noise(2)} AS y FROM ${range(200)}`,
    ['k', 'a'],
  ],
  [
    'more combinations of levels than one query keeps',
    8,
    `SELECT ${[...'abcdefg'].map((name) => `floor(7 * ${noise(name)} + 3.5) AS ${name}`)}, ${noise(1)} AS x,
       1000 * (a - g + x) + ${noise(2)} AS y FROM ${range(300)}`,
    [...[...'abcdefg'].map(factor), 'x'],
  ],
])('agrees with exact arithmetic on %s', async (_, digits, query, predictors) => {
  const rows = await rowsOf(query)
  const model = modelOf('y', ...predictors)
  const result = await fitModel(rows, model)
  const exact = await exactFit(rows, model)
  expect(result).toMatchObject({ rows: exact.rows, collinear: [], terms: { length: exact.estimates.length } })
  for (const [index, { name, estimate, standardError }] of result.terms.entries()) {
    expectDigits(estimate, exact.estimates[index], digits, name)
    expectDigits(standardError, exact.standardErrors[index], digits, `The error of ${name}`)
  }
  for (const figure of ['rSquared', 'adjustedRSquared', 'residualStandardError'])
    expectDigits(result[figure], exact[figure], digits, figure)
  expectDigits(result.f.value, exact.f, digits, 'F')
  for (const { cells } of [result.plot.observed, result.plot.residuals])
    expect(cells.reduce((sum, cell) => sum + cell[2], 0)).toBe(exact.rows)
})
