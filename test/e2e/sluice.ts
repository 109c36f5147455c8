import { execFile } from 'node:child_process'
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { _electron, test as base, expect } from '@playwright/test'
import { COMMAND, ROOT, UNPACKED, WINDOW } from './build.ts'

/** The built app on a workspace of its own, driven as a user would. */
export class Sluice {
  folder = mkdtempSync(join(tmpdir(), 'sluice-e2e-'))
  home = join(this.folder, 'home')
  /** Uncaught errors and policy violations in the page. */
  errors = []
  /** The program and the first arguments that `start` runs. */
  window = WINDOW
  app
  page

  constructor() {
    // The package may run as another user than the tests.
    if (UNPACKED) chmodSync(this.folder, 0o777)
  }

  async start(...args) {
    this.app = await _electron.launch({
      executablePath: this.window[0],
      args: [...this.window.slice(1), ...args],
      chromiumSandbox: true,
      cwd: this.folder,
      env: { ...process.env, SLUICE_HOME: this.home, TZ: 'Pacific/Auckland' },
      colorScheme: null,
    })
    this.page = await this.app.firstWindow()
    this.collectErrors(this.page)
    await expect(this.page.getByRole('main')).toBeVisible()
    return this.page
  }

  collectErrors(page) {
    page.on('pageerror', (error) => this.errors.push(error.stack))
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()))
  }

  async quit() {
    await this.app?.close()
    this.app = undefined
  }

  /** Runs the command line in this test's folder and workspace, and rejects unless it succeeds. */
  command(args, { env = {}, cwd = this.folder } = {}) {
    const options = { cwd, env: { ...process.env, SLUICE_HOME: this.home, ...env } }
    return promisify(execFile)(COMMAND[0], [...COMMAND.slice(1), ...args], options)
  }

  write(name, text) {
    const path = join(this.folder, name)
    writeFileSync(path, text)
    return path
  }

  /** Drags files in from outside the window, through Chromium's own input handling. */
  async drop(...files) {
    const devtools = await this.page.context().newCDPSession(this.page)
    const data = { items: [], files, dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await devtools.send('Input.dispatchDragEvent', { type, x: 120, y: 300, data })
    }
    await devtools.detach()
  }

  /** Starts the app, drops a file and waits for its table. */
  async open(path) {
    await this.start()
    await this.drop(path)
    await expect(this.section('Data')).toBeVisible()
    return this.page
  }

  /** Picks from the native menu, which the page's keyboard does not reach. */
  menu(id) {
    return this.app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id)
  }

  /** Answers the native save dialog, which cannot be driven. */
  saveAs(name) {
    const filePath = join(this.folder, name)
    const answer = ({ dialog }, filePath) =>
      void (dialog.showSaveDialog = async () => ({ canceled: false, filePath }))
    return this.app.evaluate(answer, filePath).then(() => filePath)
  }

  /** Answers the native dialog that picks files or a folder. */
  choose(...filePaths) {
    const answer = ({ dialog }, filePaths) => void (dialog.showOpenDialog = async () => ({ filePaths }))
    return this.app.evaluate(answer, filePaths)
  }

  clipboard() {
    return this.app.evaluate(({ clipboard }) => clipboard.readText())
  }

  /** The ids of this app's `query` or `job` processes. */
  processes(kind) {
    const find = ({ app }, name) =>
      app.getAppMetrics().flatMap((metric) => (metric.name === name ? metric.pid : []))
    return this.app.evaluate(find, `Sluice ${kind}`)
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true })
  }

  section(name) {
    return this.page.getByRole('tab', { name })
  }

  /** Rows and columns count from 1. */
  cell(row, column) {
    return this.page.locator(`[aria-rowindex="${row + 1}"] [aria-colindex="${column + 1}"]`)
  }

  figure(name) {
    return this.page.locator(`dd[aria-label="${name}"]`)
  }

  table(name) {
    return this.page.getByRole('table', { name })
  }

  chart(name) {
    return this.page.getByRole('figure', { name, exact: true })
  }

  /** A chip of a filter. */
  chip(name) {
    return this.page.getByRole('group', { name, exact: true })
  }

  /** Stands in for the system's browser, and gives a way to ask what it was handed. */
  async watchBrowser() {
    await this.app.evaluate(({ shell }) => {
      globalThis.opened = []
      shell.openExternal = async (url) => void globalThis.opened.push(url)
    })
    return () => this.app.evaluate(() => globalThis.opened)
  }

  get rowsShown() {
    return this.page.getByRole('status', { name: 'Rows shown' })
  }

  async goTo(target) {
    await this.page.getByLabel('Go to row or column').fill(String(target))
    await this.page.keyboard.press('Enter')
  }

  async profile(column) {
    await this.section('Profile').click()
    await this.page.getByRole('searchbox', { name: 'Find a column' }).fill(column)
    await this.page.getByRole('option', { name: column, exact: true }).click()
    await expect(this.page.getByRole('article', { name: `Profile of ${column}` })).toBeVisible()
  }

  /** Converts with the Convert dialog's current choices, and gives the output's path. */
  async finishConversion(name) {
    const path = await this.saveAs(name)
    await this.button('Save as…').click()
    return path
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  sluice: async ({}, use) => {
    const sluice = new Sluice()
    await use(sluice)
    await sluice.quit()
    rmSync(sluice.folder, { recursive: true, force: true })
    expect(sluice.errors).toEqual([])
  },
})

export { expect, ROOT }
