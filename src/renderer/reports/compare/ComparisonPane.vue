<script setup lang="ts">
import { ChartLine, ListChecks, LoaderCircle } from '@lucide/vue'
import { computed, ref } from 'vue'
import { toFailure } from '../../../contract/errors.ts'
import { useQuery } from '../../connection/use-query.ts'
import { useDatasets } from '../../datasets/datasets.ts'
import { useTabs } from '../../datasets/tabs.ts'
import { useReadQueue } from '../../opening/read-queue.ts'
import CheckList from '../../ui/CheckList.vue'
import { counted, formatBrief } from '../../ui/format.ts'
import MessageBar from '../../ui/MessageBar.vue'
import PopoverPanel from '../../ui/PopoverPanel.vue'
import StateMessage from '../../ui/StateMessage.vue'
import ToggleSwitch from '../../ui/ToggleSwitch.vue'
import ExportButton from '../export/ExportButton.vue'
import ReportHeading from '../ReportHeading.vue'
import { useReports } from '../reports.ts'
import ReportScroller from '../ReportScroller.vue'
import ReportSection from '../ReportSection.vue'
import { FIRST_SETTINGS } from '../site/settings.ts'
import { useComparison } from './comparison.ts'
import SiteComparison from './SiteComparison.vue'
import type { SiteSummary } from './summary.ts'

const comparison = useComparison()
const datasets = useDatasets()
const queue = useReadQueue()
const reports = useReports()
const tabs = useTabs()
const choosing = ref(false)
const settings = computed(() => ({ ...FIRST_SETTINGS, withoutOwnAnswers: comparison.withoutOwnAnswers }))
const chosen = computed({
  get: () => new Set(comparison.sites),
  set: (sites) => comparison.keepOnly([...sites].map(({ key }) => key)),
})

const query = useQuery(
  () => comparison.sites.map((site) => reports.siteQuestion(site, settings.value, 'overview').key).toSorted(),
  async (_keys, overtaken) => {
    const summaries: SiteSummary[] = []
    const problems: string[] = []
    // In no lane: each site that arrives overtakes this run, and the next one wants the same answers.
    for (const site of comparison.sites) {
      overtaken.throwIfAborted()
      try {
        summaries.push(await reports.summaryOf(site, settings.value))
      } catch (error) {
        problems.push(`${site.name} is left out. ${toFailure(error).message}`)
      }
    }
    return { summaries, problems }
  },
)

const compared = computed(() => {
  const keys = new Set(query.result.value?.summaries.map(({ key }) => key))
  return comparison.sites.filter(({ key }) => keys.has(key))
})

function openReport(key: string): void {
  const site = comparison.sites.find((candidate) => candidate.key === key)
  if (site) tabs.show(site.posts.id, site.posts.source, { section: 'report' })
}
</script>

<template>
  <div class="report-bar toolbar row">
    <div class="row grow">
      <PopoverPanel v-model:open="choosing" align="start">
        <template #trigger>
          <button class="button quiet"><ListChecks /> Choose sites</button>
        </template>
        <CheckList v-slot="{ item }" v-model="chosen" :items="datasets.sites" noun="sites">
          {{ formatBrief(item.posts.rows.kept) }} posts
        </CheckList>
      </PopoverPanel>
    </div>
    <ToggleSwitch v-model="comparison.withoutOwnAnswers">Leave out askers’ own answers</ToggleSwitch>
    <ExportButton :sites="compared" :settings />
  </div>
  <MessageBar v-if="query.result.value?.problems.length" :message="query.result.value.problems.join(' ')" />
  <ReportScroller v-if="comparison.sites.length" id="comparison" :ready="!query.loading.value">
    <ReportHeading title="Sites compared">
      {{ counted(compared.length, 'site') }}
      <template v-if="queue.busy"><LoaderCircle class="spin accent" /> still reading</template>
    </ReportHeading>
    <ReportSection v-slot="{ result }" title="Comparison" :query untitled>
      <SiteComparison v-slot="{ site }" :sites="result.summaries">
        <button class="link cut" title="Open its report" @click="openReport(site.key)">
          {{ site.name }}
        </button>
      </SiteComparison>
    </ReportSection>
  </ReportScroller>
  <StateMessage v-else-if="queue.busy" title="Reading the first site’s posts" />
  <StateMessage
    v-else
    :icon="ChartLine"
    title="No sites to compare"
    detail="Choose some, or open a folder of Stack Exchange dumps."
  />
</template>
