import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { filterFor, slotsKept } from '../../src/contract/chart-brush.ts'
import { channelAxis, chartTable } from '../../src/contract/chart-text.ts'
import { CHANNELS } from '../../src/contract/charts.ts'
import { quoteText } from '../../src/engine/query/sql.ts'
import { database, failureOf, fileOf, newFolder, range } from './helpers.ts'
import { start } from './service.ts'

let seed = 7
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
const stamp = (milliseconds) => new Date(milliseconds).toISOString().slice(0, 19).replace('T', ' ')

/** More rows than a chart looks at first, and in the order of time, so that the first ones mislead. */
const FLIGHTS = range(30_000, (index) => {
  const time = Date.UTC(1969, 10, 1) + index * 600_000 + (index >= 25_000 ? 70 * 86_400_000 : 0)
  return {
    at: stamp(time),
    day: stamp(time).slice(0, 10),
    hour: [0, 1, 5, 6, 7, 8, 9, 10][index % 8],
    carrier: index % 97 === 0 ? null : ['AA', "O'Hare <b>", 'UA'][Math.floor(3 * random())],
    origin: `P${Math.floor(200 * random() ** 3)}`,
    delay: index % 50 === 0 ? null : Math.round(12 / random() ** 0.6) - 25,
    id: Math.round(4e6 * random()) - 1e6,
    load: Math.round(2e4 * random() - 5e3) / 1e4,
  }
})
const csvOf = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.join(',')).join('\n')
const FLIGHTS_FILE = fileOf(csvOf(FLIGHTS), 'flights.csv')

/** One workspace, so that the flights are read once. */
const HOME = newFolder()

async function opened(path = FLIGHTS_FILE) {
  const { api, open } = start(HOME)
  const { view } = await open(path)
  const count = (...filters) => api.count({ ...view, filters })
  return { api, view, count, chart: (spec, filters = []) => api.chart({ ...view, filters }, spec) }
}

async function openedQuery(sql) {
  const path = join(newFolder(), 'typed.parquet')
  await database.rows(`COPY (${sql}) TO ${quoteText(path)}`)
  return opened(path)
}

const sum = (values) => values.reduce((total, value) => total + value, 0)
const mean = (values) => sum(values) / values.length
const rowsIn = (marks) => sum(marks.map(({ rows }) => rows))
/** Rows that only lack the `measured` column's value are still in their marks. */
const leftOutBy = (notes, measured?) =>
  sum(
    [...notes.join().matchAll(/([\d,]+) (?:more )?rows? where (\w+)/g)].map(([, count, column]) =>
      column === measured ? 0 : Number(count.replace(',', '')),
    ),
  )
const labels = ({ slots }) => slots.map(({ label }) => label)
const present = (rows, column) => rows.flatMap((row) => row[column] ?? []).sort((a, b) => a - b)

function quantile(sorted, at) {
  const rank = (sorted.length - 1) * at
  return sorted[Math.floor(rank)] + (rank % 1) * (sorted[Math.ceil(rank)] - sorted[Math.floor(rank)])
}

/** Goes by what a slot says of itself, and not by the engine's SQL. */
function isIn(value, slot, slots) {
  if (slot.range) {
    const [from, to] = [slot.range.from, slot.range.to].map(typeof value === 'number' ? Number : String)
    return value !== null && value >= from && (slot.range.closed ? value <= to : value < to)
  }
  if (slot.value === undefined) return !slots.some((each) => each !== slot && isIn(value, each, slots))
  return slot.value === (value === null ? null : String(value))
}

/** Pairs each mark with its rows, and checks that every row is in a mark or in a note. */
function withRows(spec, data, rows = FLIGHTS) {
  const placeOf = (row) =>
    CHANNELS.map((channel) => {
      const slots = data[channel]?.slots
      return slots?.findIndex((slot) => isIn(row[channelAxis(spec, channel).column], slot, slots)) ?? 0
    })
  const groups = Map.groupBy(rows, (row) => String(placeOf(row)))
  const placed = [...groups].filter(([place]) => !place.includes('-1'))
  const keyOf = (mark) => String(CHANNELS.map((channel) => mark[channel]))
  expect(new Map(data.marks.map((mark) => [keyOf(mark), mark.rows]))).toEqual(
    new Map(placed.map(([place, own]) => [place, own.length])),
  )
  expect(data.rows).toBe(rows.length)
  expect(leftOutBy(data.notes, spec.measure?.column ?? spec.y?.column)).toBe(rows.length - rowsIn(data.marks))
  return data.marks.map((mark) => [mark, groups.get(keyOf(mark))])
}

const expectClose = (texts, numbers) =>
  expect(texts.map((text) => (text === null ? NaN : Number(text)))).toEqual(
    numbers.map((number) => (Number.isNaN(number) ? NaN : expect.closeTo(number, 6))),
  )

const x = (column, more) => ({ x: { column, ...more } })
const y = (column, more) => ({ y: { column, ...more } })

describe('figures', () => {
  test('each measure matches a calculation from the rows, for folded categories and merged cells too', async () => {
    const { chart } = await opened()
    const measures = {
      count: (values) => values.length,
      distinct: (values) => new Set(values).size,
      sum,
      mean,
      median: (values) => quantile(values, 0.5),
      quantile: (values) => quantile(values, 0.999),
      min: (values) => values[0],
      max: (values) => values.at(-1),
      stddev(values) {
        const centre = mean(values)
        return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1))
      },
    }
    for (const [of, calculate] of Object.entries(measures))
      for (const [along, column] of [
        ['origin', 'delay'],
        ['at', 'load'],
      ]) {
        const spec = { kind: 'bar', ...x(along), measure: { of, column, at: 0.999 } }
        for (const [mark, rows] of withRows(spec, await chart(spec)))
          expectClose(mark.figures, [calculate(present(rows, column))])
      }
  })

  test('bands have exact quantiles, and say how many rows have no value', async () => {
    const { chart } = await opened()
    const quantiles = [0, 0.5, 0.9, 0.9999, 1]
    const spec = { kind: 'bands', ...x('hour'), ...y('delay'), color: 'carrier', quantiles }
    const data = await chart(spec)
    for (const [mark, rows] of withRows(spec, data))
      expectClose(
        mark.figures,
        quantiles.map((at) => quantile(present(rows, 'delay'), at)),
      )
    expect(data.notes).toEqual(['Left out: 600 rows where delay is missing.'])
  })

  test('boxes have whiskers at the furthest values within one and a half boxes', async () => {
    const { chart } = await opened()
    for (const spec of [
      { kind: 'box', ...y('delay') },
      { kind: 'box', ...x('carrier'), ...y('delay'), facet: 'hour' },
    ])
      for (const [mark, rows] of withRows(spec, await chart(spec))) {
        const values = present(rows, 'delay')
        const [lower, median, upper] = [0.25, 0.5, 0.75].map((at) => quantile(values, at))
        const near = values.filter((value) => Math.max(lower - value, value - upper) <= 1.5 * (upper - lower))
        expectClose(mark.figures, [
          values[0],
          near[0],
          lower,
          median,
          upper,
          near.at(-1),
          values.at(-1),
          values.length - near.length,
        ])
      }
  })

  test('sums of 64-bit integers and decimals keep every digit, and NaN and infinities are counted apart', async () => {
    const { chart } = await openedQuery(`FROM (VALUES
      ('a', 9007199254740993, 12345678901234567890.01, 'nan'::DOUBLE), ('a', 9223372036854775807, 0.01, 2),
      ('a', 1, NULL, '-inf'), ('a', 0, NULL, 4), ('b', NULL, NULL, NULL)) t(g, big, money, real)`)
    const figures = async (of, column) => {
      const { marks, notes } = await chart({ kind: 'bar', ...x('g'), measure: { of, column } })
      return [...marks.flatMap((mark) => mark.figures), ...notes]
    }
    expect(await figures('sum', 'big')).toEqual([
      '9232379236109516801',
      null,
      'Left out: 1 row where big is missing.',
    ])
    expect(await figures('sum', 'money')).toContain('12345678901234567890.02')
    for (const of of ['mean', 'median'])
      expect(await figures(of, 'real')).toEqual([
        '3',
        null,
        'Left out: 3 rows where real is missing, NaN or infinite.',
      ])
  })
})

describe('slots', () => {
  const SPECS = [
    { kind: 'histogram', ...x('delay'), color: 'carrier' },
    { kind: 'histogram', ...x('delay', { scale: 'log' }) },
    { kind: 'histogram', ...x('load') },
    { kind: 'histogram', ...x('load', { scale: 'log' }) },
    { kind: 'histogram', ...x('id', { bins: 7 }), facet: 'origin' },
    { kind: 'line', ...x('at'), color: 'load' },
    { kind: 'area', ...x('day', { unit: 'week' }), color: 'origin' },
    { kind: 'bar', ...x('origin'), color: 'delay', facet: 'day' },
    { kind: 'heat', ...x('hour'), ...y('origin') },
    { kind: 'scatter', ...x('id'), ...y('load') },
  ]

  test.each(SPECS)('every row is in the right mark, and a brush picks just its rows: %j', async (spec) => {
    const { chart, count } = await opened()
    const data = await chart(spec)
    withRows(spec, data)
    const channels = CHANNELS.filter((channel) => data[channel])
    for (const ends of [
      [0, 0],
      [0.3, 0.6],
      [0.9, 0.9],
      [1, 1],
      [0, 0.8],
    ]) {
      const chosen = channels.map((channel) => {
        const { slots } = data[channel]
        const [first, last] = ends.map((share) => Math.round(share * (slots.length - 1)))
        return range(last - first + 1, (index) => first + index)
      })
      const columns = channels.map((channel) => channelAxis(spec, channel).column)
      const brush = channels.map((channel, index) => filterFor(columns[index], data[channel], chosen[index]))
      const kept = channels.map((channel, index) => slotsKept(columns[index], data[channel], brush))
      const behind = data.marks.filter((mark) =>
        channels.every((channel, index) => kept[index][mark[channel]]),
      )
      expect(await count(...brush)).toBe(rowsIn(behind))
      expect(kept[channels.indexOf('x')].flatMap((is, slot) => (is ? slot : []))).toEqual(
        chosen[channels.indexOf('x')],
      )
    }
  })

  test('few integers are groups, with a place for those between that no row has', async () => {
    const { chart } = await opened()
    const data = await chart({ kind: 'bar', ...x('hour') })
    expect(labels(data.x)).toEqual(range(11, String))
    expect(data.marks.map((mark) => mark.x)).toEqual([0, 1, 5, 6, 7, 8, 9, 10])
  })

  test('a gap in time has slots without marks, and monthly dates are months', async () => {
    const { chart } = await opened()
    const data = await chart({ kind: 'line', ...x('at') })
    expect([data.x.period, data.x.slots.length - data.marks.length]).toEqual(['day', 69])
    const monthly = await opened(fileOf('on\n2020-01-01\n2020-02-01\n2020-04-01\n', 'monthly.csv'))
    expect(labels((await monthly.chart({ kind: 'line', ...x('on') })).x)).toEqual([
      '2020-01',
      '2020-02',
      '2020-03',
      '2020-04',
    ])
  })

  test('too many categories fold into Other, which comes after the falling bars', async () => {
    const { chart } = await opened()
    const { x: origins, marks, notes } = await chart({ kind: 'bar', ...x('origin') })
    const counts = [...Map.groupBy(FLIGHTS, (row) => row.origin).values()]
      .map(({ length }) => length)
      .sort((a, b) => b - a)
    expect(marks.map(({ rows }) => rows)).toEqual([...counts.slice(0, 29), sum(counts.slice(29))])
    expect(labels(origins).at(-1)).toBe('Other (171)')
    expect(notes).toEqual(['Of 200 values of origin, the 29 most common are named, and the rest are Other.'])
  })

  test('a long tail is gathered unless a linear scale is asked for, and a zoom bins it anew', async () => {
    const { chart } = await opened()
    const { x: gathered, notes } = await chart({ kind: 'histogram', ...x('delay') })
    const tail = gathered.slots.at(-1)
    expect(tail.tail).toBe(true)
    expect(notes.join()).toContain(tail.label)
    const linear = await chart({ kind: 'histogram', ...x('delay', { scale: 'linear' }) })
    expect(linear.x.slots.some((slot) => slot.tail)).toBe(false)

    for (const [column, within] of [
      ['delay', tail.range],
      ['load', { from: '0.15', to: '0.35', closed: false }],
      ['at', { from: '1969-12-31 00:00:00', to: '1970-01-02 00:00:00', closed: false }],
    ]) {
      const spec = { kind: 'histogram', ...x(column, { range: within }) }
      const data = await chart(spec)
      withRows(
        spec,
        data,
        FLIGHTS.filter((row) => isIn(row[column], { range: within })),
      )
      expect(data.x.slots.length).toBeGreaterThan(25)
      expect(data.x.slots[0].range.from).toBe(within.from)
    }
  })

  test('a small scatter has its points, and a large one only counts', async () => {
    const { chart } = await opened()
    const spec = { kind: 'scatter', ...x('at'), ...y('load'), color: 'carrier' }
    const few = await chart(spec, [{ column: 'day', op: '=', value: '1969-12-31' }])
    const rows = FLIGHTS.filter(({ day }) => day === '1969-12-31')
    expect(few.marks.map(({ point }) => point).sort()).toEqual(
      rows.map(({ at, load }) => [Date.parse(`${at}Z`) / 1000, load]).sort(),
    )
    expect(chartTable(spec, few).names).toEqual(['carrier', 'at', 'load', 'Rows'])
    expect((await chart(spec)).marks.some(({ point }) => point)).toBe(false)
  })

  const ODD_COLUMNS = {
    '32-bit floats': '(i / 1000 - 7)::FLOAT',
    decimals: '(i / 1000 - 7)::DECIMAL(9, 3)',
    'the ends of 64 bits':
      'CASE i WHEN 29000 THEN -9223372036854775808 WHEN 29001 THEN 9223372036854775807 ELSE i * 100000000000001 END',
    'neighbours in 64 bits': '9007199254740000000 + i',
    'the ends of a double': `CASE i WHEN 29000 THEN -1.7976931348623157e308 WHEN 29001 THEN 1.7976931348623157e308 ELSE i * 1e303 END`,
    'tiny floats': 'i * 1e-30',
    'floats that are not finite': `CASE i % 9 WHEN 0 THEN 'nan' WHEN 1 THEN 'inf' WHEN 2 THEN '-inf' ELSE i / 10 END`,
    'one value': '2.5::DOUBLE',
    nanoseconds: 'make_timestamp_ns((i - 15000) * 999999999)',
    'instants in nanoseconds': 'make_timestamp_ns((i - 15000) * 999999999)::VARCHAR::TIMESTAMPTZ_NS',
    instants: `TIMESTAMPTZ '2020-03-01' + to_minutes(i)`,
    'far dates': `CASE i WHEN 0 THEN DATE 'infinity' WHEN 1 THEN DATE '0001-01-01' WHEN 2 THEN DATE '9999-12-31' ELSE DATE '2000-01-01' + i::INT END`,
    'endless timestamps': `CASE i WHEN 0 THEN TIMESTAMP '-infinity' ELSE TIMESTAMP '2000-01-01' + to_hours(i) END`,
    booleans: 'nullif(i % 3, 2) = 0',
    lists: '[i % 40, NULL]',
    bytes: `encode(chr(i::INT % 40) || 'é')`,
    'long and empty text': `repeat('x', CASE i % 3 WHEN 0 THEN 3000 ELSE i % 3 - 1 END)`,
  }

  test.each(Object.entries(ODD_COLUMNS))('the bars of %s agree with their filters', async (_name, sql) => {
    const { chart, count } = await openedQuery(`SELECT ${sql} AS "a ""b" FROM range(30000) t(i)`)
    const data = await chart({ kind: 'bar', ...x('a "b') })
    expect(data).toEqual(JSON.parse(JSON.stringify(data)))
    const leftOut = leftOutBy(data.notes)
    expect([rowsIn(data.marks) + leftOut, leftOut <= 10_002]).toEqual([30_000, true])
    for (const mark of data.marks) expect(await count(filterFor('a "b', data.x, [mark.x]))).toBe(mark.rows)
  })
})

describe('edges', () => {
  test('no rows, and no values, give a chart without marks', async () => {
    const { chart } = await opened()
    for (const kind of ['bar', 'line', 'histogram', 'box', 'bands', 'heat', 'scatter']) {
      const spec = { kind, ...x('delay'), ...y('load'), color: 'carrier', facet: 'at' }
      expect(await chart(spec, [{ column: 'hour', op: '=', value: '3' }])).toMatchObject({
        rows: 0,
        marks: [],
        notes: [],
      })
    }
    const missing = await chart({ kind: 'histogram', ...x('delay') }, [{ column: 'delay', op: 'missing' }])
    expect(missing).toMatchObject({
      rows: 600,
      marks: [],
      notes: ['Left out: 600 rows where delay is missing.'],
    })
  })

  test('a chart that cannot be drawn says why', async () => {
    const { chart } = await opened()
    const failure = (spec) => failureOf(chart(spec))
    expect(await failure({ kind: 'bar', ...x('gone') })).toMatchObject({ kind: 'not-found' })
    expect((await failure({ kind: 'histogram', ...x('origin') })).message).toContain('origin holds neither')
    expect(await failure({ kind: 'line', ...x('at', { unit: 'second' }) })).toMatchObject({
      kind: 'limit',
      advice: expect.stringContaining('longer unit'),
    })
  })

  test('an answer is kept for the same rows only, and a newer chart on a lane cancels the older', async () => {
    const { api, view, chart } = await opened()
    const spec = { kind: 'bar', ...x('carrier') }
    expect(await chart(spec)).toBe(await chart(spec))
    expect((await chart(spec, [{ column: 'hour', op: '=', value: '0' }])).rows).toBe(3750)
    const older = failureOf(api.chart(view, { kind: 'box', ...y('load') }, 'lane'))
    await api.chart(view, spec, 'lane')
    expect((await older).kind).toBe('cancelled')
  })
})
