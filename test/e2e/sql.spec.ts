import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from './sluice.ts'

const ORDERS = 'id,Town name,amount\n9007199254740993,Zürich,1.25\n2,Oslo,NA\n3,Zürich,4.50\n'

/** Opens the orders, and then the SQL tab. */
async function start(sluice) {
  const path = sluice.write('Orders 2024.csv', ORDERS)
  const page = await sluice.open(path)
  await sluice.button('SQL editor').click()
  return { path, ...partsOf(page) }
}

function partsOf(page) {
  const editor = page.getByRole('textbox', { name: 'Query', exact: true })
  const run = async (sql) => {
    await editor.fill(sql)
    await editor.press('ControlOrMeta+Enter')
  }
  const list = async (name) => {
    await page.getByRole('radio', { name }).check()
    return page.getByRole('list', { name, exact: true })
  }
  return { page, editor, run, list, outcome: page.getByRole('status', { name: 'Outcome' }) }
}

test('a query is typed with completion, run, and made a dataset that follows its source', async ({
  sluice,
}) => {
  const { page, editor, outcome, path } = await start(sluice)
  async function complete(typed, option) {
    await page.keyboard.type(typed)
    await expect(page.getByRole('listbox').getByRole('option').first()).toHaveAccessibleName(option)
    await page.keyboard.press('Tab')
  }
  await expect(editor).toBeFocused()
  await expect(page.getByRole('list', { name: 'Columns of orders_2024' })).toContainText('Town name')
  await complete('FROM ord', /^orders_2024/)
  await complete(' o SELECT o.tow', /^Town name/)
  await complete(', su', /^sum \(/)
  await page.keyboard.type('id) AS total GROUP BY ')
  await complete('"town n', /^Town name/)
  await page.keyboard.type(' ORDER BY 2 ')
  await expect(editor).toHaveText(
    'FROM orders_2024 o SELECT o."Town name", sum(id) AS total GROUP BY "Town name" ORDER BY 2',
  )
  await sluice.button('Run').click()
  await expect(outcome).toHaveText(/^2 rows · [\d.]+ s$/)
  await expect(sluice.cell(2, 2)).toHaveText(/^9,?007,?199,?254,?740,?996$/)
  await sluice.button('Sort by total').click()
  await sluice.button('Sort by total').click()
  await expect(sluice.cell(1, 1)).toHaveText('Zürich')

  await page.getByLabel('Name of the query').fill('Totals')
  await sluice.button('Make a dataset').click()
  await expect(sluice.section('Charts')).toBeVisible()
  await expect(page).toHaveTitle('Totals – Sluice')
  await sluice.profile('total')
  await sluice.section('Checks').click()
  await expect(page.getByText('Every row of a query’s result has every column.')).toBeVisible()
  await sluice.section('Inspect').click()
  await expect(page.getByText(/CREATE TABLE|"fields"/).first()).toBeVisible()

  writeFileSync(path, `${ORDERS}1,Rome,1\n`)
  await page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await sluice.button('Read again').click()
  await sluice.section('Data').click()
  await expect(sluice.cell(1, 1)).toHaveText('Rome')
  await sluice.button('Convert').click()
  await page.getByRole('radio', { name: /^CSV/ }).check()
  const output = await sluice.finishConversion('totals.csv')
  await expect(() =>
    expect(readFileSync(output, 'utf8')).toBe('Town name,total\nRome,1\nOslo,2\nZürich,9007199254740996\n'),
  ).toPass()
})

test('an error in the selection is marked at its place, and a long query is cancelled or cut short', async ({
  sluice,
}) => {
  const { page, editor, run, outcome } = await start(sluice)
  await run("SELECT 1;\nSELECT '😀', amont FROM orders_2024")
  await expect(page.getByRole('alert')).toContainText('2 queries')
  await editor.press('Shift+Home')
  await sluice.button('Run selection').click()
  await expect(editor.locator('.cm-lintRange-error')).toHaveText('amont')
  await sluice.button('Go to line 2, column 13').click()
  await page.keyboard.type('x')
  await expect(editor).toContainText("'😀', xamont")
  await sluice.menu('undo')
  await expect(editor).toContainText("'😀', amont")

  await run('SELECT sum(hash(range)) FROM range(1e15::BIGINT)')
  await sluice.button('Cancel').click()
  await expect(page.getByText('The query was cancelled')).toBeVisible()

  await run('FROM range(1e15::BIGINT) WHERE hash(range) > 0')
  await sluice.button('Stop counting').click()
  await expect(sluice.button('Stop counting')).toBeHidden()
  await expect(outcome).toContainText(/^50,000\+ rows/)

  await run('FROM range(60000)')
  await expect(outcome).toContainText(/^60,000 rows/)
  await expect(sluice.rowsShown).toHaveText('50,000 rows')
  await sluice.button('Get all rows').click()
  await expect(sluice.rowsShown).toHaveText('60,000 rows')
  await sluice.goTo(60_000)
  await expect(sluice.cell(60_000, 1)).toHaveText(/^59,?999$/)
})

test('the draft, saved queries, the history and the tables’ names outlast a restart', async ({ sluice }) => {
  const before = await start(sluice)
  await before.run('SELECT count(*) FROM orders_2024')
  await expect(before.outcome).toContainText('1 row')
  await before.page.getByLabel('Name of the query').fill('Count')
  await sluice.button('Save query').click()
  await sluice.button('New query').click()
  await before.editor.fill('SELECT a FROM orders_2024_2')

  await sluice.drop(sluice.write('orders-2024.tsv', 'a\tb\nx\ty\n'))
  await expect(sluice.cell(1, 1)).toHaveText('x')
  await before.page
    .getByRole('navigation', { name: 'Datasets', exact: true })
    .getByText('Orders 2024.csv')
    .click({ button: 'right' })
  await before.page.getByRole('menuitem', { name: 'Remove from the workspace' }).click()
  await sluice.menu('show-sql')
  await expect(await before.list('Tables')).toHaveText(/^\s*orders_2024_2/)
  await sluice.quit()

  const { page, editor, list } = partsOf(await sluice.start())
  await expect(editor).toHaveText('SELECT a FROM orders_2024_2')
  await sluice.button('Run').click()
  await expect(sluice.cell(1, 1)).toHaveText('x')

  await sluice.button('Actions for orders_2024_2').click()
  await page.getByRole('menuitem', { name: 'Change its SQL name' }).click()
  await expect(page.getByLabel('SQL name')).toBeFocused()
  await page.keyboard.type('Orders 2024\n')
  await editor.fill('-- unfinished')
  await (await list('Saved')).getByRole('button', { name: /^Count/ }).click()
  await editor.press('ControlOrMeta+Enter')
  await expect(sluice.cell(1, 1)).toHaveText('1')
  await expect((await list('History')).getByRole('listitem')).toHaveText([
    /^SELECT count.*1 row/,
    /^-- unfinished.*Not run/,
    /^SELECT a FROM.*1 row/,
  ])
})

test('the result of steps is a table too', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', ORDERS))
  await sluice.cell(2, 2).click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Keep rows with other values' }).click()
  await sluice.button('Turn into steps').click()
  await sluice.menu('show-sql')
  await sluice.button('Actions for orders_analysis').click()
  await page.getByRole('menuitem', { name: 'New query on it' }).click()
  await sluice.button('Run').click()
  await expect(partsOf(page).outcome).toContainText('2 rows')
  await sluice.cell(1, 1).click({ button: 'right' })
  await expect(page.getByRole('menuitem', { name: 'Copy with names' })).toBeVisible()
  await expect(page.getByRole('menuitem', { name: /step/ })).toHaveCount(0)
})
