import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fileOf, newFolder, pyarrow } from '../engine/helpers.ts'
import { ORDERS, withTables } from './running.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const env = { ...process.env, SLUICE_HOME: newFolder() }
const sluice = (args, more = {}) =>
  spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env, maxBuffer: 1e8, ...more })
const orders = fileOf(ORDERS, 'Orders 2024.csv')

test('joins files of different formats, and prints a table', () => {
  const cities = fileOf('{"city":"Oslo","note":"a\\u001b[2Jb"}\n{"city":"Zürich"}\n', 'cities.jsonl')
  const sql = 'SELECT city, sum(id) AS total, note FROM o JOIN cities USING (city) GROUP BY ALL ORDER BY city'
  const { status, stdout, stderr } = sluice(['sql', sql, `o=${orders}`, cities])
  expect([status, stderr]).toEqual([0, '2 rows\n'])
  expect(stdout.split('\n')).toEqual([
    'city               total  note',
    '------  ----------------  -----------',
    'Oslo                   2  a\\u001b[2Jb',
    'Zürich  9007199254740996  NULL',
    '',
  ])
})

test.each(['csv', 'tsv', 'jsonl'])('spells %s as convert does', (format) => {
  const rows = [
    '{"t":"\\ufeffa,\\"b\\"\\nc","n":9007199254740993,"f":1e300,"at":"2020-01-02T03:04:05.5+01:00","l":[{"d":"2020-01-02"}]}',
    '{"t":"","n":null,"f":0.1,"at":null,"l":[]}',
  ]
  const input = fileOf(rows.join('\n'), 'in.jsonl')
  const output = join(newFolder(), `out.${format}`)
  expect(sluice(['convert', input, '-o', output]).status).toBe(0)
  expect(sluice(['sql', 'FROM t', `t=${input}`, '--format', format]).stdout).toBe(
    readFileSync(output, 'utf8'),
  )
})

test('an empty result still has its names', () => {
  const print = (format) => sluice(['sql', 'SELECT 1 AS a WHERE false', '--format', format]).stdout
  expect(['table', 'csv', 'jsonl'].map(print)).toEqual(['a\n-\n', 'a\n', ''])
})

test('merges files of one name, follows the read options, and takes the query from standard input', () => {
  const more = fileOf('city,id\nRome,007\n')
  const args = ['sql', '-', `t=${orders}`, `T=${more}`, '--type', 'id=text', '--format', 'csv']
  expect(sluice(args, { input: '-- the least\nSELECT min(id) AS id, count(*) AS n FROM t;' }).stdout).toBe(
    'id,n\n007,4\n',
  )
})

test('goes by the names in the source, whatever the window calls them', async () => {
  const { api, ids, paths, home } = await withTables()
  await api.renameColumn(ids.orders, 'city', 'town')
  const { stdout } = sluice(['sql', 'FROM orders LIMIT 0', paths.orders, '--format', 'csv'], {
    env: { ...env, SLUICE_HOME: home },
  })
  expect(stdout).toBe('id,city,amount\n')
})

test('shows an error’s line with a caret, and prints no result', () => {
  const { status, stdout, stderr } = sluice([
    'sql',
    "SELECT id,\n\t'é日', citty FROM orders_2024",
    orders,
    '--format',
    'csv',
  ])
  expect([status, stdout]).toEqual([2, ''])
  expect(stderr.split('\n').slice(0, 3)).toEqual([
    "   'é日', citty FROM orders_2024",
    '          ^',
    'Error: Line 2, column 8: Referenced column "citty" not found in FROM clause!',
  ])
})

test('tells by its exit status of a missing file, wrong usage and rows set aside', () => {
  const ragged = fileOf('a,b\n1,2\n3,4\n5,6,7\n8,9\n')
  const out = join(newFolder(), 'out.csv')
  const statuses = [
    ['SELECT 1', `t=${orders}.gone`],
    ['SELECT 1', '--format', 'parquet'],
    [`COPY (SELECT 1) TO '${out}'`],
    ['SELECT 1', orders, orders],
    ['FROM t', `t=${ragged}`],
    ['FROM t', `t=${ragged}`, '-o', join(newFolder(), 'kept.csv')],
  ].map((args) => sluice(['sql', ...args]).status)
  expect([statuses, existsSync(out)]).toEqual([[1, 2, 2, 2, 3, 3], false])
})

test('writes any format with -o, but never over one of its files', async () => {
  const out = join(newFolder(), 'out.parquet')
  expect(sluice(['sql', 'SELECT sum(id)::VARCHAR AS total FROM t', `t=${orders}`, '-o', out]).status).toBe(0)
  expect(await pyarrow('print(json.dumps(pq.read_table(sys.argv[1]).to_pydict()))', out)).toEqual({
    total: ['9007199254740998'],
  })
  expect(sluice(['sql', 'SELECT 1', '-o', out]).stderr).toMatch(/already exists/)
  const { status } = sluice(['sql', 'SELECT 1', `t=${orders}`, '-o', orders, '--force'])
  expect([status, readFileSync(orders, 'utf8')]).toEqual([2, ORDERS])
})

test('prints an endless result as it comes, and ends when its reader leaves', async () => {
  const child = spawn(process.execPath, [BIN, 'sql', 'FROM range(1e15::BIGINT)', '--format', 'csv'], {
    env,
    timeout: 50_000,
  })
  const [start] = await once(child.stdout, 'data')
  child.stdout.destroy()
  expect([String(start).slice(0, 10), await once(child, 'exit')]).toEqual(['range\n0\n1\n', [0, null]])
})
