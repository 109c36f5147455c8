import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './sluice.ts'

const activeTab = ({ page }) => page.locator('.active > [aria-current="true"]')

/** Drops a file on the running app, and waits for its table. */
async function show(sluice, name, content) {
  await sluice.drop(sluice.write(name, content))
  await expect(activeTab(sluice)).toHaveText(name)
  await expect(sluice.cell(1, 1)).toBeVisible()
}

async function notice(sluice, words) {
  await sluice.page.getByRole('button', { name: /^\d+ notices?$/ }).click()
  return sluice.page.getByRole('dialog').getByRole('listitem').filter({ hasText: words }).first()
}

async function choose(sluice, words, label) {
  await sluice.button(label, await notice(sluice, words)).click()
}

const header = (sluice, name) => sluice.page.getByRole('columnheader').filter({ hasText: name })

test('notices settle titles, units, totals and the delimiter', async ({ sluice }) => {
  const page = await sluice.start()
  await show(sluice, 'runs.csv', 'Trial runs\n\nname,speed\n,m/s\nAl,1.5\nBo,2.5\nCy,4\nTotal,8\n')
  await expect(sluice.rowsShown).toHaveText('5 rows')
  await expect(await notice(sluice, 'Skipped 2 lines above the table.')).toContainText('Trial runs')
  await page.keyboard.press('Escape')
  await choose(sluice, 'Total,8', 'Skip it')
  await expect(sluice.rowsShown).toHaveText('4 rows')
  await choose(sluice, 'The header may go on', 'Join it to the names')
  await expect(header(sluice, 'speed m/s')).toBeVisible()

  await sluice.section('Schema').click()
  await expect(page.getByLabel('Skip last rows')).toHaveValue('1')
  for (const [label, count, kept] of [
    ['Skip first rows', '1', '2'],
    ['Skip last rows', '0', '3'],
  ]) {
    await page.getByLabel(label).fill(count)
    await page.keyboard.press('Enter')
    await expect(sluice.figure('Rows kept')).toHaveText(kept)
  }

  await show(sluice, 'aligned.txt', 'year     t\n2001   1.5\n2002  11.5\n')
  await choose(sluice, 'one column', 'Split at spaces')
  await expect(sluice.cell(2, 2)).toHaveText('11.5')

  await show(sluice, 'bare.csv', '1,2\n3,4\n')
  await choose(sluice, 'looks like data', 'Use it as the header')
  await expect(sluice.rowsShown).toHaveText('1 row')

  await show(sluice, 'single.csv', "'n','who'\n'1','Al'\n'2','Bo'\n")
  await choose(sluice, 'Single quotes', 'Keep them as text')
  await expect(sluice.cell(1, 2)).toHaveText("'Al'")

  await show(sluice, 'spark.csv', 'n,text\n1,"5\\" nail"\n')
  await expect(sluice.cell(1, 2)).toHaveText('5" nail')
  await sluice.section('Schema').click()
  await page.getByLabel('Backslashes').click()
  await expect(page.getByRole('main')).toContainText('5\\" nail')
})

test('notices settle encodings and values', async ({ sluice }) => {
  await sluice.start()
  const rows = [
    'a;b;price;at;day;country;qty;who',
    '1.234;2.500;12%;1600000000;12/25/21;ZA;1;Zo\x91',
    '5.678;3.000;7%;1700000000;1/2/22;NA;TBD;Al',
    '9.000;4.000;1%;1700000001;1/3/22;DE;3;Bo',
  ]
  await show(sluice, 'values.csv', Buffer.from(rows.join('\r\n'), 'latin1'))
  const steps = [
    // [the notice, the choice, and a cell after it]
    ['not UTF-8', 'macintosh', 1, 8, 'Zoë'],
    ['2 columns are kept as text', 'Comma is the decimal mark in all', 1, 2, '2,500'],
    ['looks like amounts', 'Convert to numbers', 1, 3, /^12$/],
    ['Unix seconds', 'Convert to times', 1, 4, /13 Sep 2020/],
    ['looks like dates', 'Read as %m/%d/%y', 2, 5, '02 Jan 2022'],
    ['“NA” in it is kept as text', 'Treat as missing', 2, 6, /^(?!NA$)/],
    ['line 3: TBD', 'Treat as missing', 2, 7, /^(?!TBD$)/],
  ]
  for (const [words, label, row, column, text] of steps) {
    await choose(sluice, words, label)
    await sluice.goTo(rows[0].split(';')[column - 1])
    await expect(sluice.cell(row, column)).toHaveText(text)
  }
  await expect(sluice.page.getByRole('button', { name: /^\d+ notices?$/ })).toBeHidden()

  await sluice.drop(sluice.write('wide.csv', Buffer.from('n,who\r\n1,Zoë\r\n2,Al\r\n', 'utf16le')))
  await sluice.button('Read as UTF-16LE').click()
  await expect(sluice.cell(1, 2)).toHaveText('Zoë')
})

test('a partitioned folder opens as one table, in the window and on the command line', async ({ sluice }) => {
  for (const town of ['Oslo', 'S%C3%A3o%20Paulo']) {
    mkdirSync(join(sluice.folder, 'sales', `town=${town}`), { recursive: true })
    sluice.write(`sales/town=${town}/part-0.csv`, 'n,cost\n1,2\n')
  }
  await sluice.start()
  await sluice.drop(join(sluice.folder, 'sales'))
  await sluice.button('Open as one table').click()
  await expect(activeTab(sluice)).toHaveText('sales')
  await expect(sluice.cell(2, 3)).toHaveText('São Paulo')

  const output = join(sluice.folder, 'sales.csv')
  await sluice.command(['convert', join(sluice.folder, 'sales'), '-o', output])
  expect(readFileSync(output, 'utf8')).toBe('n,cost,town\n1,2,Oslo\n1,2,São Paulo\n')
})
