import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { Charts, MARKUP, SALES } from './charts.ts'
import { inBrowser } from './in-browser.ts'
import { expect, test } from './sluice.ts'
import { Steps } from './steps.ts'

/** Has the browser decode a file as a picture. `coloured` is the share of its pixels that are not grey. */
function lookAt(page, path, type) {
  return page.evaluate(
    async (url) => {
      const image = Object.assign(new Image(), { src: url })
      await image.decode()
      const { width, height } = image
      const pen = new OffscreenCanvas(width, height).getContext('2d')
      pen.drawImage(image, 0, 0)
      const { data } = pen.getImageData(0, 0, width, height)
      let [coloured, opaque] = [0, 0]
      for (let at = 0; at < data.length; at += 4) {
        if (Math.abs(data[at] - data[at + 2]) > 50) coloured++
        if (data[at + 3] === 255) opaque++
      }
      return { width, coloured: coloured / (width * height), opaque: opaque / (width * height) }
    },
    `data:${type};base64,${readFileSync(path, 'base64')}`,
  )
}

test('a chart is exported as PNG, SVG and CSV, and replaces a file only when told to', async ({ sluice }) => {
  const charts = await Charts.ofSales(sluice)
  await charts.column('shop').click()
  const paths = {}
  for (const extension of ['png', 'svg', 'csv'])
    paths[extension] = await charts.export(charts.builder, extension)
  const csv = `\ufeffshop,Rows\nOslo,292\nLima,219\n'=1+1,146\n${MARKUP},73\n`
  expect(readFileSync(paths.csv, 'utf8')).toBe(csv)

  const source = readFileSync(await sluice.saveAs('sales.csv'), 'utf8')
  await charts.act(charts.builder, 'as CSV')
  await expect(sluice.page.getByRole('alert')).toContainText('is the source, which is never written to')
  expect(readFileSync(await sluice.saveAs('sales.csv'), 'utf8')).toBe(source)

  // Elsewhere the system's own dialog asks.
  if (process.platform === 'linux') {
    const taken = sluice.write('taken.csv', 'mine')
    await sluice.saveAs('taken.csv')
    await charts.act(charts.builder, 'as CSV')
    await expect(sluice.page.getByRole('dialog', { name: 'Replace taken.csv?' })).toBeVisible()
    expect(readFileSync(taken, 'utf8')).toBe('mine')
    await sluice.button('Replace').click()
    await expect.poll(() => readFileSync(taken, 'utf8')).toBe(csv)
  }
  await sluice.quit()

  await inBrowser(sluice, paths.svg, async (page) => {
    await expect(page.locator('svg text', { hasText: 'Rows by shop' })).toBeVisible()
    await expect(page.locator('svg text', { hasText: '<img' })).toBeVisible()
    await page.goto('about:blank')
    const svg = await lookAt(page, paths.svg, 'image/svg+xml')
    const png = await lookAt(page, paths.png, 'image/png')
    expect(svg.coloured).toBeGreaterThan(0.1)
    expect(png.coloured).toBeCloseTo(svg.coloured, 1)
    expect(png.width).toBe(2 * svg.width)
    expect(Math.min(png.opaque, svg.opaque)).toBeGreaterThan(0.99)
  })
})

test('the dashboard is exported from any section as one page that works offline', async ({ sluice }) => {
  const charts = await Charts.ofSales(sluice)
  await sluice.menu('export-dashboard')
  await expect(sluice.page.getByRole('dialog')).toContainText('No charts are pinned yet.')
  await sluice.button('Show Charts').click()
  await charts.pinEach('paid', 'shop', 'day')
  await (await charts.drawn(charts.card('Rows by paid'))).press('End')
  await sluice.page.keyboard.press('Enter')

  await sluice.section('Data').click()
  const steps = new Steps(sluice)
  await steps.add('Remove columns')
  await steps.columns('Columns', 'price')
  await steps.add('Remove columns')
  await steps.columns('Columns', 'day')
  // The grid previews the first step, but the page is of them all.
  await steps.head(1).click()
  await expect(steps.bar).toBeVisible()
  await sluice.menu('export-dashboard')
  await sluice.page.getByLabel('Heading').fill(`</script>${MARKUP}`)
  const path = await sluice.finishConversion('dashboard.html')
  await sluice.button('Done').click()
  await sluice.quit()
  expect(readFileSync(path, 'utf8')).not.toContain(sluice.folder)

  const cash = SALES.filter(({ paid }) => paid === 'cash')
  await inBrowser(sluice, path, async (page, requests) => {
    const card = (name) => page.getByRole('article', { name })
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(`</script>${MARKUP}`)
    await expect(page.getByRole('definition')).toHaveText([
      'sales.csv, 730 rows',
      /^Remove price\s*Remove day$/,
      /^paid is.* “cash”$/,
    ])
    await charts.expectRows(card('Rows by paid'), 730)
    await charts.expectRows(card('Rows by shop'), cash.length)
    await expect(card('Rows by day')).toContainText('There is no column day.')

    const bars = card('Rows by shop').getByRole('figure')
    await expect(bars.locator('svg')).toContainText('Oslo')
    await bars.hover()
    const [, shop, rows] = /^shop: (.*)Rows(\d+)$/.exec(await page.getByRole('tooltip').textContent())
    expect(cash.filter((sale) => sale.shop === shop)).toHaveLength(Number(rows))
    await bars.press('End')
    await expect(page.getByRole('tooltip')).toContainText(MARKUP)
    await expect(page.locator('img')).toHaveCount(0)
    expect(requests.filter((url) => !url.startsWith('data:'))).toEqual([pathToFileURL(path).href])
  })
})
