import { HeadObjectCommand } from '@aws-sdk/client-s3'
import { ACCESS_KEY_ID, SECRET_ACCESS_KEY, startSeaweedFs } from '../servers/seaweedfs.ts'
import { writeSite } from './dumps.ts'
import { expect, test } from './sluice.ts'

test.describe.configure({ timeout: 120_000 })
let s3
test.beforeAll(async () => {
  test.setTimeout(600_000)
  s3 = await startSeaweedFs()
})
test.afterAll(() => s3?.stop())

async function fillBucket(dialog, url) {
  await dialog.getByLabel('Bucket', { exact: true }).fill(url)
  await dialog.getByLabel('Endpoint').fill(s3.endpoint)
}

test('adds a bucket as a store, opens its files, and converts back to it', async ({ sluice }) => {
  for (const day of [1, 2, 3, 5])
    await s3.put(s3.keyed('shop'), `sales_2020010${day}.csv`, `day,n\n2020-01-0${day},${day}\n`)
  const page = await sluice.start()
  await sluice.button('Open').click()
  await page.getByRole('menuitem', { name: 'Add an S3 bucket…' }).click()
  const adding = page.getByRole('dialog')
  await fillBucket(adding, 's3://keyed/shop')
  await adding.getByLabel(/^Access key ID/).fill(ACCESS_KEY_ID)
  await adding.getByLabel(/^Secret access key/).fill('mistyped')
  await sluice.button('Add the store').click()
  await expect(adding.getByRole('alert')).toContainText('refused the secret access key')
  await adding.getByLabel(/^Secret access key/).fill(SECRET_ACCESS_KEY)
  await sluice.button('Add the store').click()
  await expect(page.getByRole('status', { name: 'Store' })).toContainText('Online · 4 files')

  await sluice.section('Files').click()
  await sluice.button('Open this file alone').nth(3).click()
  await expect(sluice.cell(1, 2)).toHaveText('5')
  await page
    .getByRole('navigation', { name: 'Stores' })
    .getByRole('button', { name: /^default/ })
    .click()
  await expect(sluice.figure('Files to read')).toHaveText('4')
  await page.getByRole('button', { name: /^Open all/ }).click()
  await expect(sluice.cell(3, 2)).toHaveText('3')

  await s3.put(s3.keyed('out'), 'all.parquet', 'earlier')
  await sluice.menu('convert')
  await sluice.button('Save to S3…').click()
  const saving = page.getByRole('dialog', { name: 'Save to S3' })
  await saving.getByLabel('Start from').selectOption({ index: 1 })
  await saving.getByLabel('Bucket', { exact: true }).fill('s3://keyed/out')
  await saving.getByLabel('Name', { exact: true }).fill('all')
  await sluice.button('Save', saving).click()
  await expect(page.getByText('s3://keyed/out/all.parquet already exists.')).toBeVisible()
  await sluice.button('Replace').click()
  await expect(sluice.figure('Rows out')).toHaveText('4')
  await sluice.button('Copy the address').click()
  await expect.poll(() => sluice.clipboard()).toBe('s3://keyed/out/all.parquet')
  expect((await s3.get(s3.keyed('out'), 'all.parquet')).toString('latin1', 0, 4)).toBe('PAR1')
})

test('publishes a report’s website with the key from the console’s file', async ({ sluice }) => {
  const keyFile = sluice.write(
    'keys.csv',
    `Access key ID,Secret access key\r\n${ACCESS_KEY_ID},${SECRET_ACCESS_KEY}\r\n`,
  )
  const page = await sluice.open(writeSite(sluice.folder, 'brew'))
  await expect(sluice.figure('Median wait')).toBeVisible()
  await sluice.menu('export-website')
  await sluice.button('Publish to S3…').click()
  const dialog = page.getByRole('dialog', { name: 'Publish the website' })
  await fillBucket(dialog, 's3://keyed/site')
  await dialog.getByRole('radio', { name: 'CSV file' }).check()
  await dialog.getByLabel('Key file').fill(keyFile)
  await sluice.button('Publish').click()
  await expect(page.getByText('Wrote site')).toBeVisible()
  const typeOf = async (key) =>
    (await s3.client.send(new HeadObjectCommand({ Bucket: 'keyed', Key: `site/${key}` }))).ContentType
  expect(await Promise.all(['index.html', 'report.js', 'report.css'].map(typeOf))).toEqual(
    ['html', 'javascript', 'css'].map((type) => `text/${type}; charset=utf-8`),
  )
})
