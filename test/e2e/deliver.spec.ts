import { startClickHouse } from '../servers/databases.ts'
import { expect, test } from './sluice.ts'

const ORDERS =
  'id,Town name,amount,born\n9007199254740993,Zürich,1.25,1969-07-20\n2,Oslo,NA,1990-01-02\n3,Zürich,4.50,2001-09-09\n'

let clickhouse
test.beforeAll(async () => void (clickhouse = await startClickHouse()))
test.afterAll(() => clickhouse.stop())

test('a dataset is loaded into ClickHouse, which the SQL screen then queries', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('Orders 2024.csv', ORDERS))
  await sluice.button('Load into a database…').click()
  await expect(page.getByLabel('Output table')).toHaveValue('orders_2024')
  await page.getByRole('textbox', { name: 'Database', exact: true }).fill(clickhouse.server.url)
  await page.keyboard.press('Tab')
  await page.getByLabel(/^Password of/).fill(clickhouse.password)
  await page.getByRole('combobox', { name: 'Sort key' }).click()
  await page.getByRole('option', { name: /Town name/ }).click()
  await page.keyboard.press('Escape')

  await sluice.button('Test connection').click()
  await expect(page.getByRole('region', { name: 'Connection test' })).toContainText('Reached ClickHouse')
  await sluice.section('Preview').click()
  await expect(page.getByText(/^CREATE TABLE `orders_2024`/)).toContainText('ORDER BY (`Town name`)')
  await expect(page.getByText(/“born” has “1969-07-20” in row 1/)).toBeVisible()
  const state = page.getByRole('status', { name: 'State of the feed' })
  await sluice.button('Run').click()
  await expect(state).toHaveText('Done')
  expect(await clickhouse.query('SELECT id, born FROM orders_2024 ORDER BY id DESC LIMIT 1')).toBe(
    '9007199254740993\t1969-07-20\n',
  )

  await sluice.button('SQL editor').click()
  await page.getByLabel('Run on').selectOption(clickhouse.server.url)
  await expect(page.getByRole('list', { name: 'Columns of orders_2024' })).toContainText('Int64')
  const editor = page.getByRole('textbox', { name: 'Query', exact: true })
  await editor.focus()
  for (const [typed, option] of [
    ['SELECT tow', /^Town name/],
    [' AS town, sum(idd) AS total FROM ord', /^orders_2024/],
  ]) {
    await page.keyboard.type(typed)
    await expect(page.getByRole('listbox').getByRole('option').first()).toHaveAccessibleName(option)
    await page.keyboard.press('Tab')
  }
  await page.keyboard.type(' GROUP BY town ORDER BY total ')
  await editor.press('ControlOrMeta+Enter')
  await sluice.button('Go to line 1, column 33').click()
  await page.keyboard.press('ArrowRight')
  await page.keyboard.press('Delete')
  await editor.press('ControlOrMeta+Enter')
  await expect(sluice.cell(2, 2)).toHaveText(/^9,?007,?199,?254,?740,?996$/)
  await sluice.button('Make a dataset').click()
  await expect(sluice.section('Charts')).toBeVisible()
  await expect(sluice.cell(1, 1)).toHaveText('Oslo')
})
