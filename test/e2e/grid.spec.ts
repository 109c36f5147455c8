import { join } from 'node:path'
import { duckdb, ordersCsv } from './files.ts'
import { expect, test } from './sluice.ts'

test('shows a dropped file as a typed table, formatted or plain', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
  await expect(page.getByRole('columnheader')).toContainText(['integer', 'text', 'integer', 'timestamp'])
  await expect(page.getByRole('img', { name: '4 distinct, 10.0% missing' })).toBeVisible()

  await sluice.goTo(1000)
  const lastRow = page.locator('[aria-rowindex="1001"]').getByRole('gridcell')
  await expect(lastRow).toHaveText(['1000', '', '100,000', '27 Sep 2023, 23:30:00'])
  await page.getByRole('radio', { name: 'Plain' }).check()
  await expect(lastRow).toHaveText(['1000', '', '100000', '2023-09-27 23:30:00'])
})

test('sorts, searches and filters', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await sluice.button('Sort by amount').click()
  await sluice.button('Sort by amount').click()
  await expect(sluice.cell(1, 1)).toHaveText('1000')
  await expect(page.getByRole('columnheader', { name: 'amount' })).toHaveAttribute('aria-sort', 'descending')

  await page.getByRole('searchbox').fill('lima')
  await expect(sluice.rowsShown).toHaveText('200 of 1,000 rows')
  await expect(sluice.cell(1, 1)).toHaveText('997')

  await sluice.cell(1, 3).click()
  await page.keyboard.press('f')
  await page.getByLabel('Condition').selectOption('is at most')
  await page.getByRole('textbox', { name: 'Value' }).fill('1200')
  await page.keyboard.press('Enter')
  await expect(sluice.rowsShown).toHaveText('3 of 1,000 rows')
  await expect(sluice.cell(1, 1)).toHaveText('12')
  await expect(page.getByRole('grid')).toBeFocused()

  await page.getByRole('group', { name: 'Filter on amount' }).getByText('≤ 1,200').click()
  await page.getByRole('textbox', { name: 'Value' }).fill('0')
  await page.keyboard.press('Enter')
  await expect(page.getByText('No rows match')).toBeVisible()
  await sluice.button('Clear the filters').click()
  await expect(sluice.cell(1, 1)).toHaveText('1000')

  await sluice.cell(2, 2).click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Keep rows with this value' }).click()
  await expect(sluice.rowsShown).toHaveText('400 of 1,000 rows')
})

test('copies and shows whole values, as text', async ({ sluice }) => {
  const long = `<img src=x>${'word '.repeat(500)}end`
  const csv = `note,change\n=SUM(A1),-5\n${long},9007199254740993\n"",\n,1\n`
  const page = await sluice.open(sluice.write('notes.csv', csv))
  await expect(sluice.cell(2, 2)).toHaveText('9,007,199,254,740,993')
  await expect(sluice.cell(3, 1)).toHaveClass(/empty/)
  await expect(sluice.cell(4, 1)).toHaveClass(/missing/)

  await sluice.cell(1, 1).hover()
  await page.mouse.down()
  await sluice.cell(2, 2).hover({ force: true })
  await page.mouse.up()
  await page.keyboard.press('ControlOrMeta+c')
  await expect.poll(() => sluice.clipboard()).toBe(`'=SUM(A1)\t-5\n${long}\t9007199254740993`)

  await sluice.cell(2, 1).dblclick()
  await expect(page.getByRole('complementary', { name: 'Value' })).toContainText(long)
})

test('resizes a column by dragging and by keyboard', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await expect(sluice.cell(1, 1)).toHaveText('1')
  const width = async () => (await sluice.cell(1, 1).boundingBox()).width
  const before = await width()
  const { x, y } = await page.getByRole('columnheader').first().getByRole('separator').boundingBox()
  await page.mouse.move(x + 2, y + 9)
  await page.mouse.down()
  await page.mouse.move(x + 102, y + 9)
  await page.mouse.up()
  await expect.poll(width).toBe(before + 100)
  await page.getByRole('grid').press('Alt+ArrowLeft')
  await expect.poll(width).toBeLessThan(before + 100)
})

test('reaches every row of 120 million', async ({ sluice }) => {
  const path = join(sluice.folder, 'many.parquet')
  await duckdb(
    `COPY (SELECT range + 1 AS id FROM range(120000000)) TO '${path}' (PARQUET_VERSION v2, COMPRESSION zstd)`,
  )
  const page = await sluice.open(path)
  const expectRow = async (row) => {
    await expect(sluice.cell(row, 1)).toHaveText(String(row))
    await expect(sluice.cell(row, 1)).toBeInViewport({ ratio: 0.9 })
  }
  await expectRow(1)

  await page.locator('.track.y > div').hover()
  await page.mouse.down()
  await page.mouse.move(500, 2000, { steps: 8 })
  await page.mouse.up()
  await expectRow(120_000_000)

  await sluice.goTo('87,654,321')
  await expectRow(87_654_321)
  await sluice.cell(87_654_321, 1).hover()
  await page.mouse.wheel(0, 100 * (await sluice.cell(87_654_321, 1).boundingBox()).height)
  await expectRow(87_654_421)

  await page.keyboard.press('ControlOrMeta+End')
  await expectRow(120_000_000)
  await page.keyboard.press('ArrowUp')
  await page.keyboard.press('ControlOrMeta+c')
  await expect.poll(() => sluice.clipboard()).toBe('119999999')

  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('ControlOrMeta+c')
  await expect(page.getByRole('alert')).toContainText('more than 1,000,000 cells')
})

test('reaches any of 3,000 columns, drawing only those in sight', async ({ sluice }) => {
  const line = (prefix) => Array.from({ length: 3000 }, (_, index) => `${prefix}${index + 1}`).join(',')
  const page = await sluice.open(sluice.write('wide.csv', `${line('c')}\n${line('')}\n${line('-')}\n`))
  await page.getByRole('grid').press('End')
  await expect(sluice.cell(2, 3000)).toHaveText('-3,000')
  await sluice.goTo('c777')
  await expect(sluice.cell(1, 777)).toHaveText('777')
  expect(await page.getByRole('columnheader').count()).toBeLessThan(30)

  await sluice.profile('c2999')
  await expect(sluice.figure('Minimum')).toHaveText('-2,999')
})

test('a decimal with no whole digits is shown and copied with its zero', async ({ sluice }) => {
  await sluice.command(['sql', 'SELECT (-0.03)::DECIMAL(2,2) AS share', '-o', 'shares.parquet'])
  const page = await sluice.open(join(sluice.folder, 'shares.parquet'))
  await expect(sluice.cell(1, 1)).toHaveText('-0.03')
  await sluice.cell(1, 1).click()
  await page.keyboard.press('ControlOrMeta+c')
  await expect.poll(() => sluice.clipboard()).toBe('-0.03')
})
