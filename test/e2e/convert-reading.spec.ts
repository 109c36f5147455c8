import { join } from 'node:path'
import { python } from '../python.ts'
import { expect, test } from './sluice.ts'

const sourcePanel = (page) => page.getByRole('complementary', { name: 'Source' })

test('JSON is read from another key, and flat', async ({ sluice }) => {
  const json = { items: [1, 2, 3].map((id) => ({ id })), users: [{ home: { city: 'Oslo' } }] }
  const page = await sluice.open(sluice.write('api.json', JSON.stringify(json)))
  await sluice.section('Schema').click()
  await expect(sourcePanel(page).getByLabel('Delimiter')).toBeHidden()
  await page.getByLabel('Record path').selectOption({ label: 'users' })
  await expect(sluice.figure('Rows kept')).toHaveText('1')
  await page.getByLabel('Inner parts').selectOption('flat')
  await sluice.section('Data').click()
  await expect(page.getByRole('columnheader', { name: 'home_city' })).toBeVisible()
})

test('Avro is read as a schema from a file, and as its own again', async ({ sluice }) => {
  const avro = join(sluice.folder, 'old.avro')
  await sluice.command(['convert', sluice.write('old.csv', 'a,b\n1,x\n'), '-o', avro])
  const page = await sluice.open(avro)
  await sluice.section('Schema').click()
  await expect(sourcePanel(page).getByLabel('Encoding')).toBeHidden()
  const schema = { type: 'record', name: 'Row', fields: [{ name: 'added', type: 'int', default: 7 }] }
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    sluice.button('Choose a file…').click(),
  ])
  await chooser.setFiles(sluice.write('new.avsc', JSON.stringify(schema)))
  await expect(page.getByText('1 row · 1 column')).toBeVisible()
  await sluice.button('Remove', sourcePanel(page)).click()
  await expect(page.getByText('1 row · 2 columns')).toBeVisible()
})

test('a workbook offers its sheets, and no settings for text', async ({ sluice }) => {
  const path = join(sluice.folder, 'book.xlsx')
  python(
    `import openpyxl
book = openpyxl.Workbook()
for sheet in book.active, book.create_sheet('Costs'):
    for row in ['item', 'cost'], [sheet.title, 3]: sheet.append(row)
book.save(sys.argv[1])`,
    path,
  )
  const page = await sluice.start()
  await sluice.drop(path)
  await expect(page.getByRole('dialog')).toContainText('This workbook holds 2 sheets')
  await page.getByRole('checkbox', { name: 'Costs' }).check()
  await sluice.button('Open', page.getByRole('dialog')).click()
  await sluice.section('Schema').click()
  await expect(sluice.figure('Sheet')).toHaveText('Costs')
  await expect(sourcePanel(page).getByLabel('Rows to skip')).toBeVisible()
  await expect(sourcePanel(page).getByLabel(/Delimiter|Quote|Encoding/)).toHaveCount(0)
})
