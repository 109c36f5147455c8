import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, type WebContents } from 'electron'
import { ICON } from './icon.ts'
import { PAGE_ROOT } from './page-scheme.ts'
import { preferences } from './preferences.ts'

/** Any file opens the storage of all files, and a picture runs nothing. */
export const EARLIER_ORIGIN_URL: string = pathToFileURL(ICON).href

/** Earlier releases showed the page from `file:`. Its tabs, unsaved SQL and settings are brought over, once. */
export async function takeOverEarlierStorage(page: WebContents): Promise<void> {
  const mark = join(app.getPath('userData'), 'own-origin')
  if (existsSync(mark)) return
  const { bounds, recent } = preferences()
  if (bounds || recent.length > 0) {
    await page.loadURL(EARLIER_ORIGIN_URL)
    const entries: unknown = await page.executeJavaScript('Object.entries(localStorage)')
    await page.loadURL(PAGE_ROOT)
    await page.executeJavaScript(
      `for (const [key, value] of ${JSON.stringify(entries)}) localStorage[key] ??= value`,
    )
  }
  writeFileSync(mark, '')
}
