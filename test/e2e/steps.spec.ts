import { readFileSync } from 'node:fs'
import { duckdb, ordersCsv } from './files.ts'
import { expect, test } from './sluice.ts'
import { Steps } from './steps.ts'

async function openOrders(sluice) {
  await sluice.open(sluice.write('orders.csv', ordersCsv()))
  return new Steps(sluice)
}

async function keepCity(steps, city) {
  await steps.add('Filter rows')
  await steps.column('Column', 'city')
  await steps.field('Value').pressSequentially(city)
}

async function keepFirst(steps, rows) {
  await steps.add('First rows')
  await steps.field('Rows').fill(String(rows))
}

async function fromMenu(sluice, button, item) {
  await sluice.page.getByRole('button', { name: button }).click()
  await sluice.page.getByRole('menuitem', { name: item }).click()
}

test('previews, reorders, turns off, undoes and redoes steps, and has them after a restart', async ({
  sluice,
}) => {
  const steps = await openOrders(sluice)
  await keepCity(steps, 'Lima')
  await expect(sluice.rowsShown).toHaveText('200 rows')
  await keepFirst(steps, 10)
  await expect(steps.all).toContainText(['200 rows', '10 rows'])
  await expect(sluice.page.getByRole('status', { name: 'Size' })).toHaveText('10 rows · 4 columns')

  await steps.head(1).click()
  await expect(steps.bar).toContainText('This is the result up to step 1 of 2.')
  await expect(sluice.rowsShown).toHaveText('200 rows')
  await sluice.button('Apply all steps').click()
  await expect(sluice.rowsShown).toHaveText('10 rows')

  await steps.head(2).press('Alt+ArrowUp')
  await expect(sluice.rowsShown).toHaveText('2 rows')
  await expect(steps.head(1)).toBeFocused()
  await steps.head(1).dragTo(steps.head(2))
  await expect(sluice.rowsShown).toHaveText('10 rows')
  await expect(steps.open).toHaveCount(0)

  await steps.click('Turn off', steps.step(2))
  await expect(sluice.rowsShown).toHaveText('200 rows')
  await steps.head(1).press('Delete')
  await expect(sluice.rowsShown).toHaveText('1,000 rows')

  // The limit that was typed is one change, and so is the city.
  for (const rows of [200, 10, 2, 10]) {
    await sluice.menu('undo')
    await expect(sluice.rowsShown).toHaveText(`${rows} rows`)
  }
  for (let times = 0; times < 3; times++) await steps.click('Undo')
  await expect(steps.all).toHaveText([/Keep rows where city contains “”/])
  await sluice.menu('redo')
  await expect(sluice.rowsShown).toHaveText('200 rows')
  await sluice.profile('amount')
  await expect(sluice.figure('Sum')).toHaveText('9,990,000')
  for (let times = 0; times < 2; times++) await steps.click('Redo')
  await expect(sluice.figure('Sum')).toHaveText('24,500')

  await sluice.quit()
  await sluice.start()
  await expect(sluice.figure('Sum')).toHaveText('24,500')
  await expect(steps.all).toContainText(['city contains “Lima”', 'Keep the first 10 rows'])

  await steps.click('Show SQL')
  await sluice.button('Copy').click()
  await expect(sluice.page.getByText('Copied the query')).toBeVisible()
  const rows = await duckdb(await sluice.clipboard())
  expect(rows.map(([id]) => Number(id))).toEqual([2, 7, 12, 17, 22, 27, 32, 37, 42, 47])
})

test('leaves undo to a text field or an expression that has the focus', async ({ sluice }) => {
  const steps = await openOrders(sluice)
  await keepCity(steps, 'Lima')
  await sluice.menu('undo')
  await expect(steps.field('Value')).not.toHaveValue('Lima')
  await expect(sluice.button('Redo')).toBeDisabled()

  await steps.add('Computed column')
  await steps.field('Expression').pressSequentially('12')
  await sluice.menu('undo')
  await expect(steps.field('Expression')).toHaveText('')
  await sluice.menu('redo')
  await expect(steps.field('Expression')).toHaveText('12')
  await expect(sluice.button('Redo')).toBeDisabled()

  // Outside a field, the keys undo the last change and not the last typing.
  await steps.field('Name').pressSequentially('_x')
  await steps.click('Turn off', steps.step(1))
  await sluice.page.keyboard.press('Control+z')
  await expect(steps.step(1)).not.toContainText('Off')
  await expect(steps.field('Name')).toHaveValue(/_x/)
  await sluice.page.keyboard.press('Control+Shift+z')
  await expect(steps.step(1)).toContainText('Off')
})

test('says at a step why it does not fit, and shows the result before it', async ({ sluice }) => {
  await sluice.open(sluice.write('sizes.csv', 'size,name\n1,a\n2.5,b\nbig,c\n'))
  const steps = new Steps(sluice)
  await fromMenu(sluice, 'Actions for size', 'Change type')
  await expect(steps.step(1).getByRole('alert')).toContainText('such as “big”')
  await expect(steps.bar).toContainText('Step 1 does not fit, so this is the dataset as read.')
  await steps.expectGrid('size|name', '1|a', '2.5|b', 'big|c')
  await steps.click('Make them missing')
  await steps.expectGrid('size|name', '1.0|a', '2.5|b', '|c')

  await steps.add('Computed column')
  await expect(steps.bar).toContainText('Step 2 is unfinished')
  await steps.field('Expression').fill('size + wieght')
  await expect(steps.step(2).getByRole('alert')).toContainText('There is no column wieght.')
  await expect(steps.open.locator('.cm-lintRange-error')).toHaveText('wieght')

  // This one fails only on the rows.
  await steps.field('Expression').fill('name::INTEGER')
  await expect(steps.step(2).getByRole('alert')).toContainText('Could not convert')
  await steps.expectGrid('size|name', '1.0|a', '2.5|b', '|c')
  await steps.click('Skip this step')
  await expect(steps.step(2)).toContainText('Off')
})

test('turns filters and order into steps, and offers a cell’s column the steps that suit it', async ({
  sluice,
}) => {
  const steps = await openOrders(sluice)
  const { page } = sluice
  await fromMenu(sluice, 'Actions for city', 'Filter…')
  await page.getByLabel('Condition').selectOption('is none of')
  await page.getByRole('textbox', { name: 'Value 1' }).fill('Oslo')
  await page.getByLabel('Missing is one of them').check()
  await sluice.button('Apply').click()
  await expect(sluice.chip('Filter on city')).toHaveText('city is not “Oslo” or missing')
  await expect(sluice.rowsShown).toHaveText('500 of 1,000 rows')
  await fromMenu(sluice, 'Actions for amount', 'Sort descending')

  await sluice.button('Turn into steps').click()
  await expect(steps.all).toContainText(['city is none of “Oslo” or missing', 'Sort by amount descending'])
  await expect(sluice.chip('Filter on city')).toBeHidden()
  await expect(sluice.rowsShown).toHaveText('500 rows')
  await expect(sluice.cell(1, 1)).toHaveText('998')

  await sluice.cell(1, 4).click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Add a step for this column…' }).click()
  await page.keyboard.type('split')
  await expect(page.getByText('No step has this name.')).toBeVisible()
  await page.getByRole('searchbox', { name: 'Search steps for placed' }).fill('weekday')
  await page.keyboard.press('Enter')
  await expect(sluice.cell(1, 5)).toHaveText('2023')
})

test('keeps several analyses of a dataset, and finds them when it is opened again', async ({ sluice }) => {
  const steps = await openOrders(sluice)
  await keepFirst(steps, 10)
  await fromMenu(sluice, 'Analysis: Analysis', 'Rename')
  await sluice.page.keyboard.type('Ten\n')
  await fromMenu(sluice, 'Analysis: Ten', 'Duplicate')
  await keepCity(steps, 'Lima')
  await expect(sluice.rowsShown).toHaveText('2 rows')
  await fromMenu(sluice, 'Analysis: Ten copy', 'New analysis')
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
  await fromMenu(sluice, 'Analysis: Analysis', 'Delete…')
  await sluice.button('Delete').click()

  await sluice.menu('close-tab')
  await sluice.drop(`${sluice.folder}/orders.csv`)
  await expect(sluice.rowsShown).toHaveText('2 rows')
  await fromMenu(sluice, 'Analysis: Ten copy', /^Ten$/)
  await expect(sluice.rowsShown).toHaveText('10 rows')
})

test('follows a rename in Schema, which is about the dataset as read', async ({ sluice }) => {
  const steps = await openOrders(sluice)
  async function rename(from, to) {
    await sluice.section('Schema').click()
    await expect(steps.bar).toContainText('Schema is about the dataset as read')
    await sluice.page.getByRole('group', { name: from, exact: true }).getByLabel('Name').fill(to)
    await sluice.page.keyboard.press('Enter')
    await sluice.section('Data').click()
  }
  await sluice.cell(2, 2).click({ button: 'right' })
  await sluice.page.getByRole('menuitem', { name: 'Keep rows with this value' }).click()
  await steps.add('Computed column')
  await steps.field('Expression').fill("city || ' city'")
  await rename('city', 'home town')
  await expect(steps.head(1)).toContainText(`"home town" || ' city'`)
  await expect(sluice.rowsShown).toHaveText('200 of 1,000 rows')
  await expect(sluice.cell(1, 5)).toHaveText('Lima city')

  // The appended table has the old name, by which its values are matched.
  await steps.add('Append')
  await steps.select('Table', 'orders.csv')
  await expect(sluice.rowsShown).toHaveText('400 of 2,000 rows')
  await rename('amount', 'price')
  await expect(steps.all).toContainText(['Rename price to amount', 'Compute', 'Append'])
  await expect(sluice.page.getByRole('status', { name: 'Size' })).toHaveText('2,000 rows · 5 columns')
})

test('shows the rows of a finding without the steps', async ({ sluice }) => {
  await sluice.open(sluice.write('pets.csv', 'pet,legs\ncat,4\nhen,2\nhen,2\n'))
  const steps = new Steps(sluice)
  await steps.add('Group and aggregate')
  await steps.expectGrid('rows', '3')
  await sluice.section('Checks').click()
  await sluice.page.getByRole('button', { name: 'Show rows' }).first().click()
  await expect(steps.bar).toContainText('This is the dataset as read, without its 1 step.')
  await steps.expectGrid('pet|legs', 'hen|2', 'hen|2')
  await sluice.button('Apply all steps').click()
  await steps.expectGrid('rows', '3')
})

test('picks among thousands of columns by keyboard', async ({ sluice }) => {
  const numbers = Array.from({ length: 3000 }, (_, index) => index)
  await sluice.open(sluice.write('wide.csv', `${numbers.map((number) => `c${number}`)}\n${numbers}\n`))
  const steps = new Steps(sluice)
  const { keyboard } = sluice.page
  await sluice.menu('add-step')
  await expect(sluice.page.getByRole('searchbox', { name: 'Search steps' })).toBeFocused()
  await keyboard.type('group\n')
  await expect(steps.head(1)).toBeFocused()
  await steps.field('Group by').press('Enter')
  await keyboard.type('c299')
  for (const key of ['ArrowUp', 'Enter', 'Escape', 'Escape']) await keyboard.press(key)
  await expect(steps.field('Group by')).toBeFocused()
  await steps.expectGrid('c2999|rows', '2,999|1')
  await keyboard.press('Escape')
  await expect(steps.open).toHaveCount(0)
  await expect(steps.head(1)).toBeFocused()
})

test('converts the whole result, whichever step is open', async ({ sluice }) => {
  await sluice.open(sluice.write('pets.csv', 'pet,legs\ncat,4\nhen,2\nant,6\n'))
  const steps = new Steps(sluice)
  await keepFirst(steps, 2)
  await fromMenu(sluice, 'Actions for legs', 'Remove the column')
  await expect(steps.all).toContainText(['First rows', 'Remove legs'])
  await steps.head(1).click()
  await steps.expectGrid('pet|legs', 'cat|4', 'hen|2')
  await sluice.button('Convert').click()
  await sluice.page.getByRole('radio', { name: 'CSV' }).check()
  const path = await sluice.finishConversion('out.csv')
  await expect(() => expect(readFileSync(path, 'utf8')).toBe('pet\ncat\nhen\n')).toPass()
})

test('follows a joined table that is read again', async ({ sluice }) => {
  await sluice.open(sluice.write('prices.csv', 'item,price\ntea,2\n'))
  const basket = sluice.write('basket.csv', 'item,qty\ntea,3\n')
  await sluice.drop(basket)
  const steps = new Steps(sluice)
  await expect(sluice.page.getByRole('status', { name: 'Size' })).toBeVisible()
  await steps.expectGrid('item|qty', 'tea|3')
  await steps.add('Join')
  await steps.select('Table', 'prices.csv')
  await sluice.profile('price')
  await expect(sluice.figure('Sum')).toHaveText('2')

  await sluice.drop(sluice.write('prices.csv', 'item,price\ntea,50\ntea,20\n'))
  await steps.expectGrid('item|price', 'tea|50', 'tea|20')
  await sluice.drop(basket)
  await expect(sluice.figure('Sum')).toHaveText('70')
  await expect(steps.step(1)).toContainText('2 rows')
})
