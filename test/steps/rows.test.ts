import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { database, newFolder, read, readSources } from '../engine/helpers.ts'
import { faultOf, page, refOf, shaped, shaper, tableOf } from './helpers.ts'

const SALES = 'id,shop,item,n\n1,b,pen,4\n2,a,ink,1\n3,b,ink,\n4,,pen,2\n5,a,ink,10\n6,b,pen,4\n'
const SHOPS = 'shop,city,n\na,Oslo,1\nc,Rome,2\n,Nowhere,3\n'
const sort = (column, descending = false) => ({ kind: 'sort', by: [{ column, descending }] })
const ids = async (...steps) =>
  (await shaped(SALES, ...steps))
    .column('id')
    .map((id) => id ?? '∅')
    .join('')

describe('rows', () => {
  test('a filter and its opposite share out all rows', async () => {
    const filter = {
      kind: 'filter',
      conditions: [{ column: 'n', op: '>', value: '1.5' }],
      expression: "item = 'pen'",
    }
    expect(await ids(filter)).toBe('146')
    expect(await ids({ ...filter, exclude: true })).toBe('235')
    expect(await ids({ ...filter, any: true })).toBe('1456')
    expect(
      await ids({ kind: 'filter', conditions: [{ column: 'shop', op: 'in', values: ['a', null] }] }),
    ).toBe('245')
    expect(await ids({ kind: 'filter', conditions: [{ column: 'shop', op: 'not-in', values: ['a'] }] })).toBe(
      '1346',
    )
  })

  test('sorts are stable, and outlast their column', async () => {
    expect(await ids(sort('n', true), sort('shop'), { kind: 'choose', columns: ['id'] })).toBe('521634')
    expect(await ids(sort('n', true), { kind: 'limit', rows: 2 })).toBe('51')
    expect(await ids({ kind: 'limit', rows: 2 })).toBe('12')
  })

  test('of duplicates the first is kept', async () => {
    expect(await ids({ kind: 'distinct', columns: ['shop', 'item'] })).toBe('1234')
    expect(await ids(sort('id', true), { kind: 'distinct', columns: ['shop'] })).toBe('654')
    expect(
      (await shaped(SALES, { kind: 'drop', columns: ['id'] }, { kind: 'distinct', columns: [] })).rows,
    ).toHaveLength(5)
  })

  test('a sample has its exact size, and a seed picks the same rows in every release', async () => {
    const many = await tableOf(`id\n${Array.from({ length: 1000 }, (_, id) => id).join('\n')}\n`)
    const sample = async (size, unit, seed) =>
      (await shaped(many, { kind: 'sample', size, unit, seed })).column('id')
    expect(await sample(5, 'rows', 1)).toMatchInlineSnapshot(`
      [
        "86",
        "228",
        "459",
        "727",
        "905",
      ]
    `)
    const [one, other] = [await sample(50, 'percent', 1), await sample(50, 'percent', 2)]
    expect(one).toHaveLength(500)
    expect(Math.abs(one.filter((id) => other.includes(id)).length - 250)).toBeLessThan(40)
    expect([await sample(0, 'rows', 1), await sample(5000, 'rows', 1)].map(({ length }) => length)).toEqual([
      0, 1000,
    ])
  })

  test('the previous row is within its group, and a missing key is none', async () => {
    const step = { kind: 'previous', by: ['shop'], order: ['n'], columns: [{ column: 'id', name: 'before' }] }
    expect((await shaped(`${SALES}7,,pen,3\n`, step)).column('before')).toEqual([
      null,
      null,
      '6',
      null,
      '2',
      '1',
      null,
    ])
  })
})

describe('groups', () => {
  const of = (of, column?, at?) => ({ of, column, at, name: of })

  test('have every figure, in the order of their keys', async () => {
    const measures = [
      of('count'),
      of('distinct', 'n'),
      of('sum', 'n'),
      of('mean', 'n'),
      of('quantile', 'n', 0.9),
      of('median', 'id'),
      of('min', 'item'),
      of('last', 'n'),
    ]
    const result = await shaped(SALES, { kind: 'group', by: ['shop'], measures })
    expect(result.text).toBe(
      'shop count distinct sum mean quantile median min last; a 2 2 11 5.5 9.1 3.5 ink 10; b 3 1 8 4.0 4.0 3.0 ink 4; ∅ 1 1 2 2.0 2.0 4.0 pen 2',
    )
    expect(result.types[3]).toBe('integer')
  })

  test('a sum past 64 bits keeps its digits', async () => {
    const result = await shaped('n\n9223372036854775807\n9223372036854775807\n', {
      kind: 'group',
      by: [],
      measures: [of('sum', 'n')],
    })
    expect(result.rows).toEqual([['18446744073709551614']])
  })

  test('of no rows', async () => {
    const none = { kind: 'limit', rows: 0 }
    const measures = [of('count'), of('median', 'n'), of('sum', 'n')]
    expect((await shaped(SALES, none, { kind: 'group', by: [], measures })).rows).toEqual([['0', null, null]])
    expect((await shaped(SALES, none, { kind: 'group', by: ['shop'], measures })).rows).toEqual([])
  })

  test('quantiles are those of the sorted values', async () => {
    const rows = fc.array(fc.tuple(fc.constantFrom('a', 'b'), fc.option(fc.integer({ min: -20, max: 20 }))), {
      minLength: 1,
      maxLength: 60,
    })
    const property = fc.asyncProperty(
      rows,
      fc.constantFrom(0, 0.1, 0.5, 0.75, 0.9999, 1),
      async (rows, at) => {
        const content = `k,v\n${rows.map(([key, value]) => `${key},${value ?? ''}`).join('\n')}\n`
        const result = await shaped(content, {
          kind: 'group',
          by: ['k'],
          measures: [of('quantile', 'v', at), of('count', 'v')],
        })
        for (const [key, quantile, count] of result.rows) {
          const values = rows
            .filter((row) => row[0] === key && row[1] !== null)
            .map((row) => row[1])
            .sort((a, b) => a - b)
          const rank = (values.length - 1) * at
          const [low, high] = [values[Math.floor(rank)], values[Math.ceil(rank)]]
          expect(Number(count)).toBe(values.length)
          if (values.length === 0) expect(quantile).toBeNull()
          else expect(Number(quantile)).toBeCloseTo(low + (high - low) * (rank % 1), 9)
        }
      },
    )
    await fc.assert(property, { seed: 6, numRuns: 15 })
  })

  test('quantiles pass over NaN, and of dates are a date that occurs', async () => {
    const measures = [of('median', 'v'), of('quantile', 'd', 0.5)]
    const content = 'v,d\n1.5,2020-01-01\nNaN,2020-01-09\n2.5,\n'
    expect((await shaped(content, { kind: 'group', by: [], measures })).rows).toEqual([['2.0', '2020-01-01']])
  })

  test('figures can be added to the rows', async () => {
    const result = await shaped(SALES, {
      kind: 'group',
      by: ['shop'],
      measures: [of('max', 'n')],
      keepRows: true,
    })
    expect(result.column('max')).toEqual(['4', '10', '4', '2', '10', '4'])
  })

  test('a pivot has a column for each value', async () => {
    const pivot = { kind: 'pivot', by: ['item'], column: 'shop' }
    expect((await shaped(SALES, { ...pivot, measure: of('sum', 'n') })).text).toBe(
      'item a b (missing); ink 11 ∅ ∅; pen ∅ 8 2',
    )
    expect((await shaped(SALES, { ...pivot, measure: of('count') })).text).toBe(
      'item a b (missing); ink 2 1 0; pen 0 2 1',
    )
    expect(
      (await shaped('k,v\n1,k\n1,K\n', { kind: 'pivot', by: ['k'], column: 'v', measure: of('count') }))
        .names,
    ).toEqual(['k', 'K_2', 'k_3'])
    const wide = `v\n${Array.from({ length: 1001 }, (_, id) => id).join('\n')}\n`
    expect(
      (await faultOf(wide, { kind: 'pivot', by: [], column: 'v', measure: of('count') })).message,
    ).toContain('limit of 1,000')
  })

  test('codes are written with their tables', async () => {
    const steps = [
      { kind: 'recode', columns: ['shop', 'item'] },
      { kind: 'missing', columns: ['n'], values: ['4'] },
    ]
    expect((await shaped(SALES, ...steps)).column('shop')).toEqual(['2', '1', '2', null, '1', '2'])
    const { table, codeTables, notices } = await shaper.write(await tableOf(SALES), steps, new Meter())
    const rowsOf = ({ inPlace }) =>
      database.rows(`SELECT COLUMNS(*)::VARCHAR FROM read_parquet('${inPlace}')`)
    expect((await rowsOf(table))[1]).toEqual(['2', '1', '1', '1'])
    expect([codeTables[1].column, await rowsOf(codeTables[1].table)]).toEqual([
      'item',
      [
        ['1', 'ink'],
        ['2', 'pen'],
      ],
    ])
    expect(notices.at(-1).message).toBe('Step 2 (Treat as missing): Made 2 values missing.')
  })
})

describe('two tables', () => {
  const join = (how, content = SHOPS, steps = []) => ({
    kind: 'join',
    how,
    table: refOf(content, steps),
    on: [{ left: 'shop', right: 'shop' }],
  })

  test('are joined in the order of the first, and missing keys match nothing', async () => {
    const left = await shaped(SALES, join('left'))
    expect(left.names).toEqual(['id', 'shop', 'item', 'n', 'city', 'n_2'])
    expect(left.column('city')).toEqual([null, 'Oslo', null, null, 'Oslo', null])
    expect(left.notices).toEqual(['Found no match for 4 rows.', 'n of other.csv is named n_2.'])
    expect([await ids(join('inner')), await ids(join('anti'))]).toEqual(['25', '1346'])
    const full = await shaped(SALES, sort('id', true), join('full'))
    expect(full.column('shop')).toEqual(['b', 'a', null, 'b', 'a', 'b', 'c', null])
  })

  test('a repeated key repeats rows, and says so', async () => {
    const result = await shaped(SALES, join('inner', `${SHOPS}a,Bergen,4\n`, [sort('city')]))
    expect(result.column('city')).toEqual(['Bergen', 'Oslo', 'Bergen', 'Oslo'])
    expect(result.notices).toContainEqual(expect.stringContaining('more than once'))
  })

  test('keys of different types meet only if no value changes', async () => {
    const on = (content) => ({ ...join('inner', content), on: [{ left: 'id', right: 'k' }] })
    expect(await ids(on('k,v\n2.0,x\n3.5,y\n'))).toBe('2')
    expect((await faultOf(SALES, on('k,v\nx,y\n'))).message).toContain('no type in common')
    expect((await faultOf('id\n9007199254740993\n', on('k,v\n2.5,x\n'))).message).toContain('cannot hold')
  })

  test('a fault in the other table names both steps', async () => {
    const failure = await faultOf(SALES, join('left', SHOPS, [{ kind: 'drop', columns: ['town'] }]))
    expect(failure).toMatchObject({
      message: 'Step 1 (Join): In other.csv: Step 1 (Remove columns): There is no column town.',
      step: { index: 0 },
    })
  })

  test('are appended by name, with no value rounded', async () => {
    const append = (content, steps?) => ({ kind: 'append', table: refOf(content, steps) })
    const result = await shaped(
      'a,b\n1,x\n2,y\n',
      append('c,A\nz,2.5\nw,3.5\n', [sort('c')]),
      append('a\n9\n'),
    )
    expect(result.text).toBe('a b c; 1.0 x ∅; 2.0 y ∅; 3.5 ∅ w; 2.5 ∅ z; 9.0 ∅ ∅')
    expect((await faultOf('a\n1\n', append('a\nx\n'))).step).toEqual({ index: 0, column: 'a' })
    expect((await shaped('a\n2020-01-01\n', append('a\n2020-01-01 10:00:00\n'))).column('a')).toEqual([
      '2020-01-01 00:00:00',
      '2020-01-01 10:00:00',
    ])
  })
})

describe('nested values', () => {
  test('are unnested and flattened, and a row with no item stays', async () => {
    const table = await read('{"id":1,"p":[{"x":1,"y":"a"},{"x":2}]}\n{"id":2,"p":[]}\n{"id":3}\n')
    const result = await shaped(table, { kind: 'unnest', column: 'p' }, { kind: 'flatten', column: 'p' })
    expect(result.text).toBe('id p_x p_y; 1 1 a; 1 2 ∅; 2 ∅ ∅; 3 ∅ ∅')
  })
})

test('any page of a long result is that part of the whole', async () => {
  const rows = Array.from(
    { length: 3000 },
    (_, id) => `${id},${(id * 7919) % 100},${'a|b|c'.slice(0, 1 + 2 * (id % 3))}`,
  )
  const content = `id,k,tags\n${rows.join('\n')}\n`
  const steps = [
    { kind: 'split', column: 'tags', separator: '|', into: [] },
    { kind: 'unnest', column: 'tags' },
    { kind: 'append', table: refOf(content) },
    sort('k', true),
  ]
  const { relation } = await shaper.result({ table: await tableOf(content), steps })
  const cells = rows.map((row) => row.split(','))
  const whole = [
    ...cells.flatMap(([id, k, tags]) => tags.split('|').map((tag) => [id, k, tag])),
    ...cells,
  ].sort((a, b) => b[1] - a[1])
  for (const offset of [0, 1990, 8950])
    expect(await page(relation, ['id', 'k', 'tags'], offset, 100)).toEqual(whole.slice(offset, offset + 100))
  const byTag = whole.toSorted((a, b) => (a[2] < b[2] ? -1 : +(a[2] > b[2])))
  expect(
    await page(relation, ['id', 'k', 'tags'], 5000, 50, { sort: [{ column: 'tags', descending: false }] }),
  ).toEqual(byTag.slice(5000, 5050))
})

test('a result of several row groups is written in its order', async () => {
  const path = join(newFolder(), 'long.parquet')
  await database.rows(
    `COPY (SELECT range AS id, range % 7 AS k FROM range(300000)) TO '${path}' (ROW_GROUP_SIZE 10000)`,
  )
  const table = await readSources([{ path }])
  const filter = {
    kind: 'filter',
    conditions: [{ column: 'k', op: 'in', values: ['0', '1', '2', '3', '4', '5'] }],
  }
  const joined = {
    kind: 'join',
    how: 'inner',
    table: { source: { path } },
    on: [{ left: 'id', right: 'id' }],
  }
  for (const steps of [[filter], [filter, joined], [{ kind: 'distinct', columns: ['id'] }, filter]]) {
    const { inPlace } = (await shaper.write(table, steps, new Meter())).table
    const misplaced = `SELECT count(*), count(*) FILTER (id != file_row_number + file_row_number // 6) FROM read_parquet('${inPlace}')`
    expect(await database.rows(misplaced)).toEqual([[257143n, 0n]])
  }
})
