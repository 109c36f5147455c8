import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { canMark } from '../../src/renderer/dashboard/brushes.ts'
import { csvOf } from '../../src/renderer/dashboard/csv.ts'
import { rolesIn, toggled } from '../../src/renderer/dashboard/picking.ts'
import { parseQuantiles } from '../../src/renderer/dashboard/settings.ts'

test('a chart’s data reads back whole, and no text in it is a formula', () => {
  const harmless = [
    'a "b", c',
    'two\nlines',
    ' padded ',
    'a;=1',
    '',
    '-12.5',
    '-1e-07',
    '9007199254740993',
    'é',
  ]
  const formulas = ['=1+1', '+1', '-1+1', '@a', '\t=1', '-1\n=1']
  const text = csvOf({
    names: ['=name', 'b'],
    rows: [...harmless, ...formulas].map((value) => [value, null]),
  })

  const missingUnlessQuoted = (value, { quoting }) => (value === '' && !quoting ? null : value)
  expect(parse(text, { bom: true, cast: missingUnlessQuoted })).toEqual([
    ["'=name", 'b'],
    ...harmless.map((value) => [value, null]),
    ...formulas.map((value) => [`'${value}`, null]),
  ])
  expect(text).toContain('"a;=1"')
})

test.each([
  ['0.9, 0.5 .99;0.5', [0.5, 0.9, 0.99]],
  ['99.9% 99.99%', [0.999, 0.9999]],
  ['0 1', [0, 1]],
  ['50', undefined],
  ['0.5, half', undefined],
  ['-0.1', undefined],
  [',', undefined],
])('the quantiles of “%s”', (text, quantiles) => expect(parseQuantiles(text)).toEqual(quantiles))

test('a chart marks a filter only on a column that it has slots for', () => {
  const spec = { x: { column: 'x' }, y: { column: 'y' }, color: 'color', facet: 'facet' }
  const marked = (kind) => ['x', 'y', 'color', 'facet'].filter((column) => canMark({ ...spec, kind }, column))
  expect(marked('scatter')).toEqual(['x', 'y', 'color'])
  expect(marked('box')).toEqual(['x', 'color'])
})

test('a column may have several roles', () => {
  const roles = rolesIn({ kind: 'bar', x: { column: 'a' }, color: 'a', measure: { of: 'sum', column: 'b' } })
  expect(Object.fromEntries(roles)).toEqual({ a: ['X axis', 'Colour'], b: ['Measure'] })
})

const KINDS = { city: 'text', shop: 'text', brand: 'text', price: 'float', day: 'date' }
const columnOf = (name) => ({ name, type: { kind: KINDS[name] } })
const pick = (start, ...names) =>
  names.reduce(
    (spec, name) => toggled(spec, [...rolesIn(spec).keys()].map(columnOf), columnOf(name), {}),
    start,
  )

test('each pick suggests a chart anew, and letting all go leaves none', () => {
  expect(pick(undefined, 'price')).toEqual({ kind: 'histogram', x: { column: 'price' } })
  expect(pick(undefined, 'price', 'day')).toMatchObject({ kind: 'line', measure: { column: 'price' } })
  expect(pick(undefined, 'day', 'city', 'shop')).toMatchObject({ color: 'city', facet: 'shop' })
  expect(pick(undefined, 'price', 'day', 'day')).toEqual(pick(undefined, 'price'))
  expect(pick(undefined, 'price', 'price')).toBeUndefined()
})

test('a pick keeps the settings that the user has made', () => {
  const own = { kind: 'area', x: { column: 'day', unit: 'year' } }
  const full = pick(own, 'city', 'price', 'shop')
  expect(full).toEqual({ ...own, color: 'city', facet: 'shop', measure: { of: 'mean', column: 'price' } })
  expect(pick(full, 'brand')).toBe(full)
  expect(pick(full, 'city', 'price', 'shop')).toEqual(own)
  expect(pick({ kind: 'bands', x: { column: 'day' } }, 'price').y).toEqual({ column: 'price' })
})
