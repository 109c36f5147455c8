import { readFileSync, writeFileSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { writer } from '../../src/engine/formats/xlsx/write.ts'
import { joinExtents, memberEnd, NO_EXTENT } from '../../src/engine/formats/xlsx/zip-records.ts'
import { fromPlain } from '../../src/engine/vectors/plain-values.ts'
import { failureOf, fileOf, range, read, readSources } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { anyFields, anyTable, parquetOfTable } from './tables.ts'
import { converted } from './xlsx-helpers.ts'

const TEXT = { kind: 'text' }
const LONG = { kind: 'integer', bits: 64 }

/** By sheet, rows of each cell's Python type and text. */
const openpyxlCells = (path) =>
  python(
    `import openpyxl
show = lambda cell: None if cell.value is None else f'{"formula" if cell.data_type == "f" else type(cell.value).__name__} {cell.value}'
print(json.dumps({sheet.title: [list(map(show, row)) for row in sheet] for sheet in openpyxl.load_workbook(sys.argv[1])}))`,
    path,
  )

const tableOf = (...columns) => ({
  fields: columns.map(([type], place) => ({ name: `f${place}`, type })),
  columns: columns.map(([, values]) => values),
})

async function written(fields, batches, rowsPerSheet) {
  const { plan, header } = await writer.start(fields)
  plan.rowsPerSheet = rowsPerSheet
  const [parts, pieces] = [[header], []]
  let [offset, firstRow] = [header.length, 0]
  for (const columns of batches) {
    const rowCount = columns[0].length
    const vectors = columns.map((values, place) => fromPlain(fields[place].type, values))
    const { parts: own, facts } = await writer.encode({ rowCount, columns: vectors }, plan, firstRow)
    const { length } = parts[parts.push(Buffer.concat(own)) - 1]
    pieces.push({ offset, length, rowCount, facts })
    offset += length
    firstRow += rowCount
  }
  const bytes = Buffer.concat([...parts, await writer.finish(plan, pieces, offset)])
  for (const change of writer.amend(plan, pieces, offset)) bytes.set(change.bytes, change.offset)
  const path = fileOf('', 'out.xlsx')
  writeFileSync(path, bytes)
  return path
}

test('openpyxl finds real numbers and dates, and text where Excel would change a value', async () => {
  const CASES = [
    [TEXT, ['=1+1', ' a\r\n<&> 😀 ', '007'], ['str =1+1', 'str  a\r\n<&> 😀 ', 'str 007']],
    [LONG, [-999999999999999n, 10n ** 15n, null], ['int -999999999999999', 'str 1000000000000000', null]],
    [
      { ...LONG, unsigned: true },
      [2n ** 64n - 1n, 2n ** 31n, 0n],
      ['str 18446744073709551615', 'int 2147483648', 'int 0'],
    ],
    [
      { kind: 'float', bits: 64 },
      [0.1 + 0.2, NaN, 5e-324],
      ['float 0.30000000000000004', 'str NaN', 'str 5e-324'],
    ],
    [{ kind: 'float', bits: 32 }, [1.1, -Infinity, 16777216], ['float 1.1', 'str -Infinity', 'int 16777216']],
    [
      { kind: 'decimal', precision: 38, scale: 18 },
      [-5n * 10n ** 17n, 10n ** 18n + 1n, null],
      ['float -0.5', 'str 1.000000000000000001', null],
    ],
    [{ kind: 'boolean' }, [true, null, false], ['bool True', null, 'bool False']],
    [
      { kind: 'date' },
      [-25508, -25509, 3_000_000],
      ['datetime 1900-03-01 00:00:00', 'str 1900-02-28', 'str 10183-09-21'],
    ],
    [
      { kind: 'timestamp', unit: 'us', zone: 'UTC' },
      [1614834367890000n, -1n, -1000n],
      [
        'datetime 2021-03-04 05:06:07.890000',
        'str 1969-12-31 23:59:59.999999',
        'datetime 1969-12-31 23:59:59.999000',
      ],
    ],
    [
      { kind: 'time', unit: 'ns' },
      [3600n * 10n ** 9n, 1n, null],
      ['time 01:00:00', 'str 00:00:00.000000001', null],
    ],
    [{ kind: 'binary' }, [Buffer.from('a\\\xff', 'latin1'), null, null], ['str a\\x5C\\xFF', null, null]],
    [
      { kind: 'map', key: LONG, value: { kind: 'list', item: TEXT } },
      [[[1n, ['"', null]]], null, [[2n, null]]],
      ['str {"1":["\\"",null]}', null, 'str {"2":null}'],
    ],
    [{ kind: 'null' }, [null, null, null], [null, null, null]],
  ]
  const [, ...rows] = openpyxlCells(
    await converted(await parquetOfTable(tableOf(...CASES), 2), 'xlsx'),
  ).Sheet1
  expect(CASES.map((_, place) => rows.map((cells) => cells[place]))).toEqual(
    CASES.map(([, , cells]) => cells),
  )
})

test('Sluice reads back the same names, types and values', async () => {
  const csv = `=id,big,"a ""b"" <c>",when,day,f,yes
9007199254740993,12345678901234567.891,"\x01\0\r\n_x0041_\uffff",2021-03-04 05:06:07.123456,1850-01-01,NaN,true
-2,1.5,"",2021-03-04 05:06:07.5,2021-03-04,0.30000000000000004,
3,,"a;b",,,1e300,false
4,,_x0041_,,,,
5,,\uffff,,,,
6,,"a ",,,,
`
  const [original, again] = [
    await read(csv),
    await readSources([{ path: await converted(fileOf(csv), 'xlsx') }]),
  ]
  expect([again.names, again.types, again.cells]).toEqual([original.names, original.types, original.cells])
})

test('nested values are the JSON that CSV gets', async () => {
  const nestedOnly = anyFields().map((fields) => [{ name: 'v', type: { kind: 'struct', fields } }])
  const property = fc.asyncProperty(anyTable(nestedOnly), async (table) => {
    fc.pre(table.columns[0].some((value) => value !== null))
    const source = await parquetOfTable(table)
    const parsed = async (format) => {
      const { column } = await readSources([{ path: await converted(source, format) }], { delimiter: ',' })
      // DuckDB writes a negative zero's sign.
      return column('v').flatMap((json) =>
        json ? JSON.parse(json, (_, value) => (value === 0 ? 0 : value)) : [],
      )
    }
    expect(await parsed('xlsx')).toEqual(await parsed('csv'))
  })
  await fc.assert(property, { seed: 3, numRuns: 12 })
})

test('the header is bold and frozen, and columns fit their values', async () => {
  const path = await converted(fileOf(`n,note,day\n1,${'word '.repeat(6)}end,2021-03-04\n`), 'xlsx')
  const look = python(
    `import openpyxl
sheet = openpyxl.load_workbook(sys.argv[1]).active
print(json.dumps([sheet.freeze_panes, sheet['A1'].font.b, sheet['A2'].font.b, [sheet.column_dimensions[c].width for c in 'ABC']]))`,
    path,
  )
  expect(look).toEqual(['A2', true, false, [9, 35, 12]])
})

test.each([[[]], [[0]], [[3]], [[0, 7]], [[3, 0, 3]], [[2, 2, 5]]])(
  'batches of %j rows fill sheets of 3, each with the header and its checksum',
  async (sizes) => {
    let count = 0
    const batches = sizes.map((size) => [range(size, () => BigInt(count++))])
    const path = await written([{ name: 'n', type: LONG }], batches, 3)
    const sheets = range(Math.max(1, Math.ceil(count / 3)), (sheet) => [
      ['str n'],
      ...range(count, (row) => [`int ${row}`]).slice(3 * sheet, 3 * sheet + 3),
    ])
    expect(Object.values(openpyxlCells(path))).toEqual(sheets)
    // A reader that streams the zip has only each member's own descriptor.
    const agreements = python(
      `import zipfile, struct
data = open(sys.argv[1], 'rb').read()
print(json.dumps([struct.unpack_from('<4I', data, m.header_offset + 30 + len(m.filename) + m.compress_size) == (0x08074b50, m.CRC, m.compress_size, m.file_size) for m in zipfile.ZipFile(sys.argv[1]).infolist()]))`,
      path,
    )
    expect(agreements).toEqual(range(5 + sheets.length, () => true))
  },
)

test('a conversion past the last row of a sheet goes on in a second', async () => {
  const path = await converted(fileOf(`n\n${'1\n'.repeat(1_048_575)}2\n`), 'xlsx')
  expect((await readSources([{ path, member: 'Sheet2' }])).cells).toEqual([['2']])
  expect(readFileSync(path).includes(memberEnd(NO_EXTENT))).toBe(false)
})

test('checksums of pieces join, and a member of over 4 GB ends in as many bytes', () => {
  const extentOf = (text) => ({ crc: crc32(text), size: text.length, packedSize: 0 })
  const pieces = ['', 'a', 'sheet'.repeat(100_001), '', 'end']
  expect(pieces.map(extentOf).reduce(joinExtents)).toEqual(extentOf(pieces.join('')))
  expect(memberEnd({ ...NO_EXTENT, size: 2 ** 32 })).toHaveLength(memberEnd(NO_EXTENT).length)
})

test('what a sheet cannot hold is refused', async () => {
  const texts = ['x'.repeat(32_767), null, '😀'.repeat(16_384)]
  const failure = await failureOf(converted(await parquetOfTable(tableOf([TEXT, texts]), 2), 'xlsx'))
  expect(failure.message).toContain('The text of f0 in row 3 is longer than the 32,767 characters')
  expect(() => writer.caveats(range(16_385, (place) => ({ name: `f${place}`, type: TEXT })))).toThrow(
    '16,384 columns',
  )
})

test('caveats name the columns that change', () => {
  const { fields } = tableOf(
    [TEXT],
    [{ kind: 'integer', bits: 32 }],
    [LONG],
    [{ kind: 'timestamp', unit: 'ms', zone: 'UTC' }],
  )
  expect(writer.caveats(fields).map(({ column = 'table', level }) => `${column} ${level}`)).toEqual([
    'table changed',
    'f2 changed',
    'f3 lossy',
    'f3 changed',
  ])
})
