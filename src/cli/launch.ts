import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { findElectron, SANDBOX_FLAGS } from '../../scripts/electron.ts'
import { SluiceError } from '../contract/errors.ts'

/** Two folders up from both `src/cli` and `out/main`. */
const APP = resolve(import.meta.dirname, '../..')

/** Starts the built app with `paths` opened, and resolves when it quits. Chromium's flags go through. */
export async function launchWindow(paths: string[]): Promise<void> {
  // Editors built on Electron set this in their terminals, and it would start plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  // npm runs scripts in the project's folder, but relative paths mean the one it was called from.
  const cwd = process.env.npm_lifecycle_event === 'start' ? process.env.INIT_CWD : undefined
  const app = spawn(findElectron(), [APP, ...SANDBOX_FLAGS, ...paths], { stdio: 'inherit', env, cwd })
  const quit = (): boolean => app.kill()
  process.on('SIGINT', quit).on('SIGTERM', quit)
  const [status, signal] = await once(app, 'exit')
  process.off('SIGINT', quit).off('SIGTERM', quit)
  if (status !== 0 && !app.killed) {
    throw new SluiceError('crashed', `The window ended with ${signal ?? `status ${status}`}.`, {
      advice: "On Linux it needs a display and Chromium's libraries (GTK 3, NSS, ALSA and GBM).",
    })
  }
}
