import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { fileOf, newFolder, pyarrow, range } from '../engine/helpers.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const env = { ...process.env, SLUICE_HOME: newFolder() }
const sluice = (...args) => spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env })
const out = (name) => join(newFolder(), name)

function converted(input, name, ...flags) {
  const output = out(name)
  expect(sluice('convert', input, '-o', output, ...flags)).toMatchObject({ status: 0 })
  return output
}
const text = (...args) => readFileSync(converted(...args), 'utf8')

test('other names of a format are understood, and flags may not contradict a name', () => {
  const input = fileOf('a,b\n1,x\n')
  expect(['o.feather', 'o.ipc', 'o.ndjson'].map((name) => text(input, name).slice(0, 6))).toEqual([
    'ARROW1',
    'ARROW1',
    '{"a":1',
  ])
  expect(text(input, 'o.dat', '--format', 'tsv')).toBe('a\tb\n1\tx\n')
  const wrong = [
    ['o.csv', '--format', 'orc'],
    ['o.csv', '--codec', 'gzip'],
    ['o.orc', '--codec', 'lz4'],
    ['o.csv', '--no-dictionary'],
    ['o.csv', '--flat', '--nested'],
    ['o', '--each'],
  ]
  expect(wrong.map(([name, ...flags]) => sluice('convert', input, '-o', out(name), ...flags).status)).toEqual(
    wrong.map(() => 2),
  )
})

test('caveats are printed, the lossy ones as warnings', () => {
  const { stderr } = sluice(
    'convert',
    fileOf('at,also\n2021-03-04T05:06:07Z,2021-03-04T05:06:07Z\n'),
    '-o',
    out('o.xlsx'),
  )
  expect(stderr).toMatch(/^Warning: at, also: Excel has no time zones.*\nNote: /)
})

test('--nested keeps an XML record’s shape, and --flat spreads any source’s structs', () => {
  const xml = fileOf(
    '<r><p><id>1</id><by><name>x</name></by></p><p><id>2</id><by><name>y</name></by></p></r>',
  )
  expect(text(xml, 'o.jsonl', '--nested')).toContain('{"id":1,"by":{"name":"x"}}')
  expect(text(converted(xml, 'o.orc', '--nested'), 'o.csv', '--flat', '--sort', 'by_name:desc')).toBe(
    'id,by_name\n2,y\n1,x\n',
  )
})

test('--reader-schema reads Avro as another schema', () => {
  const fields = [
    { name: 'b', type: ['null', 'string'] },
    { name: 'c', type: 'int', default: 7 },
  ]
  const schema = fileOf(JSON.stringify({ type: 'record', name: 'Row', fields }), 'new.avsc')
  const avro = converted(fileOf('a,b\n1,x\n'), 'o.avro')
  expect(text(avro, 'o.csv', '--reader-schema', schema)).toBe('b,c\nx,7\n')
  expect(sluice('convert', avro, '-o', out('o.csv'), '--reader-schema', out('none')).status).toBe(2)
})

test('Parquet’s flags reach the files', () => {
  const input = fileOf(`k,v\n${range(6000, (v) => `${v % 2},x`).join('\n')}\n`)
  const flags = '--partition-by k --codec snappy --row-group-rows 2048 --page-size 1k --no-dictionary'.split(
    ' ',
  )
  const script = `g = pq.read_metadata(sys.argv[1]).row_group(0)
print(json.dumps([g.num_rows, g.column(0).compression, g.column(0).has_dictionary_page]))`
  expect(pyarrow(script, join(converted(input, 'parts', ...flags), 'k=1/part-0.parquet'))).toEqual([
    2048,
    'SNAPPY',
    false,
  ])
})

test('--each converts folders and archives file by file, and its status tells how that went', () => {
  const folder = dirname(fileOf('a\n1\n', 'a.csv'))
  writeFileSync(join(folder, 'a.jsonl'), '{"a":2}\n')
  const archive = out('z.zip')
  execFileSync('zip', ['-qj', archive, fileOf('m\n1\n', 'm.csv'), fileOf('n\n1\n', 'n.csv')])
  const output = out('new')
  const each = (...args) =>
    sluice('convert', ...args, '--each', '--format', 'tsv', '--codec', 'gzip', '-o', output)

  expect(each(fileOf('Obj\x01 is all', 'bad.avro'), folder, archive)).toMatchObject({
    status: 4,
    stderr: expect.stringContaining('Converted 4 of 5 files.\nFailed: bad.avro'),
  })
  expect(readdirSync(output)).toEqual(['a.tsv.gz', 'a_2.tsv.gz', 'm.tsv.gz', 'n.tsv.gz'])
  const ragged = fileOf('a,b\n1,2\n3,4\n5,6,7\n')
  expect([each(folder), each(folder, '--force'), each(ragged)].map(({ status }) => status)).toEqual([1, 0, 3])
})

test('compare-formats prints its figures and its method', () => {
  const input = fileOf('name,n\na,1\nb,2\nc,9\n')
  const { status, stdout } = sluice(
    'compare-formats',
    input,
    '--format',
    'orc:zlib,csv',
    '--rows',
    '2',
    '--json',
  )
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      rows: 2,
      average: { column: 'n', value: 1.5 },
      results: [
        { format: 'orc', codec: 'zlib', average: { value: 1.5, reads: 'column' } },
        { format: 'csv', bytes: 15, average: { value: 1.5, reads: 'file' } },
      ],
    },
  ])
  expect(sluice('compare-formats', input, '--format', 'avro').stdout).toMatch(
    /^Avro, deflate +\d+ B .*warm cache/ms,
  )
})
