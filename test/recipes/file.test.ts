import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { STEP_LABELS } from '../../src/contract/steps.ts'
import { readRecipe, recipeText } from '../../src/engine/recipes/file.ts'
import { isMeantAsRecipe } from '../../src/engine/recipes/recognise.ts'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { project, recipeJson } from './helpers.ts'

const EXAMPLE = readFileSync(join(import.meta.dirname, 'version-1.recipe.json'), 'utf8')
const HEADER = 'id,who,tags,code,y,m,d,hhmm,unix,amount,city,junk\n'
const source = { path: 'a.csv' }

test('the example of version 1 uses every kind of step, and still gives the same output', () => {
  const kinds = new Set([...EXAMPLE.matchAll(/"kind": "([\w-]+)"/g)].map(([, kind]) => kind))
  expect(Object.keys(STEP_LABELS).filter((kind) => !kinds.has(kind))).toEqual([])
  const { sluice, text } = project({
    'r.json': EXAMPLE,
    'orders.csv': `${HEADER}1, Ann ,a|b,K-17,2024,1,31,2415,0,10,NYC,p\n1, Ann ,a|b,K-17,2024,1,31,2415,0,10,NYC,q\n2,BOB,c,K-5,2024,2,1,930,3600,?,Oslo,r\n`,
    'orders-2.csv': `${HEADER}3,Cy,d,none,2024,2,2,5,7200,30,New York,s\n8,Di,e,K-1,2024,2,3,100,0,99,Oslo,t\n`,
    'late.csv': `${HEADER}4,Ed,f,K-9,2024,2,29,1200,54000,20,Oslo,u\n5,nobody,g,K-2,2024,3,1,1,0,77,Oslo,v\n`,
    'visits.csv': 'town;season;n\nOslo;summer;1\nOslo;summer;4\nOslo;winter;9\n',
  })
  expect(sluice('run', 'r.json')).toMatchObject({ status: 0 })
  expect(text('out.csv').split('\n')).toEqual([
    'id,who,tags,code,at,hour,city,summer,twice_price,before',
    '3,cy,d,NA,2024-02-02 00:05:00,11,1,NA,60,10',
    '4,ed,f,9,2024-02-29 12:00:00,0,2,2.5,40,0',
    '1,ann,a,17,2024-02-01 00:15:00,9,1,NA,20,NA',
    '1,ann,b,17,2024-02-01 00:15:00,9,1,NA,20,NA',
    '',
  ])
  expect(text('out.csv.codes.city.csv')).toBe('code,value\n1,New York\n2,Oslo\n')
})

test('what is saved reads back the same, also when it has been moved with its data', async () => {
  const { path, recipe } = await readRecipe(fileOf(EXAMPLE, 'r.json'))
  const text = recipeText(recipe, path)
  expect(JSON.parse(text)).toEqual(JSON.parse(EXAMPLE))
  expect(text).toContain('\n    { "kind": "drop", "columns": ["junk"] },\n')
  const moved = join(newFolder(), 'r.json')
  cpSync(path, moved)
  expect((await readRecipe(moved)).recipe.source.parts).toEqual([join(moved, '../orders-2.csv')])
})

test.each([
  ['/home/ann/project/recipes/a.csv', 'a.csv'],
  ['/home/ann/project/recipes/in/a.csv', 'in/a.csv'],
  ['/home/ann/project/data/a.csv', '../data/a.csv'],
  ['/home/ann/other/a.csv', '/home/ann/other/a.csv'],
  ['/home/ann/project-2/a.csv', '/home/ann/project-2/a.csv'],
])('%s is saved as %s', (path, saved) => {
  expect(JSON.parse(recipeText({ source: { path } }, '/home/ann/project/recipes/r.json')).source.path).toBe(
    saved,
  )
})

test('a byte-order mark, CRLF and columns with the names of JavaScript’s own are fine', async () => {
  const read = '{"columns":{"__proto__":{"readAs":"text"},"path":{"missing":[""]}}}'
  const json = `\ufeff{\r\n"format":"sluice-recipe",\r\n"version":1,"source":{"path":"a.csv"},"read":${read}}\r\n`
  const { path, recipe } = await readRecipe(fileOf(json, 'r.json'))
  expect(JSON.stringify(JSON.parse(recipeText(recipe, path)).read)).toBe(read)
})

const withStep = (step) => ({ source, steps: [{ kind: 'limit', rows: 1 }, step] })
test.each([
  [withStep({ kind: 'sort', by: 'a' }), 'step 2, by must be a list.'],
  [withStep({ kind: 'sort', by: [{ column: 1 }] }), 'step 2, by[0].column must be text, in quotes.'],
  [withStep({ kind: 'sort', bye: [] }), 'step 2 has the unknown key “bye”.'],
  [withStep({ kind: 'compute', name: 'a' }), 'step 2, expression is missing.'],
  [withStep({ kind: 'shuffle' }), 'step 2, kind must be one of choose, drop,'],
  [withStep(null), 'step 2 must be an object.'],
  [withStep({ kind: 'limit', rows: '1; SELECT 2' }), 'step 2, rows must be a number.'],
  [withStep({ kind: 'limit', rows: 1.5 }), 'step 2, rows must be a whole number.'],
  [withStep({ kind: 'limit', rows: -1 }), 'step 2, rows must be at least 0.'],
  [
    withStep({ kind: 'filter', conditions: [{ column: 'a', op: 'like', value: '' }] }),
    'conditions[0].op must be one of =,',
  ],
  [
    withStep({ kind: 'date-part', column: 'a', name: 'b', part: 'constructor' }),
    'step 2, part must be one of year,',
  ],
  [
    withStep({ kind: 'append', table: withStep({ kind: 'drop' }) }),
    'step 2, table, step 2, columns is missing.',
  ],
  [{}, ': source is missing.'],
  [{ source: {} }, 'source must have either a path or a query.'],
  [{ source: { path: 'a\0' } }, 'source.path must be a path.'],
  [{ source, read: { columns: { a: { readAs: 'money' } } } }, ': read.columns.a.readAs must be one of text'],
  [{ source, read: { delimeter: ',' } }, ': read.delimeter is not a known setting.'],
  [{ source, read: [] }, ': read must be an object.'],
  [
    { source, output: { path: 'o.csv', format: 'csv', replace: true } },
    'output has the unknown key “replace”.',
  ],
  [{ source, chart: { kind: 'pie' } }, 'chart.kind must be one of bar,'],
  [{ source, extra: 1 }, 'the recipe has the unknown key “extra”.'],
  [{ source, version: 2, extra: 1 }, 'is a recipe of version 2, and this Sluice knows only version 1.'],
  [{ source, version: '1' }, 'version must be 1.'],
  [{ source, name: JSON.parse('['.repeat(200) + ']'.repeat(200)) }, 'over the limit of 100 levels.'],
])('fault %# is refused by its place', async (content, words) => {
  expect((await failureOf(readRecipe(fileOf(recipeJson(content), 'r.json')))).message).toContain(words)
})

test('broken JSON is refused with its line', async () => {
  const { message } = await failureOf(readRecipe(fileOf('{\n"format": "sluice-recipe",\n}', 'r.json')))
  expect(message).toMatch(/is not JSON.*line 3/)
})

test.each([
  [recipeJson({}), true],
  ['\ufeff{"a": 1, "format": "sluice-recipe"}', true],
  ['{ "format": "sluice-recipe", "version": 1,, }', true],
  ['{"format": "csv", "note": "sluice-recipe"}', false],
  ['[{"format": "sluice-recipe"}]', false],
  ['{"a": "sluice-recipe"}\n{"a": 2}\n', false],
  ['', false],
])('%s is meant as a recipe: %s', async (text, expected) => {
  expect(await isMeantAsRecipe(fileOf(text, 'a.json'))).toBe(expected)
})
