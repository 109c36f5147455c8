import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import type { Dataset } from '../../contract/dataset.ts'
import type { SiteReport, SiteRequest } from '../../contract/stack-exchange.ts'
import { WHOLE_WIKI, type WikiReport, type WikiScope } from '../../contract/wiki.ts'
import { api } from '../connection/client.ts'
import { recentAnswers } from '../connection/recent-answers.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { type OpenSite, siteOf } from '../datasets/sites.ts'
import type { SiteSummary } from './compare/summary.ts'
import { tidyAddress } from './links.ts'
import { FIRST_SETTINGS, requestFor, type SiteSettings } from './site/settings.ts'

/** Enough for the comparison of every site, and then some. */
const MAX_CACHED = 1000

/** How each report is being looked at, and the engine's answers, so that coming back from the rows costs nothing. */
export const useReports = defineStore('reports', () => {
  const datasets = useDatasets()
  /** By dataset. */
  const siteSettings = useLocalStorage<Record<string, SiteSettings>>('site-settings', {})
  const wikiScopes = useLocalStorage<Record<string, WikiScope>>('wiki-scopes', {})
  const scrolled = new Map<string, number>()
  /** By site. */
  const addresses = useLocalStorage<Record<string, string>>('site-addresses', {})
  const answers = recentAnswers<unknown>(MAX_CACHED)

  const settingsOf = ({ id }: Dataset): SiteSettings => siteSettings.value[id] ?? FIRST_SETTINGS
  const scopeOf = ({ id }: Dataset): WikiScope => wikiScopes.value[id] ?? WHOLE_WIKI

  function changeSettings(posts: Dataset, change: Partial<SiteSettings>): void {
    siteSettings.value[posts.id] = { ...settingsOf(posts), ...change }
  }

  function changeScope(wiki: Dataset, change: Partial<WikiScope>): void {
    wikiScopes.value[wiki.id] = { ...scopeOf(wiki), ...change }
  }

  const addressOf = (posts: Dataset): string =>
    tidyAddress(addresses.value[siteOf(posts).key] ?? siteOf(posts).address)
  const setAddress = (posts: Dataset, address: string): void =>
    void (addresses.value[siteOf(posts).key] = address)

  /** A request with the revisions it would be answered from. A part is asked for again when this changes. */
  function siteQuestion(
    { posts, users }: OpenSite,
    settings: SiteSettings,
    part: keyof SiteReport,
  ): { request: SiteRequest; key: string } {
    const request = requestFor(part, settings, posts.id, users?.id)
    const revisions = [posts.revision, datasets.byId.get(request.usersId ?? '')?.revision]
    return { request, key: JSON.stringify([part, request, revisions]) }
  }

  function sitePart<Part extends keyof SiteReport>(
    site: OpenSite,
    settings: SiteSettings,
    part: Part,
    lane?: string,
  ): Promise<SiteReport[Part]> {
    const { request, key } = siteQuestion(site, settings, part)
    return answers.get(key, () => api.siteReport(request, part, lane)) as Promise<SiteReport[Part]>
  }

  async function summaryOf(site: OpenSite, settings: SiteSettings): Promise<SiteSummary> {
    const [overview, { firstAnswer, answeredWithin }] = await Promise.all([
      sitePart(site, settings, 'overview'),
      sitePart(site, settings, 'latency'),
    ])
    return { key: site.key, name: site.name, overview, latency: { firstAnswer, answeredWithin } }
  }

  function wikiReport({ id, revision }: Dataset, scope: WikiScope): Promise<WikiReport> {
    const key = JSON.stringify([revision, scope])
    return answers.get(key, () => api.wikiReport(id, scope, 'wiki-report')) as Promise<WikiReport>
  }

  return {
    scrolled,
    settingsOf,
    scopeOf,
    changeSettings,
    changeScope,
    addressOf,
    setAddress,
    siteQuestion,
    sitePart,
    summaryOf,
    wikiReport,
  }
})
