import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { pythonWith } from '../../scripts/python.ts'
import { compileDateFormat } from '../../src/engine/columns/date-format.ts'
import {
  MISFIT,
  NANOSECONDS,
  parsed,
  REPEATED_TIME,
  SKIPPED_TIME,
  VALUE,
} from '../../src/engine/columns/traits.ts'
import { inZone } from '../../src/engine/columns/zones.ts'
import { database, failureOf, fileOf, newFolder, range, read, readSources } from './helpers.ts'

function python(code, input) {
  const program = `import json, sys\nfrom datetime import *\nfrom zoneinfo import ZoneInfo\ngiven = json.load(sys.stdin)\n${code}`
  const options = { input: JSON.stringify(input), encoding: 'utf8', maxBuffer: 1 << 28 } as const
  return JSON.parse(execFileSync(pythonWith([]), ['-c', program], options))
}

/** The value lies between digits, which a parser must not read into. */
function run(parse, text) {
  const bytes = Buffer.from(`1${text}11`)
  const traits = parse(bytes, 1, bytes.length - 2)
  return traits === MISFIT ? null : { traits, time: [parsed[VALUE] + 0, parsed[NANOSECONDS]] }
}

const timeOf = (format, text) => run(compileDateFormat(format), text)?.time ?? null
const withOptions = (values, options, tuning?) =>
  read(
    `t;n\n${values.map((value) => `${value};1\n`).join('')}`,
    { delimiter: ';', headerRows: 1, columns: { t: options } },
    tuning,
  )

describe('a date format', () => {
  const FORMATS = [
    '%Y%m%d',
    '%y%m%d%H%M%S',
    '%d/%b/%Y:%H:%M:%S %z',
    '%A, %B %d, %Y %I:%M %p',
    '%a %b %d %H:%M:%S %Y',
    '%Y-%j %H',
    '%m/%d/%y %H:%M:%S.%f',
    '%Y年%m月%d日 100%%',
    '%Y-%m',
  ]

  test("agrees with Python's strptime, on dates and on damaged ones", async () => {
    const cases = await fc.sample(
      fc.record({
        format: fc.constantFrom(...FORMATS),
        second: fc.integer({ min: -2e9, max: 2e9 }).map((second) => second * 7),
        microsecond: fc.nat(999_999),
        offset: fc.integer({ min: -1439, max: 1439 }),
        damage: fc.option(fc.tuple(fc.nat(40), fc.constantFrom(...'0123456789x:', '')), { freq: 2 }),
      }),
      { seed: 4, numRuns: 8000, unbiased: true },
    )
    const expected = python(
      `
epoch = datetime(1970, 1, 1, tzinfo=timezone.utc)
def check(format, second, microsecond, offset, damage):
    text = (epoch + timedelta(0, second, microsecond)).astimezone(timezone(timedelta(minutes=offset))).strftime(format)
    if damage:
        at = damage[0] % len(text)
        text = (text[:at] + damage[1] + text[at + 1:]).strip()
    try:
        time = datetime.strptime(text, format)
    except ValueError:
        return text, None, False
    since = time.replace(tzinfo=time.tzinfo or timezone.utc) - epoch
    return text, [since.days * 86400 + since.seconds, since.microseconds * 1000], time.strftime(format) == text
print(json.dumps([check(**case) for case in given]))`,
      cases,
    )
    // Python lets a wrong weekday, day 366 of any year, and touching numbers that lack a digit pass.
    const wrong = expected.filter(([text, time, isCanonical], index) => {
      const found = timeOf(cases[index].format, text)
      return String(found) !== String(time) && (found !== null || isCanonical)
    })
    expect(wrong).toEqual([])
    expect(expected.filter(([, time]) => !time).length).toBeGreaterThan(1000)
    expect(expected.filter(([, , isCanonical]) => isCanonical).length).toBeGreaterThan(4000)
  })

  test.each([
    ['%FT%T%z', '2014-09-01T02:00:00+02', '2014-09-01T00:00:00Z'],
    ['%FT%T%z', '2014-09-01T00:00:00Z', '2014-09-01T00:00:00Z'],
    ['%F %T %Z', '2014-09-01 00:00:00 GMT', '2014-09-01T00:00:00Z'],
    ['%F %T %z (%Z)', '2014-09-01 09:00:00 +09:00 (JST)', '2014-09-01T00:00:00Z'],
    ['%b %e %Y', 'SEP  1 2014', '2014-09-01'],
    ['%Y%m%e', '201409 1', '2014-09-01'],
    ['%Y/%m/%e', '2014/9/ 1', '2014-09-01'],
    ['%d %b %Y', '1 September 2014', '2014-09-01'],
    ['%s', '1409529600', '2014-09-01'],
    ['%s.%f', '-0.25', '1969-12-31T23:59:59.750Z'],
    ['%F %T %Z', '2014-09-01 00:00:00 CST', null],
    ['%Y%m%d', '2014111', null],
    ['%Y-%j', '2014-366', null],
    ['%a %F', 'Tue 2014-09-01', null],
    ['%F %T', '2016-12-31 23:59:60', null],
    ['%F', '1900-02-29', null],
    ['%s', '999999999999', null],
  ])('%s reads %s as %s', (format, text, expected) => {
    const time = timeOf(format, text)
    expect(time && time[0] * 1000 + time[1] / 1e6).toBe(expected && Date.parse(expected))
  })

  test('gives dates, timestamps or instants', async () => {
    const results = await Promise.all([
      withOptions(['20140901', 'NA'], { dateFormat: '%Y%m%d' }),
      withOptions(['01.09.14 5:06:07,123456789'], { dateFormat: '%d.%m.%y %T,%f' }),
      withOptions(['01/Sep/2014:00:00:02 -0700'], { dateFormat: '%d/%b/%Y:%T %z' }),
      withOptions(['20140901'], { dateFormat: '%Y%m%d', readAs: 'timestamp' }),
    ])
    expect(results.map((table) => [table.types[0], ...table.column('t')])).toEqual([
      ['date', '2014-09-01', null],
      ['timestamp', '2014-09-01 05:06:07.123456789'],
      ['instant', '2014-09-01 07:00:02+00'],
      ['timestamp', '2014-09-01 00:00:00'],
    ])
  })

  test('says so when another type leaves it unused', async () => {
    const table = await withOptions(['20140901'], { dateFormat: '%Y%m%d', readAs: 'integer' })
    expect([table.types[0], table.notices[0].message]).toEqual([
      'integer',
      expect.stringContaining('not used'),
    ])
  })
})

describe('a time zone', () => {
  const ZONES = [
    'America/New_York',
    'Europe/Dublin',
    'Australia/Lord_Howe',
    'Pacific/Apia',
    'America/Sao_Paulo',
    'Asia/Kathmandu',
    'UTC',
  ]

  test("agrees with Python's zoneinfo, most of all around its changes", async () => {
    const random = await fc.sample(fc.integer({ min: 1e8, max: 1.6e9 }), {
      seed: 4,
      numRuns: 1000,
      unbiased: true,
    })
    const cases = python(
      `
cases = []
for name in given['zones']:
    zone = ZoneInfo(name)
    walls = [datetime(1970, 1, 1) + timedelta(0, second) for second in given['random']]
    for day in (datetime(2010, 1, 1) + timedelta(days) for days in range(800)):
        if zone.utcoffset(day) != zone.utcoffset(day + timedelta(1)):
            walls += [day + timedelta(0, 1800 * step - early) for step in range(100) for early in (0, 1)]
    if name == 'America/New_York':
        walls += [datetime(1800, 1, 1), datetime(1883, 11, 18, 12, 1), datetime(2400, 7, 1)]
    for wall in walls:
        first, second = (int(wall.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1))
        cases.append([name, str(wall), first, 'skipped' if second < first else 'repeated' if second > first else ''])
print(json.dumps(cases))`,
      { zones: ZONES, random },
    )
    const wrong = cases.filter(([zone, wall, instant, change]) => {
      const { traits, time } = run(inZone(compileDateFormat('%F %T'), zone), wall)
      return (
        time[0] !== instant ||
        change !== (traits & SKIPPED_TIME ? 'skipped' : traits & REPEATED_TIME ? 'repeated' : '')
      )
    })
    expect(wrong).toEqual([])
    expect(cases.length).toBeGreaterThan(1000 * ZONES.length)
    expect(new Set(cases.map(([, , , change]) => change)).size).toBe(3)
  })

  test('makes instants of wall-clock times, and leaves offsets alone', async () => {
    const values = ['2014-01-01 00:00:00', '2014-07-01 00:00:00', '2014-07-01T00:00:00+01:00', '2014-07-02']
    const table = await withOptions(values, { timeZone: 'America/New_York' })
    expect([table.types[0], table.notices, ...table.column('t')]).toEqual([
      'instant',
      [],
      '2014-01-01 05:00:00+00',
      '2014-07-01 04:00:00+00',
      '2014-06-30 23:00:00+00',
      '2014-07-02 04:00:00+00',
    ])
  })

  test('leaves dates as dates, even one that the zone skipped', async () => {
    const table = await withOptions(['30/12/2011', '', '01/02/2012'], { timeZone: 'Pacific/Apia' })
    expect([table.types[0], table.notices, ...table.column('t')]).toEqual([
      'date',
      [],
      '2011-12-30',
      null,
      '2012-02-01',
    ])
  })

  test('widens earlier dates when a time comes late', async () => {
    const values = [...range(500, () => '2014-09-01'), '2014-09-01 12:00']
    const table = await withOptions(values, { timeZone: 'Asia/Tokyo' }, { chunkBytes: 512 })
    expect([...new Set(table.column('t'))]).toEqual(['2014-08-31 15:00:00+00', '2014-09-01 03:00:00+00'])
  })

  test('warns of times that came twice or never', async () => {
    const table = await withOptions(['2014-11-02 01:30', '2014-03-09 02:30'], {
      timeZone: 'America/New_York',
    })
    expect(table.column('t')).toEqual(['2014-11-02 05:30:00+00', '2014-03-09 07:30:00+00'])
    expect(table.notices).toMatchObject([
      { level: 'warning', message: expect.stringMatching(/twice.*skipped/) },
    ])
  })
})

test.each([{ dateFormat: '%F %H:%M' }, { timeZone: 'UTC' }])(
  'misfits of %o are asked about',
  async (options) => {
    const values = ['2014-09-01 05:00', '2014-09-31 05:00']
    expect(await failureOf(withOptions(values, options))).toMatchObject({
      kind: 'misfit',
      misfits: [{ column: 't', count: 1, examples: [{ value: '2014-09-31 05:00', line: 3 }] }],
    })
    expect((await withOptions(values, { ...options, misfits: 'missing' })).column('t')[1]).toBe(null)
    expect((await withOptions(values, { ...options, misfits: 'set-aside' })).rows).toEqual({
      read: 2,
      kept: 1,
      setAside: 1,
    })
  },
)

test.each([
  [{ dateFormat: '%Y-%q' }, '%q'],
  [{ dateFormat: 'YYYY-MM-DD' }, 'no year'],
  [{ dateFormat: '%Y-%M-%d' }, 'no month'],
  [{ dateFormat: '%F %I:%M' }, '%p'],
  [{ dateFormat: '%F %d' }, '%d for a part'],
  [{ dateFormat: '%F %' }, 'nothing after'],
  [{ timeZone: 'Mars/Olympus' }, 'Mars/Olympus'],
  [{ timeZone: 'BST' }, 'BST'],
])('%o is refused by name', async (options, part) => {
  const { kind, message } = await failureOf(withOptions(['x'], options))
  expect([kind, message.startsWith('t: '), message]).toEqual(['usage', true, expect.stringContaining(part)])
})

test('formats and zones apply to Parquet, and across many files', async () => {
  const path = join(newFolder(), 'a.parquet')
  await database.rows(`COPY (SELECT 20140901 AS day, TIMESTAMP '2014-09-01 09:00' AS t) TO '${path}'`)
  const options = { columns: { day: { dateFormat: '%Y%m%d' }, t: { timeZone: 'Asia/Tokyo' } } }
  const row = ['2014-09-01', '2014-09-01 00:00:00+00']
  expect((await readSources([{ path }], options)).cells).toEqual([row])
  const texts = range(3, (index) => ({ path: fileOf('day,t\n20140901,2014-09-01 09:00\n', `${index}.csv`) }))
  expect((await readSources(texts, options)).cells).toEqual([row, row, row])
})
