import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { OUTPUT_FORMATS } from '../../src/contract/recipe.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { readFooter } from '../../src/engine/formats/parquet/footer.ts'
import { pagesOf } from '../../src/engine/formats/parquet/read-pages.ts'
import { SeekableFile } from '../../src/engine/bytes/seekable.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { database, failureOf, fileOf, newFolder, pyarrow, range, readSources } from './helpers.ts'

function run(path, { format = 'parquet', ...output } = {}, meter = new Meter()) {
  const whole = { path: join(newFolder(), 'out'), format, codec: OUTPUT_FORMATS[format].codecs[0], ...output }
  return convert({ version: 1, sources: [{ path }], read: {}, output: whole }, newFolder(), meter)
}

const lines = (rows) => fileOf(rows.map((row) => JSON.stringify(row)).join('\n'), 'rows.jsonl')
const many = fileOf(`id,kind\n${range(20_000, (id) => `${id},k${id % 7}`).join('\n')}\n`)
const groupsOf = (path) =>
  pyarrow(
    `m = pq.read_metadata(sys.argv[1])
groups = [m.row_group(i) for i in range(m.num_row_groups)]
print(json.dumps([dict(rows=g.num_rows, codec=g.column(1).compression, dictionary=g.column(1).has_dictionary_page,
  ids=[g.column(0).statistics.min, g.column(0).statistics.max]) for g in groups]))
assert pq.read_table(sys.argv[1]).num_rows == m.num_rows`,
    path,
  )

describe('Parquet settings', () => {
  test.each(OUTPUT_FORMATS.parquet.codecs)('the codec %s', async (codec) => {
    const [group] = groupsOf((await run(many, { codec })).path)
    expect(group).toMatchObject({
      codec: codec === 'none' ? 'UNCOMPRESSED' : codec.toUpperCase(),
      dictionary: true,
    })
  })

  test('row groups have the size asked for, or say that it is rounded', async () => {
    const [exact, rounded] = [
      await run(many, { rowGroupRows: 8192 }),
      await run(many, { rowGroupRows: 5000 }),
    ]
    expect(groupsOf(exact.path).map(({ rows }) => rows)).toEqual([8192, 8192, 3616])
    expect(groupsOf(rounded.path).map(({ rows }) => rows)).toEqual([6144, 6144, 6144, 1568])
    expect([exact.caveats, rounded.caveats]).toMatchObject([
      [],
      [{ message: expect.stringContaining('6,144') }],
    ])
  })

  test('dictionaries can be turned off', async () => {
    expect(groupsOf((await run(many, { dictionary: false })).path)).toMatchObject([
      { dictionary: false, codec: 'ZSTD' },
    ])
  })

  test('pages end near the size asked for', async () => {
    // pyarrow does not show pages.
    async function pageCounts(pageBytes) {
      const { path } = await run(many, { pageBytes, codec: 'none' })
      expect(groupsOf(path)).toMatchObject([{ rows: 20_000 }])
      using file = new SeekableFile(path, path)
      const chunk = readFooter(file).row_groups[0].columns[0].meta_data
      const bytes = file.read(Number(chunk.data_page_offset), Number(chunk.total_compressed_size))
      return [...pagesOf(bytes, chunk.codec, { definitions: true })].map(({ count }) => count)
    }
    expect(await pageCounts(undefined)).toEqual([20_000])
    expect(Math.max(...(await pageCounts(8192)))).toBeLessThanOrEqual(1025)
  })

  test('sorting gives row groups that do not overlap', async () => {
    const { path } = await run(many, { rowGroupRows: 8192, sort: [{ column: 'id', descending: true }] })
    expect(groupsOf(path).map(({ ids }) => ids)).toEqual([
      [11_808, 19_999],
      [3616, 11_807],
      [0, 3615],
    ])
  })

  test.each([
    [{ format: 'csv', rowGroupRows: 4096 }, 'Parquet only'],
    [{ format: 'orc', codec: 'brotli' }, 'not brotli'],
    [{ rowGroupRows: 0 }, 'from 1 to'],
    [{ keyColumn: 'id' }, 'SequenceFile'],
    [{ sort: [{ column: 'nope' }] }, 'no column nope'],
    [{ partitionBy: ['id', 'kind'] }, 'every column'],
    [{ partitionBy: ['kind', 'kind'] }, 'twice'],
  ])('%j is refused', async (output, words) => {
    expect(await failureOf(run(many, output))).toMatchObject({
      kind: 'usage',
      message: expect.stringContaining(words),
    })
  })
})

describe.each(Object.keys(OUTPUT_FORMATS))('%s', (format) => {
  test('is sorted by value, with missing values last and ties in the source’s order', async () => {
    // The names are those that the queries give the columns, in another order.
    const source = fileOf('c1,c0,file_row_number\n1,9,6\n2,,5\n3,10,4\n4,9,3\n5,100,2\n')
    const { path } = await run(source, { format, sort: [{ column: 'c0', descending: true }] })
    expect((await readSources([{ path }])).column('c1')).toEqual(['5', '3', '1', '4', '2'])
  })

  test('is flattened, and a column that was there keeps its name', async () => {
    const source = lines([
      { a: { b: 1, c: { d: 'x' } }, a_b: 7 },
      { a: null, a_b: 8 },
    ])
    const { path, caveats } = await run(source, { format, flat: true })
    const table = await readSources([{ path }])
    expect(['a_b_2', 'a_c_d', 'a_b'].map(table.column)).toEqual([
      ['1', null],
      ['x', null],
      ['7', '8'],
    ])
    expect(caveats[0]).toMatchObject({ column: 'a', message: expect.stringContaining('a_b_2, a_c_d') })
  })
})

test('a zone is kept unless the rows are rewritten, and then a caveat says so', async () => {
  const source = join(newFolder(), 'zoned.arrow')
  pyarrow(
    `import pyarrow as pa
t = pa.table({'at': pa.array([2, 1], pa.timestamp('ms', 'Asia/Tokyo'))})
with pa.ipc.new_file(sys.argv[1], t.schema) as f: f.write(t)`,
    source,
  )
  const typeOf = ({ path }) =>
    pyarrow(
      `import pyarrow as pa\nprint(json.dumps(str(pa.ipc.open_file(sys.argv[1]).schema[0].type)))`,
      path,
    )
  const [plain, sorted] = [
    await run(source, { format: 'arrow' }),
    await run(source, { format: 'arrow', sort: [{ column: 'at' }] }),
  ]
  expect([typeOf(plain), plain.caveats]).toEqual(['timestamp[ms, tz=Asia/Tokyo]', []])
  expect(typeOf(sorted)).toBe('timestamp[us, tz=UTC]')
  expect(sorted.caveats.map(({ message }) => message).join()).toMatch(/microseconds.*Asia\/Tokyo/)
})

test.each(['jsonl', 'orc'])(
  'a type that only Parquet has goes to %s as text, with a caveat',
  async (format) => {
    const source = join(newFolder(), 'foreign.parquet')
    await database.rows(`COPY (SELECT {a: 1}::VARIANT AS v, INTERVAL 2 DAY AS i, {x: 1} AS s) TO '${source}'`)
    const { path, caveats } = await run(source, { format, flat: true })
    expect((await readSources([{ path }])).cells).toEqual([['{"a":1}', '2 days', '1']])
    expect(
      caveats.filter(({ message }) => message.includes('only in Parquet')).map(({ column }) => column),
    ).toEqual(['v', 'i'])
  },
)

describe('partitioned folders', () => {
  const KEYS = [
    'a',
    'A',
    'a/b',
    '..',
    '../../x',
    '.',
    '50%',
    '%41',
    'two words',
    ' ',
    '',
    null,
    'NULL',
    'null',
    'é',
    'e\u0301',
    'k=v',
    'a\\b',
    'a+b',
    '*',
    'x.',
  ]
  const rows = range(3 * KEYS.length, (id) => ({ id, 'the kéy': KEYS[id % KEYS.length], odd: id % 2 }))
  const filesIn = (path) => readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.parquet'))

  test('odd values stay distinct and inside, and pyarrow and DuckDB read the same rows', async () => {
    const { path, partitions } = await run(lines(rows), { partitionBy: ['the kéy', 'odd'] })
    const files = filesIn(path)
    expect([partitions, new Set(files.map((name) => name.toLowerCase())).size]).toEqual([42, 42])
    expect(
      files.filter((name) => !/^the kéy=([\w.%-]*[\w%-])?\/odd=[01]\/part-0\.parquet$/.test(name)),
    ).toEqual([])
    expect(readdirSync(dirname(path))).toEqual(['out'])
    const script = `import pyarrow.dataset as ds
print(json.dumps(ds.dataset(sys.argv[1], partitioning='hive').to_table().sort_by('id').to_pylist()))`
    expect(pyarrow(script, path)).toEqual(rows)
    expect(
      await database.rows(
        `SELECT id::INT, "the kéy", odd::INT FROM read_parquet('${path}/**/*.parquet') ORDER BY id`,
      ),
    ).toEqual(rows.map(Object.values))
  })

  test('a column’s own name cannot lead out of the folder either', async () => {
    const { path, caveats } = await run(lines([{ '../k': 'x', v: 1 }]), { partitionBy: ['../k'] })
    expect(filesIn(path)).toEqual(['%2E.%2Fk=x/part-0.parquet'])
    expect(caveats[0].message).toContain('%2E.%2Fk')
    expect(pyarrow('print(json.dumps(pq.read_table(sys.argv[1]).to_pylist()))', path)).toEqual([
      { '../k': 'x', v: 1 },
    ])
  })

  test('each file has the settings and the order', async () => {
    const source = fileOf(`id,kind,part\n${range(9000, (id) => `${id},k,${id % 2}`).join('\n')}\n`)
    const settings = {
      codec: 'snappy',
      dictionary: false,
      rowGroupRows: 4096,
      sort: [{ column: 'id', descending: true }],
    }
    const { path } = await run(source, { partitionBy: ['part'], ...settings })
    expect(groupsOf(join(path, 'part=1/part-0.parquet'))).toEqual([
      { rows: 4096, codec: 'SNAPPY', dictionary: false, ids: [809, 8999] },
      { rows: 404, codec: 'SNAPPY', dictionary: false, ids: [1, 807] },
    ])
  })

  test('a table with no rows still has its columns', async () => {
    const { path } = await run(fileOf('a,b\n'), { partitionBy: ['a'] })
    expect(pyarrow('print(json.dumps(pq.read_table(sys.argv[1]).column_names))', path)).toEqual(['a', 'b'])
  })

  test.each([
    ['too many values', many, 'id', '10,000 partitions'],
    ['a long value', lines([{ k: 'x'.repeat(300), v: 1 }]), 'k', 'too long'],
    ['Hive’s marker', lines([{ k: '__HIVE_DEFAULT_PARTITION__', v: 1 }]), 'k', 'missing value'],
    ['a list', lines([{ k: [1], v: 1 }]), 'k', 'nested values'],
  ])('%s is refused, and nothing appears', async (_, source, column, words) => {
    const path = join(newFolder(), 'out')
    expect((await failureOf(run(source, { path, partitionBy: [column] }))).message).toContain(words)
    expect(existsSync(path)).toBe(false)
  })

  test('only an untouched earlier output is replaced, and only when asked', async () => {
    const output = { path: join(newFolder(), 'out'), partitionBy: ['k'] }
    const [first, second] = [fileOf('k,v\nold,1\n'), fileOf('k,v\nnew,1\n')]
    await run(first, output)
    expect((await failureOf(run(second, output))).kind).toBe('exists')
    await run(second, { ...output, replace: true })
    expect(filesIn(output.path)).toEqual(['k=new/part-0.parquet'])

    const link = join(newFolder(), 'link')
    symlinkSync(join(output.path, 'k=new/part-0.parquet'), link)
    expect((await failureOf(run(link, { ...output, replace: true }))).message).toContain('holds the source')

    const notes = join(output.path, 'k=new/notes.txt')
    const meddler = new Meter(() => writeFileSync(notes, 'mine'))
    expect((await failureOf(run(first, { ...output, replace: true }, meddler))).message).toContain(
      'did not write',
    )
    expect(readFileSync(notes, 'utf8')).toBe('mine')

    const other = join(newFolder(), 'other')
    mkdirSync(join(other, 'k=old'), { recursive: true })
    expect((await failureOf(run(first, { ...output, path: other, replace: true }))).message).toContain(
      'did not write',
    )
  })
})
