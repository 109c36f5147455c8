import { readFileSync } from 'node:fs'
import { planeTable } from '../../src/engine/samples/airline.ts'
import { SEED, yearCsv } from '../reports/flight-files.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { Charts } from './charts.ts'
import { inBrowser } from './in-browser.ts'
import { expect, test } from './sluice.ts'
import { Steps } from './steps.ts'

const TWO_YEARS = yearCsv(2004, 30_000) + yearCsv(2005, 20_000).replace(/.*\n/, '')
const LINES = TWO_YEARS.split('\n')
const counted = (pattern) => LINES.filter((line) => pattern.test(line)).length.toLocaleString('en-US')

async function openReport(sluice, path = sluice.write('flights.csv', TWO_YEARS)) {
  const page = await sluice.open(path)
  await expect(sluice.section('Data')).toHaveAttribute('aria-selected', 'true')
  await sluice.section('Report').click()
  return page
}

/** Brought into sight, and so worked out. */
async function card(sluice, name) {
  const found = sluice.page.getByRole('group', { name, exact: true })
  await expect(async () => {
    await found.scrollIntoViewIfNeeded()
    await expect(found).toHaveAttribute('aria-busy', 'false', { timeout: 1000 })
  }).toPass()
  return found
}

async function choosePlanes(sluice, path) {
  await sluice.button('Planes').click()
  await sluice.choose(path)
  await sluice.button('Open a file of planes…').click()
  await expect(sluice.page.getByLabel('Year built')).toBeVisible()
}

test('a card opens as steps and a chart, which can be changed', async ({ sluice }) => {
  const page = await openReport(sluice)
  const weekdays = await card(sluice, 'By weekday')
  await expect(weekdays).toContainText('Saturday is best')
  await expect(page.getByRole('group', { name: 'Routes that pass delay on' })).toHaveAttribute(
    'aria-busy',
    'true',
  )
  await sluice.button('Open', weekdays).click()

  const [steps, charts] = [new Steps(sluice), new Charts(sluice)]
  await expect(steps.all).toHaveCount(4)
  await charts.expectRows(charts.builder, 7)
  await steps.head(4).click()
  await steps.field('Value').fill('1000000')
  await expect(steps.step(4)).toContainText('0 rows')
  await sluice.menu('undo')
  await charts.expectRows(charts.builder, 7)

  await sluice.section('Report').click()
  await sluice.button('Open', await card(sluice, 'ArrDelay ~ age')).click()
  await expect(sluice.section('Model')).toHaveAttribute('aria-selected', 'true')
  await expect(page.getByRole('row', { name: /^age/ })).toBeVisible()
  await sluice.section('Report').click()
  await expect(page.getByRole('group', { name: 'ArrDelay ~ age', exact: true })).toBeInViewport()
})

test('follows other flights, and compares any two periods', async ({ sluice }) => {
  const page = await openReport(sluice)
  await expect(sluice.figure('Flights')).toHaveText('50,000')
  await expect(await card(sluice, 'Flights from JFK to SFO')).toContainText(`${counted(/,JFK,SFO,/)} flights`)
  await sluice.button('Change').click()
  for (const [name, code] of [
    ['From', ''],
    ['To', ''],
    ['Carrier', 'aa'],
  ])
    await page.getByRole('textbox', { name, exact: true }).fill(code)
  await page.keyboard.press('Enter')
  await expect(await card(sluice, 'aa flights')).toContainText(`${counted(/,AA,/)} flights`)

  const comparison = await card(sluice, 'Two periods compared')
  await expect(comparison.getByRole('row', { name: /^Flights \d/ })).toHaveText(/30,000\s*20,000\s*-10,000/)
  await page.getByLabel('Period B').fill('2005-02-30')
  await page.keyboard.press('Enter')
  await expect(comparison.getByRole('alert')).toContainText('A period is a year, a month or a day')
  await page.getByLabel('Period B').fill('2005-02')
  await page.keyboard.press('Enter')
  await expect(comparison.getByRole('row', { name: /^Days/ })).toHaveText(/366\s*28/)
})

test('takes a plane table, is narrowed, and keeps all that', async ({ sluice }) => {
  const page = await openReport(sluice)
  await expect(await card(sluice, 'Flights matched')).toContainText('lower bound')
  await choosePlanes(sluice, sluice.write('planes.csv', planeTable(SEED)))
  await page.getByLabel('Not planes').fill('0, 000000')
  await sluice.button('Apply').click()
  const unlisted = (await card(sluice, 'Flights matched')).getByRole('row', {
    name: /^Not in the plane table/,
  })
  await expect(unlisted).toContainText(counted(/NKNO/))

  await sluice.button('ORD', await card(sluice, 'Airports that pass delay on')).click()
  await expect(sluice.chip('Chosen flights')).toHaveText('Flights to or from ORD')
  await new Charts(sluice).drag(await card(sluice, 'Flights over time'), 0.2, 0.4)
  await expect(sluice.chip('Chosen period')).toHaveText(/^\w+ 2004 – \w+ 2004$/)
  await sluice.button('Period').click()
  await page.getByRole('combobox', { name: 'From' }).selectOption('2005-01')
  await page.getByRole('combobox', { name: 'To' }).selectOption('2005-12')
  await sluice.button('Apply').click()
  await expect(await card(sluice, 'ArrDelay ~ age + Year')).toContainText('Year is collinear')

  await sluice.quit()
  await sluice.start()
  await expect(sluice.figure('Flights')).toHaveText(counted(/^2005,.*,ORD,/))
  await expect(sluice.chip('Chosen plane table')).toHaveText('planes.csv')
})

test('survives a renamed column, and says what 1987 cannot show', async ({ sluice }) => {
  const page = await openReport(sluice, sluice.write('1987.csv', yearCsv(1987, 5000)))
  const before = await sluice.figure('Mean arrival delay').textContent()
  await sluice.section('Schema').click()
  await page.getByRole('group', { name: 'ArrDelay', exact: true }).getByLabel('Name').fill('minutes "late"')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('group', { name: 'minutes "late"' })).toBeVisible()
  await sluice.section('Report').click()
  await expect(sluice.figure('Mean arrival delay')).toHaveText(before)
  await expect(await card(sluice, 'Cancellations by cause')).toContainText('none has a cause')
  await expect(await card(sluice, 'Arrival delay by age')).toContainText('TailNum is missing in every row.')
})

test('is exported as one page that needs nothing else', async ({ sluice }) => {
  const page = await openReport(sluice)
  await choosePlanes(sluice, sluice.write('planes.csv', planeTable(SEED)))
  await sluice.button('Apply').click()
  await sluice.menu('export-website')
  const path = await sluice.finishConversion('report.html')
  await expect(page.getByText('Wrote report.html')).toBeVisible({ timeout: 60_000 })
  expect(readFileSync(path, 'utf8')).not.toContain(sluice.folder)
  await inBrowser(sluice, path, async (exported, requests) => {
    const hours = exported.getByRole('group', { name: 'By scheduled hour', exact: true })
    await expect(hours).toContainText('06:00 is best')
    await expect(hours.getByRole('figure')).toContainText('Scheduled hour')
    await expect(exported.getByRole('main')).toContainText('ORD passes on the most')
    expect(requests.filter((url) => !url.startsWith('data:'))).toHaveLength(1)
  })
})

test('a real day has the known quantiles and slope', async ({ sluice }) => {
  test.skip(Boolean(noSharedData), noSharedData || undefined)
  await openReport(sluice, sharedData('airline/20040325.csv'))
  const noon = (await card(sluice, 'By scheduled hour')).getByRole('row', { name: /^12:00/ })
  await expect(noon.getByRole('cell')).toContainText(['1,233', '-1', '11', '78'])
  await choosePlanes(sluice, sharedData('airline/plane-data-ragged.csv'))
  await sluice.button('Apply').click()
  await expect(await card(sluice, 'ArrDelay ~ age')).toContainText(/11,797.*0\.62717.*0\.35473/s)
})
