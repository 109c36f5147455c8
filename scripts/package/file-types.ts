export interface FileType {
  name: string
  extensions: string[]
  /** Given where Linux should offer Sluice. It has no rank for "only on request", so common types go without. */
  mime?: string
  /** The system's list of types may lack it. */
  rare?: boolean
}

/** What the system offers Sluice for, under "Open with". */
export const FILE_TYPES: FileType[] = [
  { name: 'Parquet table', extensions: ['parquet'], mime: 'application/vnd.apache.parquet', rare: true },
  { name: 'Avro table', extensions: ['avro'], mime: 'application/avro', rare: true },
  { name: 'ORC table', extensions: ['orc'], mime: 'application/x-apache-orc', rare: true },
  {
    name: 'Arrow table',
    extensions: ['arrow', 'feather'],
    mime: 'application/vnd.apache.arrow.file',
    rare: true,
  },
  { name: 'JSON Lines', extensions: ['jsonl', 'ndjson'], mime: 'application/jsonl', rare: true },
  { name: 'Comma-separated values', extensions: ['csv'], mime: 'text/csv' },
  { name: 'Tab-separated values', extensions: ['tsv'], mime: 'text/tab-separated-values' },
  { name: 'SequenceFile', extensions: ['seq'] },
  { name: 'JSON', extensions: ['json'] },
  { name: 'XML', extensions: ['xml'] },
  { name: 'Excel workbook', extensions: ['xlsx'] },
  { name: 'Packed data', extensions: ['gz', 'bz2', 'zst', 'xz', 'zip', 'tar', '7z'] },
]

export const MIME_TYPES: string[] = FILE_TYPES.flatMap(({ mime }) => mime ?? [])

/** For Linux's shared list of types. Text stays a kind of text, so that editors go on offering to open it. */
export function mimeDefinitions(): string {
  const types = FILE_TYPES.filter(({ rare }) => rare).flatMap(({ name, extensions, mime }) => [
    `  <mime-type type="${mime}">`,
    `    <comment>${name}</comment>`,
    ...(extensions.includes('jsonl') ? ['    <sub-class-of type="text/plain"/>'] : []),
    ...extensions.map((extension) => `    <glob pattern="*.${extension}"/>`),
    '  </mime-type>',
  ])
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">',
    ...types,
    '</mime-info>\n',
  ].join('\n')
}

/** For the Windows installer. electron-builder's own associations would make Sluice each type's default. */
export function nsisAssociations(): string {
  const classes = 'SHELL_CONTEXT "Software\\Classes'
  const program = '$INSTDIR\\${APP_EXECUTABLE_FILENAME}'
  const entries = FILE_TYPES.flatMap(({ name, extensions }) =>
    extensions.map((extension) => ({
      name,
      kind: `${classes}\\Sluice.${extension}`,
      offer: `${classes}\\.${extension}\\OpenWithProgids" "Sluice.${extension}"`,
    })),
  )
  const tellExplorer = 'System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, i 0, i 0)"'
  return [
    '!macro customInstall',
    ...entries.flatMap(({ name, kind, offer }) => [
      `WriteRegStr ${kind}" "" "${name}"`,
      `WriteRegStr ${kind}\\DefaultIcon" "" "${program},0"`,
      `WriteRegStr ${kind}\\shell\\open\\command" "" '"${program}" "%1"'`,
      `WriteRegNone ${offer}`,
    ]),
    tellExplorer,
    '!macroend',
    '!macro customUnInstall',
    ...entries.flatMap(({ kind, offer }) => [`DeleteRegValue ${offer}`, `DeleteRegKey ${kind}"`]),
    tellExplorer,
    '!macroend\n',
  ].join('\n')
}
