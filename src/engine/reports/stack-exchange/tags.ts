import type { Tags } from '../../../contract/stack-exchange.ts'
import { quoteText } from '../../query/sql.ts'
import { monthText } from '../sql.ts'
import type { ScopedSite } from './scoped.ts'

const LISTED_TAGS = 200
const TRENDS_BY_DEFAULT = 5

/** The most used tags. Each also carries how many different ones there are. */
export function tagCounts(
  site: ScopedSite,
  limit: number,
): Promise<{ tag: string; questions: number; distinctTags: number }[]> {
  return site.ask(`
    SELECT tag, count(*) AS questions, count(*) OVER () AS distinctTags
    FROM (SELECT unnest(tags) AS tag FROM ${site.questions()}) GROUP BY tag ORDER BY questions DESC, tag LIMIT ${limit}`)
}

export async function tags(site: ScopedSite, trendTags?: string[]): Promise<Tags> {
  const counts = await tagCounts(site, LISTED_TAGS)
  const chosen = trendTags ?? counts.slice(0, TRENDS_BY_DEFAULT).map(({ tag }) => tag)
  const uses = await site.ask<{ tag: string; month: number; questions: number }>(`
    SELECT tag, month, count(*) AS questions FROM (SELECT unnest(tags) AS tag, month FROM ${site.questions()})
    WHERE tag IN (${chosen.map(quoteText).join() || 'NULL'}) GROUP BY ALL ORDER BY month`)
  return {
    distinctTags: counts[0]?.distinctTags ?? 0,
    topTags: counts.map(({ tag, questions }) => ({ tag, questions })),
    tagTrends: chosen.map((tag) => ({
      tag,
      months: uses
        .filter((use) => use.tag === tag)
        .map(({ month, questions }) => ({ month: monthText(month), questions })),
    })),
  }
}
