import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ColumnType } from '../../contract/columns.ts'
import type { Notice } from '../../contract/dataset.ts'
import { counted, formatCount } from '../text/words.ts'
import type { FinalColumn } from './findings.ts'
import type { FileRecord, InputFile, Lot } from './lot.ts'
import type { StoredTable } from './table.ts'

export const FILE_FACTS = 'files.json'
const MAX_NAMED = 10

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

/** Lists each schema once. */
export function listSchemas(
  files: (Omit<FileFacts['files'][0], 'schema'> & { schema: FileSchema })[],
): FileFacts {
  const places = new Map<string, number>()
  const schemas: FileSchema[] = []
  function placeOf(schema: FileSchema): number {
    const key = JSON.stringify(schema)
    if (!places.has(key)) places.set(key, schemas.push(schema) - 1)
    return places.get(key)!
  }
  return { schemas, files: files.map((file) => ({ ...file, schema: placeOf(file.schema) })) }
}

export function factsOf(files: InputFile[], lots: Lot[], columns: FinalColumn[]): FileFacts {
  const byKey = new Map(columns.map((column) => [column.key, column]))
  function schemaOf({ kinds, reading }: FileRecord): FileSchema {
    const format = reading?.layout.format
    // Other columns come in the order in which the records happen to show them.
    const keys = format === 'delimited' ? kinds.keys() : byKey.keys()
    // In JSON, a key that is always null says no more than one that is absent.
    const isThere = (key: string): boolean =>
      kinds.has(key) && (format !== 'json' || kinds.get(key) !== 'empty')
    return [...keys].flatMap((key) => {
      const { column, leaves, whyJson } = byKey.get(key) ?? {}
      const isShaped = leaves ? leaves.some((leaf) => isThere(leaf.key)) : whyJson && reading
      const kind = isShaped ? column!.type.kind : isThere(key) && kinds.get(key)
      return column && kind
        ? { sourceName: column.sourceName, type: { kind, listDepth: column.type.listDepth } }
        : []
    })
  }
  return listSchemas(
    lots
      .flatMap((lot) => lot.files)
      .map((record, place) => {
        const { name, kept, setAside, padded } = record
        return { name, date: files[place].date, schema: schemaOf(record), kept, setAside, padded }
      }),
  )
}

/** Tells of the columns that only some of the files have. */
export function unevenColumnsNotices({ schemas, files }: FileFacts): Notice[] {
  const bySchema = Map.groupBy(
    files.filter(({ schema }) => schemas[schema].length > 0),
    ({ schema }) => schema,
  )
  const counts = new Map<string, number>()
  for (const [schema, { length }] of bySchema)
    for (const { sourceName } of schemas[schema])
      counts.set(sourceName, (counts.get(sourceName) ?? 0) + length)
  const total = bySchema.values().reduce((sum, { length }) => sum + length, 0)
  const uneven = [...counts].filter(([, count]) => count < total)
  if (uneven.length === 0) return []
  const examples = uneven
    .slice(0, MAX_NAMED)
    .map(([name, count]) => `${name}: in ${formatCount(count)} of ${counted(total, 'file')}`)
  return [
    {
      level: 'info',
      message: `Some files lack ${counted(uneven.length, 'column')} of the table, so their rows have missing values there.`,
      examples,
    },
  ]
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
