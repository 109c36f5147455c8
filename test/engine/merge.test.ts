import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readFileFacts } from '../../src/engine/ingest/file-facts.ts'
import { threadPool } from '../../src/engine/threads/pool.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { failureOf, newFolder, pyarrow, range, readSources } from './helpers.ts'

/** A folder of feeds, read as a category is. */
class Feed {
  folder = newFolder()
  names = new Set()
  last

  constructor(files = {}) {
    this.write(files)
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.folder, name)
      mkdirSync(dirname(path), { recursive: true })
      if (content === null) rmSync(path, { force: true })
      else
        writeFileSync(path, name.endsWith('.gz') && typeof content === 'string' ? gzipSync(content) : content)
      this.names[content === null ? 'delete' : 'add'](name)
    }
    return this
  }

  get inputs() {
    const dateIn = (name) => /\d{4}(-\d\d-\d\d( \d\d)?)?/.exec(name)?.[0]
    return [...this.names].sort().map((name) => ({ path: join(this.folder, name), name, date: dateIn(name) }))
  }

  merge(options?, tuning?) {
    return readSources(this.inputs, options, tuning)
  }

  async update(options?, tuning?) {
    return (this.last = await this.merge(options, { donors: this.last ? [this.last.folder] : [], ...tuning }))
  }
}

const messages = ({ notices }) => notices.map(({ message }) => message)
const listing = ({ folder }, file) =>
  existsSync(join(folder, file)) ? parse(readFileSync(join(folder, file)), { from: 2 }) : []
async function schemasOf(table) {
  const { files, schemas } = await readFileFacts(table, '')
  return files.map(({ schema }) =>
    schemas[schema].map(({ sourceName, type }) => `${sourceName}:${type.kind}`).join(' '),
  )
}

describe.each([
  ['sharing row groups', {}],
  ['each by itself', { donors: [] }],
  ['in chunks', { chunkBytes: 8 }],
])('files read %s', (_, tuning) => {
  test('merge by name, widen without loss, and keep their own types on record', async () => {
    const table = await new Feed({
      'a.csv': 'id,price,note\n1,9007199254740993,NA\n',
      'b.csv.gz': 'id,price,note\n2,12.5,NA',
      'c.csv': '',
      'd.csv': 'id,price,note\n',
      'e.csv': 'id,price,note\r\nx7,3,hello\r\n',
      'f.tsv': 'NOTE\tID\tday\nbye\t4\t2021-03-04\n',
    }).merge({}, tuning)
    expect(table.names).toEqual(['id', 'price', 'note', 'day'])
    expect(table.cells).toEqual([
      ['1', '9007199254740993.0', 'NA', null],
      ['2', '12.5', 'NA', null],
      ['x7', '3.0', 'hello', null],
      ['4', null, 'bye', '2021-03-04'],
    ])
    expect(await schemasOf(table)).toEqual([
      'id:integer price:integer note:empty',
      'id:integer price:float note:empty',
      '',
      'id:empty price:empty note:empty',
      'id:text price:integer note:text',
      'note:text id:integer day:date',
    ])
    expect(table.columns[0].oddValues).toEqual([{ value: 'x7', file: 'e.csv', line: 2 }])
    expect(table.columns[2].gaps).toEqual([['NA', 2]])
  })

  test('account for each row under its own file and line', async () => {
    const table = await new Feed({
      'a.csv': 'a,b\n1,2\n3,4,5\n6,7\n',
      'b.csv': 'a,b\n8,9\n10,11\n12,"open\n',
      'c.csv': 'a,b\n13,shut"\n14\n15,16\n',
    }).merge({ fileColumn: true }, tuning)
    expect(table.rows).toEqual({ read: 9, kept: 7, setAside: 2 })
    expect(table.column('source_file').join('')).toBe(
      'a.csv'.repeat(2) + 'b.csv'.repeat(2) + 'c.csv'.repeat(3),
    )
    expect(listing(table, 'rejects.csv').map(([file, line, , text]) => [file, line, text])).toEqual([
      ['a.csv', '3', '3,4,5'],
      ['b.csv', '4', '12,"open'],
    ])
    expect(listing(table, 'padded.csv')).toEqual([['c.csv', '3', '1', '14']])
    const { files } = await readFileFacts(table, '')
    expect(files.map(({ kept, setAside, padded }) => [kept, setAside, padded])).toEqual([
      [2, 1, 0],
      [2, 1, 0],
      [3, 0, 1],
    ])
  })

  test('a header that looks like data in one file is not repeated', async () => {
    const table = await new Feed({
      'a.csv': 'name,city,10\n7,8,5\n1,2,3\n',
      'b.csv': 'name,city,10\nBo,Rome,6\n',
      'c.csv': 'name,city,10\n',
    }).merge({}, tuning)
    expect(table.column('name')).toEqual(['7', '1', 'Bo'])
  })

  test('files that were joined end to end lose only their repeated headers', async () => {
    const day = (first) => `id,price\n${range(300, (row) => `${first + row},5\n`).join('')}`
    const table = await new Feed({ 'a.csv': day(0) + day(300), 'b.csv': day(600) }).merge({}, tuning)
    expect(table.column('id')).toEqual(range(900, String))
    expect(table.notices).toEqual([
      { level: 'warning', message: 'Skipped 1 repeat of the header.', examples: ['a.csv, line 302'] },
    ])
  })

  test('a renamed column and a second decimal mark are pointed out, with no harmful fix', async () => {
    const { notices } = await new Feed({
      'a.csv': 'n;v\n1234.5;1\n2.5;2\n',
      'b.csv': 'n;val\n2234,5;3\n',
    }).merge({}, tuning)
    expect(notices).toMatchObject([
      { examples: ['v: in 1 of 2 files', 'val: in 1 of 2 files'] },
      {
        message: expect.stringContaining('a dot is the decimal mark in some values'),
        examples: ['2234,5'],
        choices: [],
      },
    ])
  })

  test('take one code page, and leave Unicode files as they are', async () => {
    const feed = new Feed({
      'a.csv': Buffer.from('n,w\n1,Le café était très fermé à côté de la fenêtre\n', 'latin1'),
      'b.csv': Buffer.from('n,w\n2,\xa3\xe8\n', 'latin1'),
      'c.csv': 'n,w\n3,żółć\n',
      'd.csv': Buffer.from('\ufeffn,w\n4,日本\n', 'utf16le'),
    })
    const guessed = await feed.merge({}, tuning)
    expect(guessed.column('w').slice(1)).toEqual(['£è', 'żółć', '日本'])
    expect(messages(guessed)).toEqual([
      expect.stringMatching(/^a.csv and 1 other file: The text is not UTF-8/),
    ])
    const chosen = await feed.merge({ encoding: 'windows-1250' }, tuning)
    expect(chosen.column('w').slice(1)).toEqual(['Łč', 'żółć', '日本'])
  })

  test('a damaged file is named', async () => {
    const packed = gzipSync('a,b\n3,4\n')
    for (const damaged of [packed.subarray(0, -6), Buffer.concat([packed, Buffer.from('more')])]) {
      const failure = await failureOf(new Feed({ 'a.gz': 'a,b\n1,2\n', 'b.gz': damaged }).merge({}, tuning))
      expect(failure).toMatchObject({ kind: 'damaged', message: expect.stringContaining('b.gz') })
    }
  })
})

test('files of several folders go by their paths, and any codec', async () => {
  const feed = new Feed({
    'x/log.csv': 'n\n1\n',
    'y/log.csv': 'n\n2\n',
    'y/z.bz2': execFileSync('bzip2', { input: 'n\n3\n' }),
  })
  const table = await readSources(
    feed.inputs.map(({ path }) => ({ path })),
    { fileColumn: true },
  )
  expect(table.cells).toEqual([
    ['1', 'x/log.csv'],
    ['2', 'y/log.csv'],
    ['3', 'y/z.bz2'],
  ])
})

test('the added columns are read by pyarrow, and give way to the files’ own names', async () => {
  const feed = new Feed({
    '2014-09-01.csv': 'file_date\n1\n2\n',
    '2014-09-02 05.csv': 'file_date\n3\n',
    'undated.csv': 'file_date\n4\n',
  })
  const { path } = await feed.merge({ fileColumn: true, fileDateColumn: true })
  expect(pyarrow('print(json.dumps(pq.read_table(sys.argv[1]).to_pydict(), default=str))', path)).toEqual({
    file_date: [1, 2, 3, 4],
    source_file: ['2014-09-01.csv', '2014-09-01.csv', '2014-09-02 05.csv', 'undated.csv'],
    file_date_2: ['2014-09-01 00:00:00', '2014-09-01 00:00:00', '2014-09-02 05:00:00', null],
  })
  const yearly = await new Feed({ '1987.csv': 'n\n1\n' }).merge({ fileDateColumn: true })
  expect([yearly.types, yearly.cells]).toEqual([['integer', 'date'], [['1', '1987-01-01']]])
})

test('files that no catalog has dated get the dates in their names', async () => {
  const read = (files) =>
    readSources(
      new Feed(files).inputs.map(({ path }) => ({ path })),
      { fileDateColumn: true },
    )
  expect(
    (await read({ 'log_20140301.csv': 'n\n1\n', 'log_20140302.csv': 'n\n2\n' })).column('file_date'),
  ).toEqual(['2014-03-01', '2014-03-02'])
  expect((await failureOf(read({ 'log.csv': 'n\n1\n' }))).message).toContain('No date was found')
})

test('a column that is left out leaves no trace in the file', async () => {
  const table = await new Feed({ 'a.csv': 'n,pin\n1,qzxw\n' }).merge({ columns: { pin: { leaveOut: true } } })
  expect(table.names).toEqual(['n'])
  expect(readFileSync(table.path).includes('qzxw')).toBe(false)
  expect(messages(table)).toEqual(['pin is left out, as you chose.'])
})

test('thousands of small files share row groups, on threads', async () => {
  const feed = new Feed(
    Object.fromEntries(
      range(1500, (day) => [
        `f${String(day).padStart(5, 'x')}.gz`,
        day === 1400 ? 'N,late\n0.5,x\n' : `n\n${day}\n${day}\n`,
      ]),
    ),
  )
  const pool = threadPool(2)
  const table = await feed.update({ fileColumn: true }, { pool }).finally(() => pool.close())
  const expected = feed.inputs.flatMap(({ name }) => {
    const day = Number(/\d+/.exec(name)[0])
    return day === 1400 ? [['0.5', 'x', name]] : range(2, () => [`${day}.0`, null, name])
  })
  expect(table.cells).toEqual(expected)
  expect(pyarrow('print(pq.ParquetFile(sys.argv[1]).num_row_groups)', table.path)).toBeLessThan(20)
})

describe('bringing a table up to date', () => {
  const days = {
    'd1.csv': 'id,price\n1,5\n',
    'd2.csv': 'id,price\n2,6\n3,7,8\n',
    'd3.csv': 'id,price\n4,9\n',
  }

  async function updated(change, options?) {
    const feed = new Feed(days)
    await feed.update()
    let rowsRead = 0
    const meter = { advance: (_stage, _fraction, _bytes, rows) => (rowsRead += rows), restart() {} }
    return { ...(await feed.write(change).update(options, { meter })), rowsRead }
  }

  test('reads only new and changed files', async () => {
    const table = await updated({
      'd1.csv': 'id,price\n1,50\n',
      'd3.csv': null,
      'd4.csv': 'id,price,more\n5,1,x\n',
    })
    expect(table.cells).toEqual([
      ['1', '50', null],
      ['2', '6', null],
      ['5', '1', 'x'],
    ])
    expect(table.rowsRead).toBe(2)
    expect(messages(table)).toEqual([
      'Read 1 new file and 1 changed file. The rows of 1 file were stored already.',
      'Some files lack 1 column of the table, so their rows have missing values there.',
    ])
    expect(listing(table, 'rejects.csv')).toEqual([['d2.csv', '3', expect.any(String), '3,7,8']])
  })

  test('reads earlier files again when a new one widens a column, and says so', async () => {
    const table = await updated({ 'd4.csv': 'id,price\n5,1.5\n' })
    expect(table.column('price')).toEqual(['5.0', '6.0', '9.0', '1.5'])
    expect(messages(table)).toEqual([
      'price changed from integer to float, so 3 earlier files were read again.',
      'Read 1 new file and 3 unchanged files.',
    ])
  })

  test('adds the column of files with no reading, and reads all for other options', async () => {
    expect(await updated({}, { fileColumn: true })).toMatchObject({
      rowsRead: 0,
      names: ['id', 'price', 'source_file'],
    })
    expect(await updated({}, { columns: { id: { readAs: 'text' } } })).toMatchObject({
      rowsRead: 3,
      types: ['text', 'integer'],
    })
  })

  test('names the file of a misfit', async () => {
    const feed = new Feed(days)
    const options = { columns: { id: { readAs: 'integer' } } }
    await feed.update(options)
    const { misfits } = await failureOf(feed.write({ 'd4.csv': 'id,price\n5,1\nTBD,2\n' }).update(options))
    expect(misfits).toEqual([
      { column: 'id', count: 1, examples: [{ value: 'TBD', file: 'd4.csv', line: 3 }] },
    ])
  })

  test('works for XML', async () => {
    const feed = new Feed({
      'a.xml': '<r><e><n>1</n></e><e><n>2</n></e></r>',
      'b.xml': '<r><e><n>3</n></e></r>',
    })
    await feed.update()
    const table = await feed.write({ 'c.xml': '<r><e><n>4</n><n>5</n></e><e><m>x</m></e></r>' }).update()
    expect(table.cells).toEqual([
      ['[1]', null],
      ['[2]', null],
      ['[3]', null],
      ['[4,5]', null],
      [null, 'x'],
    ])
  })

  test('a spoilt manifest only means that the files are read', async () => {
    const feed = new Feed(days)
    writeFileSync(join((await feed.update()).folder, 'lots.bin'), 'not a manifest')
    expect((await feed.update()).column('id')).toEqual(['1', '2', '4'])
  })

  test('so does an earlier table that is removed meanwhile', async () => {
    const feed = new Feed(days)
    const { folder } = await feed.update()
    const onPreview = () => rmSync(folder, { recursive: true, force: true })
    expect((await feed.update({}, { onPreview })).column('id')).toEqual(['1', '2', '4'])
  })

  test('gives what a fresh merge gives, after any changes', async () => {
    const values = fc.constantFrom(
      ['1', '22', 'NA'],
      ['1.5', '3', ''],
      ['x', 'NA', '""'],
      ['NA'],
      ['2021-03-04'],
      ['2021-03-04 05:06', '2021-03-05'],
      ['03/04/2021'],
      ['25/04/2021'],
      ['12345678901234567891'],
      ['7', 'TBD'],
    )
    const file = fc
      .tuple(
        fc.shuffledSubarray(['a', 'b', 'c'], { minLength: 2 }),
        fc.array(values, { minLength: 3, maxLength: 3 }),
        fc.array(fc.nat(9), { maxLength: 5 }),
      )
      .map(([names, pools, rows]) => {
        const line = (pick) =>
          [
            'r',
            ...names.map((_, at) => pools[at][pick % pools[at].length]),
            ...(pick === 9 ? ['extra'] : []),
          ].slice(0, pick === 8 ? -1 : 9)
        return [['k', ...names], ['r', ...names.map(() => '')], ...rows.map(line)].join('\n')
      })
    const change = fc.dictionary(
      fc.constantFrom('1.csv', '2.gz', '3.csv', '4.csv'),
      fc.option(file, { freq: 3 }),
      { minKeys: 1 },
    )
    const outcome = async (table) => ({
      cells: table.cells,
      columns: table.columns.map(({ name, type, gaps }) => [name, type, new Map(gaps)]),
      rows: table.rows,
      schemas: await schemasOf(table),
      listings: ['rejects.csv', 'padded.csv'].map((name) => listing(table, name)),
    })
    await fc.assert(
      fc.asyncProperty(
        fc.array(change, { minLength: 2, maxLength: 4 }),
        fc.constantFrom(undefined, 30),
        async (changes, chunkBytes) => {
          const feed = new Feed()
          const options = { fileColumn: true, headerRows: 1 }
          for (const files of changes) {
            if (feed.write(files).names.size === 0) continue
            expect(await outcome(await feed.update(options, { chunkBytes }))).toEqual(
              await outcome(await feed.merge(options)),
            )
          }
        },
      ),
      { seed: 4, numRuns: 80 },
    )
  })
})

describe('Parquet files', () => {
  function parquetFeed(tables) {
    const feed = new Feed()
    const writes = Object.entries(tables).map(([name, table]) => {
      feed.names.add(name)
      return `pq.write_table(pa.table(${table}), sys.argv[1] + '/${name}')`
    })
    pyarrow(
      `import pyarrow as pa, datetime as dt\nfrom decimal import Decimal\n${writes.join('\n')}\nprint(0)`,
      feed.folder,
    )
    return feed
  }

  test('merge by name, in types that keep every value', async () => {
    const table = await parquetFeed({
      '2001.parquet': `{'n': pa.array([9007199254740993]), 'i': pa.array([1], pa.int8()), 'd': [Decimal('1.25')], 't': [7], 's': [{'a': 1}], 'w': [dt.date(2001, 2, 3)], 'e': [None]}`,
      '2002.parquet': `{'N': [12.5], 'i': pa.array([2**64 - 1], pa.uint64()), 'd': [Decimal('300.5')], 't': ['007'], 's': [{'b': 'x', 'a': 2}], 'w': [dt.datetime(2002, 3, 4, 5)], 'e': [True]}`,
    })
      .write({ '2003.parquet': '' })
      .merge({ fileColumn: true, fileDateColumn: true })
    expect(table.cells).toEqual([
      [
        '9007199254740993.0',
        '1',
        '1.25',
        '7',
        '{"a":1,"b":null}',
        '2001-02-03 00:00:00',
        null,
        '2001.parquet',
        '2001-01-01',
      ],
      [
        '12.5',
        '18446744073709551615',
        '300.50',
        '007',
        '{"a":2,"b":"x"}',
        '2002-03-04 05:00:00',
        'true',
        '2002.parquet',
        '2002-01-01',
      ],
    ])
    expect((await schemasOf(table)).map((schema) => schema.split(' ')[0])).toEqual([
      'n:integer',
      'n:float',
      '',
    ])
  })

  test('count the rows that an override sets aside under their files', async () => {
    const table = await parquetFeed({
      'a.parquet': `{'n': ['1', 'x'], 'pin': [1, 2]}`,
      'b.parquet': `{'n': ['y', 'z', '2'], 'pin': [3, 4, 5]}`,
    }).merge({
      columns: { n: { readAs: 'integer', misfits: 'set-aside' }, pin: { leaveOut: true } },
    })
    expect(table.cells).toEqual([['1'], ['2']])
    expect((await readFileFacts(table, '')).files).toMatchObject([
      { kept: 1, setAside: 1 },
      { kept: 1, setAside: 2 },
    ])
  })
})

test.skipIf(noSharedData)('the airline years merge with nothing lost', async () => {
  const paths = [1987, 2001, 2008].map((year) => sharedData(`airline/${year}.csv`))
  const table = await readSources(
    paths.map((path) => ({ path })),
    { encoding: 'windows-1252' },
  )
  const typeOf = (name) => table.types[table.names.indexOf(name)]
  expect(['AirTime', 'WeatherDelay'].map(typeOf)).toEqual(['integer', 'integer'])
  const rows = paths.flatMap((path) =>
    parse(new TextDecoder('windows-1252').decode(readFileSync(path)), { from: 2 }),
  )
  const isMissing = (field, column) => field === '' || (field === 'NA' && table.types[column] !== 'text')
  expect(table.cells).toEqual(
    rows.map((row) => row.map((field, column) => (isMissing(field, column) ? null : field))),
  )
})
