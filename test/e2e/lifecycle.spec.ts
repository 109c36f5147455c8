import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { ordersCsv, writeEndlessGzip } from './files.ts'
import { expect, test } from './sluice.ts'

/** Leaves out Electron's own files. */
const workspaceFiles = ({ home }) =>
  readdirSync(home, { recursive: true }).filter((path) => !path.startsWith('window'))

/** Starts a read that will not end by itself, and gives a function that lists which of its files remain. */
async function startEndlessRead(sluice) {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await expect(page.getByRole('grid').getByRole('img', { name: 'distinct' })).toHaveCount(4)
  const before = workspaceFiles(sluice)
  await sluice.drop(writeEndlessGzip(join(sluice.folder, 'endless.csv.gz')))
  await expect(page.getByRole('list', { name: 'Jobs' })).toContainText(/B · [\d,]+ rows · .*B\/s · .* left/)
  const added = new Set(workspaceFiles(sluice)).difference(new Set(before))
  expect(added.size).toBeGreaterThan(0)
  return () => workspaceFiles(sluice).filter((path) => added.has(path))
}

test('previews rows while a job runs, and Cancel leaves nothing behind', async ({ sluice }) => {
  const leftBehind = await startEndlessRead(sluice)
  const preview = sluice.page.getByRole('grid', { name: 'Preview' })
  await expect(preview.getByRole('columnheader')).toContainText(['integer', 'text', 'date'])
  await expect(sluice.cell(1, 2)).toHaveText('gravel')
  expect(await sluice.processes('job')).toHaveLength(1)

  await sluice.button('Cancel').click()
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
  await expect(sluice.page.getByText('endless.csv')).toHaveCount(0)
  await expect.poll(() => sluice.processes('job')).toEqual([])
  expect(leftBehind()).toEqual([])
})

test('a long Avro file shows its first rows while the rest is read', async ({ sluice }) => {
  sluice.write('orders.csv', ordersCsv())
  await sluice.command(['convert', 'orders.csv', '-o', 'long.avro', '--codec', 'deflate'])
  const path = join(sluice.folder, 'long.avro')
  const file = readFileSync(path)
  // The header and each block end with the same marker.
  const blocks = file.subarray(file.indexOf(file.subarray(-16)) + 16)
  for (let round = 0; round < 30; round++) appendFileSync(path, Buffer.concat(Array(1000).fill(blocks)))
  await sluice.start()
  await sluice.drop(path)
  await expect(sluice.page.getByText('The first 200 rows. The rest is still being read.')).toBeVisible()
  await expect(sluice.cell(1, 4)).toHaveText('2021-01-01 23:30:00')
  await sluice.button('Cancel').click()
  await expect.poll(() => sluice.processes('job')).toEqual([])
})

test('a killed job fails with its cause', async ({ sluice }) => {
  const leftBehind = await startEndlessRead(sluice)
  process.kill((await sluice.processes('job'))[0], 'SIGKILL')
  await expect(sluice.page.getByRole('alert')).toContainText(/endless.csv.* stopped: it /)
  expect(leftBehind()).toEqual([])
})

test('a killed query process is started again, without its jobs', async ({ sluice }) => {
  const leftBehind = await startEndlessRead(sluice)
  process.kill((await sluice.processes('query'))[0], 'SIGKILL')
  await expect(sluice.page.getByRole('alert').last()).toContainText('The query process stopped')
  await expect.poll(() => sluice.processes('job')).toEqual([])
  await expect.poll(leftBehind).toEqual([])

  await sluice.page.getByRole('navigation', { name: 'Open datasets' }).getByText('orders.csv').click()
  await sluice.page.getByRole('searchbox').fill('lima')
  await expect(sluice.rowsShown).toHaveText('200 of 1,000 rows')
})

test('quitting ends a job and clears its files', async ({ sluice }) => {
  const leftBehind = await startEndlessRead(sluice)
  await sluice.quit()
  expect(leftBehind()).toEqual([])
})

test('datasets, tabs, layout and theme are there again after a restart', async ({ sluice }) => {
  await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await sluice.page.getByRole('searchbox').fill('lima')
  await expect(sluice.rowsShown).toHaveText('200 of 1,000 rows')
  await sluice.page.getByRole('radio', { name: 'Plain' }).check()
  await sluice.menu('theme-dark')
  await sluice.quit()

  const page = await sluice.start()
  await expect(sluice.rowsShown).toHaveText('200 of 1,000 rows')
  await expect(sluice.cell(1, 4)).toHaveText('2021-01-02 23:30:00')
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(23, 25, 29)')
})

test('shows that a source has changed or gone', async ({ sluice }) => {
  const path = sluice.write('orders.csv', ordersCsv())
  await sluice.open(path)
  await sluice.quit()
  appendFileSync(path, '1001,Oslo,5,2024-01-01 00:00:00\n')
  await sluice.start()
  await expect(sluice.button('orders.csv changed')).toBeVisible()
  await sluice.button('Read again').click()
  await expect(sluice.rowsShown).toHaveText('1,001 rows')
  await sluice.quit()

  rmSync(path)
  await sluice.start()
  await expect(sluice.button('orders.csv missing')).toBeVisible()
  await expect(sluice.cell(1, 2)).toHaveText('Oslo')
})
