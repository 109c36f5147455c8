// DuckDB spells a DECIMAL(p,p) without the zero before its point.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { quoteText } from '../../src/engine/query/sql.ts'
import { ALL, checking, messages } from '../checks/checking.ts'
import { database, newFolder } from './helpers.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const BARE_POINT = /(?<![\w)])\.\d/
const SHARES = ['-0.03', '0.00', '0.50']
const WIDE = SHARES.map((share) => share + '0'.repeat(36))

async function parquetOf(query) {
  const path = join(newFolder(), 'shares.parquet')
  await database.rows(`COPY (${query}) TO ${quoteText(path)}`)
  return path
}

const FILE = await parquetOf(`
  SELECT i, text::DECIMAL(2,2) AS share, text::DECIMAL(38,38) AS wide, [wide, wide] AS list,
    0.07::DECIMAL(2,2) AS flat, '.net' AS name
  FROM (SELECT i, ['${SHARES.join("', '")}'][i % 3 + 1] AS text FROM range(9) AS rows(i))`)

async function converted(path, output) {
  const recipe = { version: 1, sources: [{ path }], read: {} }
  const to = { path: join(newFolder(), 'out'), codec: 'none', ...output }
  return (await convert({ ...recipe, output: to }, newFolder(), new Meter())).path
}

test('the grid has the zero, and a search finds it', async () => {
  const { api, view, rows } = await checking(FILE)
  expect(await rows(view, ['share', 'wide', 'list'], 0, 3)).toEqual(
    WIDE.map((wide, row) => [expect.anything(), SHARES[row], wide, `[${wide},${wide}]`]),
  )
  expect(await api.count({ ...view, search: '-0.03' })).toBe(3)
})

test('so have the examples, the profile and the checks', async () => {
  const { api, view, dataset, findings } = await checking(FILE)
  expect((await dataset()).columns[1].examples).toContain('-0.03')
  expect(await api.profile(view, 'share')).toMatchObject({ min: '-0.03', max: '0.50' })
  const { items } = await api.frequencies(
    { view, column: 'share', search: '', by: 'value', descending: false },
    ALL,
  )
  expect(items.map(({ value }) => value)).toEqual(SHARES)
  expect(messages(await findings('flatColumns'))).toEqual([
    'flat is “0.07” in every row.',
    'name is “.net” in every row.',
  ])
})

test.each([
  { kind: 'bar', x: { column: 'share' } },
  { kind: 'bar', x: { column: 'i' }, measure: { of: 'min', column: 'share' } },
  { kind: 'bar', x: { column: 'i' }, measure: { of: 'sum', column: 'share' } },
  { kind: 'box', x: { column: 'i' }, y: { column: 'share' } },
  { kind: 'scatter', x: { column: 'i' }, y: { column: 'share' } },
])('a chart: %j', async (spec) => {
  const { api, view } = await checking(FILE)
  const chart = JSON.stringify(await api.chart(view, spec))
  expect(chart).toContain('"-0.03"')
  expect(chart).not.toMatch(BARE_POINT)
})

test('the levels of a model', async () => {
  const { api, view } = await checking(FILE)
  const model = { response: 'i', predictors: [{ column: 'share', categorical: true, reference: '0.50' }] }
  const fit = JSON.stringify(await api.regress(view, model))
  expect(fit).toContain('-0.03')
  expect(fit).not.toMatch(BARE_POINT)
})

test('steps that make text or names of it', async () => {
  const { view, rows } = await checking(FILE)
  const asText = [{ kind: 'type', column: 'share', to: 'text' }]
  expect((await rows({ ...view, steps: asText }, ['share'], 0, 3)).map(([, text]) => text)).toEqual(SHARES)
  const pivot = [{ kind: 'pivot', by: [], column: 'share', measure: { of: 'count' } }]
  expect((await rows({ ...view, steps: pivot }, SHARES))[0].slice(1)).toEqual(['3', '3', '3'])
})

test.each([
  ['csv', 'none'],
  ['csv', 'gzip'],
  ['json', 'none'],
  ['jsonl', 'none'],
  ['xml', 'none'],
])('%s with %s, also within other values', async (format, codec) => {
  const nested = await parquetOf(
    `SELECT *, {wide: wide} AS struct, MAP([share], [wide]) AS map FROM '${FILE}'`,
  )
  for (const source of [nested, await parquetOf(`SELECT share, wide FROM '${FILE}'`)]) {
    const bytes = readFileSync(await converted(source, { format, codec }))
    const text = String(codec === 'gzip' ? gunzipSync(bytes) : bytes)
    expect(text).toContain('-0.03')
    expect(text).not.toMatch(BARE_POINT)
    expect(text).not.toContain('00.')
  }
})

test('the folders of partitions', async () => {
  const folder = await converted(FILE, { format: 'parquet', partitionBy: ['share'] })
  const names = readdirSync(folder).filter((name) => name.startsWith('share='))
  expect(names.sort()).toEqual(SHARES.map((share) => `share=${share}`))
})

test('`sluice sql`', () => {
  const env = { ...process.env, SLUICE_HOME: newFolder() }
  const args = [BIN, 'sql', 'SELECT share FROM shares ORDER BY i LIMIT 3', FILE]
  const printed = execFileSync(process.execPath, args, { encoding: 'utf8', env, stdio: 'pipe' })
  expect(printed.trim().split(/\s+/).slice(2)).toEqual(SHARES)
})
