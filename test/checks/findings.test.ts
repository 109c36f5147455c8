import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { CHECKS } from '../../src/contract/checks.ts'
import { database, failureOf, fileOf, newFolder, range } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { ALL, checking, csv, messages } from './checking.ts'
import { MARKUP, writeFaultyFeed } from './feed.ts'

const ids = (rows) => rows.map(({ order_id }) => order_id)

async function faultyFeed(options?) {
  const { paths, kept } = writeFaultyFeed(newFolder())
  const ofDays = (...days) => ids(kept.filter(({ file }) => days.includes(Number(file.at(-5)))))
  return { ...(await checking(paths, options)), kept, ofDays }
}

async function parquetOf(query) {
  const path = join(newFolder(), 'table.parquet')
  await database.rows(`COPY (${query}) TO '${path}'`)
  return path
}

test('finds drift of every kind, says since when, and opens its rows', async () => {
  const { api, id, findings, open, ofDays } = await faultyFeed()
  const found = await findings('schemaDrift')
  expect(messages(found)).toEqual([
    'ref is text instead of integer in 1 of 6 files, first in orders_20240302.csv.',
    'weight is missing from 1 of 6 files, first in orders_20240304.csv.',
    'coupon was added in orders_20240303.csv. The 2 files before lack it.',
    'The order of the columns changed in orders_20240306.csv: city moved. Columns are matched by name.',
  ])
  for (const [index, days] of [[2], [4], [1, 2], [6]].entries()) {
    expect(await open(found[index].rows, 'order_id')).toEqual(ofDays(...days))
    expect(found[index].count).toBe(ofDays(...days).length)
  }
  const { columns, items } = await api.driftMatrix(id, ALL)
  const changes = items.map(({ cells }) =>
    cells.flatMap(({ changes }, place) => changes.map((change) => `${columns[place]} ${change}`)),
  )
  expect(changes).toEqual([
    [],
    ['ref retyped'],
    ['ref retyped', 'coupon added'],
    ['weight missing'],
    ['weight added'],
    ['city moved'],
  ])
})

test('folds alike files, also where a column only comes and goes empty, and names empty files', async () => {
  const folder = newFolder()
  const paths = range(300, (day) => {
    const path = join(folder, `${1000 + day}.csv`)
    writeFileSync(path, day === 7 ? '' : csv('a,b', [`${day < 250 ? day : `x${day}`},${day % 2 ? '' : 1}`]))
    return path
  })
  const { api, id, findings } = await checking(paths)
  expect((await api.driftMatrix(id, ALL)).items).toMatchObject([
    {
      first: { name: '1000.csv' },
      last: { name: '1249.csv' },
      files: 249,
      cells: [{ type: 'integer' }, { type: 'integer' }],
    },
    { files: 50, cells: [{ type: 'text', changes: ['retyped'] }, { changes: [] }] },
  ])
  expect(messages(await findings('schemaDrift'))).toEqual([
    'a changed from integer to text in 1250.csv.',
    '1 file has no rows: 1007.csv.',
  ])
})

test('a file whose days and decimal commas read two ways by itself is not retyped', async () => {
  const { findings, typeOf } = await checking([
    fileOf('day;price\n01/03/2024;1,250\n', 'a.csv'),
    fileOf('day;price\n13/03/2024;1,5\n', 'b.csv'),
  ])
  expect([await typeOf('day'), await typeOf('price'), await findings('schemaDrift')]).toEqual([
    'date',
    'float',
    [],
  ])
})

test('names the file that has a stray column', async () => {
  const texts = ['id,n\n1,1\n', 'id,n,debug\n2,2,x\n', 'id,n\n3,3\n']
  const { findings } = await checking(texts.map((text, index) => fileOf(text, `${index}.csv`)))
  expect(messages(await findings('schemaDrift'))).toEqual([
    expect.stringMatching(/^debug is only in 1 of 3 files, first in .*1\.csv/),
  ])
})

test('a header among the rows, spelled another way, is called so, and can be set aside', async () => {
  const part = csv(
    'id,n',
    range(10, (row) => `${row},${row}.5`),
  )
  const { findings, fix, dataset } = await checking(fileOf(part + part.replace(/^\w+/, '"$&"')))
  const [{ message, fixes }] = await findings('oddValues')
  expect(message).toContain('The header seems to be repeated')
  await fix(fixes.find(({ label }) => label === 'Set their rows aside'))
  const { rows, columns } = await dataset()
  expect([rows.kept, rows.setAside, columns.map(({ type }) => type.kind)]).toEqual([
    20,
    1,
    ['integer', 'float'],
  ])
})

test('accounts for the rows of each file, and lists the damaged ones', async () => {
  const { api, id, findings, open, kept, ofDays } = await faultyFeed()
  const files = await api.fileRows(id, '', ALL)
  expect(files.items.map(({ kept }) => kept)).toEqual([200, 200, 200, 200, 203, 200])
  expect(files.sums).toEqual({ kept: kept.length, setAside: 1, short: 1 })
  const fifth = await api.fileRows(id, '0305', ALL)
  expect([fifth.total, await open(fifth.items[0].rows, 'order_id')]).toEqual([1, ofDays(5)])

  const [setAside, short] = await findings('fieldCounts')
  expect((await api.listedRows(id, setAside.listing, ALL)).items).toMatchObject([
    { file: 'orders_20240304.csv', line: 202, text: '1,2,3,4,5,6,7,8,9,too long' },
  ])
  expect((await api.listedRows(id, short.listing, ALL)).items).toMatchObject([
    { file: 'orders_20240303.csv', line: 51 },
  ])
  expect(await open(short.rows, 'order_id')).toEqual(['450'])
})

test('pages through every row set aside, whatever its text holds', async () => {
  const bad = (index) => `${index},"two\r\nlines ""quoted""",\0,${'x'.repeat(index === 2499 ? 3_000_000 : 1)}`
  const lines = [...range(5000, (index) => `${index},b`), ...range(2500, bad)]
  const { api, id } = await checking(fileOf(csv('a,b', lines), 'y[1].csv'))
  const { total, items } = await api.listedRows(id, 'set-aside', { offset: 2498, limit: 10 })
  expect([total, items[0].line, items[0].text, items[1].text.length]).toEqual([
    2500,
    5002 + 2498 * 2,
    bad(2498),
    2001,
  ])
})

test('opens the listed short rows of files that have more than are listed', async () => {
  const file = (from, short) =>
    fileOf(
      csv('a,b', [...range(30_000, (index) => `0,${index}`), ...range(short, (index) => from + index)]),
      'same.csv',
    )
  const { findings, open } = await checking([file(100_000, 10_005), file(200_000, 2)])
  const [{ count, rows, message }] = await findings('fieldCounts')
  expect([count, message]).toEqual([10_007, expect.stringContaining('The first 10,000 of a file')])
  expect(await open(rows, 'a')).toEqual([
    ...range(10_000, (index) => String(100_000 + index)),
    '200000',
    '200001',
  ])
})

test('finds mixed markers among numbers and among texts', async () => {
  const { findings, open, fix } = await faultyFeed()
  const [city, weight, ...others] = await findings('missingMarkers')
  expect(others).toEqual([])
  expect(city).toMatchObject({
    column: 'city',
    level: 'warning',
    examples: [
      { value: 'N/A', count: 2 },
      { value: null, count: 1 },
    ],
  })
  expect(weight).toMatchObject({
    column: 'weight',
    examples: [
      { value: 'NA', count: 2 },
      { value: null, count: 1 },
    ],
  })
  expect(await open(city.rows, 'order_id')).toEqual(['401', '402', '403'])
  expect(await open(city.examples[1].rows, 'order_id')).toEqual(['402'])
  expect(await open(weight.rows, 'order_id')).toEqual(['5', '6', '7'])
  await fix(city.fixes[0])
  expect(await findings('missingMarkers')).toMatchObject([{ column: 'weight' }])
})

test('finds odd values with their file and line, and the fix types the column', async () => {
  const { findings, open, fix, typeOf, kept } = await faultyFeed()
  const [odd, ...others] = await findings('oddValues')
  expect([odd.message, others]).toEqual([
    `ref is text, but all except 3 of its 1,203 values are integers.`,
    [],
  ])
  expect(odd.examples).toMatchObject([
    { value: 'TBD', count: 2, place: 'orders_20240302.csv, line 11' },
    { value: MARKUP, count: 1, place: 'orders_20240302.csv, line 13' },
  ])
  expect(await open(odd.rows, 'order_id')).toEqual(ids(kept.filter(({ ref }) => !/^\d+$/.test(ref))))
  await fix(odd.fixes[0])
  expect([await typeOf('ref'), await findings('oddValues')]).toEqual(['integer', []])
})

test('finds many different odd values among dates and decimal commas, and leaves codes and words alone', async () => {
  const lines = range(3000, (index) => {
    const isOdd = index % 100 === 0
    const day = isOdd ? `31/02/${1900 + index / 100}` : `${(index % 28) + 1}/03/2021`
    return [
      day,
      isOdd ? `ask ${index}` : `${index},5`,
      String(index).padStart(5, '0'),
      index % 5 ? index : `w${index}`,
    ].join(';')
  })
  const { findings, open, fix, typeOf, dataset } = await checking(
    fileOf(csv('day;price;zip;word', lines), 'odd.csv'),
  )
  const [day, price, ...others] = await findings('oddValues')
  expect(messages([day, price, ...others])).toEqual([
    'day is text, but all except 30 of its 3,000 values are dates.',
    'price is text, but all except 30 of its 3,000 values are numbers.',
  ])
  expect([price.examples[1].place, price.examples.length + price.moreExamples]).toEqual([
    'odd.csv, row 101',
    30,
  ])
  expect(await open(price.rows, 'price')).toEqual(range(30, (index) => `ask ${index * 100}`))
  await fix(day.fixes[0])
  expect([await typeOf('day'), (await dataset()).rows.kept]).toEqual(['date', 3000])
  expect(await findings('fieldCounts')).toMatchObject([{ listing: 'replaced', count: 30 }])
  await fix(price.fixes[1])
  expect([await typeOf('price'), (await dataset()).rows.setAside]).toEqual(['float', 30])
})

test('checks Parquet, with odd values far apart, long, or holding a zero byte', async () => {
  const path = await parquetOf(`SELECT
    CASE i WHEN 5 THEN repeat('9', 500) WHEN 1500000 THEN '1' || chr(0) || '2' WHEN 2099999 THEN ' TBD ' WHEN 7 THEN 'NULL' WHEN 8 THEN NULL ELSE (i % 1000)::VARCHAR END AS n,
    CASE WHEN i = 2099998 THEN 2 ELSE 1 END AS nearly_constant, [1, 2] AS list, i AS id FROM range(2100000) t(i)`)
  const { findings, open } = await checking(path)
  const [odd] = await findings('oddValues')
  expect(await open(odd.rows, 'id')).toEqual(['5', '1500000', '2099999'])
  expect(await open(odd.examples[0].rows, 'id')).toEqual(['5'])
  expect(await findings('missingMarkers')).toMatchObject([{ column: 'n', count: 2 }])
  expect(messages(await findings('flatColumns'))).toEqual(['list is “[1,2]” in every row.'])
  expect([await findings('duplicateKeys'), await findings('duplicateRows')]).toEqual([[], []])
})

test('finds constant and empty columns, and leaves one out', async () => {
  const { findings, fix, typeOf } = await faultyFeed()
  const found = await findings('flatColumns')
  expect(messages(found)).toEqual([
    'currency is “EUR” in every row.',
    'unused is empty: every value is missing.',
  ])
  await fix(found[1].fixes[0])
  expect([await typeOf('unused'), await typeOf('currency')]).toEqual([undefined, 'text'])
})

test('finds duplicate rows and keys, and takes no user id for a key', async () => {
  const { api, id, findings, open } = await faultyFeed()
  const [rows] = await findings('duplicateRows')
  expect([rows.message, rows.examples[0].place]).toEqual([
    '2 rows repeat an earlier row exactly.',
    'orders_20240305.csv, row 8',
  ])
  expect(await open(rows.rows, 'order_id')).toEqual(['808', '808', '808'])
  expect(await open(rows.examples[0].rows, 'order_id')).toEqual(['808', '808', '808'])
  const keys = await findings('duplicateKeys')
  expect(messages(keys)).toEqual(['order_id looks like a key, but 2 values occur more than once, in 5 rows.'])
  expect(await open(keys[0].rows, 'order_id')).toEqual(['808', '808', '808', '809', '809'])
  const picked = await api.checkKey(id, ['order_id', 'amount'])
  expect(picked.findings).toMatchObject([{ count: 3, examples: [{ value: '808, 808.25', count: 3 }] }])
  expect(await open(picked.findings[0].examples[0].rows, 'amount')).toEqual(['808.25', '808.25', '808.25'])
  expect((await failureOf(api.checkKey(id, ['nope']))).message).toBe('There is no column nope.')
})

test('takes user ids that rarely repeat, as chance has it, for no key', async () => {
  const users = await fc.sample(fc.noBias(fc.integer({ min: 1, max: 200_000 })), { numRuns: 2000, seed: 4 })
  expect(new Set(users).size).toBeGreaterThan(1980)
  expect(new Set(users).size).toBeLessThan(2000)
  const { findings } = await checking(
    fileOf(
      csv(
        'userID,page',
        users.map((user, index) => `${user},${index}`),
      ),
    ),
  )
  expect(await findings('duplicateKeys')).toEqual([])
})

test('the columns that name a file hide no duplicates, and are no findings', async () => {
  const folder = newFolder()
  for (const name of ['a_2024-01-01.csv', 'b_2024-01-01.csv'])
    writeFileSync(join(folder, name), 'source_file,y\n1,a\n2,b\n')
  const engine = start()
  await engine.api.addStore(folder)
  await engine.api.setRules(folder, [{ glob: '*.csv', category: 'feed' }])
  const { findings, dataset } = await checking(
    { path: folder, category: { name: 'feed' } },
    { fileColumn: true, fileDateColumn: true },
    engine,
  )
  expect((await dataset()).columns).toHaveLength(4)
  expect(await findings('duplicateRows')).toMatchObject([
    { count: 4, examples: [{ value: '1, a' }, { value: '2, b' }] },
  ])
  expect([await findings('flatColumns'), await findings('schemaDrift')]).toEqual([[], []])
})

test('counts the duplicates of a wide table as a plain count does', async () => {
  const cell = fc.constantFrom('', 'a', 'b'.repeat(64), `${'b'.repeat(64)}c`)
  const varying = await fc.sample(fc.tuple(cell, cell, cell), { numRuns: 150, seed: 7 })
  const lines = varying.map(([first, middle, last]) =>
    [first, ...range(70), middle, ...range(70), last].join(','),
  )
  const { findings, open } = await checking(
    fileOf(csv(range(143, (index) => `h${index}`).join(','), lines)),
    { headerRows: 1 },
  )
  const sets = [...Map.groupBy(lines, (line) => line).values()].filter(({ length }) => length > 1)
  const [found] = await findings('duplicateRows')
  expect(found.message).toBe(`${lines.length - new Set(lines).size} rows repeat an earlier row exactly.`)
  expect([(await open(found.rows, 'h1')).length, found.examples.length + found.moreExamples]).toEqual([
    sets.flat().length,
    sets.length,
  ])
})

test('a clean table, and one with no rows, have no findings and say what was checked', async () => {
  for (const lines of [range(50, (index) => `${index},name ${index % 7}`), []]) {
    const { api, id } = await checking(fileOf(csv('id,name', lines)))
    for (const name of Object.keys(CHECKS))
      expect(await api.check(id, name)).toMatchObject({
        findings: [],
        checked: expect.stringMatching(/\w\.$/),
      })
    expect((await api.checkKey(id, ['id'])).checked).toBe(`id is different in each of ${lines.length} rows.`)
  }
})

test('results are stored, follow a rename, and a cancelled check can run again', async () => {
  const { api, id, home, findings, dataset, close } = await faultyFeed()
  const cancelled = failureOf(api.check(id, 'duplicateRows', 'lane'))
  await api.cancelLane('lane')
  expect((await cancelled).kind).toBe('cancelled')
  expect(await findings('duplicateRows')).toHaveLength(1)
  await findings('oddValues')
  await api.renameColumn(id, 'ref', 'referrer')
  const renamed = await findings('oddValues')
  expect(renamed).toMatchObject([{ column: 'referrer', rows: { column: 'ref' } }])

  const { revision } = await dataset()
  await close()
  expect(readdirSync(join(home, 'work'))).toEqual([])
  rmSync(join(home, 'datasets', revision, 'data.parquet'))
  expect((await start(home).api.check(id, 'oddValues')).findings).toEqual(renamed)
})

test('finds repeated keys and rows in Parquet, also among rows that have no key', async () => {
  for (const key of ['i - 500', 'i * 1000000007', "'k' || i"]) {
    const rows = `SELECT ${key} AS id, i % 3 AS n FROM (FROM range(1000) UNION ALL VALUES (7), (NULL), (NULL)) t(i)`
    const { api, id, findings, open } = await checking(await parquetOf(rows))
    expect(await findings('duplicateKeys')).toMatchObject([{ column: 'id', count: 2 }])
    const [equal] = await findings('duplicateRows')
    expect(await open(equal.rows, 'n')).toEqual(['1', '1', null, null])
    const [, keyless] = (await api.checkKey(id, ['id'])).findings
    expect(await open(keyless.rows, 'id')).toEqual([null, null])
  }
})

test('checks a dataset stored by an earlier release, and says what that cannot tell', async () => {
  const { home, dataset, findings, api, id } = await faultyFeed()
  const { revision, columns } = await dataset()
  for (const file of ['files.json', 'padded.csv']) rmSync(join(home, 'datasets', revision, file))
  const earlier = JSON.stringify(
    columns.map((column) => ({ ...column, gaps: undefined, oddValues: undefined })),
  )
  const catalog = new Sqlite(join(home, 'catalog.sqlite'))
  catalog.prepare("UPDATE datasets SET record = json_set(record, '$.columns', json(?))").run(earlier)
  catalog.close()
  expect(await findings('fieldCounts')).toMatchObject([
    { listing: 'set-aside' },
    { count: 1, message: expect.stringContaining('Padded 1 short row') },
  ])
  expect(await api.check(id, 'missingMarkers')).toMatchObject({
    checked: expect.stringContaining('The spellings in weight were not counted'),
    findings: [{ column: 'city', count: 3 }],
  })
  expect((await findings('oddValues'))[0].examples[0]).toMatchObject({
    count: 2,
    place: expect.stringMatching(/row 210$/),
  })
})

test('opens the rows of a column that comes and goes a hundred times, and takes its absence for no marker', async () => {
  const folder = newFolder()
  const paths = range(200, (day) => {
    const path = join(folder, `${1000 + day}.csv`)
    writeFileSync(
      path,
      day % 2
        ? csv('a,b', [`${day},1`])
        : csv('a,b,c,d', [`${day},1,${{ 2: 'NA', 4: '' }[day] ?? 'x'},${day ? 'y' : 'NA'}`]),
    )
    return path
  })
  const { api, id, findings, open } = await checking(paths)
  const [absent] = await findings('schemaDrift')
  expect(await open(absent.rows, 'a')).toEqual(range(100, (index) => String(index * 2 + 1)))
  expect(await api.driftMatrix(id, { offset: 198, limit: 12 })).toMatchObject({
    total: 200,
    items: [{}, { first: { name: '1199.csv' } }],
  })
  const [mixed, ...others] = await findings('missingMarkers')
  expect([mixed.count, await open(mixed.rows, 'a'), others]).toEqual([2, ['2', '4'], []])
})
