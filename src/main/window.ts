import { join } from 'node:path'
import { BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron'
import { takeOverEarlierStorage } from './earlier-storage.ts'
import { ICON } from './icon.ts'
import { PAGE_URL } from './page-scheme.ts'
import { preferences, updatePreferences } from './preferences.ts'

export const RENDERER_FOLDER: string = join(import.meta.dirname, '../renderer')

/** The saved place may be on a display that is no longer connected. */
function isOnScreen(bounds: Rectangle): boolean {
  const { x, y, width, height } = screen.getDisplayMatching(bounds).workArea
  const centre = { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 }
  return centre.x > x && centre.x < x + width && centre.y > y && centre.y < y + height
}

export function createWindow(): BrowserWindow {
  const { bounds, maximized } = preferences()
  const { workAreaSize } = screen.getPrimaryDisplay()
  const window = new BrowserWindow({
    width: Math.min(1360, workAreaSize.width),
    height: Math.min(860, workAreaSize.height),
    ...(bounds && isOnScreen(bounds) ? bounds : {}),
    minWidth: 960,
    minHeight: 560,
    title: 'Sluice',
    icon: ICON,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17191d' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  })
  if (maximized) window.maximize()
  window.on('close', () =>
    updatePreferences({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }),
  )
  const page = window.webContents
  takeOverEarlierStorage(page)
    .catch(console.error)
    .then(() => page.loadURL(PAGE_URL))
    // Going back would lead to where the storage came from.
    .then(() => page.navigationHistory.clear())
    .catch(console.error)
  return window
}
