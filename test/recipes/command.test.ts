import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { pyarrow } from '../engine/helpers.ts'
import { project } from './helpers.ts'

const CSV = { path: 'out.csv', format: 'csv' }
const TOTALS = {
  source: { path: 'a.csv' },
  steps: [
    { kind: 'filter', expression: 'n > 0' },
    { kind: 'group', by: ['k'], measures: [{ name: 'sum', of: 'sum', column: 'n' }] },
  ],
  output: CSV,
}
const joining = (path) => ({
  kind: 'join',
  table: { source: { path } },
  how: 'left',
  on: [{ left: 'k', right: 'k' }],
})
const totals = (files = {}, change = {}) =>
  project({ 'a.csv': 'k,n\nx,1\ny,2\nx,3\ny,-9\n', 'r.json': { ...TOTALS, ...change }, ...files })

test('it runs on its own source and on other files, and leaves no copy in the workspace', () => {
  const { sluice, text, at, home } = totals({ 'b.csv': 'n;k\n5;z\n', 'c.csv': 'n;k\n6;z\n' })
  expect(sluice('run', 'r.json')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Read 4 rows and, after the steps, wrote 2 to'),
  })
  expect(text('out.csv')).toBe('k,sum\nx,4\ny,2\n')
  expect(sluice('run', 'r.json', 'b.csv', 'c.csv', '-o', 'b.parquet').status).toBe(0)
  expect(
    pyarrow('print(json.dumps(pq.read_table(sys.argv[1]).to_pylist(), default=int))', at('b.parquet')),
  ).toEqual([{ k: 'z', sum: 11 }])
  expect([readdirSync(join(home, 'datasets')), readdirSync(join(home, 'work'))]).toEqual([[], []])
})

test('it runs on a category, and a recipe’s own category takes other dates and guards all its files', () => {
  const days = Object.fromEntries(
    [1, 2, 3].map((day) => [`feed/2024-01-0${day}.csv`, `k,n\nx,${10 ** day}\n`]),
  )
  const source = { path: 'feed', category: { name: 'days', from: '2024-01-03' } }
  const { sluice, text, write } = totals({ ...days, 'own.json': { ...TOTALS, source } })
  sluice('catalog', 'rule', 'add', 'feed', '*.csv', 'days')
  const run = (...args) => (expect(sluice('run', ...args, '--force').status).toBe(0), text('out.csv'))
  expect(run('r.json', '--store', 'feed', '--category', 'days', '--to', '2024-01-02')).toBe('k,sum\nx,110\n')
  expect(run('own.json', '--from', '2024-01-02')).toBe('k,sum\nx,1100\n')
  write('feed/2024-01-04.csv', 'k,n\nx,1\n')
  expect(run('own.json')).toBe('k,sum\nx,1001\n')
  expect(sluice('run', 'own.json', '-o', 'feed/2024-01-01.csv', '--force').stderr).toContain('is the source')
})

test('of another archive it takes the same member', () => {
  const source = { path: 'one.tar', member: 'a.csv' }
  const { sluice, text, folder } = totals({ 'b.csv': 'k,n\nz,7\n' }, { source })
  execFileSync('tar', ['cf', 'two.tar', 'b.csv', 'a.csv'], { cwd: folder })
  expect(sluice('run', 'r.json', 'two.tar').status).toBe(0)
  expect(text('out.csv')).toBe('k,sum\nx,4\ny,2\n')
  expect(sluice('run', 'r.json', 'b.csv', '--force').status).toBe(0)
  expect(text('out.csv')).toBe('k,sum\nz,7\n')
})

test('a query is a source, and other data takes the place of its one table', () => {
  const tables = [{ name: 't', source: { path: 'a.csv' } }]
  const source = { query: { name: 'q', sql: 'SELECT k, n * 10 AS n FROM t', tables } }
  const { sluice, text } = totals({ 'b.csv': 'k,n\nz,7\n' }, { source })
  expect(sluice('run', 'r.json').status).toBe(0)
  expect(text('out.csv')).toBe('k,sum\nx,40\ny,20\n')
  expect(sluice('run', 'r.json', 'b.csv', '--force').status).toBe(0)
  expect(text('out.csv')).toBe('k,sum\nz,70\n')
  expect(sluice('run', 'r.json', '-o', 'a.csv', '--force').stderr).toContain('is the source')
})

test.each([
  ['key,n\nx,1\n', {}, 'Step 2 (Group and aggregate): There is no column k.'],
  [
    'k,n\nx,one\n',
    { steps: [{ kind: 'type', column: 'n', to: 'integer' }] },
    'of n cannot be read as integer',
  ],
  ['k,n\nx,1\n', { output: { ...CSV, columns: ['n'] } }, 'There is no column n to write.'],
  ['k,n\nx,1\n', { steps: [joining('lost.csv')] }, 'lost.csv, which is not there.'],
])('misfit %# is named, and nothing is written', (data, change, words) => {
  const { sluice, folder } = totals({ 'a.csv': data }, change)
  const { status, stderr } = sluice('run', 'r.json')
  expect([status, stderr]).toEqual([1, expect.stringContaining(words)])
  expect(stderr).not.toContain('--misfits')
  expect(readdirSync(folder).sort()).toEqual(['a.csv', 'r.json'])
})

test('rows set aside give status 3, also those of a joined table', () => {
  const ragged = `k,v\n${'q,0\n'.repeat(20)}x,1\ny,2,3,4\n`
  const { sluice, text } = totals({ 'j.csv': ragged }, { steps: [joining('j.csv')] })
  expect(sluice('run', 'r.json')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('j.csv: Set aside 1 row'),
  })
  expect(sluice('run', 'r.json', 'j.csv', '--force').status).toBe(3)
  expect(text('out.csv.rejects.csv')).toContain('y,2,3,4')
})

test('only --force replaces, and never a source, a joined table or the recipe', () => {
  const { sluice, text } = totals({ 'out.csv': 'mine', 'j.csv': 'k,v\nx,1\n' }, { steps: [joining('j.csv')] })
  expect([sluice('run', 'r.json').status, text('out.csv')]).toEqual([1, 'mine'])
  expect(sluice('run', 'r.json', '--force').stderr).toMatch(/This replaced .*out\.csv/)
  for (const name of ['a.csv', 'j.csv', 'r.json']) {
    const before = text(name)
    expect([sluice('run', 'r.json', '-o', name, '--force').status, text(name)]).toEqual([2, before])
  }
})

test('a recipe cannot choose what --force replaces elsewhere, or write under a name that is not of data', () => {
  const { sluice, text, write, at, folder } = totals({ 'mine.csv': 'mine', 'got/notes': 'mine' })
  symlinkSync(folder, at('got/link'))
  const run = (output, ...flags) =>
    sluice('run', write('got/r.json', { source: { path: '../a.csv' }, output }), '--force', ...flags)
  for (const path of ['../mine.csv', at('mine.csv'), 'link/mine.csv'])
    expect(run({ ...CSV, path }).stderr).toContain('outside its folder')
  expect(run({ ...CSV, path: 'start.sh' }).stderr).toContain('does not end in .csv')
  expect(run({ path: 'notes', format: 'parquet', partitionBy: ['k'] }).stderr).toContain('is a file')
  expect([text('mine.csv'), text('got/notes'), existsSync(at('got/start.sh'))]).toEqual([
    'mine',
    'mine',
    false,
  ])
  expect(run(CSV, '-o', 'mine.csv').status).toBe(0)
})

test('--explain tells all, and runs nothing', () => {
  const long = `n + ${'1 + '.repeat(40)}\n7`
  const steps = [
    { kind: 'compute', name: 'm', expression: long },
    joining('j.csv'),
    { kind: 'recode', columns: ['k'] },
  ]
  const { sluice, text, at } = totals(
    { 'out.csv': 'mine', 'j.csv': 'k\nx\n' },
    { steps, read: { skipLines: 0 } },
  )
  const { status, stdout } = sluice('run', 'r.json', '--explain', '--force')
  expect([status, text('out.csv')]).toEqual([0, 'mine'])
  expect(stdout.split('\n').map((line) => line.trim())).toEqual([
    ...['Reads', at('a.csv'), 'skip lines 0', at('j.csv')],
    ...['Steps', '1. Compute m as', ...long.split('\n').map((line) => `| ${line}`.trim())],
    ...['2. Join j.csv on k', '3. Recode k as integers'],
    ...['Writes', `${at('out.csv')}  (exists)`, 'CSV', at('out.csv.codes.k.csv'), ''],
  ])
})

test('a recipe of steps alone needs -o', () => {
  const { sluice, text } = totals({}, { output: undefined })
  expect(sluice('run', 'r.json').status).toBe(2)
  expect(sluice('run', 'r.json', '-o', 'o.tsv').status).toBe(0)
  expect(text('o.tsv')).toBe('k\tsum\nx\t4\ny\t2\n')
})

test('--missing-as spells what is missing, and quotes text that looks so', () => {
  const rows =
    '{"s":"NA","n":1,"l":[1],"e":null}\n{"s":null,"n":null,"l":null,"e":null}\n{"s":"","n":2,"l":[],"e":null}\n'
  const { sluice, text, at } = project({ 'a.jsonl': rows })
  const convert = (name, spelling) => sluice('convert', 'a.jsonl', '-o', name, '--missing-as', spelling)
  expect(convert('o.csv', 'NA').stderr).toContain('s: Text that is itself NA is written in quotes.')
  expect(text('o.csv')).toBe('s,n,l,e\n"NA",1,[1],NA\nNA,NA,NA,NA\n"",2,[],NA\n')
  const options =
    'c.ConvertOptions(null_values=["NA"], strings_can_be_null=True, quoted_strings_can_be_null=False)'
  expect(
    pyarrow(
      `import pyarrow.csv as c\nprint(json.dumps(c.read_csv(sys.argv[1], convert_options=${options})["s"].to_pylist()))`,
      at('o.csv'),
    ),
  ).toEqual(['NA', null, ''])
  expect(convert('p.csv', '-999').stderr).toMatch(/Warning: n.*: A value that is itself -999 cannot be told/)
  expect([convert('q.json', 'NA').status, convert('q.csv', 'a,b').status]).toEqual([2, 2])
})
