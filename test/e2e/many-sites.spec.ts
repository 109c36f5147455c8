import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { MARKUP, writeSite } from './dumps.ts'
import { writeEndlessGzip } from './files.ts'
import { inBrowser } from './in-browser.ts'
import { expect, test } from './sluice.ts'

const CURVES = 'Share answered within, by site'
const curves = (chart) => chart.locator('path[stroke^="var(--series"]')

async function compareTwo(sluice) {
  const folder = join(sluice.folder, 'dumps')
  writeSite(folder, 'brew')
  writeSite(folder, 'cider', { months: 6, ownMinutes: 2 })
  writeSite(folder, 'mead')
  sluice.write('dumps/prices.csv', 'item,price\nhops,4\n')
  const page = await sluice.start()
  await sluice.drop(folder)
  await page.getByRole('checkbox', { name: 'mead.stackexchange.com' }).uncheck()
  await sluice.button('Compare 2 sites').click()
  await expect(sluice.table('Sites').locator('tbody tr')).toHaveText([
    /brew.*240\s*337\s*3\s*90.0%.*10 minutes/,
    /cider.*60\s*85\s*3\s*90.0%.*2 minutes/,
  ])
  return page
}

test('compares the sites picked from a folder, whose other files stay in reach', async ({ sluice }) => {
  const page = await compareTwo(sluice)
  await expect(curves(sluice.chart(CURVES))).toHaveCount(2)
  await page.getByLabel('Draw the curve of brew').uncheck()
  await expect(curves(sluice.chart(CURVES))).toHaveCount(1)

  await sluice.button('Questions').click()
  await expect(sluice.table('Sites').locator('tbody tr')).toHaveText([/cider/, /brew/])
  await sluice.button('cider.stackexchange.com', sluice.table('Sites')).click()
  await expect(sluice.figure('Median wait')).toHaveText('2 minutes')

  await expect(page.getByRole('list', { name: 'Jobs' })).toContainText('dumps also holds 1 other file')
  await sluice.button('Choose files…').click()
  await page.getByRole('dialog').getByText('prices.csv').dblclick()
  await expect(sluice.cell(1, 1)).toHaveText('hops')
})

test('exports a website that draws its charts offline, with all text as text', async ({ sluice }) => {
  const window = await compareTwo(sluice)
  await sluice.button('Export website').click()
  await sluice.saveAs('dumps')
  await sluice.button('Save as…').click()
  await expect(window.getByRole('alert')).toContainText('dumps')
  const folder = await sluice.saveAs('website')
  await sluice.button('Save as…').click()
  await expect(window.getByText('Wrote website')).toBeVisible()
  await sluice.quit()
  expect(readFileSync(join(folder, 'index.html'), 'utf8')).not.toContain(sluice.folder)

  await inBrowser(sluice, join(folder, 'index.html'), async (page, requests) => {
    await expect(curves(page.getByRole('figure', { name: CURVES }))).toHaveCount(2)

    await page.getByRole('link', { name: 'brew.stackexchange.com' }).click()
    await expect(page.getByLabel('Median wait', { exact: true }).first()).toHaveText('10 minutes')
    await expect(page.getByRole('figure')).toHaveCount(8)
    for (const chart of await page.getByRole('figure').all())
      await expect(
        chart.locator('[fill="var(--bar)"], [fill*="--series"], [stroke*="--series"]'),
      ).not.toHaveCount(0)

    await page.getByRole('table', { name: 'Ranked posts' }).getByRole('button', { name: MARKUP }).click()
    await expect(page.getByRole('complementary', { name: 'Post' })).toContainText(`Bold ${MARKUP}`)
    await expect(page.getByRole('table', { name: 'Users by reputation' })).toContainText(MARKUP)
    await expect(page.locator('img')).toHaveCount(0)

    const inFolder = `${pathToFileURL(folder).href}/`
    expect(requests).toContain(`${inFolder}report.js`)
    expect(requests.filter((url) => !url.startsWith(inFolder) && !url.startsWith('data:'))).toEqual([])
  })
})

test('the export waits for as long as files are being read, unless told not to', async ({ sluice }) => {
  const page = await compareTwo(sluice)
  await sluice.drop(
    writeEndlessGzip(join(sluice.folder, 'endless.csv.gz')),
    sluice.write('more.csv', 'a\n1\n'),
  )
  await expect(page.getByRole('list', { name: 'Jobs' })).toContainText(/ left/)
  await sluice.button('Compare sites').click()
  await sluice.button('Export website').click()
  await expect(page.getByRole('dialog')).toContainText('still being read')
  await expect(sluice.button('Save as…')).toBeDisabled()
  await expect(sluice.button('Publish to S3…')).toBeDisabled()
  await page.getByRole('checkbox', { name: 'Export now' }).check()
  await expect(sluice.button('Save as…')).toBeEnabled()
  await page.keyboard.press('Escape')
  await sluice.button('Cancel', page.getByRole('listitem').filter({ hasText: 'endless.csv.gz' })).click()
  await sluice.button('Export website').click()
  await expect(page.getByRole('dialog')).not.toContainText('still being read')
  await expect(sluice.button('Save as…')).toBeEnabled()
})

test('a site that can have no report says why, and the rest are still compared', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('Posts.xml', '<posts><row Id="1" PostTypeId="1" /></posts>'))
  await expect(page.getByRole('alert')).toContainText('needs the column CreationDate')
  await sluice.drop(writeSite(sluice.folder, 'brew'))
  await expect(sluice.figure('Questions')).toHaveText('240')
  await sluice.button('Compare sites').click()
  await expect(page.getByText(/is left out.*CreationDate/)).toBeVisible()
  await expect(sluice.table('Sites').locator('tbody tr')).toHaveText([/brew/])
})
