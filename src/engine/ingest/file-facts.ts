import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ColumnType } from '../../contract/columns.ts'
import type { StoredTable } from './table.ts'

const FILE_FACTS = 'files.json'

/** A file's columns in its own order, each with the type that this file alone would give it. */
export type FileSchema = { sourceName: string; type: ColumnType }[]

/** What each file gave to a table. Its rows follow those of the file before. */
export interface FileFacts {
  /** Each is listed once, as most files share one. An empty file's has no columns. */
  schemas: FileSchema[]
  files: {
    name: string
    date: string | null
    schema: number
    kept: number
    setAside: number
    padded: number
  }[]
}

export function writeFileFacts(folder: string, facts: FileFacts): Promise<void> {
  return writeFile(join(folder, FILE_FACTS), JSON.stringify(facts))
}

/** A table that has none stored counts as one file, called `name`. */
export async function readFileFacts(table: StoredTable, name: string): Promise<FileFacts> {
  const path = join(table.folder, FILE_FACTS)
  if (existsSync(path)) return JSON.parse(await readFile(path, 'utf8'))
  const { kept, setAside } = table.rows
  return {
    schemas: [table.columns.map(({ sourceName, type }) => ({ sourceName, type }))],
    files: [{ name, date: null, schema: 0, kept, setAside, padded: 0 }],
  }
}
