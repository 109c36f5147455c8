import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { oneLine } from '../../src/renderer/ui/values.ts'
import { HOSTILE, HOSTILE_BY_KIND, HOSTILE_JSON_LINES, HOSTILE_ROWS, quotedCsv } from '../hostile.ts'
import { Charts } from './charts.ts'
import { inBrowser } from './in-browser.ts'
import { expect, test } from './sluice.ts'

const { markup, templates, controls, properties, formulas } = HOSTILE_BY_KIND
const neutral = (text) => text.replace(/^[=+\-@]/, "'$&")
/** Markup that was parsed would leave one of these. */
const expectNoElements = (page) => expect(page.locator('img[src=x], #app script')).toHaveCount(0)

test('names and values stay text in the grid, the clipboard, the schema and the exported checks', async ({
  sluice,
}) => {
  test.slow()
  const name = `${markup[0]}${templates[0]}.jsonl`
  const page = await sluice.open(sluice.write(name, HOSTILE_JSON_LINES))
  await expect(page.getByRole('navigation', { name: 'Open datasets' })).toContainText(name)

  await sluice.cell(1, 1).click()
  for (const [place, text] of HOSTILE_ROWS[0].entries()) {
    const shown = () => sluice.cell(1, place + 1).textContent()
    await expect.poll(shown, { intervals: [20] }).toBe(oneLine(text))
    await page.keyboard.press('ArrowRight')
  }
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('ControlOrMeta+Shift+c')
  await expect(page.getByText(/^Copied/)).toBeVisible()
  const copied = parse(await sluice.clipboard(), { delimiter: '\t', relax_quotes: true })
  expect(copied).toEqual([HOSTILE, ...HOSTILE_ROWS].map((row) => row.map(neutral)))

  await sluice.section('Schema').click()
  await expect(page.getByRole('main')).toContainText(HOSTILE[0])
  await expectNoElements(page)
  await sluice.section('Checks').click()
  await sluice.button('Export as HTML').click()
  const path = await sluice.finishConversion('checks.html')
  await sluice.button('Done').click()
  await expectNoElements(page)
  await sluice.quit()

  await inBrowser(sluice, path, async (browser, requests) => {
    for (const text of [...markup, ...templates]) await expect(browser.getByRole('main')).toContainText(text)
    await expectNoElements(browser)
    expect(requests.filter((url) => !url.startsWith('data:'))).toHaveLength(1)
  })
})

test('a column named like a part of every object has its own profile', async ({ sluice }) => {
  const rows = [properties, ...[1, 2].map((row) => properties.map((_, place) => 10 * place + row))]
  await sluice.open(sluice.write('parts.csv', quotedCsv(rows)))
  for (const [place, name] of properties.entries()) {
    await sluice.profile(name)
    await expect(sluice.figure('Maximum')).toHaveText(String(10 * place + 2))
  }
})

test('labels stay text in a chart, its tooltip and its exports', async ({ sluice }) => {
  const labels = [...markup, ...templates, ...controls, ...properties, ...formulas.slice(0, 4)]
  const column = `${templates[3]}${markup[0]}`
  const rows = labels.flatMap((label, place) => Array(labels.length - place).fill([label, 1]))
  const page = await sluice.open(sluice.write('labels.csv', quotedCsv([[column, 'n'], ...rows])))
  await sluice.profile(column)
  await expectNoElements(page)

  await sluice.section('Charts').click()
  const charts = new Charts(sluice)
  await charts.column(column).click()
  const figure = await charts.drawn(charts.builder)
  await figure.press('Home')
  for (const label of labels) {
    await expect(page.getByRole('tooltip')).toContainText(oneLine(label), { timeout: 10_000 })
    await page.keyboard.press('ArrowRight')
  }
  await expectNoElements(page)

  expect((await charts.table(charts.builder)).map(([label]) => label)).toEqual(
    [column, ...labels].map(neutral),
  )
  const path = await charts.export(charts.builder, 'svg')
  expect(await page.evaluate(() => Object.keys(Object.prototype))).toEqual([])
  await sluice.quit()
  expect(readFileSync(path, 'utf8')).not.toMatch(/<(img|script)/)
  await inBrowser(sluice, path, async (browser) => {
    await expect(browser.locator('parsererror')).toHaveCount(0)
    // ECharts would take `{a|rich}` for a style, and `{b}` for a name.
    await expect(browser.locator('text', { hasText: `Rows by ${column}` })).toBeVisible()
    await expect(browser.locator('text').getByText(templates[3], { exact: true })).toBeVisible()
  })
})
