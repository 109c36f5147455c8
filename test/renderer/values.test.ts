import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { outputStem } from '../../src/contract/output-names.ts'
import { headerLine, valueLines } from '../../src/renderer/data/clipboard-text.ts'
import { formatBytes, formatDuration, formatShare } from '../../src/renderer/ui/format.ts'
import { formatterFor, indentJson, oneLine } from '../../src/renderer/ui/values.ts'

const column = (name, kind, examples = []) => ({ name, type: { kind }, examples })

test.each([
  ['amount', 'integer', '-1234', '-1,234'],
  ['amount', 'decimal', '12345678901234567891.123456', '12,345,678,901,234,567,891.123456'],
  ['paid', 'float', '1.5e+21', '1.5e+21'],
  ['paid', 'integer', '12345', '12,345'],
  ['OwnerUserId', 'integer', '1234567', '1234567'],
  ['page_@id', 'integer', '1234567', '1234567'],
  ['Year', 'integer', '2001', '2001'],
  ['CRSDepTime', 'integer', '1810', '1810'],
  ['code', 'text', '1234567', '1234567'],
  ['day', 'date', '0044-03-15', '15 Mar 0044'],
  ['day', 'date', 'infinity', 'infinity'],
  ['at', 'timestamp', '2021-03-28 02:30:00.000000001', '28 Mar 2021, 02:30:00.000000001'],
  ['at', 'instant', '2021-12-31 23:59:59+00', '31 Dec 2021, 23:59:59 UTC'],
])('%s (%s) shows %s as %s', (name, kind, text, shown) => {
  expect(formatterFor(column(name, kind))(text)).toBe(shown)
  expect(formatterFor(column(name, kind), false)(text)).toBe(text)
})

test('years are known by their values too', () => {
  expect(formatterFor(column('built', 'integer', ['1987', '2004']))('1999')).toBe('1999')
})

test('an integer of any length is grouped as Intl groups it', () => {
  const format = formatterFor(column('amount', 'integer'))
  const property = fc.property(
    fc.bigInt(),
    (number) => format(String(number)) === number.toLocaleString('en-US'),
  )
  return fc.assert(property, { seed: 1 })
})

test('one line shows breaks and control characters', () => {
  expect(oneLine('a\r\nb\tc\0')).toBe('a↵b␉c␀')
})

test('indented JSON keeps every digit', () => {
  expect(indentJson('[9007199254740993,1.10]')).toBe('[\n  9007199254740993,\n  1.10\n]')
  expect(indentJson('[NaN]')).toBe('[NaN]')
})

test('copied text cannot start a formula in any cell', () => {
  const columns = [column('=name', 'text'), column('change', 'integer')]
  expect(headerLine(columns)).toBe("'=name\tchange")
  expect(
    valueLines(columns, [
      ['@cmd', 'a\n=1', '"=1"', null],
      ['-5', '1', '2', null],
    ]),
  ).toEqual(["'@cmd\t-5", '"a\n=1"\t1', '"""=1"""\t2', '\t'])
})

test('figures round without misleading', () => {
  expect([0, 999, 999_900, 5.4e9].map(formatBytes)).toEqual(['0 B', '999 B', '1 MB', '5.4 GB'])
  expect([0, 1, 999_999, 1e6].map((part) => formatShare(part, 1e6))).toEqual([
    '0%',
    '<0.1%',
    '>99.9%',
    '100%',
  ])
  expect([0.01, 59.7, 3725].map(formatDuration)).toEqual(['0.1 s', '1 min 0 s', '1 h 2 min'])
})

test("a member's name cannot lead the output out of its folder", () => {
  expect(['../../etc/Posts.xml.bz2', 'a\\b:c.csv', '.csv'].map(outputStem)).toEqual(['Posts', 'b_c', 'table'])
})
