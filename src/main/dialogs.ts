import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app, type BrowserWindow, dialog } from 'electron'
import type { SaveTarget } from '../contract/desktop.ts'
import { preferences, updatePreferences } from './preferences.ts'

export async function choosePaths(window: BrowserWindow, kind: 'files' | 'folder'): Promise<string[]> {
  const [last] = preferences().recent
  const { filePaths } = await dialog.showOpenDialog(window, {
    defaultPath: last && dirname(last),
    properties: kind === 'files' ? ['openFile', 'multiSelections'] : ['openDirectory'],
  })
  return filePaths
}

async function askWhereToSave(
  window: BrowserWindow,
  name: string,
  buttonLabel: string,
): Promise<string | null> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: join(preferences().saveFolder ?? app.getPath('documents'), name),
    buttonLabel,
    properties: ['createDirectory'],
  })
  if (canceled) return null
  updatePreferences({ saveFolder: dirname(filePath) })
  return filePath
}

export const chooseNewFolder = (window: BrowserWindow, name: string): Promise<string | null> =>
  askWhereToSave(window, name, 'Export')

export async function chooseSaveTarget(
  window: BrowserWindow,
  stem: string,
  extension: string,
  buttonLabel = 'Convert',
): Promise<SaveTarget | null> {
  const filePath = await askWhereToSave(window, stem + extension, buttonLabel)
  if (filePath === null) return null
  const path = filePath.toLowerCase().endsWith(extension) ? filePath : filePath + extension
  // Only the dialogs of macOS and Windows are sure to have asked, and only about the name as typed.
  return { path, replace: process.platform !== 'linux' && path === filePath && existsSync(path) }
}
