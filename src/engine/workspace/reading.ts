import { isDeepStrictEqual } from 'node:util'
import { categoryNameOf } from '../../contract/catalog.ts'
import type { Cluster } from '../../contract/cluster.ts'
import type { Dataset, Notice } from '../../contract/dataset.ts'
import type { ReadOptions, Source } from '../../contract/recipe.ts'
import { inputsOf, type Query } from '../../contract/sql.ts'
import { Category, settingsOf } from '../catalog/category.ts'
import { hasStaleCopy, refreshCopies } from '../catalog/copied-files.ts'
import { accessTo } from '../cluster/ingest/access.ts'
import type { Ingest, Ingested } from '../ingest/ingest.ts'
import { readFileFacts } from '../ingest/file-facts.ts'
import { partsOf } from '../ingest/table.ts'
import { pathIn } from '../s3/locations.ts'
import { hasItsRows } from './dataset-folders.ts'
import { datasetId, sourceState, type StoredDataset } from './stored-dataset.ts'
import type { Workspace } from './workspace.ts'

/** What an ingest of a source is to read. */
export interface Reading extends Pick<Ingest, 'sources' | 'donors' | 'cluster'> {
  /** For a category: how its files stood in the index. */
  indexStamp?: string
  /** About the choice of files. */
  notices?: Notice[]
}

export function withNotices(ingested: Ingested, notices: Notice[] = []): Ingested {
  return { ...ingested, table: { ...ingested.table, notices: [...notices, ...ingested.table.notices] } }
}

/** The options that a category's files inherit. Undefined for any other source. */
export function inheritedOptions({ stores }: Workspace, { path, category }: Source): ReadOptions | undefined {
  const record = category && stores.table.find(path)
  return record && settingsOf(record, category.name).read
}

/** Differs once any of a query's tables has been read again. */
export const stampOfInputs = (inputs: StoredDataset[]): string =>
  inputs.map(({ revision }) => revision).join(' ')

/** A table whose own source is gone still serves, as long as the workspace has a copy. */
async function queryState(
  workspace: Workspace,
  query: Query,
  stamp?: string,
): Promise<Dataset['sourceState']> {
  const inputs = inputsOf(query).map(({ source }) => workspace.find(datasetId(source)))
  if (!inputs.every((input) => input !== undefined)) return 'missing'
  const states = await Promise.all(inputs.map((input) => stateOf(workspace, input)))
  if (inputs.some(({ inPlace }, place) => inPlace && states[place] === 'missing')) return 'missing'
  return states.includes('changed') || stampOfInputs(inputs) !== stamp ? 'changed' : 'current'
}

/** Whether a dataset still shows its source. For a category the index answers, so no file is asked. */
export async function stateOf(workspace: Workspace, stored: StoredDataset): Promise<Dataset['sourceState']> {
  const { path, category, query } = stored.source
  if (!hasItsRows(stored)) return 'changed'
  if (query) return queryState(workspace, query, stored.indexStamp)
  if (!category) return hasStaleCopy(workspace.stores, stored.source) ? 'changed' : sourceState(stored)
  const { stores } = workspace
  if (!(await stores.isOnline(path)) || !stores.table.find(path)) return 'missing'
  const isCurrent =
    isDeepStrictEqual(stored.options, inheritedOptions(workspace, stored.source)) &&
    stores.snapshot(path).stamp(category.name, category) === stored.indexStamp
  return isCurrent ? 'current' : 'changed'
}

/** For a copy of an object in S3, executors read the object. */
export async function accessForFiles(
  workspace: Workspace,
  cluster: Cluster | undefined,
  files: Source[],
): Promise<Reading['cluster']> {
  if (!cluster) return undefined
  const origins = files.flatMap(({ path }) => {
    const object = workspace.stores.buckets.copies.originOf(path)
    return object ? [[path, object]] : []
  })
  return accessTo(workspace, cluster, { objects: Object.fromEntries(origins) })
}

/** Fails if a category has no such files, is offline, or would not fit in the workspace. */
export async function readingOf(workspace: Workspace, source: Source): Promise<Reading> {
  const name = categoryNameOf(source)
  if (!name) {
    if (hasStaleCopy(workspace.stores, source)) await refreshCopies(workspace.stores, source)
    const sources = partsOf(source)
    return { sources, cluster: await accessForFiles(workspace, source.cluster, sources) }
  }
  const range = source.category!
  const category = new Category(workspace.stores, name)
  if (source.cluster) {
    // Executors fetch a bucket's objects, and the rows take no room here. Any category is a merge, as `donors` says.
    const sources = await category.inputs(range)
    const objects = Object.fromEntries(category.objects(range).map((object) => [object.url, object]))
    const cluster = await accessTo(workspace, source.cluster, { objects })
    return {
      sources,
      cluster,
      donors: [],
      indexStamp: category.stamp(range),
      notices: category.rangeNotices(range),
    }
  }
  const sources = await category.fetchedInputs(range)
  await category.requireRoom(range, workspace.stores.home)
  const isOwn = ({ id }: StoredDataset): number => Number(id === datasetId(source))
  const donors = workspace
    .list()
    .filter((other) => isDeepStrictEqual(categoryNameOf(other.source), name))
    .sort((a, b) => isOwn(b) - isOwn(a))
    .map(({ folder }) => folder)
  return { sources, donors, indexStamp: category.stamp(range), notices: category.rangeNotices(range) }
}

/** The files that no output may replace: those that a source is read from, and the rest of its category. */
export async function filesOf(
  workspace: Workspace,
  table: StoredDataset | { source: Source },
): Promise<Source[]> {
  const { stores } = workspace
  const { path, category, query } = table.source
  if (query) {
    const inputs = inputsOf(query).map(({ source }) => workspace.find(datasetId(source)) ?? { source })
    return (await Promise.all(inputs.map((input) => filesOf(workspace, input)))).flat()
  }
  if (!category) return partsOf(table.source)
  const read =
    'folder' in table ? (await readFileFacts(table, '')).files.map(({ name }) => pathIn(path, name)) : []
  const indexed = stores.table.find(path) ? stores.snapshot(path).inputs(category.name) : []
  return [...new Set([...read, ...indexed.map(({ path }) => path)])].map((path) => ({ path }))
}
