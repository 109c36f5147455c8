import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { OUTPUT_FORMATS } from '../../src/contract/recipe.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { failureOf, fileOf, newFolder, pyarrow, readSources } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { project } from './helpers.ts'

const DATA = 'k,n\nx,1\ny,2\nx,3\nz,\n'
const CSV = { format: 'csv', codec: 'none' }
const SUMS = [
  { kind: 'filter', conditions: [{ column: 'n', op: 'present' }] },
  { kind: 'group', by: ['k'], measures: [{ name: 'sum', of: 'sum', column: 'n' }] },
  { kind: 'sort', by: [{ column: 'sum', descending: false }] },
]

async function converted(steps, settings, name, source = fileOf(DATA)) {
  const output = { ...settings, path: join(newFolder(), name) }
  return convert(
    { version: 1, sources: [{ path: source }], read: {}, steps, output },
    newFolder(),
    new Meter(),
  )
}

test.each(Object.entries(OUTPUT_FORMATS))(
  '%s holds the steps’ result',
  async (format, { codecs, extension }) => {
    const { path, rows, rowsWritten } = await converted(SUMS, { format, codec: codecs[0] }, `o.${extension}`)
    expect([rows, rowsWritten]).toEqual([{ read: 4, kept: 4, setAside: 0 }, 2])
    expect((await readSources([{ path }])).cells).toEqual([
      ['y', '2'],
      ['x', '4'],
    ])
  },
)

test.each(['parquet', 'csv', 'orc'])('a result with no rows keeps its columns in %s', async (format) => {
  const codec = OUTPUT_FORMATS[format].codecs[0]
  const { path, rowsWritten } = await converted(
    [{ kind: 'filter', conditions: [], expression: 'false' }, SUMS[1]],
    { format, codec },
    `o.${format}`,
  )
  expect([rowsWritten, (await readSources([{ path }])).names]).toEqual([0, ['k', 'sum']])
})

test('the output’s own settings apply after the steps, and code tables get plain names', async () => {
  const steps = [
    { kind: 'compute', name: '../a', expression: "k || '!'" },
    { kind: 'compute', name: '..?A', expression: "'=' || k" },
    { kind: 'recode', columns: ['../a', '..?A'] },
  ]
  const { path, steps: outcome } = await converted(
    steps,
    { format: 'parquet', codec: 'snappy', partitionBy: ['k'] },
    'o',
  )
  expect(readdirSync(join(path, '..')).sort()).toEqual(['o', 'o.codes.___A_2.csv', 'o.codes.___a.csv'])
  expect(readFileSync(outcome.codeTablePaths[0], 'utf8')).toBe('code,value\n1,x!\n2,y!\n3,z!\n')
  expect(pyarrow('print(json.dumps(pq.read_table(sys.argv[1])["../a"].to_pylist()))', path)).toEqual([
    1, 1, 2, 3,
  ])
})

async function joined() {
  const service = start()
  const [path, other] = [fileOf(DATA, 'a.csv'), fileOf('k,label\nx,Ex\ny,Why\n', 'labels.csv')]
  const { datasetId } = (await service.open(path)).view
  await service.open(other)
  await service.api.renameColumn(datasetId, 'n', 'count')
  const steps = [
    { kind: 'join', table: { source: { path: other } }, how: 'left', on: [{ left: 'k', right: 'k' }] },
    { kind: 'recode', columns: ['label'] },
    { kind: 'compute', name: 'pair', expression: "{'twice': count * 2}" },
  ]
  return { ...service, datasetId, steps, other }
}

test('the window plans and converts a join, with its renames, notices and code table', async () => {
  const { api, ended, datasetId, steps } = await joined()
  const [names, settings] = [['pair', 'label'], { ...CSV, flat: true }]
  const plan = await api.planConversion(datasetId, names, settings, steps)
  expect([plan.hasStructs, plan.fields.map(({ name }) => name)]).toEqual([true, ['pair_twice', 'label']])
  const path = join(newFolder(), 'o.csv')
  const { conversion } = await ended(await api.convert(datasetId, names, { ...settings, path }, steps))
  expect(readFileSync(path, 'utf8')).toBe('pair_twice,label\n2,1\n4,2\n6,1\n,\n')
  expect(readFileSync(`${path}.codes.label.csv`, 'utf8')).toBe('code,value\n1,Ex\n2,Why\n')
  expect(conversion.caveats).toEqual(plan.caveats)
  expect(conversion.steps.notices[0].message).toMatch(/^Step 1 \(Join\): .*1 row/)
})

test('a joined source is never replaced, nor a code table unasked, and a changed one is refused', async () => {
  const { api, datasetId, steps, other } = await joined()
  const refusal = (output, some = steps) =>
    failureOf(api.convert(datasetId, ['k'], { ...CSV, ...output }, some))
  for (const some of [steps, [{ ...steps[0], disabled: true }]])
    expect((await refusal({ path: other, replace: true }, some)).message).toContain('is the source')
  const codes = fileOf('mine', 'o.csv.codes.label.csv')
  expect(await refusal({ path: join(codes, '../o.csv') })).toMatchObject({
    kind: 'exists',
    message: `${codes} already exists.`,
  })
  writeFileSync(other, 'k,label\nx,New\n')
  expect(await refusal({ path: join(newFolder(), 'o.csv') })).toMatchObject({ kind: 'changed' })
})

test('running a recipe in the window leaves the dataset’s own options as they are', async () => {
  const { api, open, ended, home } = start()
  const read = { columns: { n: { readAs: 'text' } } }
  const { at, text, folder } = project({
    'a.csv': 'n\n01\n2\n',
    'r.json': {
      source: { path: 'a.csv' },
      read,
      steps: [{ kind: 'limit', rows: 1 }],
      output: { path: 'o.jsonl', format: 'jsonl' },
    },
  })
  const own = { columns: { n: { readAs: 'integer' } } }
  await open(at('a.csv'), own)
  const opened = await api.readRecipe(at('r.json'))
  expect(await api.reviewRecipe(opened)).toEqual({
    reads: [{ source: { path: at('a.csv') }, read, missing: [], isReadOtherwise: true }],
    writes: [{ path: at('o.jsonl'), exists: false }],
  })
  expect(await ended(await api.runRecipe(opened, false))).toMatchObject({ state: 'done' })
  expect(text('o.jsonl')).toBe('{"n":"01"}\n')
  expect((await api.datasets()).map(({ options }) => options)).toEqual([own])
  expect([readdirSync(folder).sort(), readdirSync(join(home, 'work'))]).toEqual([
    ['a.csv', 'o.jsonl', 'r.json'],
    [],
  ])
  expect(await failureOf(api.runRecipe(opened, false))).toMatchObject({ kind: 'exists' })
})

test('a recipe that names another computer is reviewed without a look at its files', async () => {
  const { api } = start()
  // Here two slashes lead to a local file, whose first folder stands for the computer.
  const output = { ...CSV, path: `/${fileOf('mine', 'o.csv')}` }
  const review = (path) => api.reviewRecipe({ path, recipe: { source: { path: fileOf(DATA) }, output } })
  expect((await review('/r.json')).writes[0].exists).toBe(false)
  expect((await review(`${output.path}.json`)).writes[0].exists).toBe(true)
})

test('a recipe is not saved with an output that it could not write, or over a source', async () => {
  const { api, open } = start()
  const source = { path: fileOf('[{"a": 1}]', 'a.json') }
  await open(source)
  const saving = (path, output?) => failureOf(api.saveRecipe({ path, replace: true }, { source, output }))
  expect((await saving(source.path)).message).toContain('is the source')
  expect((await saving(join(newFolder(), 'r.json'), { ...CSV, path: 'o' })).message).toContain(
    'does not end in .csv',
  )
})

test('a computed NaN is written so that it reads back as a number', async () => {
  const { path } = await converted([{ kind: 'compute', name: 'n', expression: '0 / (n - n)' }], CSV, 'o.csv')
  expect(readFileSync(path, 'utf8')).toBe('k,n\nx,nan\ny,nan\nx,nan\nz,\n')
})
