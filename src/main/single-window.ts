import { accessSync, constants, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app } from 'electron'
import { workspaceHome } from '../engine/workspace/home.ts'

/** One window serves a workspace. If this one has its window already, that is handed `paths`, and the answer is no. */
export function claimWorkspace(paths: string[]): boolean {
  const folder = join(workspaceHome(), 'window')
  try {
    // This may be what makes the workspace, which is its user's alone.
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    accessSync(folder, constants.W_OK)
  } catch {
    // Electron would take this for a lock that is held. The window is needed to say what is wrong.
    return true
  }
  // Electron locks whichever folder holds the preferences at this moment.
  const preferences = app.getPath('userData')
  app.setPath('userData', folder)
  const claimed = app.requestSingleInstanceLock({ paths })
  app.setPath('userData', preferences)
  return claimed
}
