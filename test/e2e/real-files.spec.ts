import { readFileSync } from 'node:fs'
import { noSharedData, sharedData } from '../shared-data.ts'
import { duckdb } from './files.ts'
import { expect, test } from './sluice.ts'

// The list reporter shows titles but not reasons, so the reason goes in the title too.
test.describe(noSharedData ? `skipped: ${noSharedData}` : 'real files', () => {
  test.skip(Boolean(noSharedData), String(noSharedData))

  test('the beer Stack Exchange archive', async ({ sluice }) => {
    const page = await sluice.start()
    await sluice.drop(sharedData('stackexchange/7z/beer.stackexchange.com.7z'))
    await expect(sluice.figure('Questions')).toHaveText('1,029')
    await expect(sluice.figure('Users')).toHaveText('6,863')
    await expect(sluice.figure('Median wait')).toHaveText('8.9 hours')
    await expect(sluice.figure('Mean')).toHaveText('14 days')
    await expect(sluice.figure('Answers dated at or before their question')).toHaveText('16')
    await sluice.button('wine', sluice.table('Most used tags')).click()
    await expect(sluice.figure('Questions')).toHaveText('114')

    await sluice.section('Data').click()
    await expect(sluice.cell(1, 4)).toHaveText('21 Jan 2014, 20:26:05.383')

    await sluice.profile('PostTypeId')
    await page
      .getByRole('list', { name: 'Most common values' })
      .getByText('1', { exact: true })
      .first()
      .click()
    await expect(sluice.rowsShown).toHaveText('1,029 of 3,471 rows')

    await sluice.button('Convert').click()
    const output = await sluice.finishConversion('posts.parquet')
    await expect(sluice.figure('Rows out')).toHaveText('3,471')
    expect(await duckdb(`SELECT count(*)::INT FROM '${output}' WHERE PostTypeId = 1`)).toEqual([[1029]])
  })

  test('the English Wikipedia dump', async ({ sluice }) => {
    const page = await sluice.open(
      sharedData('mediawiki/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2'),
    )
    await expect(sluice.figure('Redirects')).toHaveText('100')
    await sluice.section('Data').click()
    await expect(sluice.cell(2, 1)).toHaveText('Anarchism')
    await sluice.goTo(2)
    await sluice.goTo('revision_text_#text')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('complementary', { name: 'Value' })).toContainText("'''Anarchism''' is a")

    await sluice.profile('title')
    await expect(sluice.figure('Distinct')).toHaveText('206')

    await sluice.button('Convert').click()
    await page.getByRole('radio', { name: 'JSON Lines' }).check()
    const output = await sluice.finishConversion('pages.jsonl')
    await expect(sluice.figure('Rows out')).toHaveText('206')
    expect(JSON.parse(readFileSync(output, 'utf8').split('\n')[1])).toMatchObject({
      title: 'Anarchism',
      id: 12,
    })
  })

  test('the flights of 2001, which are not UTF-8', async ({ sluice }) => {
    const page = await sluice.open(sharedData('airline/2001.csv'))
    await expect(sluice.cell(1, 1)).toHaveText('2001')
    await sluice.button('Review').click()
    await page.getByRole('button', { name: /windows-1252/ }).click()
    await expect(sluice.button('Review')).toBeHidden()

    await sluice.profile('TailNum')
    await expect(page.getByRole('list', { name: 'Most common values' })).toContainText('äNKNOæ')

    await sluice.button('Convert').click()
    await page.getByRole('radio', { name: 'TSV' }).check()
    const output = await sluice.finishConversion('flights.tsv')
    await expect(sluice.figure('Rows out')).toHaveText('1,999')
    expect(readFileSync(output, 'utf8').split('\n')[1]).toContain('\tN700äæ\t')
  })
})
