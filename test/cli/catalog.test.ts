import { execFile, spawnSync } from 'node:child_process'
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { put, storeOf } from '../catalog/stores.ts'
import { newFolder, range } from '../engine/helpers.ts'
import { noSharedData, sharedData } from '../shared-data.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')

function commandLine() {
  const env = { ...process.env, SLUICE_HOME: newFolder() }
  const run = (...args) => spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env })
  function sluice(...args) {
    const { status, stdout, stderr } = run(...args)
    expect(status, stderr).toBe(0)
    return args.includes('--json') ? JSON.parse(stdout) : stdout
  }
  return { env, run, sluice, catalog: (...args) => sluice('catalog', ...args) }
}

const feed = () =>
  storeOf({
    'account12345678_20140609.csv': 'id;n\n1;10\n',
    'account12345678_20140612.csv': 'id;n\n2;20\n',
    'account_old.csv': 'id;n\n0;0\n',
    _SUCCESS: '',
  })

test('check takes a category as its input', () => {
  const store = storeOf({ 'a_20140609.csv': 'id,n\n1,10\n', 'a_20140610.csv': 'id,m\n2,20\n3,30\n' })
  const { sluice, catalog } = commandLine()
  catalog('rule', 'add', store, 'a_*', 'a')
  const { files, checks } = sluice('check', '--store', store, '--category', 'a', '--json')
  expect(files.map(({ date, rows }) => [date, rows])).toEqual([
    ['2014-06-09', 1],
    ['2014-06-10', 2],
  ])
  expect(JSON.stringify(checks)).toContain('2014-06-10')
})

test.skipIf(noSharedData)('the woodworking logs give their files, dates and rows', () => {
  const expected = JSON.parse(readFileSync(sharedData('expected.json'), 'utf8'))['essentia/diy_woodworking']
  const store = sharedData('essentia')
  const { sluice, catalog } = commandLine()
  catalog('rule', 'add', store, '*browse*', 'browse', '--date', 'YYYYMMDD')
  catalog('rule', 'add', store, '*purchase*', 'purchase')
  const month = { files: 30, first: '2014-09-01', last: '2014-09-30', missingDates: [] }
  expect(catalog('summary', store, '--json').categories).toMatchObject([
    { name: 'browse', ...month },
    { name: 'purchase', ...month },
  ])
  for (const category of ['browse', 'purchase']) {
    const out = join(newFolder(), 'out.jsonl')
    sluice('convert', '--store', store, '--category', category, '-o', out)
    expect(readFileSync(out, 'utf8').trimEnd().split('\n')).toHaveLength(expected[category].rows)
  }
})

test('a store is added on first use, summed up, rescanned and removed', () => {
  const store = feed()
  const { run, catalog } = commandLine()
  for (const date of ['none', 'YYYYMMDD.csv'])
    catalog('rule', 'add', store, 'account*', 'sales', '--date', date)
  catalog('rule', 'add', store, '_*', 'ignore', '--first')
  expect(catalog('rule', 'list', store, '--json').rules).toMatchObject([
    { glob: '_*' },
    { files: 3, undated: 1 },
  ])
  expect(catalog('summary', store, '--json').categories).toMatchObject([
    {
      name: 'sales',
      files: 3,
      bytes: 29,
      first: '2014-06-09',
      last: '2014-06-12',
      missingDates: ['2014-06-10', '2014-06-11'],
    },
  ])
  put(store, 'account1_20140610.csv')
  expect(catalog('scan', store)).toContain('Added 1 file: account1_20140610.csv')
  expect(catalog('summary', store)).toMatch(
    /^sales +4 +34 B +2014-06-09 +2014-06-12 +daily +1$[^]*no file for 2014-06-11/m,
  )
  expect(catalog('files', store, 'sales', '--from', '2014-06-12', '--json').files).toMatchObject([
    { bytes: 10 },
  ])

  renameSync(store, `${store}-away`)
  expect(run('catalog', 'scan', store)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('offline'),
  })
  expect(catalog('list', '--json').stores).toMatchObject([{ path: store, state: 'offline', files: 5 }])
  catalog('rule', 'remove', store, '_*')
  expect(catalog('summary', store, '--json').categories.map(({ name }) => name)).toEqual(['sales', 'default'])
  catalog('remove', store)
  expect(catalog('list', '--json').stores).toEqual([])
})

test('convert and profile rescan, and read with the settings under the flags', () => {
  const store = feed()
  const { run, sluice, catalog } = commandLine()
  catalog('rule', 'propose', store, '--accept')
  catalog('rule', 'add', store, '*_old.csv', 'account')
  const input = ['--store', store, '--category', 'account']
  catalog('set', store, 'account', '--missing', 'n=20', '--type', 'id=text')
  put(store, 'account1_20140613.csv', 'id;n\n3;30\n')
  const out = join(newFolder(), 'out.jsonl')
  const { stderr } = run('convert', ...input, '--from', '2014-06-12', '--type', 'id=integer', '-o', out)
  expect(stderr).toContain('leaves out 1 file without a date')
  expect(readFileSync(out, 'utf8')).toBe('{"id":2,"n":null}\n{"id":3,"n":30}\n')
  expect(sluice('profile', ...input, '--json')).toMatchObject({
    rows: 4,
    columns: [{ type: 'text' }, { nulls: 1 }],
  })

  const own = join(store, 'account12345678_20140609.csv')
  expect(run('convert', ...input, '--from', '2014-06-12', '-o', own, '--force').stderr).toContain(
    'never written to',
  )
  expect(catalog('set', store, 'account', '--reset', '--json')).toEqual({ read: {} })
})

test('a probe and a column spec are saved, shared and sized', () => {
  const store = feed()
  const { catalog } = commandLine()
  catalog('rule', 'add', store, 'account*', 'sales')
  expect(catalog('probe', store, 'sales', '--apply')).toMatch(/^delimiter +";"$[^]*^n +integer$/m)
  const settings = catalog('set', store, 'sales', '--spec', 'S:id f:n', '--json')
  expect(settings.read).toMatchObject({ columns: { id: { readAs: 'text' } } })
  expect(catalog('size', store, 'sales', '--exact', '--json').unpacked).toEqual({ bytes: 29, isExact: true })
  catalog('share', store)
  expect(commandLine().catalog('summary', store, '--json').categories[0].settings).toEqual(settings)
})

test('after a probe is applied, a file with another delimiter still merges', () => {
  const store = storeOf({ 'a_1.csv': 'id,n\n1,10\n' })
  const { run, catalog } = commandLine()
  catalog('probe', store, 'default', '--apply')
  put(store, 'a_2.csv', 'id;n\n2;20\n')
  const out = join(newFolder(), 'out.csv')
  const { stderr } = run('convert', '--store', store, '--category', 'default', '-o', out)
  expect(readFileSync(out, 'utf8')).toBe('id,n\n1,10\n2,20\n')
  expect(stderr).toContain('Added 1 file: a_2.csv')
})

test('size goes by the files as they are, and the summary keeps the probe while they are offline', () => {
  const store = feed()
  const { catalog } = commandLine()
  catalog('rule', 'add', store, 'account*', 'sales')
  rmSync(join(store, 'account_old.csv'))
  expect(catalog('size', store, 'sales', '--json').unpacked).toEqual({ bytes: 20, isExact: true })
  catalog('probe', store, 'sales')
  renameSync(store, `${store}-away`)
  expect(catalog('summary', store, '--json').categories[0].probed).toMatchObject({
    delimiter: ';',
    columns: ['id', 'n'],
  })
  expect(catalog('set', store, 'sales', '--type', 'n=text', '--json').read.columns).toEqual({
    n: { readAs: 'text' },
  })
})

test('a mistyped zone or encoding is not saved', () => {
  const store = storeOf({ 'a.csv': 'at,n\n2014-06-09 10:00,1\n' })
  const { run, catalog } = commandLine()
  for (const flag of ['--time-zone=at=Asia/Tokio', '--encoding=latin-99'])
    expect(run('catalog', 'set', store, 'default', flag).stderr).toMatch(/^Error: .*(Tokio|latin-99)/)
  expect(catalog('set', store, 'default', '--json')).toEqual({ read: {} })
})

test('check prints its findings', () => {
  const path = join(storeOf({ 'a.csv': 'id,n\n1,5\n1,6\n' }), 'a.csv')
  expect(commandLine().sluice('check', path, '--key', 'id')).toContain('id is not unique')
})

test('wrong usage exits with 2, and a missing store or category with 1', () => {
  const store = feed()
  const { run, catalog } = commandLine()
  const out = join(newFolder(), 'out.csv')
  const statuses = [
    ['convert', '-o', out],
    ['convert', 'a.csv', '--store', store, '--category', 'default', '-o', out],
    ['convert', 'a.csv', '--from', '2014', '-o', out],
    ['catalog', 'rule', 'add', store, '*', 'a', '--date', 'MMDD'],
    ['catalog', 'scan', join(store, 'nowhere')],
  ].map((args) => run(...args).status)
  expect([statuses, catalog('list', '--json').stores]).toEqual([[2, 2, 2, 2, 1], []])
  expect([run('convert', '--store', store, '--category', 'b', '-o', out).status, existsSync(out)]).toEqual([
    1,
    false,
  ])
})

test('processes that add rules and scan at once lose nothing', async () => {
  const store = storeOf(range(400, (index) => `f${index % 4}/x${index}`))
  const { env, catalog } = commandLine()
  const jobs = range(4).flatMap((feed) => [
    ['rule', 'add', store, `f${feed}/*`, `f${feed}`],
    ['scan', store],
  ])
  await Promise.all(
    jobs.map((args) => promisify(execFile)(process.execPath, [BIN, 'catalog', ...args], { env })),
  )
  expect(catalog('summary', store, '--json').categories.map(({ files }) => files)).toEqual([
    100, 100, 100, 100,
  ])
})
