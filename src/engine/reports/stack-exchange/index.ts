import { SluiceError } from '../../../contract/errors.ts'
import type { SiteReport, SiteRequest } from '../../../contract/stack-exchange.ts'
import type { StoredTable } from '../../ingest/table.ts'
import type { Database } from '../../query/database.ts'
import { latency } from './latency.ts'
import { overview } from './overview.ts'
import { rankings } from './rankings.ts'
import { ScopedSite } from './scoped.ts'
import { tags } from './tags.ts'
import { timing } from './timing.ts'

/** A request with its datasets looked up. */
export type SiteOrder = Omit<SiteRequest, 'postsId' | 'usersId'> & { posts: StoredTable; users?: StoredTable }

const PARTS: {
  [Part in keyof SiteReport]: (site: ScopedSite, order: SiteOrder) => Promise<SiteReport[Part]>
} = {
  overview: (site, { users }) => overview(site, users),
  latency: (site, { withinSeconds }) => latency(site, withinSeconds),
  timing,
  tags: (site, { trendTags }) => tags(site, trendTags),
  rankings: (site, { users }) => rankings(site, users),
}

export const SITE_PARTS = Object.keys(PARTS) as (keyof SiteReport)[]

export async function siteReport<Part extends keyof SiteReport>(
  database: Database,
  order: SiteOrder,
  part: Part,
  signal?: AbortSignal,
): Promise<SiteReport[Part]> {
  const { dump } = order.posts.layout
  if (dump?.kind !== 'stackexchange' || dump.table !== 'Posts')
    throw new SluiceError('unsupported', 'This is not the Posts table of a Stack Exchange site.')
  const site = await ScopedSite.open(database, order.posts, order.scope, signal)
  await site.keepTagged(database)
  return PARTS[part](site, order)
}
