import { expect } from './sluice.ts'

/** The panel of steps, driven by pointing and clicking. `within` is the panel, or a dialog with steps of its own. */
export class Steps {
  constructor(sluice, within = (page) => page.getByRole('complementary', { name: 'Steps' })) {
    this.sluice = sluice
    this.within = within
  }

  get page() {
    return this.sluice.page
  }

  get panel() {
    return this.within(this.page)
  }

  get bar() {
    return this.page.getByRole('status', { name: 'Steps shown' })
  }

  get all() {
    return this.panel.getByRole('listitem', { name: /^Step \d+$/ })
  }

  /** Counts from 1. */
  step(number) {
    return this.panel.getByRole('listitem', { name: `Step ${number}`, exact: true })
  }

  head(number) {
    return this.step(number).getByRole('button').first()
  }

  /** The step whose form shows. */
  get open() {
    return this.all.filter({ has: this.page.locator('.step-form') })
  }

  async add(name) {
    // The button knows before the panel is loaded. A dialog hides it from roles.
    const toggle = this.page.locator('button[aria-label=Steps]')
    if ((await toggle.getAttribute('aria-pressed')) === 'false') await toggle.click()
    await this.panel.getByRole('button', { name: /^Add a (first )?step/ }).click()
    await this.pick('Search steps', name)
    await expect(this.open).toContainText(name)
  }

  async pick(search, name) {
    await this.page.getByRole('searchbox', { name: search }).fill(name)
    await this.page.getByRole('listbox', { name: search }).getByRole('option', { name, exact: true }).click()
  }

  field(label, within = this.open) {
    return within
      .getByRole('textbox', { name: label, exact: true })
      .or(within.getByRole('spinbutton', { name: label, exact: true }))
      .or(within.getByRole('combobox', { name: label, exact: true }))
  }

  /** A row of a list in the form, such as `Figure 2`. */
  part(name) {
    return this.open.getByRole('group', { name, exact: true })
  }

  async column(label, name, within = this.open) {
    await this.field(label, within).click()
    await this.pick('Search columns', name)
    await expect(this.page.getByRole('searchbox', { name: 'Search columns' })).toBeHidden()
  }

  async columns(label, ...names) {
    await this.field(label).click()
    for (const name of names) await this.pick('Search columns', name)
    await this.field(label).click()
  }

  select(label, option, within = this.open) {
    return this.field(label, within).selectOption({ label: option })
  }

  click(name, within = this.panel) {
    return this.sluice.button(name, within).click()
  }

  /** Waits for the grid to hold this table, whose first line has the names. Missing values are empty. */
  async expectGrid(...lines) {
    const read = () =>
      this.page
        .getByRole('grid')
        .last()
        .evaluate((grid) =>
          grid.ariaBusy === 'true' || grid.querySelector('.loading')
            ? []
            : [...grid.querySelectorAll('[role=row]')].map((row) =>
                [...row.querySelectorAll('[role=columnheader] strong, [role=gridcell]')]
                  .map((cell) => cell.textContent)
                  .join('|'),
              ),
        )
    await expect.poll(read).toEqual(lines)
  }
}
