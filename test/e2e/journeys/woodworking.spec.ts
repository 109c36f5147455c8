import { Charts } from '../charts.ts'
import { Feeds } from '../feeds.ts'
import { expect } from '../sluice.ts'
import { journey } from './analyst.ts'

/** Synthetic logs of a shop. Day `n` has `10 n` purchases of 2.5 each. */
function writeDay(feeds, day) {
  const lines = (count, rest) =>
    Array.from(
      { length: count },
      (_, row) => `2014-09-0${day}T10:00:00,${4000 + row},${row % 7}${rest}\n`,
    ).join('')
  feeds.write(`browse_2014090${day}.gz`, `eventDate,userID,articleID\n${lines(200, '')}`)
  feeds.write(`purchase_2014090${day}.gz`, `purchaseDate,userID,articleID,price\n${lines(10 * day, ',2.5')}`)
}

journey('a folder of logs is catalogued, grows, and is charted', async ({ sluice, page, analyst }) => {
  const feeds = new Feeds(sluice)
  for (const day of [1, 2, 3, 4]) writeDay(feeds, day)
  await analyst.open(feeds.path)
  await expect(sluice.button('Add as a store')).toBeVisible()
  await analyst.look('member-picker')
  await analyst.press('Add as a store')
  await expect(sluice.button('Accept 2 rules')).toBeVisible()
  await analyst.look('store')
  await analyst.press('Accept 2 rules')
  await analyst.use(feeds.entry('purchase'))
  await expect(sluice.figure('Example file')).toBeVisible()
  await analyst.look('category')

  await analyst.show('Columns')
  await analyst.select(feeds.type('userID'), 'Text')
  await analyst.look('category-columns')
  await analyst.press('Open all files')
  await expect(sluice.rowsShown).toHaveText('100 rows')
  await expect(page.getByRole('columnheader', { name: 'userID' })).toContainText('text')

  writeDay(feeds, 5)
  await analyst.use(feeds.entry('feeds'))
  await analyst.press('Rescan')
  await expect(feeds.entry('all files')).toContainText('changed')
  await analyst.use(feeds.entry('all files'))
  await analyst.look('changed')
  await analyst.press('Read again')
  await expect(sluice.rowsShown).toHaveText('150 rows')
  await expect(page.getByRole('columnheader', { name: 'userID' })).toContainText('text')

  const charts = new Charts(sluice)
  await analyst.show('Charts')
  await analyst.use(charts.column('purchaseDate'))
  await analyst.use(charts.column('price'))
  await analyst.select(charts.setting('X unit'), 'Day')
  await analyst.select(charts.setting('Measure'), 'Sum')
  await analyst.press('Pin')
  await charts.drawn(charts.builder)
  await analyst.look('revenue')
  const [, ...days] = await charts.table(charts.builder)
  expect(days.map(([from, , sum]) => [from.slice(0, 10), Number(sum)])).toEqual(
    [1, 2, 3, 4, 5].map((day) => [`2014-09-0${day}`, 25 * day]),
  )
})
