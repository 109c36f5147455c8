import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { SluiceError } from '../../src/contract/errors.ts'
import { listMembers, openSource } from '../../src/engine/bytes/open.ts'
import { inMemory, readRest } from '../../src/engine/bytes/whole.ts'
import { SHEET_DIALECT } from '../../src/engine/formats/delimited/row.ts'
import { withoutNoise } from '../../src/engine/formats/xlsx/number-text.ts'
import { RowScanner } from '../../src/engine/formats/xlsx/rows.ts'
import { serialText, shownByCode } from '../../src/engine/formats/xlsx/serials.ts'
import { SharedStrings } from '../../src/engine/formats/xlsx/strings.ts'
import { Tags } from '../../src/engine/formats/xlsx/tags.ts'
import { inlinePool } from '../../src/engine/threads/pool.ts'
import { contentsOf } from '../../src/engine/workspace/contents.ts'
import { failureOf, fileOf, range, readSources } from '../engine/helpers.ts'
import { python } from '../python.ts'
import { bookOf, number, openpyxlBook, partsOf, row, text, zipOf } from './xlsx-helpers.ts'

const readBook = (path, member?, options?) => readSources([{ path, member }], options)
const linesIn = (bytes) =>
  bytes.toString().replace('\ufeff', '').split(String.fromCharCode(SHEET_DIALECT.lineEnd)).slice(0, -1)

async function linesOf(path) {
  const stream = await openSource({ path }, inlinePool)
  return linesIn(await readRest(stream, 1 << 28).finally(stream.close))
}

describe('workbooks from openpyxl', () => {
  test('every kind of cell gets its type', async () => {
    const table = await readBook(
      openpyxlBook(`
sheet.append(['名前', 'n', 'x', 'yes', 'day', 'when', 'time', 'span', 'code', 'error'])
sheet.append(['Żółć "é" <&> 😀', 1, 0.07, True, d.date(2021, 3, 4), d.datetime(2021, 3, 4, 5, 6, 7, 890000), d.time(5, 6, 7), d.timedelta(hours=36), '007', '#DIV/0!'])
sheet.append([' two\\nlines, ', -999999999999999, 1e-7, False, d.date(1900, 1, 1), d.datetime(1999, 12, 31), d.time(0, 0), d.timedelta(seconds=1), '12', 5])
sheet.append([None, 3])`),
    )
    expect(table.names).toEqual(['名前', 'n', 'x', 'yes', 'day', 'when', 'time', 'span', 'code', 'error'])
    expect(table.types.join(' ')).toBe('text integer float boolean date timestamp text text text text')
    expect(table.cells.map((cells) => cells.join('|'))).toEqual([
      'Żółć "é" <&> 😀|1|0.07|true|2021-03-04|2021-03-04 05:06:07.89|05:06:07|36:00:00|007|#DIV/0!',
      ' two\nlines, |-999999999999999|1e-07|false|1900-01-01|1999-12-31 00:00:00|00:00:00|00:00:01|12|5',
      '|3||||||||',
    ])
    expect(table.layout.compression).toEqual(['xlsx'])
  })

  test('a table under a title and off the corner has its messages name the rows of the sheet', async () => {
    const table = await readBook(
      openpyxlBook(`
sheet['C2'] = 'Quarterly report'
for at, values in enumerate([['id', 'note', 'amount']] + [[n, 'a\\nb_x000D_\\nc', 'TBD' if n == 8 else n] for n in range(10)]):
    for column, value in enumerate(values): sheet.cell(5 + at, 3 + column, value)
sheet['Z99'].number_format = '0.00'`),
    )
    expect([table.names, table.rows.kept]).toEqual([['id', 'note', 'amount'], 10])
    expect(table.columns[2].oddValues).toEqual([{ value: 'TBD', line: 14 }])
    expect(table.notices[0].message).toBe('Skipped 4 lines above the table.')
  })

  test('sheets are members, hidden ones too, but not charts or empty ones', async () => {
    const path = openpyxlBook(
      `
from openpyxl.chart import BarChart
book.create_chartsheet('Chart').add_chart(BarChart())
for name, state in [('Jan & Feb', 'visible'), ('Скрытый', 'hidden')]:
    sheet = book.create_sheet(name)
    sheet.sheet_state = state
    sheet.append(['id', name[0]])
    sheet.append([len(name), 1])`,
      'book.xlsm',
    )
    const names = ['Jan & Feb', 'Скрытый']
    expect((await contentsOf(path)).members.map(({ name }) => name)).toEqual(names)
    expect((await failureOf(readBook(path))).message).toContain('holds 2 sheets: Jan & Feb, Скрытый.')
    expect((await failureOf(readBook(path, 'Sheet'))).message).toContain(
      'no sheet "Sheet" with anything in it',
    )
    const merged = await readSources(names.map((member) => ({ path, member })))
    expect(merged.cells).toEqual([
      ['9', '1', null],
      ['7', null, '1'],
    ])
    expect(merged.notices[0].message).toContain('This sheet is hidden')
    expect((await failureOf(readBook(openpyxlBook('')))).message).toMatch(/^Every sheet of .* is empty/)
  })

  test('dates may count from 1904', async () => {
    const path = openpyxlBook(`
book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
for value in ['day', d.date(1904, 1, 2), d.date(1904, 2, 29), d.date(2021, 3, 4)]: sheet.append([value])`)
    expect((await readBook(path)).column('day')).toEqual(['1904-01-02', '1904-02-29', '2021-03-04'])
  })

  test('a formula with no stored result is read as the formula', async () => {
    const path = openpyxlBook(`sheet.append(['a', 'b'])\nsheet.append([1, '=IF(A2>0,"y","n")'])`)
    const table = await readBook(path)
    expect(table.column('b')).toEqual(['=IF(A2>0,"y","n")'])
    expect(table.notices[0].message).toContain('The formula in B2 has no stored result.')
  })
})

describe('cells', () => {
  test('text does not become a number by a guessed convention, but does by a chosen one', async () => {
    const texts = [
      ['1,234', '1,234,567'],
      ['1,5', '2'],
      ['1.234', '5'],
      ['1.234.567', '1'],
      ['12E3', '1'],
      ['12', '1.5'],
    ]
    const rows = [
      row(...texts.map((_, place) => text(`c${place}`))),
      ...[0, 1].map((at) => row(...texts.map((pair) => text(pair[at])))),
    ]
    const path = bookOf({ rows: rows.join('') })
    const options = { headerRows: 1 }
    expect((await readBook(path, undefined, options)).types.join(' ')).toBe('text text text text text float')
    const { notices } = await readBook(path, undefined, options)
    const [offered, ...others] = notices.find(({ column }) => column === 'c1').choices
    expect([offered.label, others]).toEqual(['Comma is the decimal mark', []])
    const chosen = await readBook(path, undefined, { ...options, ...offered.change })
    expect(chosen.column('c1')).toEqual(['1.5', '2.0'])
    const mixed = bookOf({ rows: row(text('c')) + row(text('1,5')) + row(number(1.234)) })
    const kept = await readBook(mixed, undefined, { ...options, columns: { c: { decimalMark: ',' } } })
    expect(kept.column('c')).toEqual(['1,5', '1.234'])
  })

  test('no cell and no option changes how a sheet is split', async () => {
    const path = bookOf({ rows: row(text('é "b"\nc')) + row(text("'a';'b'\t|")).repeat(5) })
    const table = await readBook(path, undefined, { delimiter: ';', encoding: 'windows-1252', headerRows: 1 })
    expect([table.names, table.cells[4]]).toEqual([['é "b" c'], ["'a';'b'\t|"]])
  })

  test('strings lose their markup, escapes and phonetic runs', async () => {
    const items = [
      '<r><rPr><b/></rPr><t>bold</t></r> <r><t xml:space="preserve"> plain</t></r>',
      '<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh><phoneticPr fontId="1"/>',
      '<t>a_x000D_\r\nb_x005F_x0041_&#x41;&quot;_xD83D__xDE00__xD83D</t>',
      '<t><![CDATA[</t>&amp;]]><!-- <t> -->!</t>',
      '<t/>',
    ]
    const expected = ['bold plain', '東京', 'a\r\nb_x0041_A"😀_xD83D', '</t>&amp;!', '']
    const rows = items.map((item, index) =>
      row(`<c t="s"><v>${index}</v></c>`, `<c t="inlineStr"><is>${item}</is></c>`),
    )
    const strings = items.map((item) => `<si>${item}</si>`).join('')
    const table = await readBook(
      bookOf({ strings, rows: row(text('shared'), text('inline')) + rows.join('') }),
    )
    expect([table.column('shared'), table.column('inline')]).toEqual([expected, expected])
  })

  const ODD_SHEET = `<?xml version="1.0"?><x:worksheet xmlns:x="urn:x"><x:sheetData>
    <x:row r='2' spans="1:3" note="a>b"> <x:c r = 'B2' t='b'> <x:v>1</x:v> </x:c> <x:c><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row>
    <!-- <x:row><x:c><x:v>9</x:v></x:c></x:row> -->
    <x:row><x:c s="0"/><x:c t="e"><x:v>#N/A</x:v></x:c><x:c t="str"><x:f>""</x:f><x:v></x:v></x:c></x:row>
    <row r="4"><c><v>1</v></c><c t="inlineStr"><is><t>a</t></is></c></row><x:row r="5"/><x:row r="6"><x:c r="A6" t="d"><x:v>2021-03-04T05:06:07</x:v></x:c><x:c r="C6"><x:f t="shared" si="0"/></x:c></x:row>
    <x:row r="900"><x:c r="XFD900" s="0"></x:c></x:row></x:sheetData></x:worksheet>`
  const ODD_LINES = ['', ',true,2', ',"#N/A",""', '1,"a",', '', '"2021-03-04T05:06:07",,"="']

  test('prefixes, spaces, comments, gaps and cells without references', async () => {
    expect(await linesOf(bookOf({ sheet: ODD_SHEET }))).toEqual(ODD_LINES)
  })

  test('a window may end anywhere', async () => {
    for (let size = 1; size < ODD_SHEET.length; size++) {
      const tags = new Tags(inMemory(Buffer.from(ODD_SHEET), []))
      const scanner = new RowScanner(
        tags,
        { strings: new SharedStrings(), shown: [], is1904: false },
        '',
        0,
        2,
      )
      let [lines, stop] = ['', '']
      while (stop !== 'ended') {
        await tags.slide(size)
        stop = scanner.scan()
        lines += scanner.sink.written()
      }
      expect(linesIn(lines)).toEqual(ODD_LINES)
    }
  })

  test('a long sheet is read whole, with a column that only its stated range foretells', async () => {
    const count = 60_000
    const strings = range(count, (index) => `<si><t>Привет ${index}</t></si>`).join('')
    const rows = range(count, (index) =>
      row(number(index), `<c t="s"><v>${index}</v></c>`, index === count - 1 ? number(7) : ''),
    )
    const sheet = (range) =>
      `<worksheet><dimension ref="${range}"/><sheetData>${row(text('n'), text('word'))}${rows.join('')}</sheetData></worksheet>`
    const table = await readBook(bookOf({ strings, sheet: sheet('A1:XFD60001') }))
    expect(table.column('word')).toEqual(range(count, (index) => `Привет ${index}`))
    expect(table.cells.at(-1)).toEqual(['59999', 'Привет 59999', '7'])
    const unforetold = await readBook(bookOf({ strings, sheet: sheet('A1') }))
    expect(unforetold.setAside).toMatchObject([{ line: count + 1, text: '59999,"Привет 59999",7' }])
  })

  test('parts may be UTF-16', async () => {
    const parts = partsOf({ rows: row(text('é')) + row(number(1)) })
    const path = zipOf({ ...parts, 'xl/data.xml': Buffer.from(`\ufeff${parts['xl/data.xml']}`, 'utf16le') })
    expect(await linesOf(path)).toEqual(['"é"', '1'])
  })

  test.each([
    ['0.10000000000000001', '0.1'],
    ['7.0000000000000007E-2', '0.07'],
    ['0.30000000000000004', '0.30000000000000004'],
    ['1.2345678901234568E+18', '1.2345678901234568e+18'],
    ['9007199254740993', '9007199254740993'],
    ['12345678901234567.891', '12345678901234567.891'],
  ])('the number %s is read as %s', (stored, expected) => expect(withoutNoise(stored)).toBe(expected))

  test.each(
    Object.entries({
      date: ['[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy', '[$-411]ggge"年"m"月"d"日"', 'DD.MM.YY;@', 'mmm'],
      timestamp: ['m/d/yy h:mm AM/PM', 'yyyy-mm-dd"T"hh:mm:ss.000'],
      time: ['[$-409]h:mm:ss AM/PM', 'mm:ss.0'],
      duration: ['[h]:mm', '[Red][mm]:ss'],
      number: [
        'General',
        '0.00E+00',
        '#,##0 "days"',
        '[Red]0.0\\m',
        '[$€-407] #,##0_)',
        '@',
        '0 m',
        '[Magenta]General',
      ],
    }),
  )('formats that show a %s', (shown, codes) =>
    expect(codes.map(shownByCode)).toEqual(codes.map(() => shown)),
  )

  test('serials around the leap day of 1900, and out of range', async () => {
    const serials = [0.5, 1, 59, 60, 61, -1, 44259.25, 44259.99999999999, 2958465, 2958466]
    const rows = serials.map((serial) => row(number(serial, 1))).join('')
    expect((await linesOf(bookOf({ rows, formats: [0, 14] }))).join('|')).toBe(
      '12:00:00|1900-01-01|1900-02-28|1900-02-29|1900-03-01|1899-12-29|2021-03-04 06:00:00|2021-03-05|9999-12-31|2958466',
    )
    expect([serialText(44259.5, 'time', false), serialText(-0.25, 'duration', true)]).toEqual([
      '2021-03-04 12:00:00',
      '-06:00:00',
    ])
  })
})

describe('what is not read', () => {
  function compoundFile(streamName) {
    const bytes = Buffer.alloc(2048)
    bytes.write('d0cf11e0a1b11ae1', 'hex')
    bytes.writeUInt16LE(9, 30)
    bytes.writeUInt32LE(1, 48)
    bytes.write(streamName, 1024 + 128, 'utf16le')
    return fileOf(bytes)
  }

  test.each([
    ['(.xls)', () => compoundFile('Workbook')],
    ['encrypted workbook', () => compoundFile('EncryptedPackage')],
    ['(.xlsb)', () => bookOf({ main: 'xl/workbook.bin' })],
    [
      '(.ods)',
      () => fileOf(`${'PK\x03\x04'.padEnd(30, '\0')}mimetypeapplication/vnd.oasis.opendocument.spreadsheet`),
    ],
    ['an Excel workbook inside gzip', () => fileOf(gzipSync(readFileSync(bookOf({}))))],
    ['an Excel workbook inside zip', () => zipOf({ 'a.xlsx': readFileSync(bookOf({})) })],
  ])('%s is refused by name', async (words, make) => {
    expect(await failureOf(readBook(make()))).toMatchObject({
      kind: 'unsupported',
      message: expect.stringContaining(words),
    })
  })

  test('a zip that only starts like a workbook stays a zip', async () => {
    const members = await listMembers(zipOf({ 'xl/sizes.csv': 'a\n1\n' }), inlinePool)
    expect(members).toEqual([{ name: 'xl/sizes.csv', bytes: 4 }])
  })

  test.each([
    [
      { rows: row(number(1), '<c t="s"><v>5</v></c>') },
      'at cell B1: its text is not among the shared strings',
    ],
    [{ rows: row('<c r="B1"><v>1</v></c><c r="A1"><v>1</v></c>') }, 'at cell A1: it is out of order'],
    [
      { rows: row(number(1)) + '<row r="99999999999"/>' },
      'after row 1: the next row has a number out of order',
    ],
    [{ sheet: `<worksheet><sheetData>${row(number(1))}<row><c>` }, 'it is cut short'],
  ])('damage is named by its place: %#', async (content, words) => {
    expect((await failureOf(readBook(bookOf(content)))).message).toContain(words)
  })

  test('a changed digit fails the checksum', async () => {
    const path = fileOf('')
    python(
      `import zipfile
with zipfile.ZipFile(sys.argv[1]) as source, zipfile.ZipFile(sys.argv[2], 'w') as stored:
    for name in source.namelist(): stored.writestr(name, source.read(name))`,
      bookOf({ rows: row(number(12345)) }),
      path,
    )
    const changed = Buffer.from(readFileSync(path, 'latin1').replace('12345', '12346'), 'latin1')
    expect((await failureOf(readBook(fileOf(changed)))).message).toContain('checksum')
  })

  test('changed bytes give lines or one of our errors', async () => {
    const parts = partsOf({
      strings: '<si><t>a&amp;b</t></si>',
      formats: [0, 'yyyy'],
      rows:
        '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" s="1"><f>1</f><v>44259.5</v></c></row>' +
        row(text('é')),
    })
    const part = fc.constantFrom(...Object.keys(parts), 'xl/data.xml', 'xl/data.xml', '')
    const byte = fc.oneof(fc.constantFrom(...Buffer.from('<>/"&9 !')), fc.nat(255))
    const property = fc.asyncProperty(part, fc.nat(), byte, async (name, place, value) => {
      const bytes = name ? Buffer.from(parts[name]) : readFileSync(zipOf(parts))
      bytes[place % bytes.length] = value
      await linesOf(name ? zipOf({ ...parts, [name]: bytes }) : fileOf(bytes)).catch((error) =>
        expect(error).toBeInstanceOf(SluiceError),
      )
    })
    await fc.assert(property, { seed: 5, numRuns: 100 })
  })
})
