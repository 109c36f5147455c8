import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { afterAll, describe, expect, test } from 'vitest'
import { applyColumnSpec } from '../../src/engine/catalog/column-spec.ts'
import { probeFiles as probeWithin } from '../../src/engine/catalog/probe.ts'
import { scratchFolder } from '../bytes/fixtures.ts'
import { database, failureOf, fileOf, newFolder, range, readSources } from '../engine/helpers.ts'
import { noSharedData, sharedData } from '../shared-data.ts'

const NONE = { read: {} }
const inputsOf = (...contents) =>
  contents.map((content, index) => ({ path: fileOf(content), name: `f${index}` }))
const probeFiles = (inputs, settings) => probeWithin(inputs, settings, newFolder())
const probe = (...contents) => probeFiles(inputsOf(...contents), NONE)
const kindsOf = ({ columns }) => Object.fromEntries(columns.map(({ name, type }) => [name, type.kind]))
const messagesOf = ({ notices }) => notices.map(({ message }) => message)
const { archive, remove } = scratchFolder()
afterAll(remove)

describe('a probe', () => {
  test('merges the first, the last and some files between', async () => {
    const found = await probe('id,a\n1,NA\n', ...range(7, () => 'id,a\n2,3\n'), gzipSync('b,ID,a\nx,2.5,4\n'))
    expect(found.files).toEqual(['f0', 'f2', 'f4', 'f6', 'f8'])
    expect(kindsOf(found)).toEqual({ id: 'float', a: 'integer', b: 'text' })
  })

  test('passes over empty files, and names a damaged one', async () => {
    const found = await probe('', gzipSync(''), '\n', 'a,b\n1,2\n', gzipSync('a,b\n1,2\n').subarray(0, 15))
    expect([found.files, messagesOf(found)]).toEqual([
      ['f3'],
      [expect.stringMatching(/passed over.*input.txt is damaged/)],
    ])
  })

  test('fails if no file can be read', async () => {
    expect((await failureOf(probe('', ''))).message).toMatch(/empty/)
    expect((await failureOf(probe('%PDF-1.7'))).message).toBe('f0: It is PDF.')
  })

  test('reads XML, and the start of a compressed tar', async () => {
    const xml = await probe('<r><row Id="1" At="2014-09-01"/><row Id="2"/></r>')
    expect([kindsOf(xml), xml.dateColumn]).toEqual([{ Id: 'integer', At: 'date' }, 'At'])
    const { layout } = await probeFiles([{ path: archive('tar czf OUT', { a: 'a,b\n1,2\n' }) }], NONE)
    expect(layout.compression).toEqual(['gzip', 'tar'])
  })

  test('reads on to the end of a long first record', async () => {
    const row = `<row Id="1" Body="${'x'.repeat(400_000)}"/>`
    const found = await probeFiles(inputsOf(`<r>${row}${row}</r>`), { read: { recordPath: 'r/row' } })
    expect(kindsOf(found)).toEqual({ Id: 'integer', Body: 'text' })
  })

  test.each([
    ['2014-09-13T00:00:02', '%Y-%m-%dT%H:%M:%S', null, '2014-09-13 00:00:02'],
    ['13/Sep/2014:00:00:02 +0100', '%d/%b/%Y:%H:%M:%S %z', 'UTC', '2014-09-12 23:00:02+00'],
    ['20140913', '%Y%m%d', null, '2014-09-13'],
    ['20140913_0506', '%Y%m%d_%H%M', null, '2014-09-13 05:06:00'],
    ['1410566400', '%s', 'UTC', '2014-09-13 00:00:00+00'],
    ['13.09.2014 05:06', '%d.%m.%Y %H:%M', null, '2014-09-13 05:06:00'],
    ['9/13/99 5:06 PM', '%m/%d/%y %I:%M %p', null, '1999-09-13 17:06:00'],
    ['Sat Sep 13 05:06:07 UTC 2014', '%a %b %d %H:%M:%S %Z %Y', 'UTC', '2014-09-13 05:06:07+00'],
    ['2014-09-13 05:06:07.25+02:00', '%Y-%m-%d %H:%M:%S.%f%z', 'UTC', '2014-09-13 03:06:07.25+00'],
  ])('finds the format of %s', async (text, dateFormat, timeZone, value) => {
    const inputs = inputsOf(`n,time\n1,${text}\n2,NA\n`)
    const found = await probeFiles(inputs, NONE)
    expect(found).toMatchObject({ dateColumn: 'time', dateFormat, timeZone })
    expect((await readSources(inputs, found.settings.read)).column('time')).toEqual([value, null])
    expect((await probeFiles(inputs, found.settings)).settings).toEqual(found.settings)
  })

  test('takes no number or version for a date without a reason', async () => {
    const found = await probe('account,updateID,version\n20140901,1409529600,1.12.10\n')
    expect([found.dateColumn, found.notices.filter(({ level }) => level === 'warning')]).toEqual([null, []])
  })

  test("the files' dates pick the column, and the order of day and month", async () => {
    const [input] = inputsOf('birthDate,seen\n1980-01-01,01/09/14\n')
    const found = await probeFiles([{ ...input, date: '2014-09-01' }], NONE)
    expect(found).toMatchObject({ dateColumn: 'seen', dateFormat: '%d/%m/%y' })
  })

  test('an order that nothing decides is asked about', async () => {
    const found = await probe('n,day\n1,01/09/14\n')
    expect([found.dateFormat, found.settings.read.columns, found.notices[0].choices.length]).toEqual([
      null,
      {},
      3,
    ])
  })

  test('keeps what the user chose, and tells what does not fit it', async () => {
    const columns = {
      n: { readAs: 'integer' },
      t: { timeZone: 'Asia/Tokyo' },
      x: { leaveOut: true },
    } as const
    const inputs = inputsOf('day,t,n,x\n2014-09-01,13/09/2014 05:00,1,1\n2014-09-01,14/09/2014 05:00,TBD,1\n')
    const found = await probeFiles(inputs, { read: { columns }, dateColumn: 't' })
    expect(found).toMatchObject({ dateColumn: 't', timeZone: 'Asia/Tokyo', settings: { read: { columns } } })
    expect(kindsOf(found)).toEqual({ day: 'date', t: 'instant', n: 'integer', x: 'integer' })
    expect(found.notices[0]).toMatchObject({ column: 'n', examples: ['TBD'] })
  })

  test('once applied, reads later files alike, and lets their types widen', async () => {
    const { settings } = await probe(
      'Report\n\nday;zip;price;weight\n13/09/2014;02134;3;1,5\n14/09/2014;10001;4;2\n',
    )
    const later = await readSources(
      inputsOf('day;zip;price;weight\n01/10/2014;10001;3,25;1,250\n'),
      settings.read,
    )
    expect(later.types).toEqual(['date', 'text', 'float', 'float'])
    expect(later.cells).toEqual([['2014-10-01', '10001', '3.25', '1.25']])
  })

  test('gives the types that Parquet files merge to', async () => {
    const parquet = async (select) => {
      const path = join(newFolder(), 'a.parquet')
      await database.rows(`COPY (SELECT ${select}) TO '${path}'`)
      return { path }
    }
    const inputs = [
      await parquet("1 AS n, '7' AS code, 20140901 AS day, [1] AS list, 1 AS mixed"),
      await parquet("2.5::DOUBLE AS N, '8' AS code, 20140902 AS day, 'x' AS mixed, true AS late"),
    ]
    const found = await probeFiles(inputs, NONE)
    expect(found.columns.map(({ type }) => type)).toEqual(
      (await readSources(inputs)).columns.map(({ type }) => type),
    )
    expect(found.settings).toEqual({
      read: { columns: { day: { dateFormat: '%Y%m%d' } } },
      dateColumn: 'day',
    })
    expect(kindsOf(await probeFiles(inputs, found.settings)).day).toBe('date')
  })

  test.skipIf(noSharedData).each([
    ['essentia/diy_woodworking', /^browse/, 'eventDate'],
    ['essentia/diy_woodworking', /^purchase/, 'purchaseDate'],
    ['airline', /^\d{4}\.csv/, null],
  ])(
    'applied to %s %s, changes no value and hides no notice',
    async (folder, pattern, dateColumn) => {
      const names = readdirSync(sharedData(folder)).filter((name) => pattern.test(name))
      const inputs = names.map((name) => ({ path: sharedData(folder, name) }))
      const found = await probeFiles(inputs, NONE)
      const outcome = async (options) => {
        const { types, cells, notices } = await readSources(inputs, options)
        return JSON.stringify([types, notices, cells])
      }
      expect([found.dateColumn, (await outcome(found.settings.read)) === (await outcome({}))]).toEqual([
        dateColumn,
        true,
      ])
    },
    60_000,
  )
})

describe('a column spec', () => {
  const HEADED = 'eventDate,userID,Unit Price,note\n2014-09-01T00:00:02,1,2,7\n'
  const BARE = '2014-09-01,1,2,7\n2014-09-02,1,3,8\n'
  const apply = async (spec, content = HEADED, settings = NONE) =>
    applyColumnSpec(spec, await probeFiles(inputsOf(content), settings), settings)

  test.each([
    'S:eventDate I:userID f:unit_price X',
    '-d s:EVENTDATE \\\n  ls,trm:userid \\\r\n F:"Unit Price" x:note',
    '"S:eventDate I:userID f:UnitPrice XS,lo:note"',
    "x:note 'f:Unit Price', is:userID",
  ])('%s sets types by name, and leaves the dates alone', async (spec) => {
    expect((await apply(spec)).read).toEqual({
      columns: { userID: { readAs: 'integer' }, 'Unit Price': { readAs: 'float' }, note: { leaveOut: true } },
    })
  })

  test('names the columns of files with no header', async () => {
    const before = { read: { columns: { column_3: { missing: ['3'] } } }, dateColumn: 'column_1' }
    const settings = await apply('S:day X S:price', BARE, before)
    const table = await readSources(inputsOf(BARE), settings.read)
    expect([settings.dateColumn, table.names, table.types, table.column('price')]).toEqual([
      'day',
      ['day', 'price', 'column_4'],
      ['date', 'text', 'integer'],
      ['2', null],
    ])
    expect((await apply('f:price', BARE, settings)).read).toMatchObject({
      names: settings.read.names,
      columns: { price: { readAs: 'float' } },
    })
  })

  test('does not carry a choice for misfits over to another type', async () => {
    const read = { columns: { userID: { readAs: 'float', misfits: 'missing', leaveOut: true } } }
    expect((await apply('I:userID', HEADED, { read })).read.columns).toEqual({
      userID: { readAs: 'integer' },
    })
  })

  test.each([
    ['S:eventDate D:userID', '“D:userID”'],
    ['I:user', '“I:user”'],
    ['i,hex:userID', 'hexadecimal'],
    ['s,trm:note', '“s,trm:note”'],
    ['s,wat:note', 'wat'],
    ["sep:' [' s:note", '“sep: [”'],
    ['I:userID S', '“S”'],
    ['I:userID X', '“X”'],
    ['I:userID f:USERID', '“f:USERID”'],
    ['X X X X', 'every column'],
    [' -d ', 'empty'],
    ['S:a I:b I:c I:d I:e', '“I:e”', BARE],
    ['S:a I:A', '“I:A”', BARE],
  ])('%s is refused', async (spec, part, content = HEADED) => {
    expect(await failureOf(apply(spec, content))).toMatchObject({
      kind: 'usage',
      message: expect.stringContaining(part),
    })
  })
})
