import { computed, type Ref } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import type { Filter } from '../../../contract/view.ts'
import { useQuery } from '../../connection/use-query.ts'
import type { OpenSite } from '../../datasets/sites.ts'
import { useTabs } from '../../datasets/tabs.ts'
import { nextMonth } from '../months.ts'
import { useReports } from '../reports.ts'
import { eachPart, type LiveSite, type SiteContext } from './context.ts'
import { fetchBody } from './post-body.ts'
import { describeScope, siteScope } from './settings.ts'

/** A site's report as the engine answers it. Each part loads in a lane of its own. */
export function useLiveSite(site: Readonly<Ref<OpenSite>>): SiteContext {
  const reports = useReports()
  const tabs = useTabs()
  const settings = computed(() => reports.settingsOf(site.value.posts))

  const parts = eachPart((part) =>
    useQuery(
      () => reports.siteQuestion(site.value, settings.value, part).key,
      () => reports.sitePart(site.value, settings.value, part, `report-${part}`),
    ),
  )

  function showFiltered(dataset: Dataset | undefined, filters: Filter[]): void {
    if (dataset) tabs.showRows(dataset, { filters })
  }

  const withId = (id: number): Filter[] => [{ column: 'Id', op: '=', value: String(id) }]

  function showUsers(month?: string): void {
    const period = month ? { from: month, to: month } : settings.value.period
    if (!period) return showFiltered(site.value.users, [])
    const [from, to] = [period.from, nextMonth(period.to)].map((start) => `${start}-01`)
    showFiltered(site.value.users, [{ column: 'CreationDate', op: 'between', from, to, closed: false }])
  }

  const showRows: LiveSite['showRows'] = (name, mark, widened) => {
    const scope = { ...siteScope(settings.value), ...widened }
    const label = [name, ...describeScope(scope)].join(', ')
    tabs.showRows(site.value.posts, { selection: { report: 'stackexchange', label, scope, mark } })
  }

  return {
    parts,
    settings,
    address: computed(() => reports.addressOf(site.value.posts)),
    live: computed(() => ({
      showRows,
      // A filter on Users cannot tell who posted under a tag.
      showUsers: settings.value.tags.length === 0 ? showUsers : undefined,
      showUser: (id) => showFiltered(site.value.users, withId(id)),
      showPost: (id) => showFiltered(site.value.posts, withId(id)),
    })),
    change: (change) => reports.changeSettings(site.value.posts, change),
    body: (row) => fetchBody(site.value.posts, row),
  }
}
