import { describe, expect, test } from 'vitest'
import { calendarOf } from '../../src/engine/catalog/calendar.ts'
import { readDates } from '../../src/engine/catalog/rules.ts'
import { range } from '../engine/helpers.ts'
import { days } from './stores.ts'

/** Of files called `NAME.csv`, unless they have an ending. */
function calendar(names, size = (index) => 1000 + ((index * 37) % 100)) {
  const paths = names.map((name) => (name.includes('.') ? name : `${name}.csv`))
  const { dates } = readDates(paths)
  const files = paths.map((path, index) => ({ path, date: dates[index], bytes: Math.round(size(index)) }))
  const found = calendarOf(files.sort((a, b) => a.date - b.date))
  const flags = found?.slots.flatMap(({ date, flags }) => flags.map((flag) => `${flag} ${date}`))
  return found && { ...found, flags }
}

const isWeekday = (date) => new Date(date).getUTCDay() % 6 !== 0
const hours = (dates, from = 0, to = 24) =>
  dates.flatMap((date) => range(to - from, (hour) => `${date}T${String(from + hour).padStart(2, '0')}`))
const months = (count, step = 1) =>
  range(count, (month) => new Date(Date.UTC(2014, month * step)).toISOString().slice(0, 7))

describe('rhythm and gaps', () => {
  test.each([
    ['daily', 'day', days(30), 10],
    ['daily', 'day', days(3), 1],
    ['on weekdays', 'day', days(28).filter(isWeekday), 7],
    ['daily except on Sunday', 'day', days(42).filter((date) => new Date(date).getUTCDay() > 0), 8],
    ['weekly', 'day', days(10, 7), 4],
    ['every 14 days', 'day', days(10, 14), 4],
    ['hourly', 'hour', hours(days(3)), 30],
    ['hourly for part of the day on weekdays', 'hour', hours(days(21).filter(isWeekday), 9, 18), 20],
    ['monthly', 'month', months(14), 11],
    ['quarterly', 'month', months(9, 3), 2],
    ['yearly', 'year', ['1987', '1988', '1989', '1990'], 2],
  ])('%s', (rhythm, unit, dates, lost) => {
    expect(calendar(dates)).toMatchObject({ rhythm, unit, flags: [] })
    const flags = [`gap ${dates[lost].replace('T', ' ')}`]
    expect(calendar(dates.toSpliced(lost, 1))).toMatchObject({ rhythm, unit, flags })
  })

  test('the unit follows the files, and not the digits in their names', () => {
    expect(calendar(days(9).map((date) => `${date}T0530`))).toMatchObject({ rhythm: 'daily', flags: [] })
    expect(calendar(months(9).map((month) => `${month}-01`))).toMatchObject({ rhythm: 'monthly', flags: [] })
  })

  test('one lost weekend is a gap', () => {
    expect(calendar(days(10).filter(isWeekday)).flags).toEqual(['gap 2014-09-06', 'gap 2014-09-07'])
  })

  test('a long outage is a gap for each day', () => {
    expect(calendar(days(100).toSpliced(10, 80)).flags).toHaveLength(80)
  })

  test('files that come when they please have no gaps', () => {
    const dates = [0, 3, 12, 14, 31, 36, 58, 69, 90].map((day) => days(100)[day])
    expect(calendar(dates)).toMatchObject({ rhythm: 'irregular', flags: [] })
  })

  test('a stray date decades away is a break, and hides no gap', () => {
    const { slots, flags, breaks } = calendar(['1970-01-01T00', ...hours(days(2)).toSpliced(5, 1)])
    expect([slots.length, flags]).toEqual([49, ['gap 2014-09-01 05']])
    expect(breaks).toEqual([{ after: '1970-01-01 00', before: '2014-09-01 00' }])
  })

  test('files without dates have no calendar', () => expect(calendar(['a', 'b'])).toBeNull())
})

describe('duplicates', () => {
  const parts = (count) => days(20).flatMap((date, day) => range(count(day), (part) => `${date}_p${part}`))
  test.each([
    ['a second file', [...days(20), '2014-09-05_again']],
    ['a packed twin', ['2014-09-05', '2014-09-05.csv.gz']],
    ['a fourth where three are usual', parts((day) => (day === 4 ? 4 : 3))],
    ['a copy, where the number varies', [...parts((day) => 2 + (day % 3)), '2014-09-05_p0 (1)']],
  ])('%s', (_, names) => expect(calendar(names, () => 0).flags).toEqual(['duplicate 2014-09-05']))

  test.each([() => 3, (day) => 2 + (day % 3), (day) => (day < 14 ? 1 : 2)])(
    'are not %s files a date',
    (count) => expect(calendar(parts(count), () => 0).flags).toEqual([]),
  )
})

describe('sizes', () => {
  const trends = {
    even: () => 5000,
    linear: (day) => 1000 * (day + 1),
    doubling: (day) => 1000 * 1.3 ** day,
    'a new level': (day) => (day < 25 ? 1000 : 10_000),
    'quiet weekends': (day) => (day % 7 < 5 ? 10_000 : 1000),
  }
  test.each(Object.entries(trends))('%s: only the odd ones are flagged', (_, size) => {
    expect(calendar(days(56), size).flags).toEqual([])
    const odd = { 15: 0.01, 16: 0.01, 17: 0, 44: 20 }
    expect(calendar(days(56), (day) => size(day) * (odd[day] ?? 1)).flags).toEqual([
      'small 2014-09-16',
      'small 2014-09-17',
      'small 2014-09-18',
      'large 2014-10-15',
    ])
  })

  test('a newest file that is cut short is flagged', () => {
    expect(calendar(days(10), (day) => (day < 9 ? 5000 + day : 800)).flags).toEqual(['small 2014-09-10'])
  })
})
