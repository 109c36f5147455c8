export type Theme = 'system' | 'light' | 'dark'

/** What the native menus ask of the window. */
export type Command =
  | 'open-files'
  | 'open-folder'
  | 'add-store'
  | 'convert'
  | 'convert-many'
  | 'compare-formats'
  | 'close-tab'
  | 'next-tab'
  | 'previous-tab'
  | 'show-data'
  | 'show-schema'
  | 'show-profile'
  | 'show-checks'
  | 'show-charts'
  | 'show-model'
  | 'show-report'
  | 'show-sql'
  | 'show-feeds'
  | 'toggle-steps'
  | 'add-step'
  | 'undo'
  | 'redo'
  | 'save-recipe'
  | 'open-recipe'
  | 'export-dashboard'
  | 'show-inspect'
  | 'compare-sites'
  | 'export-website'
  | 'export-checks'
  | 'search'
  | 'add-filter'
  | 'go-to-row'
  | 'toggle-sidebar'
  | 'toggle-formatting'
  | 'show-workspace'
  | 'show-shortcuts'

export interface SaveTarget {
  path: string
  /** The system's dialog has asked about replacing this file, and the user agreed. */
  replace: boolean
}

export interface TextFile {
  name: string
  text: string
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
