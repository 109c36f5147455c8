import type { Source } from './recipe.ts'

/** Hive's name for a missing value. */
export const MISSING_PARTITION = '__HIVE_DEFAULT_PARTITION__'

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    // Its `%` is no escape.
    return text
  }
}

/** A file's folders: those of the form `column=value` that hold it, and the one above them. */
function foldersOf(path: string): { table?: string; partitions: string[] } {
  const folders = path.split(/[\\/]/).slice(0, -1)
  const above = folders.findLastIndex((folder) => folder.indexOf('=') < 1)
  return { table: folders[above], partitions: folders.slice(above + 1) }
}

/** By column: what a file's folders say of all its rows. */
export function partitionsOf(path: string): Map<string, string | null> {
  return new Map(
    foldersOf(path).partitions.map((folder) => {
      const at = folder.indexOf('=')
      const value = folder.slice(at + 1)
      return [unescaped(folder.slice(0, at)), value === MISSING_PARTITION ? null : unescaped(value)]
    }),
  )
}

/** The name of the folder that a source's parts are the partitions of, if they are. */
export function partitionedName({ path, parts }: Source): string | undefined {
  const { table, partitions } = foldersOf(path)
  return parts?.length && partitions.length > 0 ? table : undefined
}

/** A folder's files as one table, if all lie in partitions by the same columns. `name` is below the folder. */
export function partitionedTable(files: { name: string; path: string }[]): Source | undefined {
  // Writers keep their own notes under such names: `_SUCCESS`, `_sluice.json`.
  const data = files.filter(({ name }) => !/(^|[\\/])_[^\\/]*$/.test(name))
  const columns = new Set(
    data.map(({ name }) => foldersOf(name).table ?? `/${[...partitionsOf(name).keys()]}`),
  )
  const [only] = columns
  if (columns.size !== 1 || !/^\/./.test(only)) return undefined
  const [path, ...parts] = data.map((file) => file.path)
  return parts.length > 0 ? { path, parts } : { path }
}
