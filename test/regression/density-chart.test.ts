import { expect, test } from 'vitest'
import { densityChart } from '../../src/renderer/regression/density-chart.ts'
import { fit } from './fitting.ts'

test.each([
  ['i', 'numbers', 'x'],
  ['if(i = 0, -2e4, if(i = 1, 3e4, i))', 'numbers', 'x'],
  ['1e-200 * i', 'numbers', 'x'],
  ['1700000000000000000 + 500 * i', 'numbers', expect.stringMatching(/^x − 17\d{17}$/)],
  [`DATE '1960-01-01' + i::INT`, 'times', 'x'],
  [`TIMESTAMP '2024-01-01' + to_seconds(i)`, 'times', 'x'],
])('a fit against %s has distinct bins, and its line goes through its means', async (x, kind, label) => {
  const query = `SELECT ${x} AS x, 3 * (${x.startsWith('if') ? x : 'i'}) AS y FROM range(5000) AS numbers(i)`
  const { plot } = await fit(query, 'y', 'x')
  const { spec, data, line, means } = densityChart(plot.observed, { x: 'x', y: 'y' }, plot.against.unit)
  expect([data.rows, data.x.kind, spec.x.label]).toEqual([5000, kind, label])
  expect(new Set(data.x.slots.map(({ range }) => range.from)).size).toBe(data.x.slots.length)
  expect(new Set(data.marks.map((mark) => mark.x))).toEqual(new Set(data.x.slots.keys()))
  const [[left, start], [right, end]] = line
  const [along, up] = means[means.length >> 1]
  expect(Math.abs(start + ((end - start) * (along - left)) / (right - left) - up)).toBeLessThan(3)
})
