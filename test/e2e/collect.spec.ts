import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { freePort } from '../servers/serve.ts'
import { expect, test } from './sluice.ts'

async function newCollector(sluice) {
  const page = await sluice.start()
  await sluice.menu('show-feeds')
  await page.getByRole('button', { name: /^Collector/ }).click()
  return page
}

test('events sent over HTTP become a dataset, and a bad one is shown with its reason', async ({ sluice }) => {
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

test('a spool folder is previewed', async ({ sluice }) => {
  const page = await newCollector(sluice)
  mkdirSync(join(sluice.folder, 'spool'))
  sluice.write('spool/a.csv', 'id,city\n1,Oslo\n')
  await page.getByLabel('Spool folder').fill(join(sluice.folder, 'spool'))
  await sluice.section('Preview').click()
  await expect(sluice.cell(1, 2)).toHaveText('Oslo')
})
