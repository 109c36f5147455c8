import { expect, test } from 'vitest'
import { asKind, chartProblem, suggestChart } from '../../src/contract/chart-choice.ts'
import { chartTable, chartTitle } from '../../src/contract/chart-text.ts'
import { CHART_KINDS } from '../../src/contract/charts.ts'

const KINDS = {
  day: 'date',
  carrier: 'text',
  origin: 'text',
  delay: 'integer',
  miles: 'float',
  Month: 'integer',
}
const COLUMNS = Object.entries(KINDS).map(([name, kind]) => ({ name, type: { kind } }))
const suggest = (names, distinct?) =>
  suggestChart(
    names.split(' ').map((name) => COLUMNS.find((column) => column.name === name)),
    distinct,
  )

test.each([
  ['carrier', 'bar', 'Rows by carrier'],
  ['Month', 'bar', 'Rows by Month'],
  ['delay', 'histogram', 'Distribution of delay'],
  ['day', 'line', 'Rows by day'],
  ['delay day carrier', 'line', 'Mean of delay by day and carrier'],
  ['carrier delay', 'box', 'delay by carrier'],
  ['miles delay origin', 'scatter', 'delay against miles by origin'],
  ['carrier origin', 'heat', 'Rows by carrier and origin'],
  ['Month carrier delay', 'heat', 'Mean of delay by Month and carrier'],
])('%s gives a %s chart', (names, kind, title) => {
  const spec = suggest(names)
  expect([spec.kind, chartTitle(spec), chartProblem(spec, COLUMNS)]).toEqual([kind, title, null])
})

test('a known count of values decides whether integers are groups', () => {
  expect([suggest('delay', { delay: 7 }).kind, suggest('Month', { Month: 264 }).kind]).toEqual([
    'bar',
    'histogram',
  ])
})

test('two columns of numbers make a chart of any kind from any other', () => {
  const kinds = Object.keys(CHART_KINDS)
  // A histogram keeps only one of them.
  for (const first of kinds.filter((kind) => kind !== 'histogram'))
    for (const second of kinds) {
      const spec = asKind(asKind(suggest('miles delay'), first, COLUMNS), second, COLUMNS)
      expect([first, spec.kind, chartProblem(spec, COLUMNS)]).toEqual([first, second, null])
    }
  expect(chartTitle(asKind(suggest('carrier delay'), 'bar', COLUMNS))).toBe('Mean of delay by carrier')
  expect(chartProblem(asKind(suggest('carrier'), 'box', COLUMNS), COLUMNS)).toContain(
    'numbers for the Y axis',
  )
})

test.each([
  [{ kind: 'bar', x: { column: 'gone' } }, 'no column gone'],
  [{ kind: 'bar', x: { column: 'day' }, measure: { of: 'mean', column: 'origin' } }, 'origin holds none'],
  [
    { kind: 'bar', x: { column: 'day' }, measure: { of: 'quantile', column: 'delay', at: 99 } },
    'from 0 to 1',
  ],
  [{ kind: 'bands', x: { column: 'day' }, y: { column: 'delay' }, quantiles: [0.9, 0.5] }, 'rising'],
  [{ kind: 'histogram', x: { column: 'delay', bins: 1e9 } }, '1,000 bins'],
  [{ kind: 'line', x: { column: 'day', scale: 'log' } }, 'log scale needs numbers'],
])('%j is refused', (spec, words) => expect(chartProblem(spec, COLUMNS)).toContain(words))

test('a table has both ends of a bin, and no name twice', () => {
  const data = {
    x: { slots: [{ label: '0 to 9', range: { from: '0', to: '10', closed: false } }] },
    color: { slots: [{ label: '(missing)', value: null }, { label: 'Other (3)' }] },
    figures: [],
    marks: [0, 1].map((color) => ({ facet: 0, color, x: 0, y: 0, rows: color + 4, figures: [] })),
  }
  expect(chartTable({ kind: 'histogram', x: { column: 'delay' }, color: 'Rows' }, data)).toEqual({
    names: ['Rows', 'delay from', 'delay to', 'Rows 2'],
    rows: [
      [null, '0', '10', '4'],
      ['Other (3)', '0', '10', '5'],
    ],
  })
})
