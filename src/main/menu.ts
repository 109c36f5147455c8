import { Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { type Command, COMMANDS } from '../contract/commands.ts'
import { type Theme, THEMES } from '../contract/desktop.ts'
import { preferences } from './preferences.ts'

export interface MenuActions {
  run(command: Command): void
  open(paths: string[]): void
  clearRecent(): void
  quit(): void
  setTheme(theme: Theme): void
}

const IS_MAC = process.platform === 'darwin'
const LINE: Item = { type: 'separator' }
const EDITING: Command[] = ['undo', 'redo']

let offered = new Set<Command>()

/** A text field answers undo and redo wherever it is. */
const isEnabled = (command: Command): boolean => offered.has(command) || EDITING.includes(command)

export function offerCommands(commands: Command[]): void {
  offered = new Set(commands)
  const menu = Menu.getApplicationMenu()!
  for (const command of Object.keys(COMMANDS) as Command[])
    menu.getMenuItemById(command)!.enabled = isEnabled(command)
}

/** Builds the menu bar from the current preferences. */
export function showMenu(actions: MenuActions): void {
  const { recent, theme } = preferences()
  const item = (command: Command): Item => ({
    id: command,
    label: COMMANDS[command].label,
    accelerator: COMMANDS[command].keys?.replace('Mod', 'CmdOrCtrl'),
    enabled: isEnabled(command),
    click: () => actions.run(command),
  })

  const recentItems: Item[] = [
    // A single ampersand would mark a mnemonic.
    ...recent.map((path) => ({ label: path.replaceAll('&', '&&'), click: () => actions.open([path]) })),
    LINE,
    { label: 'Clear Recent', enabled: recent.length > 0, click: actions.clearRecent },
  ]
  const file: Item[] = [
    item('open-files'),
    item('open-folder'),
    item('add-store'),
    { id: 'recent', label: 'Open Recent', submenu: recentItems },
    LINE,
    item('convert'),
    item('convert-many'),
    item('compare-formats'),
    item('export-checks'),
    item('export-website'),
    item('export-dashboard'),
    LINE,
    item('open-recipe'),
    item('save-recipe'),
    LINE,
    item('show-workspace'),
    item('show-clusters'),
    LINE,
    item('close-tab'),
    ...(IS_MAC ? [] : [{ id: 'quit', label: 'Quit', accelerator: 'Ctrl+Q', click: actions.quit }]),
  ]
  const edit: Item[] = [
    item('undo'),
    item('redo'),
    LINE,
    { role: 'cut' },
    { role: 'copy' },
    { role: 'paste' },
    { role: 'selectAll' },
    LINE,
    item('search'),
    item('add-filter'),
    item('add-step'),
    item('go-to-row'),
  ]
  const view: Item[] = [
    item('show-palette'),
    LINE,
    item('show-data'),
    item('show-profile'),
    item('show-charts'),
    item('show-model'),
    item('show-schema'),
    item('show-checks'),
    item('show-inspect'),
    item('show-report'),
    item('show-sql'),
    item('show-feeds'),
    item('compare-sites'),
    LINE,
    item('next-tab'),
    item('previous-tab'),
    LINE,
    item('toggle-sidebar'),
    item('toggle-steps'),
    item('toggle-formatting'),
    {
      label: 'Theme',
      submenu: (Object.entries(THEMES) as [Theme, string][]).map(([value, label]) => ({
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
        submenu: [item('show-help'), item('show-shortcuts'), LINE, { role: 'about' }],
      },
    ]),
  )
}
