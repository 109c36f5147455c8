import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { formulaOf } from '../../src/contract/regression-text.ts'
import { modelOf, parseFormula } from '../../src/engine/regression/formula.ts'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { noSharedData, sharedData } from '../shared-data.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const home = newFolder()
const regress = (...args) =>
  spawnSync(process.execPath, [BIN, 'regress', ...args], {
    encoding: 'utf8',
    env: { ...process.env, SLUICE_HOME: home },
  })
const read = (formula, columns = ['y', 'a', 'b', 'c', 'Dep.Delay', 'two words']) =>
  modelOf(parseFormula(formula), columns)

test.each([
  ['y~a+Dep.Delay', 'y ~ a + Dep.Delay'],
  [`'y' ~ "two words" + C(b) + as.factor(c)`, 'y ~ `two words` + factor(b) + factor(c)'],
  [
    `y ~ 1 + factor(a, ref=-2.5) + C(b, ref = 'it''s') + C(c, ref=AA)`,
    `y ~ factor(a, ref = "-2.5") + factor(b, ref = "it's") + factor(c, ref = "AA")`,
  ],
  ['y ~ . - a + factor(b) - `two words`', 'y ~ c + Dep.Delay + factor(b)'],
  ['y ~ 1', 'y ~ 1'],
])('reads %s', (formula, spelled) => expect(formulaOf(read(formula))).toBe(spelled))

test('reads back the formula of any names', () => {
  const name = fc.string({ unit: fc.constantFrom(...'aC1.é`"\'~+ (\n\\😀') })
  return fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 3, maxLength: 3 }), name, (columns, reference) => {
      const [response, plain, category] = columns
      const model = {
        response,
        predictors: [{ column: plain }, { column: category, categorical: true, reference }],
      }
      expect(read(formulaOf(model), columns)).toEqual(model)
    }),
    { seed: 6 },
  )
})

test.each([
  ['', 0, 'needs the response at its end'],
  ['y = a', 2, 'needs ~ in place of ='],
  ['y ~ a +', 7, 'needs a column at its end'],
  ['y ~ two words', 8, 'needs + in place of words'],
  ['y ~ a * b', 6, 'interactions'],
  ['log(y) ~ a', 0, 'cannot compute log'],
  ['y ~ a - 1', 8, 'always has an intercept'],
  ['y ~ `a', 4, 'never closed'],
  ['y ~ factor(a', 12, 'needs )'],
  ['y ~ a + C(a)', 10, 'a is in the formula twice'],
  ['y ~ a + B', 8, 'There is no column B'],
])('refuses "%s" at %i', (formula, position, words) => {
  const failure = { kind: 'usage', position, message: expect.stringContaining(words) }
  expect(() => read(formula)).toThrow(expect.objectContaining({ failure: expect.objectContaining(failure) }))
})

const POINTS = 'x;the y;twice\n0;1;0\n1;3;2\n2;2;4\n3;6;6\n4;?;8\n'

test('prints a table, with its warnings apart', () => {
  const { status, stdout, stderr } = regress(
    fileOf(POINTS, 'points.csv'),
    '`the y` ~ .',
    '--missing',
    'the y=?',
  )
  expect(status, stderr).toBe(0)
  expect(stdout).toMatch(/^x +1\.40000 +0\.648074 +2\.160 +0\.16 +-1\.38844 +4\.18844$/m)
  expect(stdout).toContain('R² 0.7000, adjusted 0.5500')
  expect(stdout).toContain('1 row left out: the y is missing in 1.')
  expect(stderr).toContain('Warning: twice is collinear with x, so it has no estimate.')
})

test('points at the fault in a formula, and reads nothing for one that is malformed', () => {
  expect(regress('absent.csv', 'y ~ a : b')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('y ~ a : b\n      ^\nError: A formula cannot have interactions'),
  })
  expect(regress(fileOf(POINTS, 'points.csv'), 'twice ~ X').stderr).toContain(
    '        ^\nError: There is no column X.\nDid you mean x?',
  )
})

test('fits several inputs as one table', () => {
  const files = [fileOf('x,y\n0,1\n1,3\n', 'a.csv'), fileOf('y,x\n5,2\n', 'b.csv')]
  expect(JSON.parse(regress(...files, 'y ~ x', '--json').stdout)).toMatchObject({ rows: 3, rSquared: 1 })
})

test('goes by source names, whatever the window has renamed', async () => {
  const path = fileOf('x,y\n0,1\n1,3\n2,5\n', 'line.csv')
  const { api, open, close } = start(home)
  await api.renameColumn((await open(path)).view.datasetId, 'x', 'renamed')
  await close()
  expect(JSON.parse(regress(path, 'y ~ x', '--json').stdout).terms).toMatchObject([
    { name: '(Intercept)', estimate: 1 },
    { name: 'x', estimate: 2 },
  ])
})

test.skipIf(noSharedData)('gives the known figures for a real day of flights', () => {
  const [file, formula] = ['airline/20040325.csv', 'ArrDelay ~ DepDelay + Distance']
  const { rows, rSquared, coefficients, standardErrors } = JSON.parse(
    readFileSync(sharedData('expected.json'), 'utf8'),
  )[file][formula]
  const near = (value) => expect.closeTo(value, 9)
  expect(JSON.parse(regress(sharedData(file), formula, '--json').stdout)).toMatchObject({
    rows,
    rowsLeftOut: 207,
    rSquared: near(rSquared),
    terms: ['(Intercept)', 'DepDelay', 'Distance'].map((name, index) => ({
      name,
      estimate: near(coefficients[index]),
      standardError: near(standardErrors[index]),
    })),
  })
})
