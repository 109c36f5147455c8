import { Menu, type MenuItemConstructorOptions as Item } from 'electron'
import type { Command, Theme } from '../contract/desktop.ts'
import { preferences } from './preferences.ts'

export interface MenuActions {
  run(command: Command): void
  open(paths: string[]): void
  clearRecent(): void
  setTheme(theme: Theme): void
}

const IS_MAC = process.platform === 'darwin'
const LINE: Item = { type: 'separator' }
const THEMES: [Theme, string][] = [
  ['system', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
]

/** Builds the menu bar from the current preferences. */
export function showMenu(actions: MenuActions): void {
  const { recent, theme } = preferences()
  const item = (command: Command, label: string, accelerator?: string): Item => ({
    id: command,
    label,
    accelerator,
    click: () => actions.run(command),
  })

  const recentItems: Item[] = [
    // A single ampersand would mark a mnemonic.
    ...recent.map((path) => ({ label: path.replaceAll('&', '&&'), click: () => actions.open([path]) })),
    LINE,
    { label: 'Clear Recent', enabled: recent.length > 0, click: actions.clearRecent },
  ]
  const file: Item[] = [
    item('open-files', 'Open…', 'CmdOrCtrl+O'),
    item('open-folder', 'Open Folder…', 'CmdOrCtrl+Shift+O'),
    item('add-store', 'Add Store…'),
    { id: 'recent', label: 'Open Recent', submenu: recentItems },
    LINE,
    item('convert', 'Convert…', 'CmdOrCtrl+E'),
    item('convert-many', 'Convert Many…', 'CmdOrCtrl+Shift+M'),
    item('compare-formats', 'Compare Formats…'),
    item('export-checks', 'Export Profile and Checks…'),
    item('export-website', 'Export Report as Website…', 'CmdOrCtrl+Shift+E'),
    item('export-dashboard', 'Export Dashboard…'),
    LINE,
    item('open-recipe', 'Open Recipe…'),
    item('save-recipe', 'Save as Recipe…', 'CmdOrCtrl+S'),
    LINE,
    item('show-workspace', 'Workspace…'),
    LINE,
    item('close-tab', 'Close Tab', 'CmdOrCtrl+W'),
    ...(IS_MAC ? [] : [{ role: 'quit', accelerator: 'Ctrl+Q' } as const]),
  ]
  const edit: Item[] = [
    item('undo', 'Undo', 'CmdOrCtrl+Z'),
    item('redo', 'Redo', 'CmdOrCtrl+Shift+Z'),
    LINE,
    { role: 'cut' },
    { role: 'copy' },
    { role: 'paste' },
    { role: 'selectAll' },
    LINE,
    item('search', 'Search Rows', 'CmdOrCtrl+F'),
    item('add-filter', 'Add Filter…', 'CmdOrCtrl+Shift+F'),
    item('add-step', 'Add Step…', 'CmdOrCtrl+K'),
    item('go-to-row', 'Go to Row…', 'CmdOrCtrl+G'),
  ]
  const view: Item[] = [
    item('show-data', 'Data', 'CmdOrCtrl+1'),
    item('show-schema', 'Schema', 'CmdOrCtrl+2'),
    item('show-profile', 'Profile', 'CmdOrCtrl+3'),
    item('show-checks', 'Checks', 'CmdOrCtrl+4'),
    item('show-report', 'Report', 'CmdOrCtrl+5'),
    item('show-charts', 'Charts', 'CmdOrCtrl+6'),
    item('show-model', 'Model', 'CmdOrCtrl+7'),
    item('show-inspect', 'Inspect', 'CmdOrCtrl+I'),
    item('show-sql', 'SQL', 'CmdOrCtrl+L'),
    item('show-feeds', 'Feeds', 'CmdOrCtrl+Shift+L'),
    item('compare-sites', 'Compare Sites'),
    LINE,
    item('next-tab', 'Next Tab', 'Ctrl+Tab'),
    item('previous-tab', 'Previous Tab', 'Ctrl+Shift+Tab'),
    LINE,
    item('toggle-sidebar', 'Show or Hide Sidebar', 'CmdOrCtrl+B'),
    item('toggle-steps', 'Show or Hide Steps', 'CmdOrCtrl+J'),
    item('toggle-formatting', 'Formatted or Plain Values', 'CmdOrCtrl+Shift+P'),
    {
      label: 'Theme',
      submenu: THEMES.map(([value, label]) => ({
        id: `theme-${value}`,
        label,
        type: 'radio',
        checked: value === theme,
        click: () => actions.setTheme(value),
      })),
    },
    LINE,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
  ]

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(IS_MAC ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: file },
      { label: '&Edit', submenu: edit },
      { label: '&View', submenu: view },
      ...(IS_MAC ? [{ role: 'windowMenu' } as const] : []),
      {
        role: 'help',
        submenu: [item('show-shortcuts', 'Keyboard Shortcuts', 'CmdOrCtrl+/'), { role: 'about' }],
      },
    ]),
  )
}
