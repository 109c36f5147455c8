import { afterAll, describe, expect, test } from 'vitest'
import { threadPool } from '../../src/engine/threads/pool.ts'
import { choice, messagesOf, range, read } from './helpers.ts'

// Each oddity comes after all that the probe sees, and after chunks that were already written without it.

const pool = threadPool(2)
afterAll(() => pool.close())
const PROBED_BYTES = 1 << 18
const COUNT = 6000
const FILLER = 'x'.repeat(50)
const readLong = (content, options = {}) => {
  expect(content.length).toBeGreaterThan(PROBED_BYTES * 1.2)
  return read(content, options, { pool, chunkBytes: 60_000 })
}

const SPELLINGS = {
  CSV: (values) => `pad,v\n${values.map((value) => `${FILLER},"${value}"\n`).join('')}`,
  TSV: (values) => `pad\tv\r\n${values.map((value) => `${FILLER}\t${value}\r\n`).join('')}`,
  XML: (values) => `<d>\n${values.map((value) => `<r pad="${FILLER}" v="${value}"/>\n`).join('')}</d>`,
}

describe.each(Object.entries(SPELLINGS))('in %s', (_, spell) => {
  test.each([
    // [the usual value, the late one, the type, and how the two are read]
    ['7', '12.5', 'float', '7.0'],
    ['7', '02134', 'text'],
    ['7', '2310009E13', 'text'],
    ['7', '12345678901234567891', 'decimal(38,0)'],
    ['7', 'N/A', 'integer', '7', null],
    ['1.50', 'TBD', 'text'],
    ['1.5', '9007199254740993', 'decimal(18,1)', '1.5', '9007199254740993.0'],
    ['NA', '7', 'integer', null],
    ['NA', 'ZA', 'text'],
    ['TRUE', 'maybe', 'text'],
    ['1,234', '1,234.75', 'float', '1234.0', '1234.75'],
    ['1,234', '0,5', 'float', '1.234', '0.5'],
    ['192.168.100.200', '172.217.168.110', 'text'],
    ['03/04/2021', '12/25/2021', 'date', '2021-03-04', '2021-12-25'],
    ['03/04/2021', '25/12/2021', 'date', '2021-04-03', '2021-12-25'],
    ['25/12/2021', '12/25/2021', 'text'],
    ['2021-03-04', '2021-03-04 05:06:07.123456789', 'timestamp', '2021-03-04 00:00:00'],
    ['2021-03-04T05:06:07', '2021-03-04T05:06:07Z', 'text'],
  ])('%s and then %s are %s', async (usual, late, type, usualRead = usual, lateRead = late) => {
    const table = await readLong(spell([...range(COUNT, () => usual), late, usual]))
    expect(table.types[1]).toBe(type)
    expect(table.column('v')).toEqual([...range(COUNT, () => usualRead), lateRead, usualRead])
  })
})

describe('in delimited text', () => {
  const start = `n,text,cost\n${range(COUNT, (row) => `${row},${FILLER},2\n`).join('')}`
  const [line, last] = [COUNT + 2, ['9', 'z', '1']]

  test.each([
    ['a quoted line break', '7,"a\n8,b",3\n', [['7', 'a\n8,b', '3']]],
    ['a stray quote', '7,5" nail,3\n', [['7', '5" nail', '3']]],
    ['a space after a quote', '7,"a,b" ,3\n', [['7', 'a,b', '3']]],
    ['CRLF', '7,a,3\r\n', [['7', 'a', '3']]],
    ['empty rows', '\n,,\n', [], 'Skipped 2 empty lines.'],
    ['empty fields at the end', '7,a,3,,\n', [['7', 'a', '3']]],
    ['a short row', '7,a\n', [['7', 'a', null]], 'Padded 1 short row with missing values.'],
    ['the header again, behind a mark', '\ufeffn,text,cost\r\n', [], 'Skipped 1 repeat of the header.'],
    ['a mark', '\ufeff7,a,3\n', [['7', 'a', '3']], 'Took a byte-order mark off 1 row.'],
    ['a first accent', '7,Zoë,3\n', [['7', 'Zoë', '3']]],
  ])('%s', async (_, text, rows, message?) => {
    const table = await readLong(`${start}${text}9,z,1\x1a`)
    expect([table.cells.slice(COUNT), table.types]).toEqual([
      [...rows, last],
      ['integer', 'text', 'integer'],
    ])
    if (message) expect(messagesOf(table)).toEqual([message])
  })

  test.each(['7,a,3,4', '7,"a,3'])('%s is set aside', async (text) => {
    const table = await readLong(`${start}${text}\n9,z,1\n`)
    expect([table.setAside, table.cells.slice(COUNT)]).toMatchObject([[{ line, text }], [last]])
  })

  test('backslashes before quotes bring a warning that settles them', async () => {
    const csv = `${start}7,"say \\"hi\\", twice",3\n8,"5\\" nail",3\n`
    const table = await readLong(csv, choice(await readLong(csv), 'Read \\" as a quote'))
    expect([table.column('text').slice(COUNT), table.notices]).toEqual([['say "hi", twice', '5" nail'], []])
  })

  test.each([
    ['UTF-8', (text) => text],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('a totals row in %s is pointed out, and skipped also when a column widens', async (_, encode) => {
    const csv = encode(`${start}9,z,1.5\n\nTotal,,12001.5\n`)
    const kept = await readLong(csv)
    expect(kept.cells.at(-1)).toEqual(['Total', null, '12001.5'])
    const table = await readLong(csv, choice(kept, 'Skip it'))
    expect([table.types, table.cells.slice(COUNT)]).toEqual([
      ['integer', 'text', 'float'],
      [['9', 'z', '1.5']],
    ])
    expect(table.notices).toMatchObject([
      { message: 'Skipped 1 row at the end.', examples: ['Total,,12001.5'] },
    ])
  })
})

describe.each([
  ['JSON Lines', (records) => records.join('\r\n')],
  ['a JSON array', (records) => `{"data": [\n${records.join(',\n')}\n]}`],
])('in %s', (_, spell) => {
  const readThen = (usual, late) =>
    readLong(spell([...range(COUNT, () => `{"pad":"${FILLER}","v":${usual}}`), late]))

  test.each([
    ['7', '12.5', 'float', ['7.0', '12.5']],
    ['7', '12345678901234567891', 'decimal(38,0)', ['7', '12345678901234567891']],
    ['7', '"TBD"', 'text', ['7', 'TBD']],
    ['null', 'true', 'boolean', [null, 'true']],
    ['"03/04/2021"', '"25/12/2021"', 'date', ['2021-04-03', '2021-12-25']],
    ['7', '{"a":1}', 'text', ['7', '{"a":1}']],
  ])('%s and then %s are %s', async (usual, late, type, [first, last]) => {
    const table = await readThen(usual, `{"v":${late}}`)
    expect([table.types[1], table.column('v')]).toEqual([type, [...range(COUNT, () => first), last]])
  })

  test('a new key makes a column, and a broken record is set aside', async () => {
    expect((await readThen('7', '{"v":8,"w":"é"}')).column('w')).toEqual([...range(COUNT, () => null), 'é'])
    expect((await readThen('7', '{"v":8,}')).rows).toEqual({ read: COUNT + 1, kept: COUNT, setAside: 1 })
  })
})
