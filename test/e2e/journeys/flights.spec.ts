import { flightsCsv } from '../../reports/flight-files.ts'
import { Feeds } from '../feeds.ts'
import { expect } from '../sluice.ts'
import { journey } from './analyst.ts'

const PLANES = Array.from({ length: 10 }, (_, index) => ({ TailNum: `N${index}1`, built: 1990 + index }))

/** Synthetic: a flight is 2 minutes later for each year of its plane's age, and 1 for each hour of the day. */
function yearOf(Year) {
  const flights = PLANES.flatMap(({ TailNum, built }) =>
    Array.from({ length: 60 }, (_, index) => {
      const hour = 6 + (index % 3) * 6
      const day = { Year, DayofMonth: 1 + (index % 28), FlightNum: index }
      return { ...day, TailNum, CRSDepTime: hour * 100, DepDelay: hour, ArrDelay: 2 * (Year - built) + hour }
    }),
  )
  return flightsCsv([...flights, { Year, TailNum: 'N01', ArrDelay: Year === 2005 ? '?' : 'NA' }])
}

async function card(page, name) {
  const found = page.getByRole('group', { name, exact: true })
  await expect(async () => {
    await found.scrollIntoViewIfNeeded()
    await expect(found).toHaveAttribute('aria-busy', 'false', { timeout: 1000 })
  }).toPass()
  return found
}

journey('years of flights are merged, mended and modelled', async ({ sluice, page, analyst }) => {
  const feeds = new Feeds(sluice)
  for (const year of [2004, 2005, 2006]) feeds.write(`${year}.csv`, yearOf(year))
  await analyst.open(feeds.path)
  await analyst.press('Add as a store')
  await analyst.press('Accept 1 rule')
  await analyst.use(feeds.entry('feeds 3'))
  await analyst.press('Open all files')
  await expect(sluice.rowsShown).toHaveText('1,803 rows')
  await analyst.look('data')

  await analyst.show('Checks')
  const odd = page.getByRole('region', { name: 'Odd values', exact: true })
  await expect(odd).toContainText('2005.csv, line 602')
  await analyst.look('checks')
  await analyst.press('Treat as missing', odd)
  await expect(odd).toContainText('Nothing found')
  await analyst.show('Schema')
  await analyst.look('schema')

  await analyst.show('Report')
  await expect(await card(page, 'By scheduled hour')).toContainText('18:00 is worst, at 18 min')
  await analyst.look('flights-report')

  await analyst.press('Planes')
  await sluice.choose(sluice.write('planes.csv', `tailnum,year\n${PLANES.map(Object.values).join('\n')}\n`))
  await analyst.press('Open a file of planes…')
  await expect(page.getByLabel('Year built')).toBeVisible()
  await page.keyboard.press('Escape')
  await analyst.press('Open', await card(page, 'ArrDelay ~ age'))
  const age = sluice.table('Coefficients').getByRole('row', { name: /^age/i })
  await expect(age.getByRole('cell').first()).toHaveText('2.0000')
  await analyst.look('model')
})
