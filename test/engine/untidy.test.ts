import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { mergeReadOptions } from '../../src/contract/recipe.ts'
import { choice, failureOf, fileOf, messagesOf, range, read, readSources } from './helpers.ts'

const NAMES = ['id', 'item', 'cost']
const HEADER = 'id,item,cost\n'
const ROWS = '1,nut,2.5\n2,bolt,3.5\n3,pin,4.25\n'
const TABLE = [
  ['1', 'nut', '2.5'],
  ['2', 'bolt', '3.5'],
  ['3', 'pin', '4.25'],
]
const CLEAN = HEADER + ROWS

test.each(
  Object.entries({
    "PowerShell's type line": `#TYPE Some.Type\r\n${CLEAN.replace(/[^,\n]+/g, '"$&"')}`,
    "Hive's delimiter": CLEAN.replaceAll(',', '\x01'),
    'a space after each closing quote': CLEAN.replace(/[a-z]+/g, '"$&" '),
    'a space after each delimiter but before a quote': CLEAN.replaceAll(',', ', ').replace(' nut', '"nut"'),
    'a closing Ctrl-Z': `${CLEAN}\x1a`,
    'a Ctrl-Z in place of the last line end': `${CLEAN.trim()}\x1a`,
    'files with byte-order marks, joined': `\ufeff${CLEAN.replace('\n2', `\n\ufeff${HEADER}2`).replace('\n3', '\n\ufeff3')}`,
    "a statement's labels and values": `Account,DE12,\nFrom,01.01.2021,\nBalance,12.50 EUR,\n\n${CLEAN}`,
    'a wide line of labels': `Shop,Oslo,59.9\n\n${CLEAN}`,
    'JSON Lines with byte-order marks and a Ctrl-Z': `${TABLE.map(([id, item, cost]) => `\ufeff{"id":${id},"item":"${item}","cost":${cost}}\r\n`).join('')}\x1a`,
  }),
)('%s gives the same table', async (_, content) => {
  for (const chunkBytes of [undefined, 1, 11]) {
    const table = await read(content, {}, { chunkBytes })
    expect([table.names, table.cells, table.rows.setAside]).toEqual([NAMES, TABLE, 0])
  }
})

test.each([
  ['units', `${HEADER},,EUR\n${ROWS}`, 'Skip it'],
  ["sqlcmd's rule", `${HEADER}--,----,----\n${ROWS}`, 'Skip it'],
  ['names of groups', `Part,Part,Money\n${CLEAN}`, 'Use only it as the names'],
  ['a total', `${CLEAN}Total,,10.25\n`, 'Skip it'],
  ['a total in German', `${CLEAN},Gesamtsumme,10.25\n\n,,\n`, 'Skip it'],
  ['a total with no label', `${CLEAN},,10.25\n`, 'Skip it'],
  ['a count of rows', `${CLEAN}\n(3 rows affected)\n`, 'Skip it'],
  [
    'a total and notes',
    `${CLEAN}Total,,10.25\n\n"Source: the shop,\nby phone",,\n* estimated,,\n`,
    'Skip them',
  ],
  ['carets', CLEAN.replaceAll(',', '^'), 'Split at ^'],
  ['spaces', CLEAN.replaceAll(',', ' '), 'Split at spaces'],
  [
    'lined-up columns',
    ' id  item  cost\n  1  nut    2.5 \n  2  bolt   3.5\n  3  pin   4.25\n',
    'Split at spaces',
  ],
])('a file with %s keeps every row, and one choice gives the table', async (_, content, label) => {
  const kept = await read(content)
  expect(kept.cells.length > TABLE.length || kept.names.length === 1).toBe(true)
  const table = await read(content, choice(kept, label))
  expect([table.names, table.cells]).toEqual([NAMES, TABLE])
  expect(table.notices.filter(({ level }) => level === 'warning')).toEqual([])
})

test.each([
  ['a last row that lacks values', 'name,n\nAl,1\nBo,2\nCy,\n'],
  ['a label that other rows have', 'kind,n\nTotal,3\nPart,1\nPart,2\nTotal,4\n'],
  ['a word that only starts alike', 'name,n\nAl,1\nBo,2\nSumner,3\n'],
  ['an empty line among the rows', 'n,v\n1,2\n3,4\n\n5,6\n7,8\n9,10\n'],
  ['one column of clock times', 'at\n10:00:01\n10:00:02\n10:00:03\n'],
])('%s brings no warning', async (_, content) => {
  expect((await read(content)).notices.filter(({ level }) => level === 'warning')).toEqual([])
})

describe('rows that are skipped by choice', () => {
  const options = { skipRows: 1, skipLastRows: 1 }
  const framed = `${HEADER},,EUR\n${ROWS}Total,,10.25`

  test('are shown, and can be brought back', async () => {
    const table = await read(framed, options)
    expect(table.notices).toMatchObject([
      { level: 'info', message: 'Skipped 1 row below the header.', examples: [',,EUR'] },
      { level: 'info', message: 'Skipped 1 row at the end.', examples: ['Total,,10.25'] },
    ])
    const back = table.notices.reduce((all, { choices }) => mergeReadOptions(all, choices[0].change), options)
    expect((await read(framed, back)).rows.kept).toBe(5)
  })

  test('are skipped in each file, with a warning for one where they look like data', async () => {
    const files = [framed, `${CLEAN}4,peg,1\n`, framed].map((text, place) => ({
      path: fileOf(text, `${place}.csv`),
      name: `${place}.csv`,
    }))
    const table = await readSources(files, options)
    expect(table.cells).toEqual([...TABLE, ...TABLE.slice(1), ...TABLE])
    expect(messagesOf(table, 'warning')).toEqual([
      '1.csv: Skipped 1 row below the header, which may be data.',
      '1.csv: Skipped 1 row at the end, which may be data.',
    ])
  })

  test('leave the line numbers of the others alone', async () => {
    const table = await read(`${HEADER},,EUR\n${ROWS}4,a,b,c\nTotal,,1\n`, options)
    expect(table.setAside).toMatchObject([{ line: 6, text: '4,a,b,c' }])
  })

  test('may be all of them', async () => {
    for (const options of [{ skipRows: 9 }, { skipLastRows: 9 }])
      expect(await read(CLEAN, options)).toMatchObject({ names: NAMES, cells: [] })
  })

  test.each([1, 70_000])(
    'may be the last %i of a long file with quoted line breaks',
    async (skipLastRows) => {
      const rows = range(200_000, (row) => `${row},"a\n${row},b"\n`)
      const table = await read(`n,text\n${rows.join('')}`, { skipLastRows })
      const last = rows.length - skipLastRows - 1
      expect([table.rows.read, table.cells.at(-1)]).toEqual([last + 1, [String(last), `a\n${last},b`]])
    },
  )
})

test('merged header cells tell apart the names below them', async () => {
  const table = await read('team,2023,,2024,\n,won,lost,won,lost\nA,1,2,3,4\n', { headerRows: 2 })
  expect(table.names).toEqual(['team', '2023 won', '2023 lost', '2024 won', '2024 lost'])
})

test("R's row names get a column of their own, unless the user says otherwise", async () => {
  const csv = '"n","kind"\n"1",5,"x"\n"2",6,"y"\n"3",7,"z"\n'
  const table = await read(csv)
  expect([table.names, table.column('n')]).toEqual([
    ['column_1', 'n', 'kind'],
    ['5', '6', '7'],
  ])
  expect((await read(csv, choice(table, 'Give them to the first'))).names).toEqual(['n', 'kind', 'column_3'])
})

test.each([
  ['Ann,NA\nBob,3\nCy,4\n', ['Ann', 'NA']],
  [',0,1\n0,1.5,2.5\n1,3.5,4.5\n', ['column_1', '0', '1']],
])('the header of %j is in doubt', async (content, names) => {
  const table = await read(content)
  expect([table.names, messagesOf(table, 'warning')]).toEqual([
    names,
    ['The first row is read as the header, but it could be data.'],
  ])
})

describe('backslashes', () => {
  test('before quotes are found', async () => {
    const table = await read(String.raw`n,text
1,"say \"hi\", twice"
2,"5\" nail"
3,"C:\\a,b\\"
4,C:\new`)
    expect(table.column('text')).toEqual(['say "hi", twice', '5" nail', 'C:\\a,b\\', 'C:\\new'])
  })

  test('stay text where the quotes are in order without them', async () => {
    const table = await read('n,text\n1,"C:\\a,b\\"\n2,"{""a"":""\\""b\\""""}"\n')
    expect([table.column('text'), table.notices]).toEqual([['C:\\a,b\\', '{"a":"\\"b\\""}'], []])
  })

  test('give back what was escaped, at any chunk size', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.string({ unit: fc.constantFrom(...'a ,"\\\n'), maxLength: 8 }), { minLength: 1 }),
        fc.integer({ min: 1, max: 30 }),
        async (texts, chunkBytes) => {
          const rows = texts.map((text, row) => `"${text.replace(/["\\]/g, '\\$&')}",${row}\n`)
          const options = { escape: '\\', delimiter: ',', headerRows: 1, columns: { v: { readAs: 'text' } } }
          expect((await read(`v,n\n${rows.join('')}`, options, { chunkBytes })).column('v')).toEqual(texts)
        },
      ),
      { seed: 1, numRuns: 60 },
    ))
})

test.each([
  ['little-endian UTF-16 with no mark', Buffer.from(CLEAN, 'utf16le')],
  ['big-endian UTF-16 with no mark', Buffer.from(CLEAN, 'utf16le').swap16()],
])('%s is refused with the one choice that reads it', async (_, content) => {
  const { choices } = await failureOf(read(content))
  expect(choices).toHaveLength(1)
  expect((await read(content, choices[0].change)).cells).toEqual(TABLE)
})

test('damage in UTF-16 is placed by its line', async () => {
  const text = `\ufeff${HEADER}${ROWS.repeat(10_000)}4,\ud800,1\n${ROWS}`
  expect((await failureOf(read(Buffer.from(text, 'utf16le')))).message).toContain('Line 30,002 holds bytes')
})

test('a doubt that several columns share is settled for all at once', async () => {
  const tsv = 'a\tb\tfrom\tto\n1.234\t2.500\t01/02/2021\t03/04/2021\n'
  const doubtful = await read(tsv)
  const options = mergeReadOptions(
    choice(doubtful, 'Comma is the decimal mark in all'),
    choice(doubtful, 'Day first in all'),
  )
  expect(await read(tsv, options)).toMatchObject({
    cells: [['1234', '2500', '2021-02-01', '2021-04-03']],
    notices: [],
  })
})

test('files that were saved in different ways merge into one table', async () => {
  const text = 'day,town,cost\n2021-12-25,Köln,1234.5\n'
  const saved = [
    text,
    `\ufeffsep=;\r\nDAY;Town;Cost\r\n2021-12-25;Köln;1234.5\r\n\x1a`,
    Buffer.from(`\ufeff${text.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`, 'utf16le'),
    Buffer.from('Costs\r\rcost,town,day\r"1,234.50",Köln,12/25/2021\r', 'latin1'),
    '#TYPE Cost\r\n"day","town","cost"\r\n"25 Dec 2021","Köln","1234.5"\r\n',
  ]
  const table = await readSources(saved.map((content) => ({ path: fileOf(content) })))
  expect([table.names, table.cells]).toEqual([
    ['day', 'town', 'cost'],
    saved.map(() => ['2021-12-25', 'Köln', '1234.5']),
  ])
})

test.each(['Pacific/Auckland', 'America/Sao_Paulo'])(
  "the machine's zone, %s, changes nothing",
  async (zone) => {
    const before = process.env.TZ
    process.env.TZ = zone
    try {
      expect(new Date(0).getTimezoneOffset()).not.toBe(0)
      const table = await read('a,b,c\n2018-11-04 00:30:00,2021-09-26T02:30:00+02:00,01/02/2021\n')
      expect(table.cells).toEqual([['2018-11-04 00:30:00', '2021-09-26 00:30:00+00', '01/02/2021']])
      expect(table.notices[0].choices.map(({ preview }) => preview)).toEqual([
        ['2 January 2021'],
        ['1 February 2021'],
      ])
    } finally {
      if (before) process.env.TZ = before
      else delete process.env.TZ
    }
  },
)
