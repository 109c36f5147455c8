import type { FileRows, FilesPage, Paging } from '../../contract/checks.ts'
import { sumOf } from '../../contract/lists.ts'
import { type FileFacts, type FileSchema, readFileFacts } from '../ingest/file-facts.ts'
import { sourceName } from '../ingest/table.ts'
import { formatCount } from '../text/words.ts'
import type { StoredDataset } from '../workspace/stored-dataset.ts'

/** A file, and the position in the table of its first row. */
export type PlacedFile = FileFacts['files'][number] & { start: number }

export interface Files {
  schemas: FileSchema[]
  files: PlacedFile[]
}

/** Every page of a list asks again, and there may be 100,000 files. */
let latest: { folder: string; files: Files } | undefined

export async function filesOf(dataset: StoredDataset): Promise<Files> {
  if (latest?.folder === dataset.folder) return latest.files
  const { schemas, files } = await readFileFacts(dataset, sourceName(dataset.source))
  let end = 0
  const placed = files.map((file) => ({ ...file, start: (end += file.kept) - file.kept }))
  latest = { folder: dataset.folder, files: { schemas, files: placed } }
  return latest.files
}

/** Such as `a.csv, row 7`. Only a file's own reader knows on which line that is. */
export function placeOf({ files }: Files, position: number): string {
  const { name, start } = files.find(({ start, kept }) => position < start + kept)!
  return `${name}, row ${formatCount(position - start + 1)}`
}

export async function fileRows(
  dataset: StoredDataset,
  search: string,
  { offset, limit }: Paging,
): Promise<FilesPage> {
  const wanted = search.trim().toLowerCase()
  const found = (await filesOf(dataset)).files.filter(
    ({ name, date }) => name.toLowerCase().includes(wanted) || date?.includes(wanted),
  )
  const items = found
    .slice(offset, offset + limit)
    .map(({ name, date, kept, setAside, padded, start }): FileRows => ({
      name,
      date,
      kept,
      setAside,
      short: padded,
      rows: { kind: 'range', from: start, to: start + kept },
    }))
  return {
    items,
    total: found.length,
    sums: {
      kept: sumOf(found, ({ kept }) => kept),
      setAside: sumOf(found, ({ setAside }) => setAside),
      short: sumOf(found, ({ padded }) => padded),
    },
    mostKept: found.reduce((most, { kept }) => Math.max(most, kept), 0),
  }
}
