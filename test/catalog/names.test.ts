import { describe, expect, test } from 'vitest'
import { dateText } from '../../src/engine/catalog/file-date.ts'
import { compileGlob, nameOf } from '../../src/engine/catalog/glob.ts'
import { proposeRules } from '../../src/engine/catalog/propose.ts'
import { place, readDates } from '../../src/engine/catalog/rules.ts'
import { range } from '../engine/helpers.ts'
import { compact, days } from './stores.ts'

const datesOf = (paths, pattern?) => Array.from(readDates(paths, pattern).dates, dateText)

describe('globs', () => {
  test.each([
    ['*.csv', 'a/b/c.csv', true],
    ['*.csv', 'c.csv.gz', false],
    ['*browse*', 'browse/other.gz', false],
    ['a/*.csv', 'a/c.csv', true],
    ['a/*.csv', 'a/b/c.csv', false],
    ['a/**/*.csv', 'a/c.csv', true],
    ['a/', 'a/b/c.csv', true],
    ['/c.csv', 'a/c.csv', false],
    ['./c.csv', 'c.csv', true],
    ['*.{csv,tsv}', 'c.tsv', true],
    ['x?[0-9].csv', 'xa1.csv', true],
    ['[!x]*', 'xa', false],
    ['[!x]*', 'ya', true],
    ['y\\[1\\]*', 'y[1].csv', true],
    ['y\\[1\\]*', 'y1.csv', false],
    ['report (*).csv', 'report (2).csv', true],
    ['a|b', 'a', false],
    ['!a+b "é"$@^*', '!a+b "é"$@^.csv', true],
    ['*.csv', 'two\nlines.csv', true],
  ])('%s on %s', (glob, path, expected) => expect(compileGlob(glob)(path, nameOf(path))).toBe(expected))

  test.each(['', 'a[', 'a{b', '[z-a]', '*a*a*a*a*a*a*b'])('“%s” is refused', (glob) =>
    expect(() => compileGlob(glob)).toThrow(/glob/),
  )
})

describe('a date pattern', () => {
  test.each([
    ['YYYYMMDD', 'browse_20140901.gz', '2014-09-01'],
    ['yyyy-mm-dd', 'a-2014-09-01.csv', '2014-09-01'],
    ['YYYYMMDD.csv', 'account20120304_20140609.csv', '2014-06-09'],
    ['YYYYMMDD.csv', 'account1220140609.csv', '2014-06-09'],
    ['YYYYMMDD', 'account12345678_20140609.csv', '2014-06-09'],
    ['YYYYMMDD', 'x_20140901053000.csv', '2014-09-01'],
    ['YYYYMMDD', '20200101/x_20140901.csv', '2014-09-01'],
    ['YYYY', '1987.csv.bz2', '1987'],
    ['YYMMDD', 'u_ex140901.log', '2014-09-01'],
    ['DD.MM.YY', '31.12.99.csv', '1999-12-31'],
    ['YYYY/MM/DD', 'logs/2014/09/01/access.log', '2014-09-01'],
    ['dt=YYYY-MM-DD', 'dt=2014-09-01/part-0000.csv', '2014-09-01'],
    ['YYYYMMDDhh', 'a2014090105.gz', '2014-09-01 05'],
    ['YYYYMMDDTHHMMSSZ', 'a_20140901T053007Z.gz', '2014-09-01 05:30:07'],
    ['YYYY-MM-DD_HH-mm', 'a_2014-09-01_05-30.gz', '2014-09-01 05:30'],
    ['access_YYYYMMDD_summary', 'access_20140901_summary', '2014-09-01'],
    ['ADDRESS_YYYYMM', 'ADDRESS_201409.TXT', '2014-09'],
    ['YYYY/*_MMDD', '2014/sales_0901.csv', '2014-09-01'],
    ['YYYY-MM-DD', 'a_2014-9-1.csv', '2014-09-01'],
    ['DD.MM.YYYY', 'a_1.9.2014.csv', '2014-09-01'],
    ['YYYY-MM-DD', 'a_2014-09-31.csv', null],
    ['YYYY_MM', 'a_2014_1.csv', null],
    ['DDMMMYYYY', 'a_01SEP2014.csv', '2014-09-01'],
    ['mmm yyyy', 'Sales September 2014.csv', '2014-09'],
    ['MMM_YYYY', 'grammar_2014.csv', null],
    ['YYYYMMDD', 'a_20160229', '2016-02-29'],
    ['YYYYMMDD', 'a_20140229', null],
    ['YYYYMMDD', 'a_20141301', null],
    ['YYYYMMDDHH', 'a_2014090124', null],
    ['none', 'a_20140901', null],
  ])('%s reads %s', (pattern, path, date) => expect(datesOf([path], pattern)).toEqual([date]))

  test.each([
    ['MMDD', 'year'],
    ['YYYYDD', 'month'],
    ['daily', 'year'],
  ])('%s is refused', (pattern, field) => expect(() => datesOf([], pattern)).toThrow(`has no ${field}`))
})

describe('without a pattern', () => {
  const month = days(30)
  test.each([
    (date) => `browse_${compact(date)}.gz`,
    (date) => `${date.replaceAll('-', '/')}/access.log.gz`,
    (date) => `dt=${date}/part-2001.csv`,
    (date) => `year=2014/month=09/day=${date.slice(8)}/x.csv`,
    (date) => `backup-2020-01-01/x_${date}.csv`,
    (date) => `account12345678_${compact(date)}.csv`,
    (date) => `account20120304_${compact(date)}.csv`,
    (date) => `20120304_${compact(date)}.csv`,
    (date, index) => `account${index % 3 ? 20120304 + index : 12345678}_${compact(date)}.csv`,
    (date) => `x_${compact(date)}_01.csv`,
    (date) => `x_${compact(date)}_0002.csv`,
    (date) => `x_${date.split('-').reverse().join('.')}.csv`,
    (date) => `x_09-${date.slice(8)}-2014.csv`,
    (date) => `x_${date.replaceAll('-0', '-')}.csv`,
    (date) => `x_9-${Number(date.slice(8))}-2014.csv`,
    (date) => `x_${date.slice(8)}-Sep-2014.csv`,
    (date) => `x ${Number(date.slice(8))} September 2014.csv`,
    (date) => `x Sept ${Number(date.slice(8))}, 2014.csv`,
    (date) => `2014/Sep/${date.slice(8)}/x.csv`,
    (date) => `may_${compact(date)}.csv`,
    (date, index) => `x_${index < 20 ? date : compact(date)}.csv`,
  ])('%#: dates are found in %s', (name) => expect(datesOf(month.map(name))).toEqual(month))

  test.each([
    [['account20120304_20140609.csv'], ['2014-06-09']],
    [
      ['account20120304_20140609.csv', 'account20110101_20140609.csv'],
      ['2014-06-09', '2014-06-09'],
    ],
    [
      ['1987.csv.bz2', '1988.csv.bz2'],
      ['1987', '1988'],
    ],
    [['trips_2014-09.csv'], ['2014-09']],
    [
      ['a_20140901_05.gz', 'a_20140901_17.gz'],
      ['2014-09-01 05', '2014-09-01 17'],
    ],
    [['a_2014-09-01T05-30-00.gz'], ['2014-09-01 05:30:00']],
    [
      ['a_2014-02-28.csv', 'a_2014-02-30.csv'],
      ['2014-02-28', null],
    ],
    [
      ['a_13-02-2014', 'a_14-02-2014', 'a_02-15-2014'],
      ['2014-02-13', '2014-02-14', null],
    ],
    [
      ['part-2001.csv', 'part-2002.csv'],
      [null, null],
    ],
    [
      ['access.log.1', 'id_140901.csv'],
      [null, null],
    ],
  ])('%j', (paths, dates) => expect(datesOf(paths)).toEqual(dates))

  test('serial numbers are no years', () => {
    expect(new Set(datesOf(range(3000, (index) => `scan_${1000 + index}.csv`)))).toEqual(new Set([null]))
  })

  test('day and month are not guessed, and one file among many settles them', () => {
    const paths = range(1000, (index) => `x${index}_03-0${1 + (index % 9)}-2014.csv`)
    const { dates, doubt } = readDates(paths)
    expect([dates.some(Boolean), doubt]).toEqual([
      false,
      expect.stringMatching(/(?=.*DD-MM-YYYY).*MM-DD-YYYY/),
    ])
    expect(datesOf([...paths, 'x_03-13-2014.csv'])[0]).toBe('2014-03-01')
  })
})

describe('proposed rules', () => {
  const week = days(7)
  test.each([
    [week.map((date) => `${date.replaceAll('-', '/')}/access.log.gz`), ['access.log.gz access YYYY/MM/DD']],
    [week.map((date) => `dt=${date}/part-0000.csv`), ['part-*.csv feeds YYYY-MM-DD']],
    [
      ['orders', 'users'].flatMap((table) => week.map((date) => `${table}/dt=${date}/part-0000.csv`)),
      ['orders/**/part-*.csv orders YYYY-MM-DD', 'users/**/part-*.csv users YYYY-MM-DD'],
    ],
    [week.map((date) => `account12345678_${compact(date)}.csv`), ['account*.csv account _YYYYMMDD']],
    [['1987.csv.bz2', '1988.csv.bz2', 'airports.csv'], ['[0-9]*.csv.bz2 feeds YYYY']],
    [['s3_logs_20140901.csv', 's3_logs_20140902.csv'], ['s3_logs_*.csv s3_logs YYYYMMDD']],
    [['shop1_20140901.csv', 'shop2_20140901.csv'], ['shop*.csv shop YYYYMMDD']],
    [['cdn.2019-11-14.RT4KCN4SGK9.gz', 'cdn.2019-11-15.a1b2c3d4.gz'], ['cdn.*.gz cdn YYYY-MM-DD']],
    [
      ['0-1b2c3d4e', '1-ab2c3d4f'].map(
        (id) => `t/part-0000${id}-1111-2222-3333-444455556666-c000.snappy.parquet`,
      ),
      ['t/part-*-c*.snappy.parquet t'],
    ],
    [['access.log', 'access.log.1', 'access.log.2.gz'], ['access.log* access']],
    [['a_20140901.csv', 'a_20140902.csv.gz'], ['a_*.csv{,.gz} a YYYYMMDD']],
    [['a_20140901.gz', 'a_20140901 (1).gz', 'a_20140902.gz'], ['a_*.gz a YYYYMMDD']],
    [['Jan', 'Feb', 'March'].map((month) => `report_${month}_2024.csv`), ['report_*.csv report MMM_YYYY']],
    [['x_01-Jan-2024.csv', 'x_01-Feb-2024.csv'], ['x_*.csv x DD-MMM-YYYY']],
    [['may_20140901.csv', 'may_20140902.csv'], ['may_*.csv may YYYYMMDD']],
    [['x_20240301T013000Z.csv', 'x_20240301T023000Z.csv'], ['x_*.csv x YYYYMMDDTHHmmss']],
    [
      ['Sales_20140901.csv', 'Sales_20140902.csv', 'Sales_20140903.CSV', 'sales_20140904.csv'],
      ['Sales_*.csv', 'Sales_*.CSV', 'sales_*.csv'].map((glob) => `${glob} Sales YYYYMMDD`),
    ],
    [['y[1] é_1.csv', 'y[1] é_2.csv'], ['y\\[*\\] é_*.csv y_é']],
    [
      week.flatMap((date) => [`sales_${date}.csv`, `sales_returns_${date}.csv`]),
      ['sales_[0-9]*.csv sales YYYY-MM-DD', 'sales_returns_*.csv sales_returns YYYY-MM-DD'],
    ],
    [
      ['x_1.csv', 'x_2.csv', 'x_3.csv.tmp', 'x_1.csv.crc', 'a/_SUCCESS', 'README.md'],
      ['_SUCCESS ignore', 'README* ignore', '*.tmp ignore', '*.crc ignore', 'x_*.csv x'],
    ],
  ])('%j', (paths, expected) => {
    const rules = proposeRules(paths, 'feeds', [])
    expect(rules.map((rule) => Object.values(rule).join(' '))).toEqual(expected)
    const { categories } = place({ paths, facts: new Float64Array(paths.length * 3) }, rules)
    expect(categories.find(({ name }) => name === 'default')?.files ?? 0).toBe(
      paths.includes('airports.csv') ? 1 : 0,
    )
  })

  test('are none for a heap of unlike files', () => {
    const names = [...'abcdefghij'].flatMap((letter) => [
      `${letter}${letter}.csv`,
      `${letter}x report 2014.pdf`,
    ])
    expect(proposeRules(names, 'feeds', [])).toEqual([])
  })

  test('do not pour new files into a category that exists', () => {
    expect(proposeRules(['a_1.tsv', 'a_2.tsv'], 'feeds', ['a'])[0].category).toBe('a_2')
  })
})
