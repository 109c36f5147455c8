import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { findElectron, SANDBOX_FLAGS } from '../../scripts/electron.ts'
import { SluiceError } from '../contract/errors.ts'
import { LINUX_WINDOW } from '../contract/product.ts'

/** Two folders up from both `src/cli` and `out/main`. */
const APP = resolve(import.meta.dirname, '../..')

/** A package has its window's program two folders further up. A checkout or an npm install runs on Electron. */
function windowCommand(): string[] {
  const programs: Partial<Record<NodeJS.Platform, string>> = { win32: 'Sluice.exe', darwin: 'MacOS/Sluice' }
  const packaged = resolve(APP, '../..', programs[process.platform] ?? LINUX_WINDOW)
  const isPackage = /[\\/]resources[\\/]app$/i.test(APP) && existsSync(packaged)
  return isPackage ? [packaged] : [findElectron(), APP]
}

/** Starts the built app with `paths` opened, and resolves when it quits. Chromium's flags go through. */
export async function launchWindow(paths: string[]): Promise<void> {
  // Editors built on Electron set this in their terminals, and it would start plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  // npm runs scripts in the project's folder, but relative paths mean the one it was called from.
  const cwd = process.env.npm_lifecycle_event === 'start' ? process.env.INIT_CWD : undefined
  const [program, ...words] = windowCommand()
  const app = spawn(program, [...words, ...SANDBOX_FLAGS, ...paths], { stdio: 'inherit', env, cwd })
  const quit = (): boolean => app.kill()
  process.on('SIGINT', quit).on('SIGTERM', quit)
  const [status, signal] = await once(app, 'exit')
  process.off('SIGINT', quit).off('SIGTERM', quit)
  if (status !== 0 && !app.killed) {
    throw new SluiceError('crashed', `The window ended with ${signal ?? `status ${status}`}.`, {
      advice:
        "On Linux it needs a display, Chromium's libraries (GTK 3, NSS, ALSA and GBM), and either user namespaces or a chrome-sandbox that root owns with mode 4755.",
    })
  }
}
