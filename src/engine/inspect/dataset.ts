import { basename, dirname, join } from 'node:path'
import { SluiceError } from '../../contract/errors.ts'
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import type { Source } from '../../contract/recipe.ts'
import type { ColumnProfile, Filter } from '../../contract/view.ts'
import { readFileFacts } from '../ingest/file-facts.ts'
import { partsOf, sourceName } from '../ingest/table.ts'
import { Copies } from '../s3/copies.ts'
import { pathIn } from '../s3/locations.ts'
import type { StoredDataset } from '../workspace/stored-dataset.ts'
import type { FilteredColumn } from './skipping.ts'

export interface Profiled {
  dataset: StoredDataset
  /** Of all its rows. */
  profile(column: string): Promise<ColumnProfile>
  /** A folder for temporary files. */
  scratch: string
}

export const hasSeveralFiles = ({ category, parts }: Source): boolean => Boolean(category || parts?.length)

export async function datasetFiles(dataset: StoredDataset): Promise<{ name: string; file: Source }[]> {
  const { source } = dataset
  if (!source.category) return partsOf(source).map((file) => ({ name: sourceName(file), file }))
  const { files } = await readFileFacts(dataset, '')
  const copies = new Copies(dirname(dirname(dataset.folder)))
  const pathOf = (name: string): string =>
    isBucketUrl(source.path) ? copies.pathOf(pathIn(source.path, name)) : join(source.path, name)
  return files.map(({ name }) => ({ name, file: { path: pathOf(name) } }))
}

/** A name for its table or record: `flights` for `flights.csv.gz`. */
export function tableName({ source }: StoredDataset): string {
  return source.category?.name ?? (basename(sourceName(source)).replace(/(\.[a-z][a-z\d]*)+$/i, '') || 'rows')
}

export function hasOverrides({ options }: StoredDataset, sourceName: string): boolean {
  const { columns = {} } = options
  return Object.hasOwn(columns, sourceName) && Object.values(columns[sourceName]).some(Boolean)
}

export function filteredColumns(dataset: StoredDataset, filters: Filter[]): FilteredColumn[] {
  return [...Map.groupBy(filters, ({ column }) => column)].map(([name, own]) => {
    const column = dataset.columns.find((other) => other.name === name)
    if (!column) throw new SluiceError('not-found', `There is no column ${name}.`)
    const { sourceName, type, missingMarkers } = column
    const isChanged = hasOverrides(dataset, sourceName) || missingMarkers.length > 0
    return { name, sourceName, type, filters: own, isChanged, isMerged: hasSeveralFiles(dataset.source) }
  })
}
