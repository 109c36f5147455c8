import type { Cluster } from '../../contract/cluster.ts'
import type { Dataset } from '../../contract/dataset.ts'
import type { Site, SiteTable } from '../../contract/dumps.ts'
import { isFlights } from '../../contract/flights/columns.ts'
import { sourceName } from './describe.ts'

/** A Stack Exchange site whose posts have been read. */
export interface OpenSite extends Site {
  posts: Dataset
  users?: Dataset
}

export const tableOf = ({ layout: { dump } }: Dataset): SiteTable | undefined =>
  dump?.kind === 'stackexchange' ? dump.table : undefined

export const hasReport = (dataset: Dataset): boolean =>
  dataset.layout.dump?.kind === 'mediawiki' || tableOf(dataset) === 'Posts' || isFlights(dataset.columns)

/** A file of posts that belongs to no dump is a site by itself. */
export const siteOf = ({ site, id, source }: Dataset): Site =>
  site ?? { key: id, name: sourceName(source), address: '' }

/** A site may be open both here and on a cluster, and a report reads all its tables in one place. */
export const siteKey = ({ key }: Site, cluster?: Cluster): string =>
  cluster ? JSON.stringify([key, cluster.url, cluster.storage]) : key

const keyOf = (dataset: Dataset): string => siteKey(siteOf(dataset), dataset.source.cluster)

export function openSites(datasets: Dataset[]): OpenSite[] {
  const tables = Map.groupBy(datasets, tableOf)
  const users = new Map(tables.get('Users')?.map((dataset) => [keyOf(dataset), dataset]))
  return (tables.get('Posts') ?? []).map((posts) => {
    const key = keyOf(posts)
    return { ...siteOf(posts), key, posts, users: users.get(key) }
  })
}

export const shortName = ({ name }: Site): string => name.replace(/\.stackexchange\.com$/, '')

/** Every site's tables have the same file names, so these go by their site too. */
export const datasetTitle = (dataset: Dataset): string =>
  dataset.site
    ? `${tableOf(dataset) ?? sourceName(dataset.source)} · ${shortName(dataset.site)}`
    : sourceName(dataset.source)
