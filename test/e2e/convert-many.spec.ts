import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ordersCsv } from './files.ts'
import { expect, test } from './sluice.ts'

/** Answers the native dialog for the output folder, and starts the batch. */
async function convertInto(sluice) {
  const folder = join(sluice.folder, 'converted')
  mkdirSync(folder)
  await sluice.choose(folder)
  await sluice.button('Convert into a folder…').click()
  return folder
}

test('a batch of files and a dataset goes on past a bad file, and sums up', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await sluice.menu('convert-many')
  await expect(sluice.button('Convert into a folder…')).toBeDisabled()
  await sluice.drop(
    sluice.write('bad.avro', 'Obj\x01 is all'),
    sluice.write('orders.jsonl', '{"at":"2021-03-04T05:06:07Z"}\n'),
  )
  await expect(page.getByText('2 outputs')).toBeVisible()
  await sluice.button('Datasets').click()
  await page.getByRole('checkbox', { name: 'orders.csv' }).check()
  await page.getByRole('radio', { name: 'Excel' }).check()
  const folder = await convertInto(sluice)

  await sluice.button('Show summary').click({ timeout: 60_000 })
  await expect(page.getByRole('dialog')).toContainText(/2 converted, 1 with warnings · 1 failed/)
  await expect(page.getByRole('group', { name: 'bad.avro' })).toContainText('damaged')
  await expect(page.getByRole('group', { name: 'orders.jsonl' })).toContainText('Excel has no time zones')
  await expect(page.getByRole('group', { name: 'orders.csv' })).toContainText('1,000 rows')
  expect(readdirSync(folder)).toEqual(['orders.xlsx', 'orders_2.xlsx'])
})

test('an archive’s members are queued, and can be cancelled one by one or all', async ({ sluice }) => {
  const names = Array.from({ length: 400 }, (_, place) => `m${String(place).padStart(3, '0')}.csv`)
  execFileSync('zip', [
    '-qj',
    join(sluice.folder, 'all.zip'),
    ...names.map((name) => sluice.write(name, 'a\n1\n')),
  ])
  const page = await sluice.start()
  await sluice.drop(join(sluice.folder, 'all.zip'))
  await page.getByRole('checkbox', { name: 'All files' }).check()
  await sluice.button('Convert…').click()
  await page.getByRole('radio', { name: 'JSON Lines' }).check()
  const folder = await convertInto(sluice)

  await sluice.button('Show queue').click()
  const item = (name) => page.getByRole('group', { name })
  await expect(item('m000.csv')).toContainText('1 row · 8 B')
  await item('m000.csv').hover()
  await page.mouse.wheel(0, 20_000)
  await sluice.button('Cancel', item('m399.csv')).click()
  await expect(item('m399.csv')).toContainText('Cancelled')
  await expect(sluice.button('Cancel', item('m398.csv'))).toBeVisible()
  await sluice.button('Cancel all', page.getByRole('dialog')).click()
  await expect(sluice.button('Done')).toBeVisible()
  expect(readdirSync(folder).length).toBeLessThan(399)
  expect(readdirSync(folder).filter((name) => !/^m\d+\.jsonl$/.test(name))).toEqual([])
  expect(readFileSync(join(folder, 'm000.jsonl'), 'utf8')).toBe('{"a":1}\n')
})

test('compares formats on a dataset, in a table and charts', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('numbers.csv', 'id,amount\n1,10\n2,15\n'))
  await sluice.button('Convert').click()
  await sluice.button('Compare formats…').click()
  await page.getByRole('checkbox', { name: 'Avro, deflate' }).uncheck()
  await page.getByRole('checkbox', { name: 'Avro, snappy' }).check()
  await page.getByLabel('Average of').selectOption('amount')
  await sluice.button('Compare').click()

  await expect(page.getByRole('dialog')).toContainText('Every format gives 12.5 as the average of amount', {
    timeout: 60_000,
  })
  const row = (name) => sluice.table('Formats').getByRole('row', { name })
  await expect(row(/^CSV \d/)).toContainText('20 B')
  await expect(row('Avro')).toContainText('snappy')
  await expect(row('ORC')).toContainText('One column')
  await expect(sluice.table('Size').getByRole('row').nth(1)).toHaveText(/^CSV\s*1×$/)
  await expect(page.getByRole('region', { name: 'Method' })).toContainText('warm cache')
  await sluice.button('Done').click()
  await sluice.button('Show results').click()
  await expect(sluice.table('Full read')).toBeVisible()
})
