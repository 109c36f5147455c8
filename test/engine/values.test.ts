import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { failureOf, range, read } from './helpers.ts'

/** A table of one column `v` beside a row number. */
const csvOf = (values, delimiter = ',') =>
  `n${delimiter}v\n${values.map((value, row) => `${row}${delimiter}${value}\n`).join('')}`

const CASES = [
  // [delimiter, fields as written, type, values as read]
  [',', ['02134', '10001'], 'text'],
  [',', ['+4930123', '5'], 'text'],
  [',', ['1_000', '5'], 'text'],
  [',', ['0x1F', '5'], 'text'],
  [';', ['851,', '5'], 'text'],
  [',', ['2310009E13', '5'], 'text'],
  [';', ['192.168.100.200', '172.217.168.110'], 'text'],
  [';', ['1.192.168.100', '2.500.000.000'], 'integer', ['1192168100', '2500000000']],
  [',', ['12345678901234567891', '-1'], 'decimal(38,0)'],
  [',', ['9007199254740993', '-9223372036854775808', '9223372036854775807'], 'integer'],
  [',', ['9223372036854775808', '1'], 'decimal(38,0)'],
  [',', ['9007199254740993', '1.5'], 'decimal(18,1)', ['9007199254740993.0', '1.5']],
  [',', ['1'.repeat(39), '1'], 'text'],
  [',', ['1.10', '5.6564e-002', ' 7 ', '-.5', '+2.5'], 'float', ['1.1', '0.056564', '7.0', '-0.5', '2.5']],
  [',', ['0.30000000000000004', '1e300', '5e-324'], 'float', ['0.30000000000000004', '1e+300', '5e-324']],
  [',', ['0.10000000000000001', '2'], 'decimal(18,17)', ['0.10000000000000001', '2.00000000000000000']],
  [
    ',',
    ['-0.12345678901234567890123', '10'],
    'decimal(38,23)',
    ['-0.12345678901234567890123', '10.00000000000000000000000'],
  ],
  [',', ['0.10000000000000001', '1e40'], 'text'],
  [',', ['1e999', '1'], 'text'],
  [',', ['1.5', 'NaN', '-inf'], 'float', ['1.5', 'nan', '-inf']],
  [',', ['Nan', 'Nan'], 'text'],
  [',', ['£65.60', '£1'], 'text'],
  [',', ['12%', '7%'], 'text'],
  [',', ['1600000000', '1700000000'], 'integer'],
  [',', ['0', '1'], 'integer'],
  [',', ['T', 'F'], 'text'],
  [',', ['TRUE', 'false', 'True', ''], 'boolean', ['true', 'false', 'true', null]],
  [',', ['1', 'NA', 'N/A', 'NULL', 'None', '\\N', '""', ' '], 'integer', ['1', ...Array(7).fill(null)]],
  [',', ['2020-02-29', 'NA'], 'date', ['2020-02-29', null]],
  [',', ['2021-02-29', '2021-02-28'], 'text'],
  [',', ['NA', '', 'NULL'], 'empty', [null, null, null]],
  [',', ['ZA', 'NA', '', '""'], 'text', ['ZA', 'NA', null, '']],
  [';', ['1.234,75', '12', '1.000'], 'float', ['1234.75', '12.0', '1000.0']],
  [',', ['"1,234.75"', '12', '"1,000"'], 'float', ['1234.75', '12.0', '1000.0']],
  [',', ['"1,234,567"', '"1,000"'], 'integer', ['1234567', '1000']],
  [',', ['"1,5"', '"2,25"'], 'float', ['1.5', '2.25']],
  [',', ['1.234', '5.678'], 'float'],
  [',', ['"1,5"', '1.234'], 'text', ['1,5', '1.234']],
  [';', ['1.234', '5.678'], 'text'],
  [';', ['1.234', '0.678'], 'float'],
  [',', ['"1,234"', '5'], 'text', ['1,234', '5']],
  [',', ['03/04/2021', '12/25/2021'], 'date', ['2021-03-04', '2021-12-25']],
  [',', ['03/04/2021', '25/12/2021'], 'date', ['2021-04-03', '2021-12-25']],
  [',', ['03/04/2021', '05/06/2021'], 'text'],
  [',', ['25/12/2021', '12/25/2021'], 'text'],
  [',', ['5 Jan 2021', '"March 7, 1999"', '09-Sep-0987'], 'date', ['2021-01-05', '1999-03-07', '0987-09-09']],
  [
    ',',
    ['2021-03-04T05:06:07+02:00', '2021-03-04 05:06:07.25Z', '1969-12-31T23:59:59.5-0030'],
    'instant',
    ['2021-03-04 03:06:07+00', '2021-03-04 05:06:07.25+00', '1970-01-01 00:29:59.5+00'],
  ],
  [
    ',',
    ['2021-03-28T02:30:00', '2021-03-28', '9999-12-31 23:59:59.999999'],
    'timestamp',
    ['2021-03-28 02:30:00', '2021-03-28 00:00:00', '9999-12-31 23:59:59.999999'],
  ],
  [
    ',',
    ['12/25/2021 12:05 AM', '1/2/2021 1:05:09 pm'],
    'timestamp',
    ['2021-12-25 00:05:00', '2021-01-02 13:05:09'],
  ],
  [
    ',',
    ['12/25/2021 3:04\u202fPM', 'Jan  2 2021  3:04AM', '2021-03-04 5:06:07 p.m.', '"May 3rd, 2021"'],
    'timestamp',
    ['2021-12-25 15:04:00', '2021-01-02 03:04:00', '2021-03-04 17:06:07', '2021-05-03 00:00:00'],
  ],
  [',', ['2021-03-04t05:06:07z'], 'instant', ['2021-03-04 05:06:07+00']],
  [',', ['2021-03-04 05:06:07.123456789', '1901-01-01 00:00:00'], 'timestamp'],
  [',', ['2021-03-04 05:06:07.1234567891', '2021-03-04 05:06:07'], 'text'],
  [',', ['2021-03-04T05:06:07Z', '2021-03-04T05:06:07'], 'text'],
]

describe.each([
  ['in one chunk', undefined],
  ['in a chunk each', 8],
])('%s', (_, chunkBytes) => {
  test.each(CASES)('%s %j is %s', async (delimiter, fields, type, values = fields) => {
    const table = await read(csvOf(fields, delimiter), {}, { chunkBytes })
    expect([table.types[1], table.column('v')]).toEqual([type, values])
    const reversed = await read(csvOf(fields.toReversed(), delimiter), {}, { chunkBytes })
    expect([reversed.types[1], reversed.column('v')]).toEqual([type, values.toReversed()])
  })
})

describe('a million integers', () => {
  const integers = range(1_000_000, (row) => String((row * 7919) % 100_003))

  test('then 12.5 are floats', async () => {
    const table = await read(csvOf([...integers, '12.5']))
    expect(table.types).toEqual(['integer', 'float'])
    expect(table.column('v').join()).toBe([...integers.map((value) => `${value}.0`), '12.5'].join())
  })

  test('then TBD are text, with an offer that makes them integers', async () => {
    const csv = csvOf([...integers, 'TBD'])
    const table = await read(csv)
    expect(table.column('v').join()).toBe([...integers, 'TBD'].join())
    expect(table.notices).toMatchObject([
      {
        message: 'v is text, but all except 1 of its 1,000,001 values are integers.',
        examples: ['line 1000002: TBD'],
      },
    ])
    const settled = await read(csv, table.notices[0].choices[0].change)
    expect([settled.types[1], settled.column('v').at(-1), settled.columns[1].missingMarkers]).toEqual([
      'integer',
      null,
      ['TBD'],
    ])
  })
})

test('the schema lists the markers that were read as missing', async () => {
  const { columns } = await read('a,b\n1,x\nNA,NA\n\\N,y\n')
  expect(columns.map(({ missingMarkers }) => missingMarkers)).toEqual([['NA', '\\N'], []])
})

test.each([
  [
    ['03/04/2021', '05/06/2021'],
    [
      ['2021-03-04', '2021-05-06'],
      ['2021-04-03', '2021-06-05'],
    ],
  ],
  [
    ['"1,234"', '5'],
    [
      ['1234', '5'],
      ['1.234', '5.0'],
    ],
  ],
  [['ZA', 'NA'], [['ZA', null]]],
  [['"1,2"', '"10,20"'], [['1,2', '10,20']]],
  [['£65.60', '"-£1,000.5"', '£.25'], [['65.6', '-1000.5', '0.25']]],
  [
    ['£584', '"£6,755"'],
    [
      ['584', '6755'],
      ['584.0', '6.755'],
    ],
  ],
  [['12%', '7 %'], [['12', '7']]],
  [['(20.25)', '3-', '−5', '1 234.5', '7'], [['-20.25', '-3.0', '-5.0', '1234.5', '7.0']]],
  [['USD 12', '13 EUR', 'R$ 14', '15 kr'], [['12', '13', '14', '15']]],
  [['" $1,234.50 "', ' $-   ', ' $(12.00)'], [['1234.5', '0.0', '-12.0']]],
  [['"1,23,456.5"', '7\u00a0', '１２'], [['123456.5', '7.0', '12.0']]],
  [['12/25/21', '1/2/99'], [['2021-12-25', '1999-01-02']]],
  [['03/04/05'], [['2005-03-04'], ['2005-04-03'], ['2003-04-05']]],
  [['25-Dec-21 3:04 PM'], [['2021-12-25 15:04:00']]],
  [['2021年12月25日', '2022年1月2日'], [['2021-12-25', '2022-01-02']]],
  [['Sat Dec 25 15:04:05 2021'], [['2021-12-25 15:04:05']]],
  [['01/Sep/2014:00:00:02 +0200'], [['2014-08-31 22:00:02+00']]],
  [['1600000000', '1700000000'], [['2020-09-13 12:26:40+00', '2023-11-14 22:13:20+00']]],
  [['1600000000123'], [['2020-09-13 12:26:40.123+00']]],
])('the choices offered for %j', async (fields, outcomes) => {
  const [{ choices }] = (await read(csvOf(fields))).notices
  const tables = await Promise.all(choices.map(({ change }) => read(csvOf(fields), change)))
  expect(tables.map((table) => table.column('v'))).toEqual(outcomes)
})

describe('a type override', () => {
  const csv = csvOf(['007', '12.0', '12.5', 'NA', 'x', '12.5'])
  const asInteger = (misfits) => ({ columns: { v: { readAs: 'integer', misfits } } })

  test('shows its misfits first', async () => {
    const { kind, misfits } = await failureOf(read(csv, asInteger(undefined), { chunkBytes: 16 }))
    expect(kind).toBe('misfit')
    expect(misfits).toEqual([
      {
        column: 'v',
        count: 3,
        examples: [
          { value: '12.5', line: 4 },
          { value: 'x', line: 6 },
        ],
      },
    ])
  })

  test('can make them missing, and lists the originals', async () => {
    const table = await read(csv, asInteger('missing'), { chunkBytes: 16 })
    expect(table.column('v')).toEqual(['7', '12', null, null, null, null])
    expect(readFileSync(join(table.folder, 'replaced.csv'), 'utf8')).toBe(
      'file,line,column,value\n"input.txt",4,"v","12.5"\n"input.txt",6,"v","x"\n"input.txt",7,"v","12.5"\n',
    )
  })

  test('can set their rows aside', async () => {
    const table = await read(csv, asInteger('set-aside'))
    expect(table.cells).toEqual([
      ['0', '7'],
      ['1', '12'],
      ['3', null],
    ])
    expect(table.rows).toEqual({ read: 6, kept: 3, setAside: 3 })
    expect(table.setAside.map(({ line, text }) => [line, text])).toEqual([
      [4, '2,12.5'],
      [6, '4,x'],
      [7, '5,12.5'],
    ])
  })

  test.each(['missing', 'set-aside'])('with misfits to be made %s, counts stay right', async (misfits) => {
    const values = range(600, (row) => (row % 50 === 7 ? 'x' : row % 9 === 0 ? 'NA' : row % 5))
    const table = await read(csvOf(values), {
      columns: { n: { readAs: 'integer', misfits }, v: { readAs: 'integer', misfits } },
    })
    const kept = values
      .filter((value) => misfits === 'missing' || value !== 'x')
      .map((value) => (typeof value === 'number' ? String(value) : null))
    expect([table.column('v'), table.profiles.get('v').nulls]).toEqual([
      kept,
      kept.filter((value) => value === null).length,
    ])
  })

  test('takes its convention from the whole column', async () => {
    const late = async (first, last, readAs) =>
      (
        await read(csvOf([...range(40_000, () => first), ...last], ';'), {
          columns: { v: { readAs, misfits: 'missing' } },
        })
      )
        .column('v')
        .slice(-3)
    expect(await late('1', ['1,5', '1.234', '2,75'], 'float')).toEqual(['1.5', '1234.0', '2.75'])
    expect(await late('03/04/2021', ['25/12/2021', '?'], 'date')).toEqual(['2021-04-03', '2021-12-25', null])
  })

  test('that no type can honour says so', async () => {
    const { notices } = await read(csvOf(['2021-03-04T05:06:07Z', '2021-03-04T05:06:07']), {
      columns: { v: { readAs: 'timestamp' } },
    })
    expect(notices).toMatchObject([
      { level: 'warning', message: expect.stringContaining('not the type you chose') },
    ])
  })

  test('to text keeps spellings and markers', async () => {
    const table = await read(csvOf(['1.10', 'NA']), { columns: { v: { readAs: 'text' } } })
    expect(table.column('v')).toEqual(['1.10', 'NA'])
  })

  test('takes the convention that the values show, and never guesses one', async () => {
    const options = (readAs) => ({ columns: { v: { readAs, misfits: 'missing' } } })
    expect((await read(csvOf(['1,5', '1.000', '?'], ';'), options('float'))).column('v')).toEqual([
      '1.5',
      '1000.0',
      null,
    ])
    expect((await read(csvOf(['03/04/2021', '25/12/2021', '?']), options('date'))).column('v')).toEqual([
      '2021-04-03',
      '2021-12-25',
      null,
    ])
    expect((await failureOf(read(csvOf(['03/04/2021']), options('date')))).message).toContain('two ways')
  })
})
