import { describe, expect, test } from 'vitest'
import { read } from '../engine/helpers.ts'
import { faultOf, shaped, shaper, tableOf } from './helpers.ts'

const PEOPLE = 'id,name,score\n1, Ann Lee ,10\n2,bob,\n3,Cy de Vil,-999\n4,,7\n'
const column = (...values) => `id,v\n${values.map((value, index) => `${index},"${value}"`).join('\n')}\n`

describe('columns', () => {
  test('are chosen, dropped and renamed, also by swapping names', async () => {
    expect((await shaped(PEOPLE, { kind: 'choose', columns: ['score', 'id'] })).names).toEqual([
      'score',
      'id',
    ])
    expect((await shaped(PEOPLE, { kind: 'drop', columns: ['name'] })).names).toEqual(['id', 'score'])
    const names = [
      { column: 'id', name: 'score' },
      { column: 'score', name: 'id' },
    ]
    expect((await shaped(PEOPLE, { kind: 'rename', names })).column('score')).toEqual(['1', '2', '3', '4'])
  })

  test('may have any name', async () => {
    const odd = `#row,file_row_number,"a""b",c0,source\n5,6,7,8,9\n1,2,3,4,5\n`
    const result = await shaped(
      odd,
      { kind: 'sort', by: [{ column: '#row', descending: false }] },
      { kind: 'compute', name: "x'; --", expression: '"a""b" + c0 + file_row_number -- sum' },
    )
    expect(result.text).toBe(`#row file_row_number a"b c0 source x'; --; 1 2 3 4 5 9; 5 6 7 8 9 21`)
  })

  test('a step that does not fit names itself and the column', async () => {
    const steps = [
      { kind: 'drop', columns: ['name'] },
      { kind: 'trim', columns: ['name'] },
    ]
    const shape = await shaper.shape(await tableOf(PEOPLE), steps)
    expect(shape.columns).toHaveLength(1)
    expect(shape.failure).toMatchObject({
      message: 'Step 2 (Trim text): There is no column name.',
      step: { index: 1, column: 'name' },
    })
    expect(await faultOf(PEOPLE, { ...steps[0], disabled: true }, steps[1])).toBeUndefined()
    expect((await faultOf(PEOPLE, { kind: 'trim', columns: ['id'] })).message).toContain(
      'id is of type integer, where text is needed',
    )
    expect(
      (await faultOf(PEOPLE, { kind: 'rename', names: [{ column: 'id', name: 'NAME' }] })).message,
    ).toContain('is taken')
    expect((await faultOf(PEOPLE, { kind: 'drop', columns: ['id', 'name', 'score'] })).message).toContain(
      'No column is left',
    )
  })
})

describe('an expression', () => {
  const compute = (expression) => ({ kind: 'compute', name: 'x', expression })

  test('keeps every digit, and tells of a division by zero', async () => {
    const big = await shaped(PEOPLE, compute('id::HUGEINT * 9223372036854775807'))
    expect(big.column('x')[1]).toBe('18446744073709551614')
    expect(big.types.at(-1)).toBe('decimal(38,0)')
    expect((await shaped(PEOPLE, compute('1 / (id - 2)'))).notices).toEqual([
      expect.stringContaining('in 1 row'),
    ])
  })

  test('of a type that Parquet lacks is kept as one that it has', async () => {
    expect((await shaped(PEOPLE, compute("(id, 'a')"))).column('x')[0]).toBe('{"v1":1,"v2":"a"}')
    expect((await shaped(PEOPLE, compute('to_microseconds(id)'))).column('x')[0]).toBe('00:00:00.000001')
  })

  test.each([
    ['(SELECT 1)', 'cannot hold a query'],
    ["1 FROM read_text('a')", 'single value'],
    ['1), (2', 'not SQL'],
    ['1; SELECT 2', 'single value'],
    ['1, 2', 'single value'],
    ['sum(id)', 'cannot sum up'],
    ['unnest([1, 2])', 'cannot sum up'],
    ['lag(id) OVER ()', 'window function'],
    ['COLUMNS(*)', 'COLUMNS'],
    ['random()', 'could not be replayed'],
    ['current_date', 'could not be replayed'],
    ['"#row"', 'There is no column #row'],
    ['nothing(id)', 'nothing'],
  ])('%s is refused', async (expression, words) => {
    expect((await faultOf(PEOPLE, compute(expression))).message).toContain(words)
  })

  test('has its errors at their place', async () => {
    expect(await faultOf(PEOPLE, compute("'é😀' || nmae"))).toMatchObject({
      position: 9,
      step: { column: 'nmae' },
    })
    expect((await faultOf(PEOPLE, compute("'é😀' || ) 1"))).position).toBe(9)
  })

  test('that fails on a row is laid at its step', async () => {
    await expect(shaper.facts(await tableOf(PEOPLE), [compute('name::INTEGER')])).rejects.toThrow(
      /^Step 1 \(Computed column\): Could not convert/,
    )
  })

  test('reaches no file but the tables', async () => {
    const other = await read('secret\n1\n')
    await expect(shaper.database.rows(`FROM read_parquet('${other.path}')`)).rejects.toThrow(/Permission/)
    await expect(shaper.database.rows('SET enable_external_access = true')).rejects.toThrow(/locked/)
  })
})

describe('a change of type', () => {
  const as = (to, more = {}) => ({ kind: 'type', column: 'v', to, ...more })

  test('never rounds', async () => {
    const values = column('12', '12.0', '007', '12.5', '1_0', 'NA', '12.5')
    expect(await faultOf(values, as('integer'))).toMatchObject({
      kind: 'misfit',
      message: expect.stringContaining('“12.5”, “1_0”'),
    })
    const result = await shaped(values, as('integer', { misfits: 'missing' }))
    expect(result.column('v')).toEqual(['12', '12', '7', null, null, null, null])
    expect(result.notices).toEqual(['Made 4 values missing.'])
    expect((await faultOf(column(1.5, 2), as('integer'))).kind).toBe('misfit')
    expect((await faultOf(column('9007199254740993'), as('float'))).kind).toBe('misfit')
    expect((await faultOf(column('2020-01-01 10:00:00'), as('date'))).kind).toBe('misfit')
  })

  test.each([
    ['decimal', { decimalMark: ',' }, Array.from({ length: 50 }, (_, index) => `1.${100 + index},25`)],
    ['amount', {}, ['£65.60', '(20.25)']],
    ['boolean', {}, ['yes', 'N', '1']],
    ['date', { dateOrder: 'day-first' }, ['1/2/2020', '3/4/2021']],
    ['timestamp', { dateFormat: '%d/%b/%Y:%T %z' }, ['01/Sep/2014:00:00:02 +0200']],
    ['timestamp', { timeZone: 'Europe/Paris' }, ['2021-03-28 02:30:00', '2021-10-31 02:30:00']],
  ])('to %s with %j reads as an override does', async (to, options, values) => {
    const override = await read(column(...values), { columns: { v: { readAs: to, ...options } } })
    const result = await shaped(
      await read(column(...values), { columns: { v: { readAs: 'text' } } }),
      as(to, options),
    )
    expect([result.types, result.rows]).toEqual([override.types, override.cells])
  })

  test('asks where two readings fit', async () => {
    expect((await faultOf(column('1/2/2020', '3/4/2021'), as('date'))).message).toMatch(/month|two ways/)
  })

  test('gives a type to a column with no values', async () => {
    expect((await shaped('id,v\n1,\n', as('date'))).types).toEqual(['integer', 'date'])
    expect((await shaped(column('x'), as('integer', { misfits: 'missing' }))).types).toEqual([
      'integer',
      'integer',
    ])
  })
})

describe('missing values', () => {
  const gone = { kind: 'missing', columns: ['name', 'score'], values: ['-999.0', 'bob'], patterns: ['Cy.*'] }
  const fill = (from, value?) => ({ kind: 'fill', column: 'score', from, value })

  test('are made by value and by pattern', async () => {
    const result = await shaped(PEOPLE, gone)
    expect(result.text).toBe('id name score; 1  Ann Lee  10; 2 ∅ ∅; 3 ∅ ∅; 4 ∅ 7')
    expect(result.notices).toEqual(['Made 3 values missing.'])
  })

  test.each([
    [fill('value', '0'), '10 0 0 7'],
    [fill('value', '0.5'), '10.0 0.5 0.5 7.0'],
    [fill('column', 'id'), '10 2 3 7'],
    [fill('previous'), '10 10 10 7'],
    [fill('mean'), '10.0 8.5 8.5 7.0'],
    [fill('median'), '10.0 8.5 8.5 7.0'],
  ])('are filled: %j', async (step, expected) => {
    expect((await shaped(PEOPLE, gone, step)).column('score').join(' ')).toBe(expected)
  })

  test('are not filled at the cost of other values', async () => {
    expect((await faultOf(PEOPLE, fill('value', 'none'))).message).toContain('which “none” is not')
    expect(
      (await faultOf('id,score\n1,9007199254740993\n2,\n3,-9007199254740990\n', fill('mean'))).message,
    ).toContain('cannot hold 9007199254740993')
    expect(
      (await faultOf('id,score\n1,2020-01-01\n2,\n', fill('value', '2020-01-01 10:00'))).message,
    ).toContain('is of type date')
  })
})

describe('text', () => {
  const replace = (match, find, replacement) => ({
    kind: 'replace',
    column: 'name',
    match,
    find,
    replacement,
  })

  test('is replaced', async () => {
    expect((await shaped(PEOPLE, replace('whole', 'bob', "O'B"))).column('name')[1]).toBe("O'B")
    expect((await shaped(PEOPLE, replace('part', 'e', '.'))).notices).toEqual(['Changed 2 values.'])
    expect((await shaped(PEOPLE, replace('pattern', '(\\w+) (\\w+)', '\\2 \\1'))).column('name')[0]).toBe(
      ' Lee Ann ',
    )
    expect((await faultOf(PEOPLE, replace('pattern', 'a', '\\1'))).message).toContain('names a group')
    expect((await faultOf(PEOPLE, replace('pattern', '(', ''))).message).toContain('not a regular expression')
    expect(
      (await shaped(PEOPLE, { ...replace('whole', '-999', '0'), column: 'score' })).column('score'),
    ).toEqual(['10', null, '0', '7'])
  })

  test('is trimmed and split, and no part is lost', async () => {
    const trim = { kind: 'trim', columns: ['name'], letterCase: 'upper' }
    const result = await shaped(PEOPLE, trim, {
      kind: 'split',
      column: 'name',
      separator: ' ',
      into: ['a', 'b'],
    })
    expect([result.column('a'), result.column('b')]).toEqual([
      ['ANN', 'BOB', 'CY', null],
      ['LEE', null, 'DE VIL', null],
    ])
    expect(result.notices).toHaveLength(2)
    expect((await shaped(column('\t\u00a0a b\n'), { kind: 'trim', columns: ['v'] })).column('v')).toEqual([
      'a b',
    ])
  })

  test('is extracted by the first group, or whole', async () => {
    const extract = (pattern) => shaped(PEOPLE, { kind: 'extract', column: 'name', pattern, name: 'x' })
    expect((await extract('[A-Z](\\w+)')).column('x')).toEqual(['nn', null, 'y', null])
    expect((await extract('(?i)(?:B|L)\\w+')).column('x')).toEqual(['Lee', 'bob', null, null])
  })

  test('steps pass over a column with no values', async () => {
    const steps = [
      { kind: 'missing', columns: ['v'], values: ['0'], patterns: ['U.*'] },
      { kind: 'trim', columns: ['v'] },
    ]
    expect((await shaped('id,v\n1,NA\n', ...steps)).rows).toEqual([['1', null]])
  })
})

describe('times', () => {
  test('clock numbers of 2400 and later are on the next day', async () => {
    const day = 'y,m,d,t\n2004,2,28,5\n2004,2,28,2400\n2004,12,31,2515\n2004,2,28,\n'
    const date = { kind: 'make-date', year: 'y', month: 'm', day: 'd', name: 'date' }
    const result = await shaped(day, date, { kind: 'clock', column: 't', date: 'date', name: 'at' })
    expect(result.column('at')).toEqual([
      '2004-02-28 00:05:00',
      '2004-02-29 00:00:00',
      '2005-01-01 01:15:00',
      null,
    ])
    expect(result.notices).toEqual(['Moved 2 values of 2400 or later to the next day.'])
    const clock = { kind: 'clock', column: 'v', name: 'v' }
    expect((await shaped(column('0730', '2400'), clock)).column('v')).toEqual(['07:30:00', '00:00:00'])
    expect((await faultOf(column(1275, -1, 900), clock)).message).toContain(
      '2 values of v cannot be read as hhmm',
    )
    expect((await shaped(column(1275, 900), { ...clock, misfits: 'missing' })).column('v')).toEqual([
      null,
      '09:00:00',
    ])
    expect((await faultOf('y,m,d\n2003,2,29\n', date)).message).toContain('“2003-2-29”')
  })

  test('Unix times keep their fraction, and the wrong unit is caught', async () => {
    const unix = (unit) => ({ kind: 'unix-time', column: 'v', unit, name: 'v' })
    expect((await shaped(column(1600000000.123456, -1), unix('seconds'))).column('v')).toEqual([
      '2020-09-13 12:26:40.123456+00',
      '1969-12-31 23:59:59+00',
    ])
    expect((await shaped(column(1600000000123), unix('milliseconds'))).column('v')).toEqual([
      '2020-09-13 12:26:40.123+00',
    ])
    expect((await shaped(column(1600000000123456.0, 0.0), unix('microseconds'))).column('v')[0]).toBe(
      '2020-09-13 12:26:40.123456+00',
    )
    expect((await faultOf(column(1600000000123), unix('seconds'))).kind).toBe('misfit')
    expect((await faultOf(column(0.0000001), unix('seconds'))).kind).toBe('misfit')
  })

  test('parts of an instant are those of the chosen zone', async () => {
    const part = (part, timeZone?) => ({
      kind: 'date-part',
      column: 'v',
      part,
      name: `${part} ${timeZone}`,
      timeZone,
    })
    const parts = [
      part('hour'),
      part('hour', 'Asia/Tokyo'),
      part('weekday'),
      part('weekday', 'Asia/Tokyo'),
      part('week'),
      part('week-start'),
    ]
    expect((await shaped(column('2021-01-03T23:30:00Z'), ...parts)).rows[0].slice(2)).toEqual([
      '23',
      '8',
      '7',
      '1',
      '53',
      '2020-12-28',
    ])
    expect((await faultOf(column('2021-01-03'), part('hour'))).message).toContain('is of type date')
  })
})
