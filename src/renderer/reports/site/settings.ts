import {
  type SiteReport,
  type SiteRequest,
  type SiteScope,
  type Timing,
  WHOLE_SITE,
} from '../../../contract/stack-exchange.ts'
import { periodName } from '../months.ts'

export const SITE_PARTS = ['overview', 'latency', 'timing', 'tags', 'rankings'] as const

export const MEASURES = { share: 'Answered in a day', median: 'Median wait' }
type Measure = keyof typeof MEASURES

/** How a site's report is being looked at. */
export interface SiteSettings extends SiteScope {
  withinSeconds: number
  /** Null for the most used. */
  trendTags: string[] | null
  trendMeasure: Measure
  timingMeasure: Measure
  /** Null for the finest that has enough questions. */
  grain: Timing['grain'] | null
}

export const FIRST_SETTINGS: SiteSettings = {
  ...WHOLE_SITE,
  withinSeconds: 7 * 86_400,
  trendTags: null,
  trendMeasure: 'median',
  timingMeasure: 'share',
  grain: null,
}

export const siteScope = ({ period, tags, withoutOwnAnswers, timeZone }: SiteScope): SiteScope => ({
  period,
  tags,
  withoutOwnAnswers,
  timeZone,
})

/** Holds only what bears on the part, so that no other change makes it load again. */
export function requestFor(
  part: keyof SiteReport,
  settings: SiteSettings,
  postsId: string,
  usersId?: string,
): SiteRequest {
  const request = { postsId, scope: { ...siteScope(settings), timeZone: WHOLE_SITE.timeZone } }
  if (part === 'latency') return { ...request, withinSeconds: settings.withinSeconds }
  if (part === 'timing') return { postsId, scope: siteScope(settings) }
  if (part === 'tags') return { ...request, trendTags: settings.trendTags ?? undefined }
  return { ...request, usersId }
}

/** A phrase for each way in which the scope narrows the site. */
export function describeScope({ period, tags, withoutOwnAnswers }: SiteScope): string[] {
  return [
    period && periodName(period),
    tags.length > 0 && `tagged ${tags.join(' and ')}`,
    withoutOwnAnswers && 'without askers’ own answers',
  ].filter((phrase) => typeof phrase === 'string')
}
