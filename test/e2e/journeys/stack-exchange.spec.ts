import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeSite } from '../dumps.ts'
import { expect } from '../sluice.ts'
import { journey } from './analyst.ts'

journey('two sites are compared, and exported as a website', async ({ sluice, page, analyst }) => {
  await analyst.open(writeSite(sluice.folder, 'brew'), writeSite(sluice.folder, 'cider', { months: 6 }))
  await expect(sluice.button('Compare 2 sites')).toBeVisible()
  await analyst.look('dump-picker')
  await analyst.press('Compare 2 sites')
  await expect(sluice.table('Sites').locator('tbody tr')).toHaveText([/brew.*240/, /cider.*60/])
  await analyst.look('sites')

  await analyst.press('brew.stackexchange.com', sluice.table('Sites'))
  await expect(sluice.figure('Questions')).toHaveText('240')
  await analyst.look('site-report')
  await analyst.use(page.getByRole('radio', { name: 'Hour', exact: true }))
  await analyst.select(page.getByLabel('Time zone'), 'Asia/Tokyo')
  // Every question is asked at noon UTC.
  await expect(
    sluice.table('Best time to ask').getByRole('button', { name: /240 questions/ }),
  ).toHaveAccessibleName(/^21:00/)
  await analyst.look('best-time')

  await analyst.press('Compare sites')
  await analyst.press('Export website')
  await analyst.look('export-website')
  const folder = await analyst.saveAs('website')
  await expect(page.getByText('Wrote website')).toBeVisible()
  expect(readFileSync(join(folder, 'index.html'), 'utf8')).toMatch(/brew\.stack.*cider\.stack/s)
})
