import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { ordersCsv, writeEndlessGzip } from './files.ts'
import { makeSmall } from './look.ts'
import { expect, ROOT, test } from './sluice.ts'

const isEnabled = (sluice, id) =>
  sluice.app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).enabled, id)

async function fromPalette(sluice, words) {
  await sluice.menu('show-palette')
  await expect(sluice.page.getByRole('dialog').getByRole('searchbox')).toBeFocused()
  await sluice.page.keyboard.type(words)
  await sluice.page.keyboard.press('Enter')
}

async function startEndlessRead(sluice) {
  await sluice.drop(writeEndlessGzip(join(sluice.folder, 'endless.csv.gz')))
  await expect(sluice.page.getByRole('list', { name: 'Jobs' })).toContainText(/ left/)
}

test('the palette and the menus offer what applies, and the palette reaches it by name', async ({
  sluice,
}) => {
  const page = await sluice.start()
  await sluice.button('Find anything').click()
  await expect(page.getByRole('option', { name: 'Convert Many…' })).toBeVisible()
  await expect(page.getByRole('option', { name: 'Convert…' })).toHaveCount(0)
  expect(await isEnabled(sluice, 'convert')).toBe(false)
  await page.getByRole('dialog').getByRole('searchbox').fill('typed in vain')
  await page.keyboard.press('Escape')
  await expect(sluice.button('Find anything')).toBeFocused()

  await sluice.drop(sluice.write('orders.csv', ordersCsv()))
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
  await expect.poll(() => isEnabled(sluice, 'convert')).toBe(true)
  expect(await isEnabled(sluice, 'show-report')).toBe(false)

  await fromPalette(sluice, 'search')
  await expect(page.getByRole('searchbox', { name: 'Search all columns' })).toBeFocused()
  await fromPalette(sluice, 'city')
  await expect(page.getByRole('article', { name: 'Profile of city' })).toBeVisible()
  await fromPalette(sluice, 'dark')
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(23, 25, 29)')
  await fromPalette(sluice, 'close tab')
  await expect(page.getByText('Drop a file or a folder')).toBeVisible()
  await fromPalette(sluice, 'orders')
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
  await fromPalette(sluice, 'parquet')
  await expect(sluice.button('Save as…')).toBeVisible()
})

test('a dialog is not covered by an old failure, nor by a shortcut of the pane behind it', async ({
  sluice,
}) => {
  const numbers = Array.from({ length: 30 }, (_, index) => index)
  const page = await sluice.open(
    sluice.write('wide.csv', `${numbers.map((number) => `c${number}`)}\n${numbers}\n`),
  )
  await makeSmall(sluice)
  await sluice.drop(sluice.write('cut.csv.bz2', 'BZh91AY&SY'))
  await expect(sluice.button('Dismiss')).toBeVisible()
  await sluice.menu('convert')
  await sluice.button('Save as…').click({ trial: true })
  const choices = page.locator('.convert-choices > :first-child')
  expect(await choices.evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0)

  await sluice.menu('add-step')
  await sluice.button('Cancel').click()
  await expect(sluice.button('Steps')).toHaveAttribute('aria-pressed', 'false')
})

test('the manual opens on the screen in hand, is searched, and shows every page', async ({ sluice }) => {
  const page = await sluice.open(sluice.write('orders.csv', ordersCsv()))
  await sluice.section('Schema').click()
  await sluice.menu('show-help')
  await expect(page.getByRole('heading', { name: 'Schema', exact: true })).toBeInViewport()
  await page.getByRole('link', { name: 'Inspecting' }).first().click()
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Inspecting')
  await sluice.button('Back').click()
  await expect(page.getByRole('heading', { name: 'Schema', exact: true })).toBeInViewport()

  const search = page.getByRole('searchbox', { name: 'Search the manual' })
  await search.fill('gaps duplicate calendar')
  await expect(page.getByRole('navigation', { name: 'Passages found' })).toContainText('The window › Catalog')
  await search.fill('electron runtime')
  await search.press('Enter')
  await expect(page.getByRole('heading', { name: 'The Electron runtime' })).toBeInViewport()
  await search.fill('')

  const pages = await page.getByRole('navigation', { name: 'Contents' }).getByRole('button').all()
  const files = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'))
  expect(pages).toHaveLength(files.length - 1)
  for (const entry of pages) {
    await entry.click()
    const article = page.getByRole('article')
    expect(await article.locator('p, td, li').allInnerTexts()).not.toContainEqual(
      expect.stringMatching(/\]\(|\*\*\w+\*\*/),
    )
    for (const picture of await article.getByRole('img').all())
      await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0)
  }
})

test('the taskbar follows a job, and closing the window asks first', async ({ sluice }) => {
  await sluice.start()
  await sluice.app.evaluate(({ BrowserWindow, dialog }) => {
    const [window] = BrowserWindow.getAllWindows()
    const set = window.setProgressBar.bind(window)
    window.setProgressBar = (fraction) => set((globalThis.fraction = fraction))
    globalThis.asked = []
    dialog.showMessageBox = async (_window, { message, detail, buttons }) => ({
      response: buttons.indexOf(
        globalThis.asked.push(`${message} ${detail}`) > 1 ? 'Stop and Quit' : 'Keep Working',
      ),
    })
  })
  const fraction = () => sluice.app.evaluate(() => globalThis.fraction)
  await startEndlessRead(sluice)
  await expect.poll(fraction).toBeGreaterThanOrEqual(0)
  await sluice.menu('quit')
  expect(await sluice.app.evaluate(() => globalThis.asked)).toEqual([
    expect.stringMatching(/^Quit and stop 1 job\? endless.csv/),
  ])
  expect(await sluice.processes('job')).toHaveLength(1)
  await sluice.button('Cancel').click()
  await expect.poll(fraction).toBe(-1)

  await startEndlessRead(sluice)
  const closed = sluice.app.waitForEvent('close')
  await sluice.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  await closed
  expect(readdirSync(join(sluice.home, 'work'))).toEqual([])
})

test('the end of a long job is announced where the user is, and that of a short one is not', async ({
  sluice,
}) => {
  const page = await sluice.start()
  const setFocused = (isFocused) =>
    sluice.app.evaluate(({ BrowserWindow, Notification }, isFocused) => {
      BrowserWindow.getAllWindows()[0].isFocused = () => isFocused
      globalThis.notices ??= []
      Notification.prototype.show = function () {
        globalThis.notices.push(`${this.title}: ${this.body}`)
      }
    }, isFocused)
  const notices = () => sluice.app.evaluate(() => globalThis.notices)

  await setFocused(false)
  await page.clock.setFixedTime(0)
  await sluice.drop(sluice.write('orders.csv', ordersCsv()))
  await expect(sluice.rowsShown).toHaveText('1,000 rows')
  await startEndlessRead(sluice)
  await page.clock.setFixedTime(45_000)
  process.kill((await sluice.processes('job'))[0], 'SIGKILL')
  await expect.poll(notices).toEqual(['endless.csv.gz failed: After 45 s'])

  await setFocused(true)
  // Every look at the clock finds that a minute has passed.
  await page.evaluate(() => {
    let now = 0
    Date.now = () => (now += 60_000)
  })
  await sluice.drop(sluice.write('more.csv', ordersCsv()))
  await expect(page.getByRole('status').filter({ hasText: 'more.csv is done, after' })).toBeVisible()
  expect(await notices()).toHaveLength(1)
})
