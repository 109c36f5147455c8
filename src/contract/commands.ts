export interface CommandFacts {
  /** As a menu has it. */
  label: string
  /** `Mod` is ⌘ on macOS, and Ctrl elsewhere. */
  keys?: string
  /** Other words by which the palette finds it. */
  also?: string
}

const TABLE = {
  'open-files': { label: 'Open…', keys: 'Mod+O', also: 'file read import' },
  'open-folder': { label: 'Open Folder…', keys: 'Mod+Shift+O' },
  'add-store': { label: 'Add Store…', also: 'catalog folder merge combine' },
  convert: { label: 'Convert…', keys: 'Mod+E', also: 'export save write parquet avro orc csv json excel' },
  'convert-many': { label: 'Convert Many…', keys: 'Mod+Shift+M', also: 'batch' },
  'compare-formats': { label: 'Compare Formats…', also: 'size codec compression' },
  'export-checks': { label: 'Export Profile and Checks…', also: 'html' },
  'export-website': { label: 'Export Report as Website…', keys: 'Mod+Shift+E', also: 'html' },
  'export-dashboard': { label: 'Export Dashboard…', also: 'charts html' },
  'open-recipe': { label: 'Open Recipe…', also: 'run replay' },
  'save-recipe': { label: 'Save as Recipe…', keys: 'Mod+S' },
  'show-workspace': { label: 'Workspace…', also: 'disk space free remove' },
  'show-clusters': { label: 'Clusters…', also: 'spark thrift run on emr dataproc' },
  'close-tab': { label: 'Close Tab', keys: 'Mod+W' },

  undo: { label: 'Undo', keys: 'Mod+Z' },
  redo: { label: 'Redo', keys: 'Mod+Shift+Z' },
  search: { label: 'Search', keys: 'Mod+F', also: 'find rows' },
  'add-filter': { label: 'Add Filter…', keys: 'Mod+Shift+F', also: 'where' },
  'add-step': {
    label: 'Add Step…',
    keys: 'Mod+K',
    also: 'clean join group sort compute transform merge combine append',
  },
  'go-to-row': { label: 'Go to Row…', keys: 'Mod+G', also: 'column jump' },

  'show-palette': { label: 'Command Palette…', keys: 'Mod+P' },
  'show-data': { label: 'Data', keys: 'Mod+1', also: 'grid rows table' },
  'show-profile': { label: 'Profile', keys: 'Mod+2', also: 'statistics histogram' },
  'show-charts': { label: 'Charts', keys: 'Mod+3', also: 'plot graph dashboard' },
  'show-model': { label: 'Model', keys: 'Mod+4', also: 'regression' },
  'show-schema': { label: 'Schema', keys: 'Mod+5', also: 'types rename delimiter encoding header' },
  'show-checks': { label: 'Checks', keys: 'Mod+6', also: 'quality duplicates drift' },
  'show-inspect': { label: 'Inspect', keys: 'Mod+7', also: 'metadata row groups ddl' },
  'show-report': { label: 'Report', keys: 'Mod+8' },
  'show-sql': { label: 'SQL', keys: 'Mod+L', also: 'query editor' },
  'show-feeds': { label: 'Feeds', keys: 'Mod+Shift+L', also: 'import database collect download deliver' },
  'compare-sites': { label: 'Compare Sites', also: 'stack exchange' },
  'next-tab': { label: 'Next Tab', keys: 'Ctrl+Tab' },
  'previous-tab': { label: 'Previous Tab', keys: 'Ctrl+Shift+Tab' },
  'toggle-sidebar': { label: 'Show or Hide Sidebar', keys: 'Mod+B' },
  'toggle-steps': { label: 'Show or Hide Steps', keys: 'Mod+J' },
  'toggle-formatting': { label: 'Formatted or Plain Values', keys: 'Mod+Shift+P' },

  'show-help': { label: 'Manual', keys: 'F1', also: 'help docs' },
  'show-shortcuts': { label: 'Keyboard Shortcuts', keys: 'Mod+/', also: 'help keys' },
} satisfies Record<string, CommandFacts>

export type Command = keyof typeof TABLE

/** What the window can be told to do. The menus, the palette and the sheet of shortcuts are all made from it. */
export const COMMANDS: Record<Command, CommandFacts> = TABLE
