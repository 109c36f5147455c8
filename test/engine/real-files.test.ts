import { readdirSync, readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { beforeEach, expect, test } from 'vitest'
import { profileByQuery } from '../../src/engine/profile/from-query.ts'
import { Relation } from '../../src/engine/query/relation.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { database, readSources } from './helpers.ts'

beforeEach(({ skip }) => skip(Boolean(noSharedData), noSharedData || undefined))

const expected = () => JSON.parse(readFileSync(sharedData('expected.json'), 'utf8'))
const readReal = (path, member?, options?) => readSources([{ path: sharedData(path), member }], options)

test('the profile of a day of flights', async () => {
  const { rows, columns } = expected()['airline/20040325.csv']
  const table = await readReal('airline/20040325.csv')
  expect(table.rows).toEqual({ read: rows, kept: rows, setAside: 0 })
  for (const [name, figures] of Object.entries(columns)) {
    for (const [figure, value] of Object.entries(figures))
      expect(Number(table.profiles.get(name)[figure]), `${name} ${figure}`).toBeCloseTo(value, 5)
  }
})

test('the 2001 flights are not UTF-8, and merge with the other years', async () => {
  const table = await readSources(
    [1987, 2001, 2008].map((year) => ({ path: sharedData(`airline/${year}.csv`) })),
  )
  expect(table.rows).toEqual({ read: 5997, kept: 5997, setAside: 0 })
  expect(
    ['AirTime', 'WeatherDelay', 'TailNum'].map((name) => table.types[table.names.indexOf(name)]),
  ).toEqual(['integer', 'integer', 'text'])
  expect(table.notices[0].choices.map(({ preview }) => preview[0])).toContain('N700äæ')
})

test('Stack Exchange sites', async () => {
  for (const [path, { questions, answers }] of Object.entries(expected()).filter(([path]) =>
    path.startsWith('stackexchange'),
  )) {
    const table = await (path.endsWith('.7z') ? readReal(path, 'Posts.xml') : readReal(`${path}/Posts.xml`))
    const count = (type) => table.column('PostTypeId').filter((value) => value === type).length
    expect([count('1'), count('2'), table.rows.setAside], path).toEqual([questions, answers, 0])
  }
})

test('Wikipedia dumps', async () => {
  for (const [path, figures] of Object.entries(expected()).filter(([path]) => path.startsWith('mediawiki'))) {
    const table = await readReal(path)
    const values = (name) => table.column(name).filter((value) => typeof value === 'string')
    const pagesWith = (name) => new Set(table.column('id').filter((_, row) => table.column(name)[row])).size
    const years = Object.groupBy(values('revision_timestamp'), (time) => time.slice(0, 4))
    expect(
      {
        pages: pagesWith('id'),
        revisions: values('revision_timestamp').length,
        redirects: pagesWith('redirect_@title'),
        minorRevisions: values('revision_minor').filter((flag) => flag === 'true').length,
        textBytes: Buffer.byteLength(values('revision_text_#text').join('')),
        revisionsByYear: Object.fromEntries(
          Object.entries(years).map(([year, times]) => [year, times.length]),
        ),
      },
      path,
    ).toEqual(figures)
  }
})

test('the woodworking logs merge, and TBD is pointed out', async () => {
  const folder = 'essentia/diy_woodworking'
  const files = readdirSync(sharedData(folder)).filter((name) => name.startsWith('purchase'))
  const table = await readSources(files.map((name) => ({ path: sharedData(folder, name) })))
  expect(table.rows.kept).toBe(expected()[folder].purchase.rows)
  expect(table.notices).toMatchObject([{ column: 'refID', examples: [expect.stringContaining('TBD')] }])
})

test('csv-spectrum', async () => {
  for (const file of readdirSync(sharedData('csv/csv-spectrum/csvs'))) {
    const answers = readFileSync(sharedData('csv/csv-spectrum/json', file.replace('.csv', '.json')), 'utf8')
    // This copy of the set lost its CRs, but its answers did not.
    const hasReturns = readFileSync(sharedData('csv/csv-spectrum/csvs', file)).includes('\r')
    const rows = JSON.parse(hasReturns ? answers : answers.replaceAll('\\r', ''))
    const columns = Object.fromEntries(Object.keys(rows[0]).map((name) => [name, { readAs: 'text' }]))
    const table = await readReal(`csv/csv-spectrum/csvs/${file}`, undefined, { columns })
    expect([table.names, table.cells], file).toEqual([Object.keys(rows[0]), rows.map(Object.values)])
  }
})

test("Parquet's own test files open and profile, and match their expected values", async () => {
  const files = readdirSync(sharedData('parquet'), { recursive: true })
  for (const file of files.filter((name) => name.endsWith('.parquet'))) {
    const table = await readReal(`parquet/${file}`).catch((error) =>
      Promise.reject(new Error(`${file}: ${error.message}`)),
    )
    expect(table.cells.length, file).toBe(table.rows.kept)
    const relation = new Relation(table)
    for (const name of table.names.slice(0, 15)) {
      const { nulls } = await profileByQuery(database, relation.from, null, relation.column(name)).catch(
        (error) => Promise.reject(new Error(`${file} ${name}: ${error.message}`)),
      )
      expect(nulls, `${file} ${name}`).toBe(table.column(name).filter((cell) => cell === null).length)
    }
    const answers = file.replace('.parquet', '_expect.csv')
    if (!files.includes(answers)) continue
    expect(
      table.cells.map((row) => row.map((cell) => cell ?? '')),
      file,
    ).toEqual(parse(readFileSync(sharedData('parquet', answers)), { from: 2 }))
  }
})
