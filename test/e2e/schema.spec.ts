import { join } from 'node:path'
import { duckdb } from './files.ts'
import { expect, test } from './sluice.ts'

const REFERRALS = 'name,ref\nAda,17\nBo,TBD\nCy,23\nDee,soon\n'

async function readRefAsInteger(sluice) {
  await sluice.section('Schema').click()
  const type = sluice.page.getByRole('group', { name: 'ref' }).getByLabel('Type')
  await type.selectOption('Integer')
  const dialog = sluice.page.getByRole('dialog', { name: 'Some values do not fit' })
  await expect(dialog.getByRole('cell')).toHaveText(['3', 'TBD', '5', 'soon'])
  return type
}

test('an override asks about misfits: cancel changes nothing, and they can be made missing', async ({
  sluice,
}) => {
  await sluice.open(sluice.write('referrals.csv', REFERRALS))
  const type = await readRefAsInteger(sluice)
  await sluice.button('Cancel').click()
  await expect(type.locator(':checked')).toHaveText('text')

  await readRefAsInteger(sluice)
  await sluice.button('Make them missing').click()
  await sluice.section('Data').click()
  await expect(sluice.cell(2, 2)).toHaveClass(/missing/)
  await expect(sluice.rowsShown).toHaveText('4 rows')
})

test('rows with misfits can be set aside, and are accounted for', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('referrals.csv', REFERRALS))
  await readRefAsInteger(sluice)
  await sluice.button('Set the rows aside').click()
  await expect(sluice.figure('Rows set aside')).toHaveText('2')
  await expect(sluice.figure('Rows read')).toHaveText('4')
  await expect(sluice.figure('Rows kept')).toHaveText('2')
  await sluice.button('2 set aside').click()
  await expect(page.getByRole('dialog')).toContainText('Bo,TBD')
  await page.keyboard.press('Escape')

  await sluice.button('Reset all').click()
  await expect(sluice.figure('Rows kept')).toHaveText('4')
})

test('a Parquet file is read in place until a type is overridden', async ({ sluice }) => {
  const path = join(sluice.folder, 'codes.parquet')
  await duckdb(`COPY (SELECT '12345' AS amount) TO '${path}'`)
  const page = await sluice.open(path)
  await sluice.section('Schema').click()
  await expect(page.getByText('Read in place')).toBeVisible()
  await page.getByLabel('Type').selectOption('Integer')
  await expect(page.getByText('Read in place')).toBeHidden()
  await sluice.section('Data').click()
  await expect(sluice.cell(1, 1)).toHaveText('12,345')
})

test('a renamed column keeps its sort, and a taken name is refused', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('referrals.csv', REFERRALS))
  await sluice.button('Sort by ref').click()
  await sluice.section('Schema').click()
  const rename = async (from, to) => {
    await page.getByRole('group', { name: from }).getByLabel('Name').fill(to)
    await page.keyboard.press('Enter')
  }
  await rename('ref', 'source "x"')
  await rename('source "x"', 'name')
  await expect(page.getByRole('alert')).toContainText('The column was not renamed')
  await sluice.section('Data').click()
  await expect(page.getByRole('columnheader', { name: 'source "x"' })).toHaveAttribute(
    'aria-sort',
    'ascending',
  )
  await expect(sluice.cell(2, 2)).toHaveText('23')
})

test('reads again with another delimiter and header', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('odd.csv', 'a,b#c\n1,2#3\n4,5#6\n'))
  await sluice.section('Schema').click()
  await page.getByLabel('Delimiter').selectOption('Other…')
  await page.keyboard.type('#\n')
  await expect(page.getByRole('group', { name: 'a,b', exact: true })).toBeVisible()
  await page.getByLabel('Header rows').fill('0')
  await page.keyboard.press('Enter')
  await expect(sluice.figure('Rows kept')).toHaveText('3')
})

test('reads XML from another record path, and shows a list in the viewer', async ({ sluice }) => {
  const book = (id) => `<book id="${id}"><tag>a${id}</tag><tag>b${id}</tag></book>`
  const xml = `<shelf><owner><name>Ada</name></owner>${[1, 2, 3].map(book).join('')}</shelf>`
  const page = await sluice.open(sluice.write('shelf.xml', xml))
  await sluice.cell(2, 2).dblclick()
  await expect(page.getByRole('complementary', { name: 'Value' })).toContainText('[ "a2", "b2" ]')

  await sluice.section('Schema').click()
  await page.getByLabel('Record path').selectOption('Other…')
  await page.keyboard.type('shelf/owner\n')
  await expect(sluice.figure('Rows kept')).toHaveText('1')
})

test('a notice settles a doubt in one click', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('days.csv', 'n,day\n1,03/04/2021\n2,05/06/2021\n'))
  await sluice.button('Review').click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /day first/i })
    .click()
  await expect(sluice.cell(1, 2)).toHaveText('03 Apr 2021')
  await expect(sluice.button('Review')).toBeHidden()
})
