import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { freePort } from '../servers/serve.ts'
import { sharedSpark } from '../servers/spark.ts'
import { wikiXml, writeSite } from './dumps.ts'
import { Feeds } from './feeds.ts'
import { duckdb } from './files.ts'
import { look, makeSmall } from './look.ts'
import { expect as expectSoon, test } from './sluice.ts'
import { Steps } from './steps.ts'

const spark = await sharedSpark()
const { cluster } = spark
const expect = expectSoon.configure({ timeout: 180_000 })
test.describe.configure({ timeout: 900_000 })

const saveCluster = (sluice) =>
  sluice.command(['cluster', 'add', 'Lab', cluster.url, '--storage', cluster.storage])

async function runOn(sluice, name, within = sluice.page) {
  await within.getByRole('button', { name: /^Run on/ }).click()
  await sluice.page.getByRole('menuitem', { name, exact: true }).click()
}

const mark = (sluice) => sluice.button('On the cluster Lab')

test('a cluster is added and tested, and a category is read, queried and converted on it', async ({
  sluice,
}) => {
  const feeds = new Feeds(sluice).writeOrders(1, 4)
  const page = await feeds.show('orders')
  await makeSmall(sluice)
  await runOn(sluice, 'Add a cluster…')
  const dialog = page.getByRole('dialog', { name: 'Clusters' })
  const check = (name) => dialog.getByRole('listitem', { name, exact: true })
  await dialog.getByLabel('Name').fill('Lab')
  await dialog.getByLabel('Thrift server').fill(`spark://test@127.0.0.1:${await freePort()}`)
  await dialog.getByRole('textbox', { name: 'Folder' }).fill(cluster.storage)
  await sluice.button('Test the connection').click()
  await expect(check('Server')).toContainText('nothing answers there')
  await expect(check('Sign-in').getByRole('img')).toHaveAccessibleName('Not tried')
  await look(sluice, 'cluster-failed')
  await dialog.getByLabel('Thrift server').fill(cluster.url)
  await expect(dialog.getByRole('alert')).toHaveCount(0)
  await sluice.button('Test the connection').click()
  await expect(check('Sluice’s engine')).toContainText('runs on 2 cores')
  await expect(dialog.getByRole('img', { name: 'Passed' })).toHaveCount(8)
  await look(sluice, 'cluster-passed')
  await sluice.button('Save and run there').click()

  await expect(page.getByRole('button', { name: /^Run on/ })).toHaveText(/Lab/)
  await look(sluice, 'cluster-category')
  await page.getByRole('button', { name: /^Open all/i }).click()
  await expect(mark(sluice)).toBeVisible()
  await expect(sluice.rowsShown).toHaveText('400 rows')
  await expect(sluice.cell(1, 2)).toHaveText(/^10,?000$/)
  await expect(feeds.entry('all').getByRole('img', { name: 'On a cluster' })).toBeVisible()
  await look(sluice, 'cluster-data')
  await sluice.section('Checks').click()
  await expect(
    page.getByRole('heading', { name: 'The Checks section works only on this computer' }),
  ).toBeVisible()
  await look(sluice, 'cluster-checks')

  await sluice.button('Convert').click()
  await expect(page.getByRole('dialog')).toContainText('The executors write a folder of parts')
  await look(sluice, 'cluster-convert')
  const output = await sluice.finishConversion('orders.parquet')
  await sluice.button('Done').click()
  expect(await duckdb(`SELECT count(*)::INT, sum(price)::INT FROM '${output}/*.parquet'`)).toEqual([
    [400, 20_000],
  ])

  await feeds.entry('all').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Query with SQL' }).click()
  await expect(page.getByLabel('Run on').locator(':checked')).toHaveText('Lab')
  const editor = page.getByRole('textbox', { name: 'Query', exact: true })
  const table = (await editor.textContent()).split('FROM ')[1]
  await editor.fill(`SELECT count_if(price > 50BD) AS dear, left(version(), 3) AS spark FROM ${table}`)
  await editor.press('ControlOrMeta+Enter')
  await expect(sluice.cell(1, 1)).toHaveText('200')
  await expect(sluice.cell(1, 2)).toHaveText('4.1')
  await look(sluice, 'cluster-sql')

  const slow = crypto.randomUUID()
  await editor.fill(`SELECT reflect('java.lang.Thread', 'sleep', 600000 + id) AS \`${slow}\` FROM range(1)`)
  await editor.press('ControlOrMeta+Enter')
  const job = async () => (await spark.jobs()).find(({ description }) => description?.includes(slow))?.status
  await expect.poll(job).toBe('RUNNING')
  await sluice.button('Cancel').click()
  await expect.poll(job).toBe('FAILED')
})

test('steps move to the cluster with their dataset, and the recipe replays there', async ({ sluice }) => {
  await saveCluster(sluice)
  const page = await sluice.open(sluice.write('sales.csv', 'city,sold\nOslo,2\nRome,5\nOslo,9\n'))
  await makeSmall(sluice)
  const steps = new Steps(sluice)
  await steps.add('Computed column')
  await steps.field('Name').fill('twice')
  await steps.field('Expression').fill('sold * 2')
  const result = ['city|sold|twice', 'Oslo|2|4', 'Rome|5|10', 'Oslo|9|18']
  await steps.expectGrid(...result)
  await runOn(sluice, 'Lab', steps.panel)
  await expect(mark(sluice)).toBeVisible()
  await expect(sluice.cell(3, 3)).toHaveText('18')
  await steps.expectGrid(...result)
  await expect(page.getByRole('navigation', { name: 'Open datasets' })).toContainText('sales.csv on Lab')
  await look(sluice, 'cluster-steps')
  await sluice.profile('twice')
  await sluice.button('All values').click()
  await expect(page.getByRole('status', { name: 'Values found' })).toHaveText('3 values in 3 rows')
  await expect(sluice.table('Frequencies of twice')).toContainText('18')
  await page.keyboard.press('Escape')
  await sluice.section('Data').click()

  const recipe = await sluice.saveAs('sales.recipe.json')
  await steps.click('Save as recipe')
  await expect(page.getByRole('dialog')).toContainText(`on the cluster ${cluster.url}`)
  await page.getByRole('dialog').getByRole('button', { name: /^Save/ }).click()
  await sluice.button('Done').click()
  await sluice.command(['run', recipe, '-o', 'there.csv'])
  await sluice.command(['run', recipe, '-o', 'here.csv', '--local'])
  const [part] = readdirSync(join(sluice.folder, 'there.csv')).filter((name) => name.endsWith('.csv'))
  const read = (...names) => readFileSync(join(sluice.folder, ...names), 'utf8')
  expect(read('there.csv', part)).toBe(read('here.csv'))

  await runOn(sluice, 'This computer', steps.panel)
  await expect(mark(sluice)).toHaveCount(0)
  await steps.expectGrid(...result)
})

test('a site’s report moves to the cluster with its users and its settings', async ({ sluice }) => {
  await saveCluster(sluice)
  const page = await sluice.open(writeSite(sluice.folder, 'brew'))
  await makeSmall(sluice)
  await expect(sluice.figure('Users')).toHaveText('3')
  await page.getByRole('switch', { name: /own answers/ }).check()
  await runOn(sluice, 'Lab')
  await expect(mark(sluice)).toBeVisible()
  for (const [name, value] of Object.entries({ Answers: '217', 'Median wait': '30 minutes', Users: '3' }))
    await expect(sluice.figure(name)).toHaveText(value)
  await look(sluice, 'cluster-site')
})

test('a wiki goes straight to the cluster, and a failure there offers the other places', async ({
  sluice,
}) => {
  await saveCluster(sluice)
  await sluice.command([
    'cluster',
    'add',
    'Gone',
    `spark://test@127.0.0.1:${await freePort()}`,
    '--storage',
    cluster.storage,
  ])
  const page = await sluice.start()
  await makeSmall(sluice)
  const parts = [
    [1, 2],
    [3, 4],
  ].map((ids, place) =>
    sluice.write(`testwiki-20200101-pages-meta-history${place + 1}.xml-p${ids[0]}p${ids[1]}`, wikiXml(ids)),
  )
  await sluice.drop(...parts)
  await runOn(sluice, 'Gone', page.getByRole('dialog'))
  await look(sluice, 'cluster-picker')
  await sluice.button('Open', page.getByRole('dialog')).click()
  await expect(page.getByRole('alert')).toContainText('cannot be reached')
  await look(sluice, 'cluster-unreached')
  await runOn(sluice, 'Lab')
  await expect(mark(sluice)).toBeVisible()
  await expect(sluice.figure('Revisions')).toHaveText('10')
  await expect(sluice.figure('Pages')).toHaveText('4')
})
