import type { WikiPage, WikiReport, WikiScope } from '../../../contract/wiki.ts'
import type { StoredTable } from '../../ingest/table.ts'
import type { Database } from '../../query/database.ts'
import { type Ask, asker, DumpTable } from '../facts.ts'
import { monthsBetween, monthText } from '../sql.ts'
import { ScopedWiki } from './scoped.ts'

const TOP = 100

type RevisionFigures = Pick<
  WikiReport,
  'revisions' | 'minorRevisions' | 'anonymousRevisions' | 'contributors' | 'textBytes' | 'repeatedRevisions'
>

async function overTime(ask: Ask, wiki: ScopedWiki): Promise<Pick<WikiReport, 'revisionsByYear' | 'months'>> {
  const years = await ask<{ year: number; count: number }>(
    `SELECT month // 12 AS year, count(*) AS count FROM ${wiki.revisions()} WHERE month IS NOT NULL GROUP BY 1 ORDER BY 1`,
  )
  const [{ first, last }] = await ask<Record<string, number | null>>(
    `SELECT min(month) AS first, max(month) AS last FROM ${wiki.all()}`,
  )
  const counts = await ask<Record<'month' | 'revisions' | 'minor' | 'anonymous', number>>(`
    SELECT month, count(*) AS revisions, count(*) FILTER (minor) AS minor, count(*) FILTER (anonymous) AS anonymous
    FROM ${wiki.revisions(null)} GROUP BY month`)
  const byMonth = new Map(counts.map((count) => [count.month, count]))
  return {
    revisionsByYear: Object.fromEntries(years.map(({ year, count }) => [year, count])),
    months: monthsBetween(first, last).map((month) => ({
      revisions: 0,
      minor: 0,
      anonymous: 0,
      ...byMonth.get(month),
      month: monthText(month),
    })),
  }
}

/** Grouping revisions into pages is the costly step, so one query does it once for all that needs it. */
async function aboutPages(
  ask: Ask,
  wiki: ScopedWiki,
): Promise<Omit<WikiReport, keyof RevisionFigures | 'revisionsByYear' | 'months' | 'topContributors'>> {
  const ranked = (order: string): string =>
    `(SELECT list([page, position, bytes, revisions]::DOUBLE[] ORDER BY ${order}) FROM (FROM pages ORDER BY ${order} LIMIT ${TOP}))`
  const [{ medianPageBytes, ...lists }] = await ask<
    { medianPageBytes: number | null } & Record<'spaces' | 'sizes' | 'largest' | 'edited', number[][] | null>
  >(`
    WITH pages AS MATERIALIZED (FROM ${wiki.pages()})
    SELECT (SELECT median(bytes) FROM pages) AS medianPageBytes,
      (SELECT list(row) FROM (SELECT [namespace, count(*), count(*) FILTER (redirect)]::DOUBLE[] AS "row" FROM pages GROUP BY namespace)) AS spaces,
      (SELECT list([size, count]::DOUBLE[]) FROM (SELECT length(ltrim(bin(bytes), '0')) AS size, count(*) AS count FROM pages GROUP BY 1)) AS sizes,
      ${ranked('bytes DESC, page')} AS largest, ${ranked('revisions DESC, page')} AS edited`)
  const [spaces, sizes, largest, edited] = [lists.spaces, lists.sizes, lists.largest, lists.edited].map(
    (list) => list ?? [],
  )
  const titles = await new DumpTable(wiki.table).textsAt(
    ask,
    'title',
    [...largest, ...edited].map(([, position]) => position),
  )
  const toPage = ([id, position, bytes, revisions]: number[]): WikiPage => ({
    id,
    title: titles.get(position) ?? '',
    bytes,
    revisions,
  })
  const revisions = await ask<{ namespace: number; revisions: number }>(
    `SELECT namespace, count(*) AS revisions FROM ${wiki.revisions()} GROUP BY 1 ORDER BY 2 DESC, 1`,
  )
  const namespaces = revisions.map(({ namespace, revisions }) => {
    const [, pages, redirects] = spaces.find(([key]) => key === namespace) ?? [namespace, 0, 0]
    return { namespace, name: wiki.facts.namespaces[namespace] ?? '', pages, revisions, redirects }
  })
  return {
    pages: namespaces.reduce((sum, { pages }) => sum + pages, 0),
    redirects: namespaces.reduce((sum, { redirects }) => sum + redirects, 0),
    namespaces,
    // A size is the number of binary digits.
    pageSizes: Array.from({ length: Math.max(-1, ...sizes.map(([size]) => size)) + 1 }, (_, digits) => ({
      fromBytes: Math.floor(2 ** (digits - 1)),
      toBytes: 2 ** digits,
      pages: sizes.find(([size]) => size === digits)?.[1] ?? 0,
    })),
    medianPageBytes,
    largestPages: largest.map(toPage),
    mostEditedPages: edited.map(toPage),
  }
}

export async function wikiReport(
  database: Database,
  table: StoredTable,
  scope: WikiScope,
  signal?: AbortSignal,
): Promise<WikiReport> {
  const wiki = await ScopedWiki.open(database, table, scope, signal)
  const ask = asker(database, signal)
  const [figures] = await ask<RevisionFigures>(`
    SELECT count(*) AS revisions, count(*) FILTER (minor) AS minorRevisions, count(*) FILTER (anonymous) AS anonymousRevisions,
      count(DISTINCT contributor) AS contributors, coalesce(sum(bytes), 0) AS textBytes, count(id) - count(DISTINCT id) AS repeatedRevisions
    FROM ${wiki.revisions()}`)
  const topContributors = await ask<WikiReport['topContributors'][number]>(`
    SELECT contributor AS name, count(*) AS revisions, count(DISTINCT page) AS pages
    FROM ${wiki.revisions()} WHERE contributor IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${TOP}`)
  return { ...figures, ...(await overTime(ask, wiki)), topContributors, ...(await aboutPages(ask, wiki)) }
}
