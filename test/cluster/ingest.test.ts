import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { packed, unpacked } from '../../src/engine/cluster/ingest/wire.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { parquetOf } from '../../src/engine/ingest/table.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { database, failureOf, newFolder, range } from '../engine/helpers.ts'
import { accessOf, executorsHere, expectSameTable, leftIn, readHere, readThere } from './executors.ts'

function filesOf(contents, ending = 'txt') {
  const folder = newFolder()
  return contents.map((content, place) => {
    const path = join(folder, `2020-01-${String(place + 1).padStart(2, '0')}.${ending}`)
    writeFileSync(path, content)
    return { path }
  })
}

/** Gives the table, and each round's task with how many of them ran. */
async function agreed(sources, options = {}, executors = {}) {
  const [access, log] = [accessOf(), []]
  const there = await readThere(access, executorsHere({ ...executors, log }), sources, options)
  await expectSameTable(there, await readHere(sources, options))
  expect(leftIn(access.cluster.storage)).toEqual([`tables/${there.onCluster.folder.split('/').at(-1)}`])
  return { ...there, rounds: log.slice(1).map((round) => round.join(' ')) }
}

const latin = (text) => Buffer.from(text, 'latin1')
const cyrillic = Buffer.from(
  range(40, () => [0xcf, 0xf0, 0xe8, 0xe2, 0xe5, 0xf2, 0x20, 0xec, 0xe8, 0xf0, 0x2c, 0x31, 0x0a]).flat(),
)
const rows = (...lines) => `<rows>${lines.map((line) => `<row>${line}</row>`).join('\n')}</rows>`

describe('text on executors comes out as on the desktop', () => {
  test.each([
    ['widening', ['a,b\n1,007\n2,3\n', 'a,b\n1.50,4\n', 'a,b\n12345678901234567891,TBD\n']],
    ['missing markers', ['a,b\nNA,NA\n', 'a,b\n1,Namibia\n', 'a,b\nNULL,\n']],
    ['the order of dates', ['d,n\n03/04/2021,1\n', 'd,n\n25/12/2021,2\n', 'd,n\n01/02/2021,3\n']],
    ['decimal marks', ['a;b\n1.234;x\n', 'a;b\n1.234,5;y\n']],
    ['columns that come and go', ['a,b\n1,2\n', 'c,a\nx,3\n', 'b\n4\n']],
    ['empty and header-only files', ['', '\n', 'a,b\n', 'a,b\n1,2\n', '', 'a,b\n3,x\n']],
    ['no rows at all', ['a,b\n', 'a,b\n']],
    ['a header like data', ['2019,name\nx,y\n1,2\n', '2019,name\n3,4\n']],
    ['rows set aside and short rows', ['a,b\n1,2\n3,4,5\n6\n7,8\n', 'a,b\n1,2\n', 'a,b\n9\n"x,1,2\n']],
    ['packed files', ['a\tb\n1\t2\n', gzipSync('a\tb\nx\t3\n')]],
    ['UTF-16 among UTF-8', ['a,b\né,1\n', Buffer.from('\ufeffa,b\nü,2\n', 'utf16le')]],
    ['an element that repeats later', [rows('<t>1</t>', '<t>2</t>'), rows('<t>3</t><t>x</t>', '<u>1</u>')]],
    [
      'JSON shapes',
      ['{"a":{"x":1}}\n{"b":[]}\n', '{"a":{"y":[{"z":true}]},"b":[1.5]}\n{}\n', '{"b":"no"}\n{}'],
    ],
    ['JSON records under a key', ['{"n":1,"data":[{"a":1},{"a":2},{"a":3}]}', '{"n":2,"data":[{"a":"x"}]}']],
  ])('%s', async (_, contents) => {
    const { rounds } = await agreed(filesOf(contents), { fileColumn: true, fileDateColumn: true })
    expect(rounds.filter((round) => round.startsWith('draft'))).toEqual([`draft ${contents.length}`])
  })

  test.each([
    ['a name in another letter case', ['a,b\n1,2\n', 'a,Id\n1,2\n', 'A,b\n3,4\n', 'a,ID\n5,6\n']],
    [
      'one guess at the code page',
      ['a,b\nx,1\n', Buffer.concat([latin('a,b\n'), cyrillic]), latin('a,b\ncafé crème,2\n')],
    ],
    [
      'the record path of an earlier file',
      [
        '<rows/>',
        rows('<a>1</a>', '<a>2</a>'),
        '<rows><row><a>3</a></row><x><b>1</b></x><x><b>2</b></x></rows>',
      ],
    ],
    [
      'a record path that shows late',
      [rows('<a><b>1</b></a><a><b>0</b></a>'), rows('<a><b>2</b></a>', '<a><b>3</b></a>')],
    ],
  ])('only the file that disagrees is read again: %s', async (_, contents) => {
    const { rounds } = await agreed(filesOf(contents))
    expect(rounds).toEqual([`draft ${contents.length}`, 'draft 1', expect.stringMatching(/^finish/)])
  })

  test.each([
    [{ a: { readAs: 'integer', misfits: 'missing' } }],
    [{ a: { readAs: 'integer', misfits: 'set-aside' }, b: { leaveOut: true } }],
    [{ d: { readAs: 'date', misfits: 'missing' }, a: { missing: ['x'] } }],
  ])('with the options %j', async (columns) => {
    await agreed(filesOf(['a,b,d\n1,2,03/04/2021\nx,3,soon\n', 'a,b,d\n2,4,25/12/2021\ny,5,\n']), { columns })
  })

  test('whatever the files hold, however they are shared out', () => {
    const cell = fc.constantFrom(
      '1',
      '-7',
      '1.5',
      '007',
      'NA',
      '',
      'x',
      'true',
      '2021-03-04',
      '13/04/2021',
      '"a,b"',
    )
    const file = fc
      .shuffledSubarray(['a', 'b', 'c', 'd'], { minLength: 2 })
      .chain((names) =>
        fc
          .array(fc.array(cell, { minLength: names.length, maxLength: names.length }), { maxLength: 4 })
          .map((lines) => [names, ...lines].map((line) => `${line}\n`).join('')),
      )
    return fc.assert(
      fc.asyncProperty(
        fc.array(file, { minLength: 2, maxLength: 7 }),
        fc.constantFrom(1, 2, 8),
        async (contents, cores) => {
          await agreed(filesOf(contents), { headerRows: 1, skipLines: 0 }, { cores })
        },
      ),
      { seed: 8, numRuns: 15 },
    )
  })

  test('the count of gaps does not depend on where chunks end', async () => {
    const sources = filesOf([rows('<a>1</a><b>2</b>', ...range(300, () => '<a>1</a>'))])
    const { columns } = await readHere(sources, {}, { chunkBytes: 500 })
    expect(columns[1].gaps).toEqual([['', 300]])
  })

  test('a task that runs twice leaves one part', async () => {
    const { onCluster } = await agreed(filesOf(['a,b\n1,2\n3,4,5\n', 'a,b\nx,3\n']), {}, { tries: 2 })
    expect(onCluster.parts.map(({ rows }) => rows)).toEqual([1, 1])
  })

  test('profiles come free, and a lone file takes one task', async () => {
    const many = await agreed(filesOf(['a,b\n1,x\n1,y\n', 'a,b\n2,x\n']))
    expect(many.profiles.get('a')).toMatchObject({ distinct: 2, nulls: 0 })
    expect((await agreed(filesOf(['a,b\n1,2\n3,4,5\n']))).rounds).toEqual(['whole 1'])
  })

  test('the rows are never taken to be here', async () => {
    const table = await agreed(filesOf(['a,b\n1,2\n']))
    expect(() => parquetOf(table)).toThrow('they are on the cluster spark://test@127.0.0.1:1')
  })
})

async function typedFiles(format, ...queries) {
  const folder = newFolder()
  const sources = []
  for (const [place, query] of queries.entries()) {
    const [from, path] = [join(newFolder(), 'from.parquet'), join(folder, `2020-01-0${place + 1}.${format}`)]
    await database.rows(`COPY (${query}) TO '${from}'`)
    const output = { path, format, codec: 'zstd' }
    await convert({ version: 1, sources: [{ path: from }], read: {}, output }, newFolder(), new Meter())
    sources.push({ path })
  }
  return sources
}

describe.each(['parquet', 'avro', 'orc'])('%s on executors comes out as on the desktop', (format) => {
  const first = "SELECT range::INT AS a, {'x': range} AS s, 1::TINYINT AS t FROM range(120)"

  test('when the schema grows', async () => {
    const later = "SELECT 'z' AS b, 2.50 AS A, {'x': 2::BIGINT, 'y': 'w'} AS s"
    const sources = await typedFiles(format, first, `${later} LIMIT 0`, later)
    const { rounds } = await agreed(sources, { fileColumn: true, fileDateColumn: true })
    expect(rounds).toEqual(['transcode 3', 'plan 1', 'cast 2'])
    await agreed(sources.slice(0, 1))
  })

  test('when a type depends on the values', async () => {
    const { notices } = await agreed(await typedFiles(format, first, 'SELECT 0.5::DOUBLE AS a'))
    expect(notices.at(-1).message).toMatch(/^One executor read all the files/)
  })
})

describe('a failure leaves nothing in the storage', () => {
  async function failing(sources, options = {}, beforeRound = undefined) {
    const [access, log] = [accessOf(), []]
    const failure = await failureOf(readThere(access, executorsHere({ log, beforeRound }), sources, options))
    expect(leftIn(access.cluster.storage)).toEqual([])
    return { failure, tasks: log.map(([task]) => task) }
  }

  test.each([
    ['mixed formats', ['a,b\n1,2\n', '{"a":1}\n{"a":2}\n'], {}],
    ['a damaged file', ['a,b\n1,2\n', gzipSync('a,b\n3,4\n'.repeat(99)).subarray(0, 25)], {}],
    ['misfits', ['a,b\n1,2\n', 'a,b\nx,2\n'], { columns: { a: { readAs: 'integer' } } }],
    ['only empty files', ['', '\n'], {}],
  ])('and has the desktop’s words for %s', async (_, contents, options) => {
    const sources = filesOf(contents)
    expect((await failing(sources, options)).failure).toEqual(await failureOf(readHere(sources, options)))
  })

  test('a source that changes between the rounds', async () => {
    const sources = filesOf(['a,b\n1,2\n', 'a,b\n3,4\n'])
    const { failure } = await failing(
      sources,
      {},
      (task) => task === 'finish' && appendFileSync(sources[1].path, '5,6\n'),
    )
    expect(failure).toMatchObject({
      kind: 'changed',
      message: `${sources[1].path} changed while it was read.`,
    })
  })
})

test('whatever a lot holds reaches the other side', () => {
  const value = {
    map: new Map([[1, new Set(['list', 2n ** 70n])]]),
    numbers: [NaN, -Infinity, -0, 0.1],
    bytes: Uint8Array.of(0, 255),
    absent: undefined,
    text: '\ud800\0\t',
    columns: Object.fromEntries([['__proto__', { readAs: 'text' }]]),
  }
  expect(unpacked(packed(value))).toStrictEqual(value)
})
