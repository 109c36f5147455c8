import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { LIMITS } from '../../src/contract/limits.ts'
import { failureOf, fileOf, range, read, readSources } from './helpers.ts'

const CLEAN = 'id,name,price\n1,Zoë,2.5\n2,Bo,\n3,Cy,4\n'
const TABLE = [
  ['1', 'Zoë', '2.5'],
  ['2', 'Bo', null],
  ['3', 'Cy', '4.0'],
]
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le')

test.each(
  Object.entries({
    clean: CLEAN,
    semicolons: CLEAN.replaceAll(',', ';'),
    'semicolons and decimal commas': CLEAN.replaceAll(',', ';').replace('.', ','),
    tabs: CLEAN.replaceAll(',', '\t'),
    pipes: CLEAN.replaceAll(',', '|'),
    'a sep= line': `sep=:\r\n${CLEAN.replaceAll(',', ':')}`,
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    CRCRLF: CLEAN.replaceAll('\n', '\r\r\n'),
    CR: CLEAN.replaceAll('\n', '\r'),
    'no last line end': CLEAN.trim(),
    'every field quoted': CLEAN.replace(/[^,\n]+/g, '"$&"'),
    'single quotes': CLEAN.replace(/[^,\n]+/g, "'$&'"),
    'title rows': `Prices, by name\n\nAs of March,,\n${CLEAN}`.replace(
      'Prices, by name',
      '"Prices, by name"',
    ),
    'labels and values above': `Station:,Oslo\nUnit:,C\n${CLEAN}`,
    'a comment': `# one, two, three\n${CLEAN}`,
    'a title with no delimiter': `Prices\n${CLEAN}`,
    'a space after each delimiter': CLEAN.replace('Zoë', '"Zoë"').replaceAll(',', ', '),
    'a line of spaces': CLEAN.replace('\n2', '\n  \n2'),
    'empty rows': `\n${CLEAN.replace('\n2', '\n\n,,\n2')}\n\n`,
    'trailing empty columns': CLEAN.replaceAll('\n', ',,\n'),
    'a trailing delimiter on the rows alone': CLEAN.replace(/(?<!price)\n/g, ',\n'),
    'a byte-order mark': `\ufeff${CLEAN}`,
    'UTF-16': utf16(CLEAN),
    'big-endian UTF-16': utf16(CLEAN).swap16(),
    'Windows-1252': Buffer.from(CLEAN, 'latin1'),
  }),
)('%s gives the same table', async (_, content) => {
  const table = await read(content)
  expect([table.names, table.cells]).toEqual([['id', 'name', 'price'], TABLE])
  expect(table.rows).toEqual({ read: 3, kept: 3, setAside: 0 })
})

test('skipped lines are shown', async () => {
  const { notices } = await read(`Prices\nAs of March\n${CLEAN}\n`)
  expect(notices.map(({ examples }) => examples)).toEqual([['Prices', 'As of March'], ['line 7']])
})

test.each([
  ['1,2\n3,4\n', ['column_1', 'column_2'], 2],
  ['a,a,,A,a_2\n1,2,3,4,5\n', ['a', 'a_3', 'column_3', 'A_4', 'a_2'], 1],
  [',value\n0,5\n1,6\n', ['column_1', 'value'], 2],
  ['country,2019,2020\nPeru,1,2\n', ['country', '2019', '2020'], 1],
  ['<TICKER>,<DATE>\nX,2020-01-01\n', ['<TICKER>', '<DATE>'], 1],
  ['__proto__,constructor\n1,2\n', ['__proto__', 'constructor'], 1],
  ['name\nSmith, John\nBob\nAl\n', ['name'], 3],
  ['price\n1,5\n2,5\n', ['price'], 2],
  ['a,b\n', ['a', 'b'], 0],
  ['1,Al,?\n2,Bo,30\n', ['column_1', 'column_2', 'column_3'], 2],
  ['10.0.0.1,GET\n10.0.0.2,PUT\n', ['column_1', 'column_2'], 2],
])('the names of %j', async (content, names, rowCount) => {
  const table = await read(content)
  expect([table.names, table.cells.length]).toEqual([names, rowCount])
})

test('a row of units is kept, with an offer to join it to the header', async () => {
  const csv = 'speed,mass\nm/s,kg\n1,2\n3,4\n'
  const kept = await read(csv)
  expect(kept.column('mass')).toEqual(['kg', '2', '4'])
  const joined = await read(csv, kept.notices[0].choices[0].change)
  expect([joined.names, joined.types, joined.notices]).toEqual([
    ['speed m/s', 'mass kg'],
    ['integer', 'integer'],
    [],
  ])
})

test('stray quotes stay in their field', async () => {
  const table = await read(
    'a,b\n5" nail,1\n"He said "hi" to me",2\n"Big" Joe,3\n"6" bolt",4\n"A" and "B",5\n',
  )
  expect(table.column('a')).toEqual(['5" nail', 'He said "hi" to me', '"Big" Joe', '6" bolt', '"A" and "B"'])
})

test.each([undefined, 7])(
  'short rows are padded; long and broken ones are set aside (chunks of %s)',
  async (chunkBytes) => {
    const table = await read('a,b\n1,"x\ny"\n2\n3,x,y\n4,"open\n5,"z"\n6,"open', {}, { chunkBytes })
    expect(table.cells).toEqual([
      ['1', 'x\ny'],
      ['2', null],
      ['5', 'z'],
    ])
    expect(table.rows).toEqual({ read: 6, kept: 3, setAside: 3 })
    expect(table.notices).toMatchObject([
      { message: 'Padded 1 short row with missing values.', examples: ['line 4'] },
    ])
    const listed = parse(readFileSync(join(table.folder, 'rejects.csv')), { columns: true })
    expect(listed.map(({ line, text }) => [line, text])).toEqual([
      ['5', '3,x,y'],
      ['6', '4,"open'],
      ['8', '6,"open'],
    ])
  },
)

test.each([undefined, 9])('unrelated quotes do not silently join rows (chunks of %s)', async (chunkBytes) => {
  const tsv = 'n\ttitle\n1\t"Weird Al\n2\tb\n3\t12"\n4\t"open\n'
  expect((await read(tsv, {}, { chunkBytes })).column('title')).toEqual(['"Weird Al', 'b', '12"', '"open'])
  const csv = tsv.replaceAll('\t', ',')
  const [{ choices }] = (await read(csv, {}, { chunkBytes })).notices
  expect((await read(csv, choices[0].change)).rows.kept).toBe(4)
})

test('every one of very many rows set aside is listed', async () => {
  const table = await read(`a,b\n1,2\n${'3,4,5\n'.repeat(50_000)}6,7\n`, { headerRows: 1 })
  expect([table.rows.setAside, table.cells.at(-1)]).toEqual([50_000, ['6', '7']])
  expect(readFileSync(join(table.folder, 'rejects.csv'), 'utf8').trim().split('\n').at(-1)).toContain(
    ',50002,',
  )
})

test('a header cannot be longer than the file', async () => {
  expect((await failureOf(read('a,b\n1,2\n', { headerRows: 5 }))).kind).toBe('usage')
})

test('an open quote in the header is named by its line', async () => {
  const failure = await failureOf(
    read('Title\n"a,b\n1,"x"\n2,"y"\n', { skipLines: 1, headerRows: 1, quote: '"' }),
  )
  expect(failure.message).toContain('A quoted name in the header, on line 2, is not closed.')
})

test('the warning of a decimal comma shows the late value that has one', async () => {
  const { notices } = await read(
    `a,b\n${range(50)
      .map((row) => `${row},${row}\n`)
      .join('')}50,"1,5"\n`,
  )
  expect(notices).toMatchObject([
    { message: 'b is read as numbers with a decimal comma.', examples: ['1,5'] },
  ])
})

test('two short rows that add up to a whole one stay two rows', async () => {
  const table = await read(`a,b\n${'1,2\n'.repeat(50)}3\n4\n${'5,6\n'.repeat(50)}`)
  expect(table.cells.slice(49, 53)).toEqual([
    ['1', '2'],
    ['3', null],
    ['4', null],
    ['5', '6'],
  ])
})

describe('encodings', () => {
  const ascii = `n,town\n${'1,Paris\n'.repeat(200_000)}`
  const japanese = Buffer.from(
    '93fa967b8cea82cc95b68fcd82c582b7814282b182ea82cd8e8e8cb182cc82bd82df82cc95b68fcd82c582b78142837c',
    'hex',
  )

  test('a first accent after much ASCII brings a notice with the alternatives', async () => {
    const table = await read(
      Buffer.from(`${ascii}2,Orléans est une très belle ville\n`, 'latin1'),
      {},
      { chunkBytes: 200_000 },
    )
    expect(table.cells.at(-1)).toEqual(['2', 'Orléans est une très belle ville'])
    const [{ level, choices }] = table.notices
    expect(level).toBe('warning')
    expect(choices.find(({ change }) => change.encoding === 'windows-1251').preview[0]).toContain('Orlйans')
  })

  test('a late multi-byte encoding is decoded before its bytes are taken for delimiters', async () => {
    const table = await read(
      Buffer.concat([Buffer.from(`${ascii}2,`.replaceAll(',', '|')), japanese]),
      {},
      { chunkBytes: 200_000 },
    )
    expect(table.cells.at(-1)).toEqual(['2', '日本語の文章です。これは試験のための文章です。ポ'])
    expect(table.rows).toEqual({ read: 200_001, kept: 200_001, setAside: 0 })
  })

  test('a chosen encoding brings no notice', async () => {
    const table = await read(Buffer.from('a,b\n1,\x80\x93\n', 'latin1'), { encoding: 'windows-1252' })
    expect([table.cells, table.notices]).toEqual([[['1', '€“']], []])
  })

  test('a damaged row in UTF-8 is set aside, and not patched', async () => {
    const table = await read(
      Buffer.concat([Buffer.from(`a,b\n${'1,żółć\n'.repeat(30)}2,é`), Buffer.from([0xff, 0x0a])]),
    )
    expect(table.rows).toEqual({ read: 31, kept: 30, setAside: 1 })
    expect(table.setAside[0].text).toBe('2,\\xc3\\xa9\\xff')
  })
})

test('several files merge by name, with types decided across them', async () => {
  const files = ['a,b,c\n1,NA,NA\n', '', 'c,a\n', 'c;B;a;d\nx;5;2,5;true\n']
  const table = await readSources(files.map((content) => ({ path: fileOf(content) })))
  expect(table.types).toEqual(['float', 'integer', 'text', 'boolean'])
  expect(table.cells).toEqual([
    ['1.0', null, 'NA', null],
    ['2.5', '5', 'x', 'true'],
  ])
})

test('a 64 MB field is read', async () => {
  const table = await read(`a,b\n1,"${'x\n'.repeat(2 ** 25)}"\n2,y\n`)
  expect(table.column('b').map(({ length }) => length)).toEqual([2 ** 26, 1])
})

test.each([
  [
    'too many columns',
    () => range(LIMITS.columns + 1, (column) => `c${column}`).join(),
    'limit',
    '10,000 columns',
  ],
  [
    'too long a row',
    () => `a,b\n${'1,2\n'.repeat(1e5)}3,"${'x'.repeat(LIMITS.recordBytes + 2 ** 25)}`,
    'limit',
    'line 100,002',
  ],
  ['an empty file', () => '', 'unsupported', 'empty'],
  ['PDF', () => '%PDF-1.7\n', 'unsupported', 'PDF'],
  ['a binary file', () => Buffer.from(range(4000, (index) => (index * 37) % 256)), 'unsupported', 'not text'],
])('%s is refused by name', async (_, content, kind, words) => {
  const failure = await failureOf(read(content()))
  expect(failure).toMatchObject({ kind, message: expect.stringContaining(words) })
  expect(failure.message).toContain('input.txt')
})

test('varied text is the same before and after its column is known to be text, also once it is quoted', async () => {
  const names = range(9000).map((row) => (row % 97 === 0 ? null : ` name ${row} é`.slice(row % 3)))
  const spelled = (name, row) => (name && row > 7000 && row % 500 === 1 ? `"${name}"` : (name ?? ''))
  const csv = `id,name\n${names.map((name, row) => `${row},${spelled(name, row)}\n`).join('')}`
  expect((await read(csv, {}, { chunkBytes: 45_000 })).column('name')).toEqual(names)
})

test('long values that differ in one byte, at any place, are kept apart', async () => {
  const texts = range(30).flatMap((length) =>
    range(length + 1).map((at) => `${'a'.repeat(at)}b`.padEnd(length + 1, 'a')),
  )
  const all = [...texts, ...texts.toReversed()]
  expect((await read(`n,v\n${all.map((text) => `1,${text}\n`).join('')}`)).column('v')).toEqual(all)
})

describe('against csv-parse', () => {
  // Some bytes are one more than a separator, which a search by words can mistake for it.
  const unit = fc.constantFrom(...'ab1 ,;\t"\n\r\0é語😀-<\v\b')
  const fieldOf = (maxLength) =>
    fc.record({ text: fc.string({ unit, maxLength, size: 'max' }), quoted: fc.boolean() })
  const tables = (maxLength, field = fieldOf(12)) =>
    fc.integer({ min: 2, max: 4 }).chain((width) =>
      fc.record({
        rows: fc.array(fc.array(field, { minLength: width, maxLength: width }), {
          minLength: 1,
          maxLength,
          size: 'max',
        }),
        delimiter: fc.constantFrom(',', ';', '\t'),
        lineEnd: fc.constantFrom('\n', '\r\n'),
        last: fc.boolean(),
        plain: fc.boolean(),
      }),
    )

  function write({ rows, delimiter, lineEnd, last, plain }) {
    const names = rows[0].map((_, column) => `c${column}`)
    const spell = ({ text, quoted }) =>
      plain
        ? text.replace(/[,;\t"\n\r]/g, '')
        : quoted || /[,;\t"\n\r]/.test(text)
          ? `"${text.replaceAll('"', '""')}"`
          : text
    const csv =
      [names, ...rows.map((row) => row.map(spell))].map((row) => row.join(delimiter)).join(lineEnd) +
      (last ? lineEnd : '')
    const cast = (value, { quoting }) => (value === '' && !quoting ? null : value)
    const expected = parse(csv, { delimiter, record_delimiter: lineEnd, from: 2, cast }).filter((row) =>
      row.some((value) => value !== null),
    )
    const columns = Object.fromEntries(names.map((name) => [name, { readAs: 'text' }]))
    return { csv, expected, options: { delimiter, quote: '"', headerRows: 1, skipLines: 0, columns } }
  }

  test('at every chunk size', () =>
    fc.assert(
      fc.asyncProperty(tables(4), async (table) => {
        const { csv, expected, options } = write(table)
        for (let chunkBytes = 1; chunkBytes <= Buffer.byteLength(csv); chunkBytes++) {
          expect((await read(csv, options, { chunkBytes })).cells).toEqual(expected)
        }
      }),
      { seed: 1, numRuns: 14 },
    ))

  test.each([12, 40])('on longer tables, with fields of up to %i characters', (fieldLength) =>
    fc.assert(
      fc.asyncProperty(
        tables(700, fieldOf(fieldLength)),
        fc.integer({ min: 200, max: 20_000 }),
        async (table, chunkBytes) => {
          const { csv, expected, options } = write(table)
          expect((await read(csv, options, { chunkBytes })).cells).toEqual(expected)
        },
      ),
      { seed: 2, numRuns: 40 },
    ),
  )

  test('untidy text reads the same whatever the chunk size', () =>
    fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom(...'a1,,""\n\n\r'), maxLength: 60, size: 'max' }),
        fc.integer({ min: 1, max: 20 }),
        async (body, chunkBytes) => {
          const options = { delimiter: ',', headerRows: 1, skipLines: 0 }
          const [whole, chunked] = [
            await read(`x,y\n${body}`, options),
            await read(`x,y\n${body}`, options, { chunkBytes }),
          ]
          expect([chunked.cells, chunked.setAside, chunked.notices]).toEqual([
            whole.cells,
            whole.setAside,
            whole.notices,
          ])
        },
      ),
      { seed: 3, numRuns: 150 },
    ))
})
