import { describe, expect, test } from 'vitest'
import { describeStep } from '../../src/contract/step-words.ts'
import { STEP_LABELS } from '../../src/contract/steps.ts'
import { renamesOf, withNamesFollowed } from '../../src/renderer/steps/follow-steps.ts'
import { likelyKeys } from '../../src/renderer/steps/likely-keys.ts'
import { suggestNames } from '../../src/renderer/steps/names.ts'
import { newStep } from '../../src/renderer/steps/new-step.ts'
import { withRenamed } from '../../src/renderer/steps/renamed.ts'
import { stepsFrom } from '../../src/renderer/steps/tables.ts'
import { lackOf } from '../../src/renderer/steps/unfinished.ts'

const column = (name, kind = 'text', ...examples) => ({ name, sourceName: name, type: { kind }, examples })

describe('a rename', () => {
  const renamed = (content) =>
    withRenamed({ id: 'day', datasetId: 'day', name: 'day', ...content }, 'day', 'a "b"')
  const to = 'a "b"'

  test.each([
    ['day + "Day" + today', '"a ""b""" + "a ""b""" + today'],
    ["day(day) || 'it''s day' -- day", `day("a ""b""") || 'it''s day' -- day`],
    ['when_.day + when_."day" + day.hour', 'when_.day + when_."day" + "a ""b""".hour'],
  ])('rewrites the column, and nothing else, in %s', (expression, expected) => {
    expect(renamed({ steps: [{ kind: 'compute', name: 'x', expression }] }).steps[0].expression).toBe(
      expected,
    )
  })

  test('reaches steps, charts and the model, but no value, choice, title or other table', () => {
    const table = { source: { path: 'day' }, steps: [{ kind: 'drop', columns: ['day'] }] }
    const content = (name) => ({
      steps: [
        { kind: 'filter', conditions: [{ column: name, op: 'in', values: ['day'] }] },
        { kind: 'date-part', column: name, part: 'day', name: 'x' },
        { kind: 'fill', column: 'x', from: 'column', value: name },
        { kind: 'fill', column: 'x', from: 'value', value: 'day' },
        { kind: 'join', table, how: 'left', on: [{ left: name, right: 'day' }], columns: ['day'] },
        { kind: 'previous', by: [name], order: [name], columns: [{ column: name, name: 'y' }] },
      ],
      dashboard: [
        { id: 'day', title: 'day', spec: { kind: 'line', x: { column: name, unit: 'day' }, color: name } },
      ],
      model: { response: name, predictors: [{ column: name, reference: 'day' }] },
    })
    expect(renamed(content('day'))).toEqual({ id: 'day', datasetId: 'day', name: 'day', ...content(to) })
  })

  test('of a joined table’s column leaves its steps with the names that they know', () => {
    const dataset = { source: { path: 'a' }, options: {}, columns: [{ sourceName: 'old', name: 'new' }] }
    const drop = { kind: 'drop', columns: ['old'] }
    expect(stepsFrom(dataset, { source: dataset.source, steps: [drop] })).toEqual([
      { kind: 'rename', names: [{ column: 'new', name: 'old' }] },
      drop,
    ])
  })
})

describe('likely keys', () => {
  test('go by names, whatever their spelling', () => {
    const flights = [column('Year', 'integer'), column('TailNum'), column('Origin')]
    const planes = [column('tailnum'), column('year', 'integer'), column('origin', 'integer')]
    expect(likelyKeys(flights, planes, 'plane-data.csv')).toEqual([
      { left: 'TailNum', right: 'tailnum' },
      { left: 'Year', right: 'year' },
    ])
  })

  test('go by the look of codes where no name agrees', () => {
    const flights = [column('Carrier', 'text', 'AA', 'UA'), column('Dest', 'text', 'SFO', 'JFK')]
    const airports = [column('city', 'text', 'Thigpen'), column('iata', 'text', 'ABE', 'ABI')]
    expect(likelyKeys(flights, airports, 'airports.csv')).toEqual([{ left: 'Dest', right: 'iata' }])
  })
})

describe('a new step', () => {
  const columns = [column('a'), column('b'), column('rows', 'integer')]

  test('is either usable or says what it lacks, and has words either way', () => {
    const steps = Object.keys(STEP_LABELS).map((kind) => newStep(kind, columns))
    expect(steps.filter((step) => !lackOf(step)).map(({ kind }) => kind)).toEqual([
      'choose',
      'unix-time',
      'group',
      'distinct',
      'sample',
      'limit',
    ])
    expect(steps.map(describeStep).filter((words) => /undefined|NaN|^$/.test(words))).toEqual([])
  })

  test('gets names that are free, and keeps those that the user gave', () => {
    const before = newStep('group', columns)
    expect(before.measures).toEqual([{ of: 'count', name: 'rows_2' }])
    const changed = (name) => {
      const step = { ...before, measures: [{ of: 'quantile', column: 'rows', at: 0.9999, name }] }
      suggestNames(step, columns, before)
      return step.measures[0].name
    }
    expect([changed('rows_2'), changed('mine')]).toEqual(['rows_p99.99', 'mine'])
  })
})

test.each([
  ['added', [], [{ a: 'x' }], 'x b', 'a b', 'x b'],
  ['changed', [{ a: 'x' }], [{ a: 'xy' }], 'xy b', 'x b', 'xy b'],
  ['removed', [{ a: 'x' }], [], 'a b', 'x b', 'a b'],
  ['renamed again', [{ a: 'x' }], [{ a: 'x' }, { x: 'y' }], 'y b', 'x b', 'y b'],
  ['a trade of names', [], [{ a: 'b', b: 'a' }], 'b a', 'a b', 'b a'],
  ['followed by a new column of the old name', [], [{ a: 'x' }], 'x b a', 'a b', 'a b'],
])(
  'pinned charts keep their columns when a rename step is %s',
  (_, before, now, columns, charted, expected) => {
    const stepsOf = (renames) =>
      renames.map((names) => ({
        kind: 'rename',
        names: Object.entries(names).map(([column, name]) => ({ column, name })),
      }))
    const dashboardOf = (names) => names.split(' ').map((column) => ({ title: 'a', spec: { x: { column } } }))
    const analysis = { steps: stepsOf(now), dashboard: dashboardOf(charted) }
    expect(withNamesFollowed(analysis, renamesOf(stepsOf(before)), columns.split(' '))).toEqual({
      steps: stepsOf(now),
      dashboard: dashboardOf(expected),
    })
  },
)
