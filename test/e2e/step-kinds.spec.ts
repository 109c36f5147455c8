import { expect, test } from './sluice.ts'
import { Steps } from './steps.ts'

/** Opens a table with plain values, and room for all its columns beside the panel. */
async function start(sluice, name, text) {
  await sluice.open(sluice.write(name, text))
  await sluice.menu('toggle-formatting')
  await sluice.menu('toggle-sidebar')
  return new Steps(sluice)
}

const SALES = 'shop,item,qty\nOslo,tea,4\nLima,tea,\nOslo,jam,10\nLima,jam,1\nOslo,tea,4\nPune,tea,7\n'

test('filters, sorts, removes duplicates, limits and samples rows', async ({ sluice }) => {
  const steps = await start(sluice, 'sales.csv', SALES)
  await steps.add('Remove duplicates')
  await expect(steps.step(1)).toContainText('5 rows')

  await steps.add('Filter rows')
  await steps.column('Column', 'shop')
  await steps.select('Condition', 'is one of')
  await steps.field('Value 1').fill('Oslo')
  await steps.click('Add value')
  await sluice.page.keyboard.type('Lima')
  await steps.expectGrid('shop|item|qty', 'Oslo|tea|4', 'Lima|tea|', 'Oslo|jam|10', 'Lima|jam|1')
  await steps.click('Write an expression')
  await steps.field('Expression').fill('qty < 10')
  await steps.expectGrid('shop|item|qty', 'Oslo|tea|4', 'Lima|jam|1')
  await steps.select('Keep or remove', 'Remove')
  await steps.expectGrid('shop|item|qty', 'Lima|tea|', 'Oslo|jam|10', 'Pune|tea|7')
  await expect(steps.head(2)).toContainText('Remove rows where shop is one of “Oslo” or “Lima” and qty < 10')

  await steps.add('Sort')
  await steps.column('Column', 'qty')
  await steps.select('Order', 'Descending')
  await steps.expectGrid('shop|item|qty', 'Oslo|jam|10', 'Pune|tea|7', 'Lima|tea|')

  await steps.add('First rows')
  await steps.field('Rows').fill('2')
  await steps.expectGrid('shop|item|qty', 'Oslo|jam|10', 'Pune|tea|7')

  await steps.add('Sample')
  await steps.field('Size').fill('50')
  await steps.select('Unit', 'Percent of the rows')
  await expect(sluice.rowsShown).toHaveText('1 row')
  await expect(sluice.cell(1, 1)).toHaveText(/Oslo|Pune/)
})

test('computes, renames, chooses and removes columns, and looks at the row before', async ({ sluice }) => {
  const steps = await start(sluice, 'sales.csv', SALES)
  await steps.add('Computed column')
  await steps.field('Name').fill('twice')
  await steps.field('Expression').fill('qty * 2')
  await steps.add('Previous row')
  await steps.column('Column', 'twice')
  await expect(steps.field('New name')).toHaveValue('twice_previous')
  await steps.columns('Same', 'shop')
  await steps.add('Rename columns')
  await steps.column('Column', 'twice_previous')
  await steps.field('New name').fill('before')
  await steps.add('Remove columns')
  await steps.columns('Columns', 'item', 'qty')
  await steps.expectGrid(
    'shop|twice|before',
    'Oslo|8|',
    'Lima||',
    'Oslo|20|8',
    'Lima|2|',
    'Oslo|8|20',
    'Pune|14|',
  )

  await steps.add('Choose columns')
  const names = sluice.page.getByRole('columnheader').locator('strong')
  await steps.click('Move before to the front')
  await expect(names).toHaveText(['before', 'shop', 'twice'])
  await sluice.page.keyboard.press('Alt+ArrowDown')
  await expect(names).toHaveText(['shop', 'before', 'twice'])
  await sluice.button('twice', steps.open).dragTo(sluice.button('shop', steps.open))
  await expect(names).toHaveText(['twice', 'shop', 'before'])
  await steps.click('Leave out shop')
  await expect(names).toHaveText(['twice', 'before'])
})

test('cleans text and values', async ({ sluice }) => {
  const steps = await start(sluice, 'parts.csv', 'code,size\n" ab-12 ",3 kg\ncd-7,unknown\nAB-x,9 kg\n')
  await steps.add('Trim text')
  await steps.columns('Columns', 'code')
  await steps.select('Letters', 'UPPER CASE')
  await steps.add('Treat as missing')
  await steps.columns('Columns', 'size')
  await steps.field('Value 1').fill('unknown')
  await expect(steps.open.getByRole('note')).toHaveText('Made 1 value missing.')
  await steps.add('Replace')
  await steps.column('Column', 'size')
  await steps.field('Find').fill(' kg')
  await steps.add('Change type')
  await steps.column('Column', 'size')
  await steps.select('To', 'Integer')
  await steps.add('Fill missing')
  await steps.column('Column', 'size')
  await expect(steps.open.getByRole('status')).toHaveText('Enter a value.')
  await steps.select('With', 'The mean')
  await steps.expectGrid('code|size', 'AB-12|3', 'CD-7|6', 'AB-X|9')

  await steps.add('Extract text')
  await expect(steps.field('Column')).toHaveText('code')
  await steps.field('Pattern').fill(String.raw`-(\d+)`)
  await steps.add('Split text')
  await steps.column('Column', 'code')
  await steps.field('Separator').fill('-')
  await steps.add('Recode as integers')
  await steps.columns('Columns', 'code_1')
  await steps.expectGrid(
    'code|size|code_part|code_1|code_2',
    'AB-12|3|12|1|12',
    'CD-7|6|7|2|7',
    'AB-X|9||1|X',
  )
})

test('makes dates and times', async ({ sluice }) => {
  const text = 'Year,Month,DayOfWeek,DayofMonth,Dep,epoch\n2004,2,7,29,2400,86400\n2004,3,4,25,630,90\n'
  const steps = await start(sluice, 'days.csv', text)
  await steps.add('Date from parts')
  await expect(steps.head(1)).toContainText('Make a date of Year, Month and DayofMonth as date')
  await steps.add('Clock number')
  await steps.column('Column', 'Dep')
  await steps.column('On the date', 'date')
  await expect(steps.open.getByRole('note')).toContainText('Moved 1 value of 2400 or later')
  await steps.add('Date part')
  await steps.column('Column', 'Dep_at')
  await steps.select('Part', 'Weekday, Monday being 1')
  await steps.add('Unix time')
  await steps.column('Column', 'epoch')
  await steps.add('Remove columns')
  await steps.columns('Columns', 'Year', 'Month', 'DayOfWeek', 'DayofMonth', 'Dep', 'epoch')
  await steps.expectGrid(
    'date|Dep_at|Dep_at_weekday|epoch_at',
    '2004-02-29|2004-03-01 00:00:00|1|1970-01-02 00:00:00+00',
    '2004-03-25|2004-03-25 06:30:00|4|1970-01-01 00:01:30+00',
  )
})

test('groups with a quantile, and pivots', async ({ sluice }) => {
  const steps = await start(sluice, 'sales.csv', SALES)
  await steps.add('Group and aggregate')
  await steps.columns('Group by', 'shop')
  await steps.click('Add figure')
  await steps.select('Figure', 'Quantile', steps.part('Figure 2'))
  await steps.column('Of', 'qty', steps.part('Figure 2'))
  await steps.field('At').fill('0.75')
  await steps.expectGrid('shop|rows|qty_p75', 'Lima|2|1.0', 'Oslo|3|7.0', 'Pune|1|7.0')

  await steps.click('Remove the step')
  await steps.add('Pivot')
  await steps.columns('Rows by', 'shop')
  await steps.column('Columns by', 'item')
  await steps.select('Figure', 'Sum')
  await steps.column('Of', 'qty')
  await steps.expectGrid('shop|jam|tea', 'Lima|1|', 'Oslo|10|8', 'Pune||7')
})

test('flattens and unnests, from the columns’ menus', async ({ sluice }) => {
  const steps = await start(
    sluice,
    'posts.jsonl',
    '{"by":{"name":"Ann","age":30},"tags":["a","b"]}\n{"by":{"name":"Bo","age":41},"tags":[]}\n',
  )
  for (const [column, action] of [
    ['by', 'Flatten'],
    ['tags', 'Unnest'],
  ]) {
    await sluice.button(`Actions for ${column}`).click()
    await sluice.page.getByRole('menuitem', { name: action }).click()
    await expect(steps.open).toContainText(action)
    await expect(sluice.page.getByRole('columnheader', { name: 'by_name' })).toBeVisible()
  }
  await steps.expectGrid('by_name|by_age|tags', 'Ann|30|a', 'Ann|30|b', 'Bo|41|')
})

test('joins by a suggested key, changes the joined table’s steps, and appends an analysis', async ({
  sluice,
}) => {
  const steps = await start(sluice, 'shops.csv', 'id,town\n1,oslo\n2,lima\n3,pune\n')
  await steps.add('First rows')
  await steps.field('Rows').fill('2')
  await sluice.drop(sluice.write('orders.csv', 'id,shop_id\n7,2\n8,3\n9,1\n'))
  await steps.expectGrid('id|shop_id', '7|2', '8|3', '9|1')

  await steps.add('Join')
  await steps.select('Table', 'shops.csv › Analysis')
  await steps.expectGrid('id|shop_id|town', '7|2|lima', '8|3|', '9|1|oslo')
  await expect(steps.head(1)).toContainText('Join shops.csv on shop_id = id')
  await expect(steps.open.getByRole('note')).toHaveText('Found no match for 1 row.')
  await expect(steps.open.getByRole('list', { name: 'The table’s own steps' })).toHaveText(
    'Keep the first 2 rows',
  )

  await steps.click('Change its steps…')
  const inner = new Steps(sluice, (page) => page.getByRole('dialog', { name: 'Steps on shops.csv' }))
  await inner.click('Remove the step')
  await inner.add('Trim text')
  await inner.select('Letters', 'UPPER CASE')
  await inner.expectGrid('id|town', '1|OSLO', '2|LIMA', '3|PUNE')
  await inner.click('Done')
  await steps.expectGrid('id|shop_id|town', '7|2|LIMA', '8|3|PUNE', '9|1|OSLO')

  await steps.add('Append')
  await steps.select('Table', 'shops.csv › Analysis')
  await steps.expectGrid('id|shop_id|town', '7|2|LIMA', '8|3|PUNE', '9|1|OSLO', '1||oslo', '2||lima')
})

test('“merge” finds Append, which waits while its table has an unfinished step', async ({ sluice }) => {
  const steps = await start(sluice, 'shops.csv', 'id,town\n1,oslo\n')
  await sluice.menu('add-step')
  await sluice.page.getByRole('searchbox', { name: 'Search steps' }).fill('merge')
  await sluice.page.getByRole('option', { name: 'Append' }).click()
  // This analysis holds the very step that has no table yet.
  await steps.select('Table', 'shops.csv › Analysis')
  await expect(steps.open).toContainText('Finish or remove the table’s own steps.')
  await steps.click('Change its steps…')
  const inner = new Steps(sluice, (page) => page.getByRole('dialog', { name: 'Steps on shops.csv' }))
  await inner.head(1).press('Delete')
  await inner.click('Done')
  await steps.expectGrid('id|town', '1|oslo', '1|oslo')
})
