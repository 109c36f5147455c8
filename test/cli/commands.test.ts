import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { fileOf, newFolder, range } from '../engine/helpers.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const env = { ...process.env, SLUICE_HOME: newFolder() }
const sluice = (args, more = {}) =>
  spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env: { ...env, ...more } })
const out = (name) => join(newFolder(), name)

test('profile prints the documented keys, with every digit', () => {
  const path = fileOf('id,day,name\n9007199254740993,2021-03-04,a\n1,NA,a\n')
  const { status, stdout } = sluice(['profile', path, '--json'])
  expect([status, stdout.includes('"max": 9007199254740993')]).toEqual([0, true])
  expect(JSON.parse(stdout)).toMatchObject({
    rows: 2,
    rejectedRows: 0,
    columns: [
      {
        name: 'id',
        type: 'integer',
        nulls: 0,
        distinct: 2,
        min: 1,
        sum: 9007199254740994,
        median: 4503599627370497,
      },
      { name: 'day', type: 'date', nulls: 1, distinct: 1, min: '2021-03-04', stddev: null },
      { name: 'name', type: 'text', top: [{ value: 'a', count: 2 }] },
    ],
  })
  expect(sluice(['profile', path]).stdout).toMatch(/^name +text +0 +1 +a +a +a \(2\)$/m)
})

test('profile reads several inputs as one table', () => {
  const { stdout } = sluice(['profile', fileOf('a\n1\n2\n'), fileOf('a\n4\n'), '--json'])
  expect(JSON.parse(stdout)).toMatchObject({ rows: 3, columns: [{ name: 'a', sum: 7 }] })
})

test('check copes with a field of 64 MB, and tells long values apart by their ends', () => {
  const [huge, long] = ['word '.repeat(2 ** 26 / 5 + 1), 'x'.repeat(70_000)]
  const path = fileOf(`id,huge,same,other\n1,${huge},${long},${long}a\n2,b,${long},${long}b\n`)
  const { checks } = JSON.parse(sluice(['check', path, '--json']).stdout)
  expect(checks.find(({ name }) => name === 'flatColumns').findings).toMatchObject([{ column: 'same' }])
})

test('profile follows its flags, whatever an earlier run stored', () => {
  const path = fileOf('a,b\n1,2\n')
  const typeOf = (...flags) =>
    JSON.parse(sluice(['profile', path, '--json', ...flags]).stdout).columns[0].type
  expect([typeOf(), typeOf('--type', 'a=decimal'), typeOf()]).toEqual(['integer', 'decimal(18,0)', 'integer'])
})

test('convert writes what the extension names, and replaces only with --force', () => {
  const [input, output] = [fileOf('a,b\n1,x\n'), out('o.jsonl')]
  expect(sluice(['convert', input, '-o', output])).toMatchObject({ status: 0, stdout: '' })
  expect(sluice(['convert', input, '-o', output, '--column', 'b'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--force'),
  })
  expect(readFileSync(output, 'utf8')).toBe('{"a":1,"b":"x"}\n')
  expect(sluice(['convert', input, '-o', output, '--column', 'b', '--force']).status).toBe(0)
  expect([readFileSync(output, 'utf8'), readdirSync(dirname(output))]).toEqual(['{"b":"x"}\n', ['o.jsonl']])
})

test("a wiki's parts convert to one table, without their index", () => {
  const part = (title) =>
    fileOf(`<mediawiki><page><title>${title}</title><revision><id>1</id></revision></page></mediawiki>`)
  const [index, output] = [fileOf('1:1:A\n', 'xwiki-multistream-index1.txt'), out('o.csv')]
  expect(sluice(['convert', index, part('A'), part('B'), '-o', output]).stderr).toContain('passed over')
  expect(readFileSync(output, 'utf8')).toBe('title,revision_id,revision_minor\nA,1,false\nB,1,false\n')
})

test('rows set aside give status 3', () => {
  const [input, output] = [fileOf('a,b\n1,2\n3,4,5\n'), out('o.parquet')]
  expect([sluice(['convert', input, '-o', output]).status, existsSync(`${output}.rejects.csv`)]).toEqual([
    3,
    true,
  ])
  expect(sluice(['profile', input]).status).toBe(3)
})

test.each([
  [2, 'does not say which format', 'o.docx'],
  [2, 'unknown option', 'o.csv', '--nonsense'],
  [2, 'no column z', 'o.csv', '--column', 'z'],
  [2, 'can be none', 'o.csv', '--codec', 'gzip'],
  [1, '--misfits', 'o.csv', '--type', 'b=integer'],
  [1, 'No such file', 'o.csv', 'absent.csv'],
])('status %i, saying "%s", writes nothing', (status, words, name, ...more) => {
  const output = out(name)
  expect(sluice(['convert', fileOf('a,b\n1,x\n'), ...more, '-o', output])).toMatchObject({
    status,
    stderr: expect.stringContaining(words),
  })
  expect(readdirSync(dirname(output))).toEqual([])
})

test('a notice gives the flag that settles it', () => {
  const [input, output] = [fileOf('n,d\n1,03/04/2021\n'), out('o.csv')]
  const [flags] = sluice(['profile', input]).stderr.match(/--date-order \S+day-first/)
  sluice(['convert', input, '-o', output, ...flags.split(' ')])
  expect(readFileSync(output, 'utf8')).toBe('n,d\n1,2021-04-03\n')
})

test("the machine's zone and locale change nothing", () => {
  const [input, output] = [fileOf('a,b,c\n2021-03-28 02:30:00,2021-03-28T02:30:00+02:00,1.5\n'), out('o.csv')]
  sluice(['convert', input, '-o', output], { TZ: 'Europe/Berlin', LC_ALL: 'th_TH.UTF-8' })
  expect(readFileSync(output, 'utf8')).toBe('a,b,c\n2021-03-28 02:30:00,2021-03-28 00:30:00+00,1.5\n')
})

test('values cannot steer the terminal', () => {
  const { stdout, stderr } = sluice(['profile', fileOf('a,b\x1b[31m\n1,\x1b[2J\n2,NA\n')])
  expect([(stdout + stderr).includes('\x1b'), stdout.includes('\\u001b[2J')]).toEqual([false, true])
})

test('an interrupted conversion leaves nothing', async () => {
  const output = out('o.csv.gz')
  const child = spawn(
    process.execPath,
    [BIN, 'convert', fileOf(`a,b\n${range(3e6, (row) => `${row},x${row}\n`).join('')}`), '-o', output],
    { env },
  )
  await vi.waitUntil(() => readdirSync(dirname(output), { recursive: true }).length > 1, {
    timeout: 60_000,
    interval: 5,
  })
  child.kill('SIGINT')
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT'])
  expect(readdirSync(dirname(output))).toEqual([])
})
