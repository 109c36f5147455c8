import { execFileSync } from 'node:child_process'
import { startClickHouse } from '../../servers/databases.ts'
import { Charts } from '../charts.ts'
import { wikiXml } from '../dumps.ts'
import { expect, test } from '../sluice.ts'
import { Steps } from '../steps.ts'
import { journey } from './analyst.ts'

const KEPT = ['title', 'ns', 'revision_id', 'revision_timestamp', 'revision_contributor_username']

let clickhouse
test.beforeAll(async () => void (clickhouse = await startClickHouse()))
test.afterAll(() => clickhouse.stop())

journey('a wiki goes to Avro, ORC, ClickHouse and a chart', async ({ sluice, page, analyst, way }) => {
  const xml = sluice.write('testwiki-pages-meta-history.xml', wikiXml([1, 2, 3, 4, 5, 6]))
  execFileSync('bzip2', [xml])
  await analyst.look('welcome')
  await analyst.open(`${xml}.bz2`)
  await expect(sluice.figure('Revisions')).toHaveText('21')
  await analyst.look('wiki-report')

  const steps = new Steps(sluice)
  await analyst.show('Data')
  await analyst.press('Steps')
  await analyst.press('Add a step')
  await analyst.look('step-picker')
  await analyst.pick('Search steps', 'Choose columns')
  await analyst.use(steps.field('Columns'))
  await analyst.press('Clear these')
  for (const name of KEPT) await analyst.pick('Search columns', name)
  await analyst.look('column-picker')
  await analyst.type(page.getByRole('searchbox', { name: 'Search columns' }), '')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('grid')).toHaveAttribute('aria-colcount', '6')
  await analyst.look('steps')

  await analyst.show('Profile')
  await analyst.pick('Find a column', 'title')
  await expect(sluice.figure('Distinct')).toHaveText('6')
  await analyst.look('profile')

  const wiki = sluice.button(/^testwiki.*bz2$/, page.getByRole('navigation', { name: 'Open datasets' }))
  for (const format of ['Avro', 'ORC']) {
    await analyst.press('Convert')
    await analyst.use(page.getByRole('radio', { name: format, exact: true }))
    await analyst.look('convert')
    await analyst.saveAs(`revisions.${format.toLowerCase()}`)
    await expect(sluice.figure('Rows out')).toHaveText('21')
    await analyst.look('converted')
    await analyst.press('Open it')
    await expect(page).toHaveTitle(/^revisions/)
    await analyst.show('Inspect')
    await expect(sluice.figure('Format')).toHaveText(format)
    await expect(sluice.figure('Rows')).toHaveText('21')
    await analyst.look('inspect')
    await analyst.use(wiki)
  }

  await analyst.press('Load into a database…')
  await analyst.type(page.getByRole('textbox', { name: 'Database', exact: true }), clickhouse.server.url)
  await analyst.type(page.getByLabel('Output table'), `by_${way}`)
  await analyst.type(page.getByLabel(/^Password of/), clickhouse.password)
  await analyst.press('Run')
  await expect(page.getByRole('status', { name: 'State of the feed' })).toHaveText('Done')
  await analyst.look('deliver')
  expect(await clickhouse.query(`SELECT * FROM by_${way} WHERE revision_id = 302`)).toMatch(
    /^Talk:Why 3\?\t1\t302\t2012-03-01 00:00:00\S*\tEditor\n$/,
  )

  const charts = new Charts(sluice)
  await analyst.use(wiki)
  await analyst.show('Charts')
  await analyst.look('charts-empty')
  await analyst.use(charts.column('revision_timestamp'))
  await analyst.select(charts.setting('X unit'), 'Year')
  await charts.drawn(charts.builder)
  await analyst.look('chart')
  const [, ...years] = await charts.table(charts.builder)
  expect(years.map((row) => [row[0].slice(0, 4), row.at(-1)].map(Number))).toEqual(
    [6, 5, 4, 3, 2, 1].map((count, index) => [2010 + index, count]),
  )
})
