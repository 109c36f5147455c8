import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect } from './sluice.ts'

/** Synthetic orders of one day in March 2024. */
export function ordersOf(day, count = 100) {
  const date = `2024-03-${String(day).padStart(2, '0')}`
  const rows = Array.from({ length: count }, (_, row) => `${date} 10:00:00,${day * 10_000 + row},${row}.5\n`)
  return `placed,customer,price\n${rows.join('')}`
}

export const ordersFile = (day) => `orders_202403${String(day).padStart(2, '0')}.csv`

/** A folder of feeds, and the steps that the catalog's tests share. */
export class Feeds {
  constructor(sluice) {
    this.sluice = sluice
    this.path = join(sluice.folder, 'feeds')
    mkdirSync(this.path)
  }

  write(name, text) {
    const path = join(this.path, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, name.endsWith('.gz') ? gzipSync(text) : text)
    return path
  }

  writeOrders(first, last) {
    for (let day = first; day <= last; day++) this.write(ordersFile(day), ordersOf(day))
    return this
  }

  /** Starts the app, and adds the folder from the File menu. */
  async add() {
    const page = await this.sluice.start()
    await expect(this.sluice.button('Add a store…')).toBeVisible()
    await this.sluice.choose(this.path)
    await this.sluice.menu('add-store')
    await expect(this.state).toContainText('Online')
    return page
  }

  /** Adds the folder, accepts the proposed rules and shows a category. */
  async show(category) {
    const page = await this.add()
    await page.getByRole('button', { name: /^Accept \d+ rule/ }).click()
    await this.entry(category).click()
    await expect(this.sluice.figure('Example file')).toBeVisible()
    return page
  }

  /** A store, category or dataset in the sidebar, by the start of its name. */
  entry(name) {
    const stores = this.sluice.page.getByRole('navigation', { name: 'Stores' })
    return stores.getByRole('button', { name: new RegExp(`^${name}`) })
  }

  get state() {
    return this.sluice.page.getByRole('status', { name: 'Store' })
  }

  get files() {
    return this.sluice.page.getByRole('group', { name: 'List of files' }).getByRole('listitem')
  }

  rule(place) {
    return this.sluice.page.getByRole('group', { name: `Rule ${place}` })
  }

  date(date) {
    return this.sluice.page.getByRole('gridcell', { name: `${date}:` })
  }

  /** The type that Schema or Columns shows for a column. */
  type(column) {
    return this.sluice.page.getByRole('group', { name: column, exact: true }).getByLabel('Type')
  }

  async rescan() {
    await this.entry('feeds').click()
    await this.sluice.button('Rescan').click()
  }
}
