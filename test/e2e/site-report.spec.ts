import { MARKUP, writeSite } from './dumps.ts'
import { expect, test } from './sluice.ts'

const ACTIVITY = 'Questions and answers per month'

async function openSite(sluice) {
  const page = await sluice.open(writeSite(sluice.folder, 'brew'))
  await expect(sluice.figure('Users')).toHaveText('3')
  return page
}

async function expectFigures(sluice, figures) {
  for (const [name, value] of Object.entries(figures)) await expect(sluice.figure(name)).toHaveText(value)
}

/** The middle of a label on a chart's bottom axis, raised into the plot. */
async function above(chart, label) {
  const { x, y, width } = await chart.locator('text', { hasText: label }).first().boundingBox()
  return [x + width / 2, y - 40]
}

test('a .7z opens to its report, with its tables under the site', async ({ sluice }) => {
  const page = await openSite(sluice)
  await expectFigures(sluice, {
    Questions: '240',
    Answers: '337',
    Unanswered: '24',
    'Median wait': '10 minutes',
    '90th percentile': '3 days',
    'Answers dated at or before their question': '1',
  })
  await expect(sluice.figure('Favourited')).toHaveCount(0)
  await expect(page.getByRole('radio', { name: 'By favourites' })).toHaveCount(0)
  const sidebar = page.getByRole('navigation', { name: 'Datasets', exact: true })
  await expect(sidebar).toContainText(/brew.stackexchange.com\s*Posts\s*577\s*Users\s*3/)
  await expect(page.getByRole('navigation', { name: 'Open datasets' })).not.toContainText('Users')

  await page.getByRole('switch', { name: /own answers/ }).check()
  await expectFigures(sluice, { 'Median wait': '30 minutes', Answers: '217' })

  // Of the 237 questions that are four days old at the last answer, 23 have none.
  await page.getByLabel('Time to answer').fill('4')
  await page.getByLabel('Unit of time').selectOption('days')
  await expectFigures(sluice, { 'Within 4 days': '90.3%' })
})

test('a brush and a tag filter every part, and their chips undo it', async ({ sluice }) => {
  const page = await openSite(sluice)
  const chart = sluice.chart(ACTIVITY)
  await page.mouse.move(...(await above(chart, 'Jan 2020')))
  await page.mouse.down()
  await page.mouse.move(...(await above(chart, 'Jul 2020')), { steps: 4 })
  await page.mouse.up()
  await expect(sluice.chip('Chosen period')).toHaveText('Jan 2020 – Jul 2020')
  await expectFigures(sluice, { Questions: '70', Answers: '99' })

  await sluice.button('malt', sluice.table('Most used tags')).click()
  await expectFigures(sluice, { Questions: '35', 'Median wait': '3 days' })
  const ranked = sluice.table('Ranked posts').locator('tbody tr')
  await ranked.last().scrollIntoViewIfNeeded()
  await expect(ranked).toHaveCount(35)
  await expect(page.getByRole('heading', { name: 'Too few questions to tell' })).toBeVisible()

  await sluice.button('Remove', sluice.chip('Chosen period')).click()
  await expectFigures(sluice, { Questions: '120' })
  await page.getByLabel('Filter by tag').fill('hops')
  await page.keyboard.press('Enter')
  await expect(page.getByText('No questions or answers here')).toBeVisible()
  await sluice.button('Clear').click()
  await expectFigures(sluice, { Questions: '240' })

  for (const key of ['Home', 'Shift+ArrowRight', 'Shift+ArrowRight', 'Enter']) await chart.press(key)
  await expectFigures(sluice, { Questions: '30' })
})

test('marks and figures open their rows', async ({ sluice }) => {
  const page = await openSite(sluice)
  const expectRows = async (label, rows) => {
    await expect(sluice.chip('From the report')).toHaveText(label)
    await expect(sluice.rowsShown).toHaveText(`${rows} of 577 rows`)
    await sluice.menu('show-report')
  }

  await sluice.figure('Unanswered').getByRole('button').click()
  await expectRows('Unanswered questions', 24)

  await sluice.chart('How long questions wait').locator('path[fill="var(--bar)"]').last().click()
  await expectRows(/^Questions that waited 2.9 days to 4.9 days/, 96)

  for (const key of ['End', 'ArrowDown', 'Enter']) await sluice.chart(ACTIVITY).press(key)
  await expectRows('Answers of Dec 2021', 14)

  await page.getByRole('radio', { name: 'Hour', exact: true }).check()
  await page.getByLabel('Time zone').selectOption('Asia/Tokyo')
  await page.getByRole('button', { name: /^21:00–21:59: 240 questions/ }).click()
  await expectRows('Questions asked 21:00–21:59 (Asia/Tokyo)', 240)
  await expect(sluice.table('Best time to ask')).toBeInViewport()

  await sluice.section('Data').click()
  await sluice.button('Remove', sluice.chip('From the report')).click()
  await expect(sluice.rowsShown).toHaveText('577 rows')

  await sluice.section('Report').click()
  for (const key of ['Home', 'Enter']) await sluice.chart('New users per month').press(key)
  await expect(sluice.chip('Filter on CreationDate')).toBeVisible()
  await expect(sluice.rowsShown).toHaveText('2 of 3 rows')
})

test('posts stay text, and only https links reach the browser', async ({ sluice }) => {
  let page = await openSite(sluice)
  const opened = await sluice.watchBrowser()
  await sluice.button(MARKUP, sluice.table('Ranked posts')).click()
  const post = page.getByRole('complementary', { name: 'Post' })
  await expect(post).toContainText(`Bold ${MARKUP}`)
  await expect(post.locator('b, img')).toHaveCount(0)

  for (const url of ['http://wiki.example.org/', 'mailto:someone@example.org'])
    await page.evaluate((url) => globalThis.open(url), url)
  await sluice.table('Ranked posts').getByRole('link').first().click()
  await expect.poll(opened).toEqual(['https://brew.stackexchange.com/q/1'])

  await page.getByLabel('Site address').fill('http://brew.example.org/')
  await page.keyboard.press('Enter')
  await sluice.quit()
  page = await sluice.start()
  await expect(page.getByLabel('Site address')).toHaveValue('brew.example.org')
  await expect(sluice.table('Users by reputation').getByRole('link').first()).toHaveAttribute(
    'href',
    'https://brew.example.org/users/1',
  )
})
