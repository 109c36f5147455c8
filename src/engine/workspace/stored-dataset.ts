import { hash } from 'node:crypto'
import type { Dataset } from '../../contract/dataset.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { partsOf, type StoredTable, type Table } from '../ingest/table.ts'
import { located } from '../s3/locations.ts'
import { fingerprintOf, joinFingerprints } from './fingerprint.ts'

/** What the catalog keeps of a dataset, as JSON. */
export interface DatasetRecord extends Table, Pick<Dataset, 'source' | 'options' | 'storedBytes'> {
  stamp: string
  /** For a category: how its files stood in the index. For a query: which readings of its tables it saw. */
  indexStamp?: string
}

export type StoredDataset = DatasetRecord & StoredTable & Pick<Dataset, 'id' | 'revision' | 'openedAt'>

/** For `JSON.stringify`: a query is the same whatever the order of its keys, and however its tables are read. */
function identifying(key: string, value: unknown): unknown {
  if (key === 'read' || (key === 'steps' && !(value as unknown[] | undefined)?.length)) return undefined
  if (!(value instanceof Object) || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}

export function datasetId({ path, member, parts = [], category, query, cluster }: Source): string {
  const selection = category ? [[category.name, category.from || null, category.to || null]] : []
  const place = cluster ? [{ url: cluster.url, storage: cluster.storage }] : []
  const identity = query
    ? JSON.stringify(query, identifying)
    : JSON.stringify([located(path), member ?? null, ...parts, ...selection, ...place])
  return hash('sha256', identity).slice(0, 24)
}

/** A table as a dataset that the catalog does not list. */
export function passingDataset(
  table: Table,
  source: Source,
  options: ReadOptions,
  folder: string,
  stamp = '',
): StoredDataset {
  return { ...table, id: '', revision: '', source, options, folder, stamp, storedBytes: 0, openedAt: 0 }
}

/** By asking the files themselves. Of a category it knows only the one Parquet file that is read where it lies. */
export function sourceState({ source, stamp, inPlace }: StoredDataset): Promise<Dataset['sourceState']> {
  const files = source.category && inPlace ? [{ path: inPlace }] : partsOf(source)
  return Promise.all(files.map(({ path }) => fingerprintOf(path))).then(
    (now) => (joinFingerprints(now).stamp === stamp ? 'current' : 'changed'),
    () => 'missing',
  )
}
