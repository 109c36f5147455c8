import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { OUTPUT_FORMATS } from '../../src/contract/recipe.ts'
import { CHECKS } from '../../src/contract/checks.ts'
import { spelledName } from '../../src/contract/sql.ts'
import { fileOf, newFolder, read, readSources } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import {
  HOSTILE,
  HOSTILE_BY_KIND,
  HOSTILE_CSV,
  HOSTILE_FILE_NAMES,
  HOSTILE_HEADER,
  HOSTILE_JSON_LINES,
  HOSTILE_ROWS,
  quotedCsv,
  WITH_NUL,
} from '../hostile.ts'

const SLOW = { timeout: 300_000 }
const objectOf = (row) => Object.fromEntries(HOSTILE.map((name, place) => [name, row[place]]))

/** The texts for which `attempt` fails, with the reasons, so that one run names them all. */
async function failing(attempt, texts = HOSTILE) {
  const found = []
  for (const [place, text] of texts.entries())
    await attempt(text, place).catch(({ message }) => found.push([text, message.slice(0, 200)]))
  return found
}

async function opened(content = HOSTILE_JSON_LINES) {
  const service = start()
  const { view } = await service.open(fileOf(content))
  const cells = async (shown, columns) =>
    (await service.rows(shown, columns, 0, 1000)).map((row) => row.slice(1))
  return { ...service, view, cells }
}

test('names and values are read as they are, from CSV and from JSON', SLOW, async () => {
  expect(await read(HOSTILE_JSON_LINES)).toMatchObject({ names: HOSTILE, cells: HOSTILE_ROWS })
  expect(await read(HOSTILE_CSV, { headerRows: 1 })).toMatchObject({
    names: HOSTILE_HEADER,
    cells: HOSTILE_ROWS,
  })
})

test('each name takes an option of its own', SLOW, async () => {
  const columns = objectOf(HOSTILE.map(() => ({ readAs: 'text' })))
  const lines = `${JSON.stringify(objectOf(HOSTILE.map(() => 1)))}\n`.repeat(2)
  for (const source of [fileOf(lines), (await read(lines)).path]) {
    const { types } = await readSources([{ path: source }], { columns })
    expect(types).toEqual(HOSTILE.map(() => 'text'))
  }
})

test('the grid filters, sorts and profiles by each', SLOW, async () => {
  const { api, view, cells } = await opened()
  expect(await cells(view, HOSTILE)).toEqual(HOSTILE_ROWS)
  const found = await failing(async (column) => {
    const filters = [
      { column, op: '=', value: column },
      { column, op: 'contains', value: column },
      { column, op: 'in', values: [column, WITH_NUL] },
    ]
    const narrowed = { ...view, filters, sort: [{ column, descending: true }] }
    expect(await cells(narrowed, [column])).toEqual([[column]])
    expect((await api.profile(narrowed, column)).top).toEqual([{ value: column, count: 1 }])
  })
  expect(found).toEqual([])
  for (const name of Object.keys(CHECKS)) await api.check(view.datasetId, name)
})

test('steps, charts, models and frequencies take each as a name and as a value', SLOW, async () => {
  const rows = HOSTILE.flatMap((text, place) => [1, 3].map((add) => [text, place + add]))
  const { api, view, cells } = await opened(quotedCsv([['text', 'n'], ...rows]))
  const found = await failing(async (text, place) => {
    const steps = [
      { kind: 'rename', names: [{ column: 'text', name: text }] },
      { kind: 'filter', conditions: [{ column: text, op: 'in', values: [text, '"', '*'] }] },
    ]
    const named = { ...view, steps }
    const more = [
      { kind: 'filter', conditions: [{ column: text, op: 'contains', value: text }] },
      { kind: 'compute', name: 'copy', expression: spelledName(text) },
      { kind: 'replace', column: 'copy', match: 'part', find: text, replacement: `${text}!` },
      { kind: 'group', by: [text, 'copy'], measures: [{ of: 'sum', column: 'n', name: `${text}#` }] },
    ]
    expect(await cells({ ...view, steps: [...steps, ...more] }, [text, 'copy', `${text}#`])).toEqual([
      [text, `${text}!`, String(2 * place + 4)],
    ])
    const { x } = await api.chart(named, { kind: 'bar', x: { column: text } })
    expect(x.slots.map(({ value }) => value)).toContain(text)
    const query = { view: named, column: text, search: text, by: 'count', descending: true }
    expect((await api.frequencies(query, { offset: 0, limit: 9 })).items).toMatchObject([{ value: text }])
    const { terms } = await api.regress(named, {
      response: 'n',
      predictors: [{ column: text, reference: text }],
    })
    expect(terms[0].estimate).toBeCloseTo(place + 2)
  })
  expect(found).toEqual([])

  const pivot = { kind: 'pivot', by: [], column: 'text', measure: { of: 'min', column: 'n' } }
  expect(await cells({ ...view, steps: [pivot] }, HOSTILE)).toEqual([HOSTILE.map((_, at) => String(at + 1))])
})

test(
  'the fields of a struct keep their names and their order through a merge and through steps',
  SLOW,
  async () => {
    const { api, open, rows } = start()
    const names = [...HOSTILE, '7', 'more']
    const inner = (count) =>
      `{${names.slice(0, count).map((name, place) => `${JSON.stringify(name)}:${place}`)}}`
    const parts = []
    for (const count of [-1, names.length]) parts.push((await read(`{"s":${inner(count)}}\n`.repeat(2))).path)
    const { view } = await open({ path: parts[0], parts: [parts[1]] })
    const steps = [
      { kind: 'compute', name: 't', expression: 's' },
      { kind: 'flatten', column: 't' },
    ]
    const flat = names.map((name) => `t_${name}`)
    const { columns } = await api.shape(view.datasetId, steps)
    expect(columns.at(-1).map(({ name }) => name)).toEqual(['s', ...flat])
    expect((await rows({ ...view, steps }, flat))[2].slice(1)).toEqual([...names.keys()].map(String))
  },
)

test('a recipe keeps each as a name', SLOW, async () => {
  const { api } = start()
  const folder = newFolder()
  const columns = objectOf(HOSTILE.map((text) => ({ missing: [text] })))
  const recipe = {
    source: { path: join(folder, 'a.csv') },
    read: { columns },
    steps: [{ kind: 'choose', columns: HOSTILE }],
    output: { path: join(folder, 'b.csv'), format: 'csv', codec: OUTPUT_FORMATS.csv.codecs[0] },
  }
  const path = join(folder, 'recipe.json')
  await api.saveRecipe({ path, replace: false }, recipe)
  expect(Object.keys(JSON.parse(readFileSync(path, 'utf8')).read.columns)).toEqual(HOSTILE)
  expect(Object.entries((await api.readRecipe(path)).recipe.read.columns)).toEqual(Object.entries(columns))
})

test.each([/\\/, /[*?[]/])('files and folders may have any name, with no %s', SLOW, async (leftOut) => {
  const names = HOSTILE_FILE_NAMES.filter((name) => !leftOut.test(name))
  const root = newFolder()
  const parquet = readFileSync((await read('n\n1\n')).path)
  const paths = names.map((name) => {
    mkdirSync(join(root, name))
    writeFileSync(join(root, name, name), parquet)
    return join(root, name, name)
  })
  const table = await readSources(
    paths.map((path) => ({ path })),
    { fileColumn: true },
  )
  expect(table.column('source_file')).toEqual(names.map((name) => `${name}/${name}`))

  // DuckDB would read the first in place of the second.
  for (const name of ['a/b', 'a\\b']) {
    mkdirSync(join(root, name), { recursive: true })
    writeFileSync(join(root, name, '[1]'), parquet)
  }
  await expect(readSources([{ path: join(root, 'a\\b', '[1]') }])).rejects.toThrow('holds both')
})

test.each([/\\/, /[*?[]/])(
  'a workspace may lie under quotes, SQL and templates, with no %s',
  SLOW,
  async (leftOut) => {
    const { quotes, backslashes, sql, wildcards, templates } = HOSTILE_BY_KIND
    const names = [quotes, backslashes, sql, wildcards, templates].flat()
    const home = join(newFolder(), ...names.filter((name) => !leftOut.test(name)))
    const { api, open, rows, ended } = start(home)
    const { view } = await open(fileOf('n\n2\n1\n', 'a.csv'))
    const steps = [{ kind: 'sort', by: [{ column: 'n' }] }]
    expect((await rows({ ...view, steps }, ['n'])).map(([, n]) => n)).toEqual(['1', '2'])
    for (const format of ['csv', 'parquet']) {
      const output = { path: join(home, `it's.${format}`), format, codec: 'gzip' }
      expect(await ended(await api.convert(view.datasetId, ['n'], output, steps))).toMatchObject({
        state: 'done',
      })
    }
  },
)

test('a category may have any name', SLOW, async () => {
  const { api } = start()
  const store = newFolder()
  const names = HOSTILE.filter((name) => !/\p{Cc}/u.test(name))
  for (const place of names.keys()) writeFileSync(join(store, `${place}.csv`), `n\n${place}\n`)
  await api.addStore(store)
  await api.setRules(
    store,
    names.map((category, place) => ({ glob: `${place}.csv`, category })),
  )
  for (const category of names)
    await api.setCategorySettings({ store, category }, { read: { names: [category] } })
  await api.shareStore(store)
  await api.adoptShared(store)
  const found = await failing(async (category) => {
    expect(await api.category({ store, category })).toMatchObject({
      files: 1,
      settings: { read: { names: [category] } },
    })
  }, names)
  expect(found).toEqual([])
})
