import { resolve } from 'node:path'
import { app } from 'electron'
import { APP_ID } from '../contract/product.ts'
import { pathArguments } from './arguments.ts'
import { startDesktop } from './desktop.ts'
import { confinePagesTo, disableBackgroundNetworking } from './lockdown.ts'
import { claimWorkspace } from './single-window.ts'
import { RENDERER_FOLDER } from './window.ts'

if (process.env.SLUICE_HOME) app.setPath('userData', resolve(process.env.SLUICE_HOME, 'window'))
const paths = pathArguments(process.argv, process.cwd(), !process.defaultApp)

if (claimWorkspace(paths)) {
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID)
  disableBackgroundNetworking()
  const desktop = app.whenReady().then(() => {
    confinePagesTo(RENDERER_FOLDER)
    return startDesktop()
  })
  const open = async (more: string[]): Promise<void> => (await desktop).open(more)

  void open(paths)
  app.on('second-instance', (_event, _argv, _cwd, data) => void open((data as { paths: string[] }).paths))
  app.on('open-file', (event, path) => {
    event.preventDefault()
    void open([path])
  })
  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    // A start from now on gets a window of its own, as this one could no longer show its paths.
    app.releaseSingleInstanceLock()
    // Running jobs are cancelled, and their files cleared, first.
    event.preventDefault()
    void desktop.then(({ close }) => close()).finally(() => setImmediate(() => app.quit()))
  })
} else {
  app.quit()
}
