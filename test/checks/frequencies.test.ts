import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { failureOf, fileOf, newFolder, range } from '../engine/helpers.ts'
import { ALL, checking, csv } from './checking.ts'

const LONG = 'long '.repeat(100)
const WORDS = [
  ...range(9000, (index) => `w${(index * index) % 7001}`),
  '=1+1',
  'a "b", c',
  LONG,
  `${LONG}!`,
  '',
  null,
]
const quoted = (word) => (word === null ? '' : `"${word.replaceAll('"', '""')}"`)
const COUNTS = new Map([...Map.groupBy(WORDS, (word) => word)].map(([word, { length }]) => [word, length]))

async function words() {
  const path = fileOf(
    csv(
      'n,count',
      WORDS.map((word, index) => `${index},${quoted(word)}`),
    ),
    'words.csv',
  )
  const opened = await checking(path)
  const query = (more = {}) => ({
    view: opened.view,
    column: 'count',
    search: '',
    by: 'count',
    descending: true,
    ...more,
  })
  return { ...opened, path, query }
}

test('counts every value, and pages, sorts and searches them', async () => {
  const { api, query, open, view } = await words()
  const all = await api.frequencies(query(), ALL)
  expect([all.total, all.rowCount]).toEqual([COUNTS.size, WORDS.length])
  expect(all.items.map(({ count }) => count)).toEqual([...COUNTS.values()].sort((a, b) => b - a))
  for (const { value, count } of all.items.filter(({ cut }) => !cut)) expect(count).toBe(COUNTS.get(value))
  for (const offset of [0, 1950, 3000])
    expect((await api.frequencies(query(), { offset, limit: 100 })).items).toEqual(
      all.items.slice(offset, offset + 100),
    )

  const found = await api.frequencies(query({ search: 'LONG', by: 'value' }), ALL)
  expect([found.total, found.matched, await open(found.items[0].rows, 'count')]).toEqual([2, 2, [`${LONG}!`]])
  const filtered = { ...view, filters: [{ column: 'n', op: '<', value: '12' }] }
  const numbers = await api.frequencies(query({ view: filtered, column: 'n', by: 'value' }), ALL)
  expect(numbers.items.map(({ value }) => value)).toEqual(range(12, (index) => String(11 - index)))
})

test('exports whole values, and neutralises formulas only for spreadsheets', async () => {
  const { api, query } = await words()
  const path = join(newFolder(), 'out.csv')
  expect(await api.exportFrequencies(query(), { path, replace: false })).toBe(COUNTS.size)
  const [header, ...rows] = parse(readFileSync(path), {
    cast: (text, { quoting }) => (text || quoting ? text : null),
  })
  expect(new Set(header).size).toBe(2)
  expect(new Map(rows.map(([value, count]) => [value, Number(count)]))).toEqual(COUNTS)

  await api.exportFrequencies(query({ search: '=' }), { path, replace: true, forSpreadsheets: true })
  expect(readFileSync(path, 'utf8')).toMatch(/^\ufeff.*\n'=1\+1,1\n$/)
  expect(await api.exportFrequencies(query({ search: 'absent' }), { path, replace: true })).toBe(0)
})

test('an export replaces nothing unasked, never a source, and leaves nothing when cancelled', async () => {
  const { api, query, path: source } = await words()
  const before = readFileSync(source, 'utf8')
  const taken = fileOf('mine')
  for (const save of [
    (target) => api.exportFrequencies(query(), target),
    (target) => api.saveFile(target, { text: 'page' }),
  ]) {
    expect((await failureOf(save({ path: taken, replace: false }))).kind).toBe('exists')
    expect((await failureOf(save({ path: source, replace: true }))).message).toContain('never written to')
  }
  const cancelled = failureOf(
    api.exportFrequencies(query(), { path: `${taken}.csv`, replace: false }, 'lane'),
  )
  await api.cancelLane('lane')
  expect((await cancelled).kind).toBe('cancelled')
  expect([readFileSync(taken, 'utf8'), readFileSync(source, 'utf8'), readdirSync(dirname(taken))]).toEqual([
    'mine',
    before,
    ['input.txt'],
  ])
})

test('after steps, the values are those that the steps give, also in the export', async () => {
  const { api, view } = await checking(fileOf('town,n\nOslo,1\noslo,2\nRome,3\nRome,4\n'))
  const steps = [
    { kind: 'filter', conditions: [{ column: 'n', op: '<', value: '4' }] },
    { kind: 'replace', column: 'town', match: 'part', find: 'oslo', replacement: 'Oslo' },
  ]
  const query = { view: { ...view, steps }, column: 'town', search: '', by: 'count', descending: true }
  expect((await api.frequencies(query, ALL)).items).toMatchObject([
    { value: 'Oslo', count: 2 },
    { value: 'Rome', count: 1 },
  ])
  const path = join(newFolder(), 'towns.csv')
  await api.exportFrequencies(query, { path, replace: false })
  expect(readFileSync(path, 'utf8')).toBe('town,count\nOslo,2\nRome,1\n')
})
