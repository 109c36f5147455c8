import { writeFeed } from '../inspect/files.ts'
import { Charts } from './charts.ts'
import { Feeds } from './feeds.ts'
import { ordersCsv } from './files.ts'
import { look, makeSmall } from './look.ts'
import { expect, test } from './sluice.ts'

// The screens, and the empty and failed states, that no journey passes.

async function lookAtDialog(sluice, name) {
  await expect(sluice.page.getByRole('dialog')).toBeVisible()
  await look(sluice, name)
  await sluice.page.keyboard.press('Escape')
  await expect(sluice.page.getByRole('dialog')).toBeHidden()
}

test.slow()

test('the dialogs, the manual and the SQL editor hold up', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', `${ordersCsv()}1,too,many,fields,here\n`))
  await makeSmall(sluice)
  await look(sluice, 'set-aside-bar')
  for (const command of [
    'show-palette',
    'show-shortcuts',
    'show-workspace',
    'show-clusters',
    'convert-many',
    'export-checks',
    'save-recipe',
    'add-filter',
  ]) {
    await sluice.menu(command)
    await lookAtDialog(sluice, command)
  }
  await page.getByRole('searchbox', { name: 'Search all columns' }).fill('nowhere')
  await expect(sluice.rowsShown).toHaveText('0 of 1,000 rows')
  await look(sluice, 'no-rows')
  await sluice.section('Model').click()
  await look(sluice, 'model-empty')

  await sluice.menu('show-help')
  await expect(page.getByRole('article')).toBeVisible()
  await look(sluice, 'manual')

  await sluice.menu('show-sql')
  const editor = page.getByRole('textbox', { name: 'Query', exact: true })
  await expect(editor).toBeVisible()
  await look(sluice, 'sql-empty')
  await editor.fill('SELECT nothing FROM orders')
  await sluice.button('Run').click()
  await expect(page.getByRole('alert')).toContainText('nothing')
  await look(sluice, 'sql-failed')
  await editor.fill("SELECT city, count(*) AS n FROM orders WHERE city > 'A' GROUP BY 1 ORDER BY 1 -- towns")
  await sluice.button('Run').click()
  await expect(sluice.cell(1, 1)).toHaveText('Kyiv')
  await look(sluice, 'sql')

  await sluice.drop(sluice.write('cut.csv.gz', Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 75])))
  await expect(page.getByRole('alert').filter({ hasText: 'cut.csv.gz' }).first()).toBeVisible()
  await look(sluice, 'read-failed')
})

test('the dashboard and the parts of Inspect hold up', async ({ sluice }) => {
  const charts = await Charts.ofSales(sluice)
  await makeSmall(sluice)
  await charts.show('Dashboard')
  await look(sluice, 'dashboard-empty')
  await charts.show('Chart')
  await charts.pinEach('price', 'shop')
  await look(sluice, 'dashboard')

  await sluice.drop(writeFeed(sluice.folder, 'parquet'))
  await expect(sluice.rowsShown).toHaveText('4,000 rows')
  await sluice.section('Inspect').click()
  for (const part of ['Anatomy', 'Skipping', 'Copy schema', 'Compare']) {
    await sluice.page.getByRole('radio', { name: part }).check()
    await look(sluice, `inspect-${part}`)
  }
})

test('a store’s rules and files, and the forms of the feeds, hold up', async ({ sluice }) => {
  const feeds = new Feeds(sluice).writeOrders(1, 9)
  const page = await feeds.show('orders')
  await makeSmall(sluice)
  await feeds.entry('feeds').click()
  for (const section of ['Rules', 'Files']) {
    await sluice.section(section).click()
    await look(sluice, `store-${section}`)
  }
  await sluice.button('Add an S3 bucket').click()
  await lookAtDialog(sluice, 'bucket')

  await sluice.menu('show-feeds')
  for (const kind of ['Collector', 'Download', 'Export to a database']) {
    await page.getByRole('button', { name: new RegExp(`^${kind}`) }).click()
    await look(sluice, `feed-${kind}`)
    await sluice.button('Discard').click()
  }
  await page.getByRole('button', { name: /^Download/ }).click()
  for (const section of ['Schedule', 'History']) {
    await sluice.section(section).click()
    await look(sluice, `feed-${section}`)
  }
})
