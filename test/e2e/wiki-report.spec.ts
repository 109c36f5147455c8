import { wikiXml } from './dumps.ts'
import { expect, test } from './sluice.ts'

const part = (sluice, number, pageIds) =>
  sluice.write(
    `testwiki-20200101-pages-meta-history${number}.xml-p${pageIds[0]}p${pageIds.at(-1)}`,
    wikiXml(pageIds),
  )

test('parts dropped together are one wiki, read without its text if asked', async ({ sluice }) => {
  const page = await sluice.start()
  await sluice.drop(part(sluice, 1, [1, 2]), part(sluice, 2, [3, 4]))
  await page.getByRole('checkbox', { name: /^Metadata only/ }).check()
  await sluice.button('Open', page.getByRole('dialog')).click()
  const figures = { Revisions: '10', Pages: '4', 'Minor edits': '3', 'Anonymous edits': '4', Text: '300 B' }
  for (const [name, value] of Object.entries(figures)) await expect(sluice.figure(name)).toHaveText(value)
  await expect(sluice.table('Largest pages').getByRole('link').first()).toHaveAttribute(
    'href',
    'https://wiki.example.org/wiki/Why_4%3F',
  )

  await sluice.button('Main', sluice.table('Namespaces')).click()
  await expect(sluice.figure('Revisions')).toHaveText('7')
  for (const key of ['ArrowRight', 'Shift+ArrowRight', 'Enter'])
    await sluice.chart('Revisions per year').press(key)
  await expect(sluice.chip('Chosen period')).toHaveText('Jan 2010 – Dec 2011')
  await expect(sluice.figure('Revisions')).toHaveText('5')
  await sluice.figure('Pages').getByRole('button').click()
  await expect(sluice.rowsShown).toHaveText('3 of 10 rows')

  await sluice.section('Schema').click()
  await expect(page.getByRole('checkbox', { name: 'Metadata only' })).toBeChecked()
  await page.getByRole('checkbox', { name: 'Metadata only' }).uncheck()
  await page.getByRole('searchbox', { name: 'Find a column' }).fill('revision_text')
  await expect(page.getByText('x'.repeat(10)).first()).toBeVisible()
  await page.getByLabel('One row per').selectOption('Record')
  await expect(sluice.figure('Rows kept')).toHaveText('4')
  await expect(sluice.section('Report')).toBeHidden()
})

test('warns of parts that overlap', async ({ sluice }) => {
  const page = await sluice.start()
  await sluice.drop(part(sluice, 1, [1, 2]), part(sluice, 2, [2, 3]))
  await sluice.button('Open', page.getByRole('dialog')).click()
  await expect(page.getByText('The dump repeats 2 revisions')).toBeVisible()
})

test('a small wiki opens with no question, and has no links unless its address is on the web', async ({
  sluice,
}) => {
  const page = await sluice.open(sluice.write('notes.xml', wikiXml([1, 2], 'ftp://wiki.example.org/Main')))
  await expect(sluice.table('Most edited pages')).toContainText('Why 2?')
  await expect(page.getByRole('link')).toHaveCount(0)
})
