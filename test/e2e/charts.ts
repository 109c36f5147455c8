import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { expect } from './sluice.ts'

export const MARKUP = '<img src=x onerror=alert(1)>'
const SHOPS = ['Oslo', 'Oslo', 'Oslo', 'Oslo', 'Lima', 'Lima', 'Lima', '=1+1', '=1+1', MARKUP]

/** Synthetic sales. Prices depend on the shop, so that a filter on one shows in the other. */
export const SALES = Array.from({ length: 730 }, (_, index) => ({
  day: new Date(Date.UTC(2021, 0, 1 + index)).toISOString().slice(0, 10),
  shop: SHOPS[index % 10],
  price: ((index * 37) % 59) + (index % 10) * 4 + 0.5,
  paid: index % 3 === 0 ? 'cash' : 'card',
}))

/** The Charts section, driven by pointing and clicking. */
export class Charts {
  constructor(sluice) {
    this.sluice = sluice
  }

  static async ofSales(sluice) {
    const lines = [Object.keys(SALES[0]), ...SALES.map(Object.values)]
    await sluice.open(sluice.write('sales.csv', `${lines.join('\n')}\n`))
    await sluice.section('Charts').click()
    return new Charts(sluice)
  }

  get page() {
    return this.sluice.page
  }

  get builder() {
    return this.page.getByRole('region', { name: 'Chart', exact: true })
  }

  get titles() {
    return this.page.getByRole('article').evaluateAll((cards) => cards.map((card) => card.ariaLabel))
  }

  card(name) {
    return this.page.getByRole('article', { name, exact: true })
  }

  column(name) {
    return this.page
      .getByRole('complementary', { name: 'Columns to chart' })
      .getByRole('option', { name, exact: true })
  }

  kind(name) {
    return this.page.getByRole('radio', { name, exact: true })
  }

  setting(name) {
    return this.page.getByRole('group', { name: 'Chart settings' }).getByLabel(name, { exact: true })
  }

  async setColumn(setting, name) {
    await this.setting(setting).click()
    await this.page.getByRole('dialog').getByRole('option', { name, exact: true }).click()
    await expect(this.page.getByRole('dialog')).toBeHidden()
  }

  async type(setting, text) {
    await this.setting(setting).fill(text)
    await this.page.keyboard.press('Enter')
  }

  /** Pins a chart of each column, and shows the dashboard. */
  async pinEach(...names) {
    for (const name of names) {
      await this.column(name).click()
      await this.sluice.button('Pin').click()
      await this.sluice.button('Start over').click()
    }
    await this.show('Dashboard')
  }

  show(page) {
    return this.page.getByRole('radio', { name: new RegExp(`^${page}`) }).check()
  }

  async drawn(chart) {
    await chart.scrollIntoViewIfNeeded()
    await expect(chart.locator('[aria-busy=false]').getByRole('figure').locator('text').first()).toBeVisible()
    return chart.getByRole('figure')
  }

  /** How many rows a chart says that it draws. */
  expectRows(chart, rows) {
    return expect(chart.getByRole('figure')).toHaveAccessibleDescription(new RegExp(`, of ${rows} rows\\.`))
  }

  /** Between two shares of the chart's width. */
  async drag(chart, from, to) {
    const { x, y, width, height } = await (await this.drawn(chart)).boundingBox()
    await this.page.mouse.move(x + from * width, y + height / 2)
    await this.page.mouse.down()
    await this.page.mouse.move(x + to * width, y + height / 2, { steps: 4 })
    await this.page.mouse.up()
  }

  async act(chart, item) {
    await chart.getByRole('button', { name: /^(More|Export the chart)$/ }).click()
    await this.page.getByRole('menuitem', { name: item }).click()
    await expect(this.page.getByRole('menu')).toBeHidden()
  }

  /** Gives the file's path. */
  async export(chart, extension, name = `${crypto.randomUUID()}.${extension}`) {
    await this.drawn(chart)
    const path = await this.sluice.saveAs(name)
    await this.act(chart, `as ${extension.toUpperCase()}`)
    await expect(this.page.getByText(`Wrote ${name}`)).toBeVisible()
    return path
  }

  /** The figures behind a chart, with their names first. */
  async table(chart) {
    return parse(readFileSync(await this.export(chart, 'csv')), { bom: true })
  }
}
