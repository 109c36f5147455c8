import { execFile } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gzipSync } from 'node:zlib'
import { ordersCsv } from './files.ts'
import { expect, ROOT, test } from './sluice.ts'

test('opens paths from the command line, passing over flags, and lists them as recent', async ({
  sluice,
}) => {
  const path = sluice.write("it's 100% [new] é.csv", ordersCsv())
  const page = await sluice.start('--disable-gpu', path)
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
  await expect(page.getByRole('alert')).toHaveCount(0)
  const recent = ({ Menu }) => Menu.getApplicationMenu().getMenuItemById('recent').submenu.items[0].label
  expect(await sluice.app.evaluate(recent)).toBe(path)
})

test('`sluice open` hands its paths to the window that is already running', async ({ sluice }) => {
  await sluice.start()
  sluice.write('orders.csv', ordersCsv())
  const env = { ...process.env, SLUICE_HOME: sluice.home }
  await promisify(execFile)(
    process.execPath,
    [join(ROOT, 'bin/sluice.js'), 'open', '--disable-gpu', 'orders.csv'],
    { cwd: sluice.folder, env },
  )
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
})

test('picks several files from a folder of thousands', async ({ sluice }) => {
  mkdirSync(join(sluice.folder, 'logs'))
  for (let day = 1000; day < 4000; day++) sluice.write(`logs/day${day}.csv`, `day,visits\n${day},7\n`)
  const page = await sluice.start()
  await sluice.drop(join(sluice.folder, 'logs'))
  await expect(page.getByRole('dialog')).toContainText('3,000 files')
  await page.getByRole('searchbox').fill('day399')
  await page.getByRole('checkbox', { name: 'All 10 found' }).check()
  await sluice.button('Open 10 files').click()

  const datasets = page.getByRole('navigation', { name: 'Datasets', exact: true })
  await expect(datasets.getByRole('listitem')).toHaveCount(10)
  await expect(sluice.cell(1, 1)).toHaveText('3,990')
  await datasets.getByText('day3999.csv').click()
  await expect(sluice.cell(1, 1)).toHaveText('3,999')
})

test('opens a sample, and frees its space again', async ({ sluice }) => {
  const page = await sluice.start()
  await page.getByRole('button', { name: /^Flights/ }).click()
  await expect(sluice.section('Data')).toBeVisible()

  await page.getByRole('button', { name: /^Workspace · [\d.]+ MB/ }).click()
  await page.getByRole('checkbox', { name: 'All datasets' }).check()
  await page.getByRole('button', { name: /^Remove 1 dataset/ }).click()
  await page.keyboard.press('Escape')
  await expect(sluice.button('Workspace · 0 B')).toBeVisible()
  await expect(page.getByText('Drop a file or a folder')).toBeVisible()
})

test('names the file and the cause when it cannot be read', async ({ sluice }) => {
  const page = await sluice.start(join(sluice.folder, 'absent.csv'))
  await expect(page.getByRole('alert')).toContainText(/Cannot open absent.csv.*No such file/)
  await sluice.button('Dismiss').click()

  await sluice.drop(sluice.write('cut.csv.gz', gzipSync(ordersCsv()).subarray(0, 3000)))
  await expect(page.getByRole('alert')).toContainText(/cut.csv.gz.*cut short/)
})
