import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf, dumpStatus, startNginx } from '../download/servers.ts'
import { expect, test } from './sluice.ts'

let nginx
test.beforeAll(async () => void (nginx = await startNginx()))
test.afterAll(() => nginx.stop())

const stateOf = ({ page }) => page.getByRole('status', { name: 'State of the feed' })

async function newDownload(sluice) {
  const page = await sluice.start()
  await sluice.menu('show-feeds')
  await page.getByRole('button', { name: /^Download/ }).click()
  const folder = join(sluice.folder, 'dumps')
  await page.getByLabel('Folder', { exact: true }).fill(folder)
  return { page, folder }
}

test('a range is checked as it is typed, previewed, stopped, resumed and found in its store', async ({
  sluice,
}) => {
  for (const year of [1987, 1988]) nginx.put(`flights/${year}.csv`, `year\n${year}\n`)
  const big = nginx.put('flights/1989.csv', bytesOf('1989', 8_000_000))
  const { page, folder } = await newDownload(sluice)
  const reading = page.getByRole('status', { name: 'Files in the list' })
  await page.getByLabel('URLs', { exact: true }).fill(`${nginx.url}/slow/flights/{1..99999}.csv`)
  await expect(reading).toContainText('over the limit of 10,000 files')
  await page.getByLabel('URLs', { exact: true }).fill(`${nginx.url}/slow/flights/{1987..1990}.csv`)
  await expect(reading).toHaveText('4 files: 1987.csv, 1988.csv, …, 1990.csv')

  await sluice.section('Preview').click()
  await expect(sluice.cell(3, 2)).toHaveText('8.0 MB')
  await expect(sluice.cell(4, 4)).toHaveText('Not on the server')

  await sluice.button('Run').click()
  await expect(page.getByRole('list', { name: 'Jobs' })).toContainText(/\d [kM]B/)
  await sluice.button('Stop').first().click()
  await expect(stateOf(sluice)).toHaveText('Stopped')
  await sluice.button('Run').click()
  await expect(stateOf(sluice)).toHaveText('Done', { timeout: 30_000 })
  await expect(page.getByText('1 failed: 1990.csv').first()).toBeVisible()
  expect(readFileSync(join(folder, '1989.csv')).equals(big)).toBe(true)
  expect(nginx.fetches('1989.csv').map(({ status }) => status)).toEqual([200, 206])

  await sluice.section('Settings').click()
  await expect(page.getByText('A store of 3 files (8 MB).')).toBeVisible()
  await sluice.button('Show the store').click()
  await expect(page.getByRole('main')).toContainText(folder)
})

test("a dump's jobs are listed and chosen, and another host is reached once it is allowed", async ({
  sluice,
}) => {
  const files = { 'w-pages-articles.xml.bz2': bytesOf('articles', 250_000) }
  const jobs = {
    articlesdump: files,
    pagetable: { 'w-page.sql.gz': 'page' },
    metahistorybz2dump: 'in-progress',
  }
  nginx.put('w/20240801/w-pages-articles.xml.bz2', files['w-pages-articles.xml.bz2'])
  nginx.put('w/20240801/dumpstatus.json', JSON.stringify(dumpStatus('/w/20240801', jobs)))
  const { page, folder } = await newDownload(sluice)
  await page.getByRole('radio', { name: 'Wikimedia dump' }).check()
  await page.getByLabel('Dump', { exact: true }).fill(`${nginx.url}/to-https/w/20240801/`)
  await sluice.button('List jobs').click()
  const { host } = new URL(nginx.tlsUrl)
  await expect(page.getByRole('alert')).toContainText(`add ${host} to “Other hosts”`)
  await page.getByLabel('Other hosts').fill(host)
  await sluice.choose(nginx.caFile)
  await sluice.button('Choose a certificate').click()
  await expect(page.getByLabel('TLS authority')).toHaveValue(nginx.caFile)
  await sluice.button('List jobs').click()
  await expect(page.getByText('in-progress')).toBeVisible()
  await page.getByRole('checkbox', { name: 'articlesdump' }).check()
  await expect(page.getByRole('status', { name: 'Size of the chosen jobs' })).toContainText('1 file · 250 kB')

  await sluice.button('Test connection').click()
  await expect(page.getByRole('region', { name: 'Connection test' })).toContainText('over verified TLS')
  await sluice.button('Run').click()
  await expect(stateOf(sluice)).toHaveText('Done')
  expect(
    readFileSync(join(folder, 'w-pages-articles.xml.bz2')).equals(files['w-pages-articles.xml.bz2']),
  ).toBe(true)
})
