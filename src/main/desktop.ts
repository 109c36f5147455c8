import { stat } from 'node:fs/promises'
import { normalize } from 'node:path'
import { app, nativeTheme, shell } from 'electron'
import { CHANNELS, type DesktopCalls, type DesktopEvents } from '../contract/desktop.ts'
import { bringForward, followActivity, notifyIfAway } from './activity.ts'
import { answerCalls } from './calls.ts'
import { chooseNewFolder, choosePaths, chooseSaveTarget } from './dialogs.ts'
import { type MenuActions, offerCommands, showMenu } from './menu.ts'
import { type Preferences, preferences, updatePreferences } from './preferences.ts'
import { superviseEngine } from './supervisor.ts'
import { websiteAssets } from './website-assets.ts'
import { createWindow } from './window.ts'

const MAX_RECENT = 12

export interface Desktop {
  /** Brings the window forward and opens the paths in it. */
  open(paths: string[]): void
  close(): Promise<void>
}

/** Starts the engine and the window, and joins them to each other and to the menus. */
export function startDesktop(): Desktop {
  const engine = superviseEngine({ stopped: (cause) => send('engineStopped', cause), restarted: sendPort })
  nativeTheme.themeSource = preferences().theme
  const window = createWindow()
  const page = window.webContents
  const showActivity = followActivity(window)
  const firstReady = Promise.withResolvers<void>()
  let listening = false

  function send<Name extends keyof DesktopEvents>(
    name: Name,
    ...args: Parameters<DesktopEvents[Name]>
  ): void {
    if (listening) page.send(CHANNELS.event, name, ...args)
  }

  function sendPort(): void {
    const port = listening && engine.connect()
    if (port) page.postMessage(CHANNELS.enginePort, null, [port])
  }

  function prefer(change: Partial<Preferences>): void {
    updatePreferences(change)
    nativeTheme.themeSource = preferences().theme
    showMenu(actions)
  }

  const actions: MenuActions = {
    run: (command) => send('command', command),
    open: (paths) => void firstReady.promise.then(() => send('openPaths', paths)),
    setTheme: (theme) => prefer({ theme }),
    quit: () => window.close(),
    clearRecent() {
      app.clearRecentDocuments()
      prefer({ recent: [] })
    },
  }

  const calls: DesktopCalls = {
    async ready() {
      listening = true
      sendPort()
      firstReady.resolve()
    },
    choosePaths: (kind) => choosePaths(window, kind),
    chooseSaveTarget: (...request) => chooseSaveTarget(window, ...request),
    chooseNewFolder: (name) => chooseNewFolder(window, name),
    websiteAssets,
    isFolder: async (path) => (await stat(path)).isDirectory(),
    showInFolder: async (path) => shell.showItemInFolder(normalize(path)),
    setTheme: async (theme) => actions.setTheme(theme),
    offerCommands: async (commands) => offerCommands(commands),
    showActivity: async (activity) => showActivity(activity),
    notifyIfAway: async (title, body) => notifyIfAway(window, title, body),
    async addRecent(path) {
      app.addRecentDocument(path)
      prefer({ recent: [...new Set([path, ...preferences().recent])].slice(0, MAX_RECENT) })
    },
  }
  answerCalls(page, calls)

  window.on('closed', () => (listening = false))
  page.on('render-process-gone', (_event, { reason }) => {
    // A page that never came up would only fail again.
    if (listening && reason !== 'clean-exit') page.reload()
    listening = false
  })
  showMenu(actions)

  return {
    open(paths) {
      if (window.isDestroyed()) return
      bringForward(window)
      actions.open(paths)
    },
    close: engine.close,
  }
}
