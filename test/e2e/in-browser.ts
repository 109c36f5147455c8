import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { _electron } from '@playwright/test'
import { findElectron, SANDBOX_FLAGS } from '../../scripts/electron.ts'

/** Opens an exported page in a browser that has nothing of Sluice. `look` gets the page and the addresses it asks for. */
export async function inBrowser(sluice, path, look) {
  const browser = await _electron.launch({
    executablePath: findElectron(),
    args: [
      join(import.meta.dirname, 'plain-browser.js'),
      `--user-data-dir=${join(sluice.folder, 'browser')}`,
      ...SANDBOX_FLAGS,
    ],
  })
  try {
    const page = await browser.firstWindow()
    const requests = []
    page.on('request', (request) => requests.push(request.url()))
    sluice.collectErrors(page)
    await page.goto(pathToFileURL(path).href)
    await look(page, requests)
  } finally {
    await browser.close()
  }
}
