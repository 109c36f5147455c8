import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { database, failureOf, fileOf, newFolder, pyarrow, range, read, readSources } from './helpers.ts'

const CSV = `id,big,"a ""b""; c",when,day,f,none
9007199254740993,12345678901234567891,"=1+1,\n\t'x'",2021-03-04T05:06:07.5+01:00,2021-03-04,NaN,NA
-2,1,"",2021-03-04T00:00:00Z,,0.1,
3,,,,,,
`

function run(paths, output, more = {}, meter = new Meter()) {
  const recipe = {
    version: 1,
    sources: paths.map((path) => ({ path })),
    read: {},
    output: { path: join(newFolder(), 'out'), codec: 'none', ...output },
    ...more,
  }
  return convert(recipe, newFolder(), meter)
}

test.each(
  ['parquet', 'csv', 'tsv'].flatMap((format) => ['none', 'gzip', 'zstd'].map((codec) => [format, codec])),
)('%s with %s is lossless', async (format, codec) => {
  const { path, rows } = await run([fileOf(CSV)], { format, codec })
  const [original, again] = [await read(CSV), await readSources([{ path }])]
  expect([again.names, again.cells, again.types.slice(0, -1)]).toEqual([
    original.names,
    original.cells,
    original.types.slice(0, -1),
  ])
  expect(again.layout.compression).toEqual(codec === 'none' ? [] : [codec])
  expect(rows).toEqual({ read: 3, kept: 3, setAside: 0 })
})

test.each([
  ['json', 'gzip'],
  ['jsonl', 'zstd'],
])('%s is valid, and keeps every digit', async (format, codec) => {
  const { path } = await run([fileOf(CSV)], { format, codec })
  const text = execFileSync(codec, ['-dc'], { input: readFileSync(path), encoding: 'utf8' })
  const exact = (_, value, { source }) => (typeof value === 'number' ? `#${source}` : value)
  const rows =
    format === 'json'
      ? JSON.parse(text, exact)
      : text
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line, exact))
  expect(rows.slice(0, 2)).toEqual([
    {
      id: '#9007199254740993',
      big: '#12345678901234567891',
      'a "b"; c': "=1+1,\n\t'x'",
      when: '2021-03-04T04:06:07.5Z',
      day: '2021-03-04',
      f: 'NaN',
      none: null,
    },
    { id: '#-2', big: '#1', 'a "b"; c': '', when: '2021-03-04T00:00:00Z', day: null, f: '#0.1', none: null },
  ])
})

test('lists stay lists in JSON, and are JSON in CSV', async () => {
  const xml = fileOf('<d><r><a>1.5</a><a>2</a></r><r><a>3</a></r></d>')
  expect(readFileSync((await run([xml], { format: 'jsonl' })).path, 'utf8')).toBe(
    '{"a":[1.5,2.0]}\n{"a":[3.0]}\n',
  )
  expect(parse(readFileSync((await run([xml], { format: 'csv' })).path))).toEqual([
    ['a'],
    ['[1.5,2.0]'],
    ['[3.0]'],
  ])
})

test('CSV for spreadsheets neutralises formulas in text and names, but not negative numbers', async () => {
  const { path } = await run([fileOf('=a,n\n=1+1,-1\n@x,2\n-y,3\nz=,4\n')], {
    format: 'csv',
    forSpreadsheets: true,
  })
  expect(readFileSync(path, 'utf8')).toBe(`\ufeff'=a,n\n'=1+1,-1\n'@x,2\n'-y,3\nz=,4\n`)
})

test('chosen columns of every kind keep their values and statistics', async () => {
  const rows = range(
    40,
    (row) =>
      `<r><x>${row}</x><d>-${10n ** 25n + BigInt(row)}</d><l>a</l><l>${row}b</l><t>2021-03-04T05:06:07.000001Z</t><e/>${row > 30 ? '<b>true</b>' : ''}</r>`,
  )
  const source = fileOf(`<root>${rows.join('')}</root>`)
  const table = await readSources([{ path: source }], {}, { chunkBytes: 500 })
  const names = ['b', 't', 'l', 'd', 'e']
  const columns = names.map((sourceName) => ({ sourceName, name: `é ${sourceName}` }))
  const output = { path: join(newFolder(), 'out'), format: 'parquet', codec: 'zstd' }
  await convert(
    { version: 1, sources: [{ path: source }], read: {}, columns, output },
    newFolder(),
    new Meter(),
    table,
  )
  const again = await readSources([{ path: output.path }])
  expect(columns.map(({ name }) => again.column(name))).toEqual(names.map(table.column))
  const statistics = (path, name) =>
    database.rows(
      `SELECT stats_min_value, stats_max_value FROM parquet_metadata('${path}') WHERE path_in_schema = '${name}'`,
    )
  expect(await statistics(output.path, 'é d')).toEqual(await statistics(table.path, 'd'))
  expect(
    pyarrow("print(json.dumps(pq.read_table(sys.argv[1])['é l'].to_pylist()[39]))", output.path),
  ).toEqual(['a', '39b'])
})

test.each(['zstd', 'none'])(
  'chosen columns are written in their order under their names, and rows keep theirs (%s)',
  async (codec) => {
    const csv = `n,t\n${range(600_000, (row) => `${row},${'x'.repeat(row % 200)}y\n`).join('')}`
    const { path } = await run(
      [fileOf(csv)],
      { format: 'parquet', codec },
      {
        columns: [
          { sourceName: 't', name: "it's" },
          { sourceName: 'n', name: 'n' },
        ],
      },
    )
    const facts = pyarrow(
      "t = pq.read_table(sys.argv[1])\nprint(json.dumps([t.column_names, t['n'].to_pylist() == list(range(600000))]))",
      path,
    )
    expect(facts).toEqual([["it's", 'n'], true])
  },
)

test.each(['csv', 'json'])('%s of many slices keeps its rows in order', async (format) => {
  const rows = range(900_000, (row) => ({ n: row, a: row % 3, b: 1, c: 2, t: row % 1000 ? 'x' : ' "\0\r\n' }))
  const csv = `n,a,b,c,t\n${rows.map(({ n, a, t }) => `${n},${a},1,2,${t === 'x' ? t : '" ""\0\r\n"'}\n`).join('')}`
  const written = readFileSync((await run([fileOf(csv)], { format })).path, 'utf8')
  expect(
    format === 'csv' ? written === csv : JSON.stringify(JSON.parse(written)) === JSON.stringify(rows),
  ).toBe(true)
})

test('a table with no rows is still a whole file', async () => {
  const texts = await Promise.all(
    ['csv', 'json', 'jsonl'].map(async (format) =>
      readFileSync((await run([fileOf('a,b\n')], { format })).path, 'utf8'),
    ),
  )
  expect(texts).toEqual(['a,b\n', '[\n]\n', ''])
})

test('Parquet files merge by name, and keep every digit', async () => {
  const [first, second, third] = await Promise.all(
    ['a,b\n9007199254740993,x\n', 'c,a\ntrue,2\n', 'a,b\n1.5,y\n'].map(async (csv) => (await read(csv)).path),
  )
  expect(readFileSync((await run([first, second], { format: 'csv' })).path, 'utf8')).toBe(
    'a,b,c\n9007199254740993,x,\n2,,true\n',
  )
  expect(readFileSync((await run([first, third], { format: 'csv' })).path, 'utf8')).toBe(
    'a,b\n9007199254740993.0,x\n1.5,y\n',
  )
})

test('a Parquet merge takes an empty column, and lists what each file set aside', async () => {
  const paths = await Promise.all(
    ['a,b\n1,\n', 'a,b\nx,u\n2,v\n', 'a,b\ny,w\n'].map(async (csv) => (await read(csv)).path),
  )
  const { path, rejectsPath } = await run(
    paths,
    { format: 'csv' },
    { read: { columns: { a: { readAs: 'integer', misfits: 'set-aside' } } } },
  )
  expect(readFileSync(path, 'utf8')).toBe('a,b\n1,\n2,v\n')
  expect(parse(readFileSync(rejectsPath), { columns: true }).map(({ file, line }) => [file, line])).toEqual(
    paths.slice(1).map((path) => [relative(dirname(dirname(path)), path), '1']),
  )
})

test('floats within nested values are JSON too, and a marker changes no other text', async () => {
  const source = join(newFolder(), 'in.parquet')
  await database.rows(
    `COPY (SELECT {'a b': 'nan'::DOUBLE, 'm': MAP {'k': [1.1::FLOAT]}} AS s, 'x' || chr(10) || 'y' AS t) TO '${source}'`,
  )
  const { path } = await run([source], { format: 'jsonl' }, { read: { columns: { t: { missing: ['-'] } } } })
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ s: { 'a b': 'NaN', m: { k: [1.1] } }, t: 'x\ny' })
})

test('a decimal with no whole digits is still JSON', async () => {
  const source = join(newFolder(), 'in.parquet')
  await database.rows(`COPY (SELECT -0.5::DECIMAL(2,2) AS a, 0.5::DECIMAL(38,38) AS b) TO '${source}'`)
  expect(JSON.parse(readFileSync((await run([source], { format: 'jsonl' })).path, 'utf8'))).toEqual({
    a: -0.5,
    b: 0.5,
  })
})

test('rows set aside are listed beside the output, and a stale list goes with the output it belonged to', async () => {
  const { path, rows, rejectsPath } = await run([fileOf('a,b\n1,2\n3,4,5\n')], { format: 'csv' })
  expect([rows, rejectsPath]).toEqual([{ read: 2, kept: 1, setAside: 1 }, `${path}.rejects.csv`])
  expect(readFileSync(rejectsPath, 'utf8')).toContain('"3,4,5"')
  await run([fileOf('a,b\n1,2\n')], { path, format: 'csv', replace: true })
  expect(readdirSync(dirname(path))).toEqual(['out'])
})

test('a file is never replaced unasked, even one that appears during the work', async () => {
  const path = join(newFolder(), 'out')
  const meter = new Meter(() => writeFileSync(path, 'mine'))
  expect((await failureOf(run([fileOf('a,b\n1,2\n3,4,5\n')], { path, format: 'csv' }, {}, meter))).kind).toBe(
    'exists',
  )
  expect([readFileSync(path, 'utf8'), readdirSync(dirname(path))]).toEqual(['mine', ['out']])
})

test('the source is never replaced, by any name', async () => {
  const [source, link] = [fileOf(CSV), join(newFolder(), 'link')]
  symlinkSync(dirname(source), link)
  expect(
    (await failureOf(run([source], { path: join(link, 'input.txt'), format: 'csv', replace: true }))).message,
  ).toContain('is the source')
  expect(readFileSync(source, 'utf8')).toBe(CSV)
})

test('a source that changes while it is read gives no output', async () => {
  const [source, path] = [fileOf(CSV), join(newFolder(), 'out')]
  const meter = new Meter(() => writeFileSync(source, `${CSV}4,,,,,,\n`))
  expect((await failureOf(run([source], { path, format: 'csv' }, {}, meter))).kind).toBe('changed')
  expect(existsSync(path)).toBe(false)
})
