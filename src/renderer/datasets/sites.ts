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

export function openSites(datasets: Dataset[]): OpenSite[] {
  const tables = Map.groupBy(datasets, tableOf)
  const users = new Map(tables.get('Users')?.map((dataset) => [siteOf(dataset).key, dataset]))
  return (tables.get('Posts') ?? []).map((posts) => {
    const site = siteOf(posts)
    return { ...site, posts, users: users.get(site.key) }
  })
}

export const shortName = ({ name }: Site): string => name.replace(/\.stackexchange\.com$/, '')

/** Every site's tables have the same file names, so these go by their site too. */
export const datasetTitle = (dataset: Dataset): string =>
  dataset.site
    ? `${tableOf(dataset) ?? sourceName(dataset.source)} · ${shortName(dataset.site)}`
    : sourceName(dataset.source)
