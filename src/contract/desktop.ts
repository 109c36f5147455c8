import type { Command } from './commands.ts'

export const THEMES = { system: 'System', light: 'Light', dark: 'Dark' } as const
export type Theme = keyof typeof THEMES

export interface SaveTarget {
  path: string
  /** The system's dialog has asked about replacing this file, and the user agreed. */
  replace: boolean
}

export interface TextFile {
  name: string
  text: string
}

/** The work that quitting would stop. */
export interface Activity {
  titles: string[]
  /** The edits that it would lose, such as `the feed Orders`. */
  unsaved: string[]
  /** From 0 to 1. Null if none of it has an end in sight. */
  fraction: number | null
}

/** What the window asks of the main process. */
export interface DesktopCalls {
  /** Asks for a port to the engine, and for the paths that wait to be opened. */
  ready(): Promise<void>
  choosePaths(kind: 'files' | 'folder'): Promise<string[]>
  /** The path always ends in `extension`. Null if the user cancels. The button reads Convert unless it is given a label. */
  chooseSaveTarget(stem: string, extension: string, buttonLabel?: string): Promise<SaveTarget | null>
  /** The path for a folder that is yet to be made. Null if the user cancels. */
  chooseNewFolder(name: string): Promise<string | null>
  /** The script and the styles that the pages of an exported report load. */
  websiteAssets(): Promise<TextFile[]>
  isFolder(path: string): Promise<boolean>
  showInFolder(path: string): Promise<void>
  addRecent(path: string): Promise<void>
  setTheme(theme: Theme): Promise<void>
  /** The menus grey out all others. */
  offerCommands(commands: Command[]): Promise<void>
  showActivity(activity: Activity): Promise<void>
  /** Shows the system's notification, unless the user is at the window, and tells whether it did. Some systems take `body` for markup. */
  notifyIfAway(title: string, body: string): Promise<boolean>
}

/** What the main process tells the window unasked. */
export interface DesktopEvents {
  command(command: Command): void
  openPaths(paths: string[]): void
  /** A new port follows once the engine has started again. */
  engineStopped(cause: string): void
}

/** The preload script's `window.desktop`. */
export interface DesktopBridge {
  call<Name extends keyof DesktopCalls>(
    name: Name,
    ...args: Parameters<DesktopCalls[Name]>
  ): ReturnType<DesktopCalls[Name]>
  on<Name extends keyof DesktopEvents>(name: Name, listener: DesktopEvents[Name]): void
  /** Takes a dropped `File`. Empty if that is not on disk. */
  pathOf(file: object): string
}

/** IPC channels. The engine's port also reaches the page as a window message of that name. */
export const CHANNELS = { call: 'sluice:call', event: 'sluice:event', enginePort: 'sluice:engine-port' }
