import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Feeds } from './feeds.ts'
import { expect, test } from './sluice.ts'
import { Steps } from './steps.ts'

const text = (path) => readFileSync(path, 'utf8')
const recipe = (content) => JSON.stringify({ format: 'sluice-recipe', version: 1, ...content })
const part = (sluice, name) => sluice.page.getByRole('dialog').getByRole('region', { name })

const SPEND = {
  source: { path: 'first.csv' },
  steps: [
    { kind: 'filter', expression: 'price < 2 -- <b>cheap</b>' },
    { kind: 'group', by: [], measures: [{ name: 'total', of: 'sum', column: 'customer' }] },
  ],
  output: { path: 'spend.csv', format: 'csv' },
}

async function run(sluice, button = 'Run') {
  await sluice.button(button).click()
  await sluice.button('Done').click()
}

test('steps are converted, saved, and replayed to the same output in the window and by sluice run', async ({
  sluice,
}) => {
  const page = await sluice.open(sluice.write('shops.csv', 'shop_id,town\n1,Oslo\n2,Lima\n'))
  await sluice.drop(sluice.write('sales.csv', 'id,shop_id,qty\n7,2,4\n8,3,\n9,1,6\n10,1,1\n'))
  await expect(sluice.rowsShown).toHaveText('4 rows')
  const steps = new Steps(sluice)
  await steps.add('Join')
  await steps.select('Table', 'shops.csv')
  await steps.add('Recode as integers')
  await steps.columns('Columns', 'town')
  await steps.add('First rows')
  await steps.field('Rows').fill('3')
  await steps.expectGrid('id|shop_id|qty|town', '7|2|4|1', '8|3||', '9|1|6|2')

  await sluice.menu('convert')
  await expect(page.getByRole('dialog')).toContainText('All 3 rows after 3 steps.')
  await page.getByRole('radio', { name: 'CSV' }).check()
  await page.getByRole('checkbox', { name: 'Missing values as NA' }).check()
  const output = await sluice.finishConversion('out.csv')
  await expect(sluice.figure('Rows in')).toHaveText('4')
  await expect(sluice.figure('Rows out')).toHaveText('3')
  await expect(page.getByRole('dialog')).toContainText('Step 1 (Join): Found no match for 1 row.')
  const files = [output, `${output}.codes.town.csv`]
  const expected = ['id,shop_id,qty,town\n7,2,4,1\n8,3,NA,NA\n9,1,6,2\n', 'code,value\n1,Lima\n2,Oslo\n']
  function takeOutput() {
    expect(files.map(text)).toEqual(expected)
    for (const file of files) rmSync(file)
  }
  takeOutput()

  await sluice.button('Save as recipe…').click()
  await expect(part(sluice, 'Reads')).toContainText('shops.csv')
  const saved = await sluice.finishConversion('sales.recipe.json')
  await sluice.button('Done').click()
  expect(JSON.parse(text(saved))).toMatchObject({
    source: { path: 'sales.csv' },
    output: { path: 'out.csv' },
  })

  await sluice.drop(saved)
  await expect(part(sluice, 'Writes')).toContainText(files[1])
  expect(existsSync(output)).toBe(false)
  await run(sluice)
  takeOutput()

  await sluice.command(['run', saved], { env: { SLUICE_HOME: join(sluice.folder, 'other-home') } })
  takeOutput()
})

test('a recipe opens as an analysis with its joined table, chart and model, and saves as it was', async ({
  sluice,
}) => {
  sluice.write('sales.csv', 'id,shop,qty\n7,2,4\n8,2,5\n9,1,6\n')
  sluice.write('shops.csv', 'a note\nshop|town\n1|Oslo\n2|Lima\n')
  const table = { source: { path: 'shops.csv' }, read: { skipLines: 1, delimiter: '|' } }
  const json = recipe({
    name: 'Towns',
    source: { path: 'sales.csv' },
    read: { columns: { id: { leaveOut: true } } },
    steps: [{ kind: 'join', table, how: 'left', on: [{ left: 'shop', right: 'shop' }] }],
    dashboard: [{ title: 'Per town', spec: { kind: 'bar', x: { column: 'town' } } }],
    model: { response: 'qty', predictors: [{ column: 'town' }] },
  })
  const page = await sluice.start(sluice.write('towns.json', json))
  await expect(part(sluice, 'Shows')).toContainText('Model: qty ~ town')
  await expect(sluice.button('Run')).toBeHidden()
  await sluice.button('Open as analysis').click()
  await new Steps(sluice).expectGrid('shop|qty|town', '2|4|Lima', '2|5|Lima', '1|6|Oslo')
  await sluice.section('Charts').click()
  await expect(page.getByRole('article', { name: 'Per town' })).toBeVisible()
  await sluice.section('Model').click()
  await expect(page.getByRole('row', { name: /Oslo/ })).toContainText('1.5')

  await sluice.menu('save-recipe')
  const saved = await sluice.finishConversion('again.json')
  await sluice.button('Done').click()
  expect(JSON.parse(text(saved))).toEqual(JSON.parse(json))
})

test('a recipe is applied to another file and a category, and names what no longer fits', async ({
  sluice,
}) => {
  const feeds = new Feeds(sluice).writeOrders(1, 3)
  const page = await feeds.show('orders')
  const output = sluice.write('spend.csv', 'mine')
  const path = sluice.write('spend.json', recipe(SPEND))
  async function review(file) {
    await sluice.choose(path)
    await sluice.menu('open-recipe')
    await expect(part(sluice, 'Reads')).toContainText('first.csv Not there')
    if (!file) return
    await sluice.choose(file)
    await sluice.button('Other files…').click()
    await expect(part(sluice, 'Reads')).toContainText(file)
  }

  await review()
  await expect(part(sluice, 'Steps').locator('pre')).toHaveText(SPEND.steps[0].expression)
  await expect(part(sluice, 'Writes')).toContainText(`${output} Exists, and would be replaced`)
  await expect(sluice.button('Replace and run')).toBeDisabled()
  await page.getByLabel('Apply to').selectOption({ label: 'orders in feeds' })
  await page.getByRole('dialog').getByLabel('From', { exact: true }).fill('2024-03-02')
  await expect(part(sluice, 'Reads')).toContainText('from 2024-03-02')
  await run(sluice, 'Replace and run')
  expect(text(output)).toBe(`total\n${20_000 + 20_001 + 30_000 + 30_001}\n`)

  await review(sluice.write('other.csv', 'customer,price\n5,1\n6,1\n7,9\n'))
  const renamed = await sluice.saveAs('other-spend.csv')
  await sluice.button('Change…').click()
  await run(sluice)
  expect(text(renamed)).toBe('total\n11\n')

  await review(sluice.write('unfit.csv', 'client,price\n5,1\n'))
  await sluice.button('Replace and run').click()
  await expect(page.getByRole('alert')).toContainText(
    'Step 2 (Group and aggregate): There is no column customer.',
  )
  expect(text(output)).toBe('total\n100002\n')
})

test('JSON data opens as data, and a faulty recipe says where', async ({ sluice }) => {
  const page = await sluice.open(
    sluice.write('data.json', '[{"format": "sluice-recipe"}, {"format": "other"}]'),
  )
  await expect(sluice.rowsShown).toHaveText('2 rows')
  await sluice.drop(sluice.write('bad.json', recipe({ ...SPEND, steps: [{ kind: 'sort', by: 'price' }] })))
  await expect(page.getByRole('alert')).toContainText('step 1, by must be a list.')
})

test('a rename replays on another open dataset, and unfinished steps stop a conversion', async ({
  sluice,
}) => {
  const page = await sluice.open(sluice.write('b.csv', 'k,n\nz,9\ny,8\n'))
  await sluice.drop(sluice.write('a.csv', 'k,n\nx,1\n'))
  await expect(sluice.rowsShown).toHaveText('1 row')
  await sluice.section('Schema').click()
  await page.getByRole('group', { name: 'n', exact: true }).getByLabel('Name').fill('count')
  await page.keyboard.press('Enter')
  await sluice.section('Data').click()
  const steps = new Steps(sluice)
  await steps.add('Computed column')
  await sluice.menu('convert')
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Step 1 is not finished.')
  await expect(sluice.button('Save as…')).toBeDisabled()
  await sluice.button('Cancel').click()
  await steps.field('Name').fill('twice')
  await steps.field('Expression').fill('"count" * 2')
  await steps.expectGrid('k|count|twice', 'x|1|2')

  await sluice.menu('save-recipe')
  const saved = await sluice.finishConversion('r.json')
  await sluice.button('Done').click()
  await sluice.drop(saved)
  await page.getByLabel('Apply to').selectOption({ label: 'b.csv' })
  await expect(part(sluice, 'Reads')).toContainText('b.csv')
  await sluice.button('Open as analysis').click()
  await steps.expectGrid('k|count|twice', 'z|9|18', 'y|8|16')
})

test('a recipe on a query shows its SQL, runs, and opens', async ({ sluice }) => {
  sluice.write('a.csv', 'n\n1\n2\n3\n')
  const sql = 'SELECT n * 10 AS tens\nFROM t'
  const source = { query: { name: 'scaled', sql, tables: [{ name: 't', source: { path: 'a.csv' } }] } }
  const output = { path: 'out.csv', format: 'csv' }
  const path = sluice.write('r.json', recipe({ source, steps: [{ kind: 'limit', rows: 2 }], output }))
  await sluice.start(path)
  await expect(part(sluice, 'Steps').locator('pre')).toHaveText(sql)
  await run(sluice)
  expect(text(join(sluice.folder, 'out.csv'))).toBe('tens\n10\n20\n')
  await sluice.drop(path)
  await sluice.button('Open as analysis').click()
  await new Steps(sluice).expectGrid('tens', '10', '20')
})
