import type { TextFile } from '../../../contract/desktop.ts'
import type { SiteReport } from '../../../contract/stack-exchange.ts'
import { desktop } from '../../connection/client.ts'
import type { OpenSite } from '../../datasets/sites.ts'
import { useReports } from '../reports.ts'
import { fetchBody } from '../site/post-body.ts'
import { POST_RANKINGS, type PostRanking } from '../site/rankings.ts'
import { SITE_PARTS, type SiteSettings } from '../site/settings.ts'
import { INDEX_FILE, type IndexPage, pageFile, pageHtml, type SitePage } from './page.ts'

export interface WebsiteOrder {
  /** The index is the last file. */
  save(files: TextFile[]): Promise<void>
  sites: OpenSite[]
  settings: SiteSettings
  withBodies: boolean
  signal: AbortSignal
  /** `fraction` is of the whole export. */
  onProgress(site: string, fraction: number): void
}

function rankedRows({ rankings }: SiteReport): number[] {
  const posts = (Object.keys(POST_RANKINGS) as PostRanking[]).flatMap((kind) => [
    ...(rankings[kind]?.top ?? []),
    ...(rankings[kind]?.bottom ?? []),
  ])
  return [...new Set(posts.map(({ row }) => row))]
}

async function sitePage(
  site: OpenSite,
  order: WebsiteOrder,
  progress: (fraction: number) => void,
): Promise<SitePage> {
  const { settings } = order
  const reports = useReports()
  progress(0)
  const parts = SITE_PARTS.map(async (part) => [part, await reports.sitePart(site, settings, part)])
  const report = Object.fromEntries(await Promise.all(parts)) as SiteReport
  const rows = order.withBodies ? rankedRows(report) : []
  const bodies: SitePage['bodies'] = {}
  for (const [done, row] of rows.entries()) {
    progress(done / rows.length)
    bodies[row] = await fetchBody(site.posts, row)
  }
  return { kind: 'site', title: site.name, settings, address: reports.addressOf(site.posts), report, bodies }
}

/** Writes an index and a page for each site. Nothing is written if it fails or is stopped. */
export async function exportWebsite(order: WebsiteOrder): Promise<void> {
  const { sites, settings, signal } = order
  const files = await desktop.call('websiteAssets')
  const title = sites.length > 1 ? 'Sites compared' : 'Stack Exchange report'
  const index: IndexPage = { kind: 'index', title, settings, sites: [], files: {} }
  for (const [done, site] of sites.entries()) {
    const page = await sitePage(site, order, (fraction) => {
      signal.throwIfAborted()
      order.onProgress(site.name, (done + fraction) / sites.length)
    })
    // A site's key may hold its path, which is nobody else's business.
    const key = String(done)
    index.files[key] = pageFile(site.name, Object.values(index.files))
    index.sites.push({ ...(await useReports().summaryOf(site, settings)), key })
    files.push({ name: index.files[key], text: pageHtml(page) })
  }
  signal.throwIfAborted()
  await order.save([...files, { name: INDEX_FILE, text: pageHtml(index) }])
}
