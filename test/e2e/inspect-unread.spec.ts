import { readFileSync } from 'node:fs'
import { writeFeed } from '../inspect/files.ts'
import { expect, test } from './sluice.ts'

test('shows the metadata of a file whose rows cannot be read', async ({ sluice }) => {
  const bytes = readFileSync(writeFeed(sluice.folder, 'parquet')).fill(0xff, 16, 2000)
  const page = await sluice.start()
  await sluice.drop(sluice.write('damaged.parquet', bytes))
  await expect(page.getByRole('heading', { name: 'damaged.parquet could not be read' })).toBeVisible()
  await sluice.button('Inspect its metadata').click()
  await expect(sluice.figure('Row groups')).toHaveText('40')
  await expect(sluice.table('Columns')).toContainText('Zürich')
})
