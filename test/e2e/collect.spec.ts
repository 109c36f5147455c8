import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { freePort } from '../servers/serve.ts'
import { expect, test } from './sluice.ts'
import { Steps } from './steps.ts'

async function newCollector(sluice) {
  const { page } = sluice
  await sluice.menu('show-feeds')
  await page.getByRole('button', { name: /^Collector/ }).click()
  return page
}

test('events sent over HTTP become a dataset, and a bad one is shown with its reason', async ({ sluice }) => {
  await sluice.start()
  const page = await newCollector(sluice)
  const port = await freePort()
  await page.getByRole('radio', { name: 'HTTP' }).check()
  await page.getByLabel('Port', { exact: true }).fill(String(port))
  await page.getByLabel(/^Token that senders give/).fill('synthetic-token')
  await page.getByLabel('New part after').fill('0')
  await sluice.button('Start').click()
  const request = {
    method: 'POST',
    headers: { authorization: 'Bearer synthetic-token' },
    body: '{"code":"007"}\n{oops\n{"code":"12"}',
  }
  const send = () =>
    fetch(`http://127.0.0.1:${port}`, request).then(
      ({ status }) => status,
      () => 0,
    )
  await expect.poll(send, { timeout: 30_000 }).toBe(200)
  await sluice.section('Settings').click()
  await expect(page.getByRole('list', { name: 'Set aside' })).toContainText('It is not valid JSON.')
  await sluice.button('Stop').first().click()
  await expect(page.getByRole('status', { name: 'State of the feed' })).toHaveText('Stopped')
  await sluice.button('Open dataset').click()
  await expect(sluice.cell(1, 1)).toHaveText('007')
  await expect(sluice.cell(2, 1)).toHaveText('12')
})

test('the token of an earlier port gets no field while a new port is typed', async ({ sluice }) => {
  await sluice.start()
  const page = await newCollector(sluice)
  await page.getByRole('radio', { name: 'HTTP' }).check()
  await page.evaluate(() => {
    const count = () => document.querySelectorAll('input[type=password]').length
    const note = () => (window.mostFields = Math.max(window.mostFields ?? 0, count()))
    new MutationObserver(note).observe(document.body, { childList: true, characterData: true, subtree: true })
  })
  const port = page.getByLabel('Port', { exact: true })
  await port.selectText()
  await port.pressSequentially('45678', { delay: 200 })
  await expect(page.getByLabel(/^Token that senders give .*:45678/)).toBeVisible()
  expect(await page.evaluate(() => window.mostFields)).toBe(1)
})

test('a spool folder is previewed with the steps of an analysis', async ({ sluice }) => {
  mkdirSync(join(sluice.folder, 'spool'))
  await sluice.open(sluice.write('spool/a.csv', 'id,city\n1,Oslo\n2,Lima\n'))
  const steps = new Steps(sluice)
  await steps.add('Filter rows')
  await steps.column('Column', 'city')
  await steps.field('Value').pressSequentially('Lima')
  await expect(sluice.rowsShown).toHaveText('1 row')

  const page = await newCollector(sluice)
  await page.getByLabel('Spool folder').fill(join(sluice.folder, 'spool'))
  await page.getByLabel('Take steps from').selectOption({ index: 1 })
  await expect(page.getByRole('list', { name: 'Steps on the way' })).toContainText('Lima')
  await sluice.section('Preview').click()
  await expect(sluice.cell(1, 2)).toHaveText('Lima')
})
