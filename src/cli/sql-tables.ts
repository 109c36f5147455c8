import { stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { isBucketUrl } from '../contract/feeds/bucket.ts'
import { type NamedTable, tableNameFor } from '../contract/sql.ts'
import { categoryInput, type InputFlags, sourceOf } from './inputs.ts'
import { readOptionsOf } from './read-options.ts'

/** What comes before an `=` is a name only if it could be no folder, as `data/year=2008/a.csv` has. */
function nameAndPath(input: string): { name?: string; path: string } {
  const [, name, path = input] = /^([^=/\\]+)=(.+)$/s.exec(input) ?? []
  return { name, path }
}

/** The tables that the arguments and flags name. The read options hold for all of them. */
export async function namedTables(inputs: string[], flags: InputFlags): Promise<NamedTable[]> {
  const { store, category, from, to, member, ...others } = flags
  const read = readOptionsOf(flags)
  const files = inputs.map(nameAndPath)
  // Also a file that the query does not read must be there.
  await Promise.all(files.map(({ path }) => isBucketUrl(path) || stat(path)))
  const tables: NamedTable[] = []
  // Files are merged only if they were given one name.
  for (const parts of Map.groupBy(files, ({ name }, place) => name?.toLowerCase() ?? place).values()) {
    const paths = parts.map(({ path }) => path)
    tables.push({
      name: parts[0].name ?? tableNameFor(basename(paths[0])),
      source: await sourceOf(paths, { ...others, member }),
      read,
    })
  }
  if ([store, category, from, to].some((flag) => flag !== undefined)) {
    const source = (await categoryInput([], { ...others, store, category, from, to }))!
    tables.push({ name: tableNameFor(category!), source, read })
  }
  return tables
}
