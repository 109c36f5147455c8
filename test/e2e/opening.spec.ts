import { mkdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { ordersCsv } from './files.ts'
import { look, makeSmall } from './look.ts'
import { expect, Sluice, test } from './sluice.ts'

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
  await sluice.command(['open', '--disable-gpu', 'orders.csv'])
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
})

test('a workspace has one window by whichever name, and another workspace has its own', async ({
  sluice,
}) => {
  test.skip(process.platform !== 'linux', 'Only Linux has XDG_DATA_HOME.')
  sluice.home = join(sluice.folder, 'sluice')
  await sluice.start()
  expect(statSync(sluice.home).mode & 0o777).toBe(0o700)
  const other = new Sluice()
  try {
    await other.start(sluice.write('other.csv', 'n\n1\n2\n'))
    const env = { SLUICE_HOME: '', XDG_DATA_HOME: sluice.folder, XDG_CONFIG_HOME: sluice.folder }
    await sluice.command(['open', sluice.write('orders.csv', ordersCsv())], { env })
    await expect(sluice.rowsShown).toHaveText('1,000 rows')
    await expect(other.rowsShown).toHaveText('2 rows')
    await expect(sluice.page.getByText('other.csv')).toHaveCount(0)
  } finally {
    await other.quit()
    rmSync(other.folder, { recursive: true })
  }
})

test('opens what macOS hands over', async ({ sluice }) => {
  await sluice.start()
  const handOver = ({ app }, path) => void app.emit('open-file', { preventDefault() {} }, path)
  await sluice.app.evaluate(handOver, sluice.write('orders.csv', ordersCsv()))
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

test('offers to merge files that are opened together, in the order of their names', async ({ sluice }) => {
  await sluice.start()
  await makeSmall(sluice)
  await sluice.drop(
    sluice.write('week10.csv', 'city,n\nRome,3\n'),
    sluice.write('week9.tsv', 'n\tcity\n1\tOslo\n2\tBern\n'),
  )
  await expect(sluice.page.getByRole('list', { name: 'Jobs' })).toContainText(
    '2 files opened as separate tables',
  )
  await look(sluice, 'merge-offer')
  await sluice.button('Merge into one table').press('Enter')
  await expect(sluice.rowsShown).toHaveText('3 rows')
  await expect(sluice.page).toHaveTitle('week9.tsv and 1 more – Sluice')
  await expect(sluice.cell(3, 2)).toHaveText('Rome')
  await expect(sluice.button('Merge into one table')).toHaveCount(0)
  await look(sluice, 'merged')
})

test('the offer to merge can be declined, and is not made for files that cannot merge', async ({
  sluice,
}) => {
  const page = await sluice.start()
  const files = ['a', 'b'].map((name) => sluice.write(`${name}.csv`, 'n\n1\n'))
  await sluice.drop(...files)
  await sluice.button('Keep them separate').click()
  await expect(sluice.button('Merge into one table')).toHaveCount(0)

  await sluice.drop(...files, sluice.write('c.jsonl', '{"n":1}\n{"n":2}\n'))
  await page.getByRole('navigation', { name: 'Datasets', exact: true }).getByText('c.jsonl').click()
  await expect(sluice.rowsShown).toHaveText('2 rows')
  await expect(sluice.button('Merge into one table')).toHaveCount(0)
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
