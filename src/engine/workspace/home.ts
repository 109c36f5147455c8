import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** Where the platform keeps a program's large, local data. */
function dataFolder(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local')
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support')
  return process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share')
}

export function workspaceHome(): string {
  return resolve(process.env.SLUICE_HOME || join(dataFolder(), 'sluice'))
}
