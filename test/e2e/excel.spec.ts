import { join } from 'node:path'
import { python } from '../python.ts'
import { expect, test } from './sluice.ts'

test('a workbook offers its sheets, and opens the chosen one with real dates', async ({ sluice }) => {
  const path = join(sluice.folder, 'sales.xlsx')
  python(
    `import openpyxl, datetime
book = openpyxl.Workbook()
for name in ['Север', 'South']:
    sheet = book.create_sheet(name)
    for row in [['Sales by day'], [], ['day', 'code', 'amount'], [datetime.date(2021, 3, 4), '007', 0.07], [datetime.date(2021, 3, 5), name, 12]]:
        sheet.append(row)
book.save(sys.argv[1])`,
    path,
  )
  const page = await sluice.start(path)
  await page.getByRole('dialog').getByText('Север').dblclick()
  await expect(sluice.rowsShown).toHaveText('2 rows')
  for (const text of ['04 Mar 2021', '007', '0.07', 'Север'])
    await expect(page.getByRole('gridcell', { name: text, exact: true })).toBeVisible()
})
