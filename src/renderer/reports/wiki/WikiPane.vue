<script setup lang="ts">
import { SearchX } from '@lucide/vue'
import { computed } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import type { WikiFacts } from '../../../contract/dumps.ts'
import { useQuery } from '../../connection/use-query.ts'
import { useTabs } from '../../datasets/tabs.ts'
import { counted } from '../../ui/format.ts'
import LiveLink from '../../ui/LiveLink.vue'
import MessageBar from '../../ui/MessageBar.vue'
import StateMessage from '../../ui/StateMessage.vue'
import { wikiHome, wikiLink } from '../links.ts'
import { periodName } from '../months.ts'
import ReportHeading from '../ReportHeading.vue'
import { useReports } from '../reports.ts'
import ReportScroller from '../ReportScroller.vue'
import ReportSection from '../ReportSection.vue'
import { provideWiki, type WikiContext } from './context.ts'
import ContributorsCard from './ContributorsCard.vue'
import NamespacesCard from './NamespacesCard.vue'
import PageSizesCard from './PageSizesCard.vue'
import PagesCard from './PagesCard.vue'
import RevisionsByMonthCard from './RevisionsByMonthCard.vue'
import RevisionsByYearCard from './RevisionsByYearCard.vue'
import WikiBar from './WikiBar.vue'
import WikiFigures from './WikiFigures.vue'

const { dataset, wiki } = defineProps<{ dataset: Dataset; wiki: WikiFacts }>()
const reports = useReports()
const tabs = useTabs()
const scope = computed(() => reports.scopeOf(dataset))
const query = useQuery(
  () => [dataset.revision, scope.value],
  () => reports.wikiReport(dataset, scope.value),
)
const report = query.result
const months = computed(() => report.value?.months.map(({ month }) => month) ?? [])
const home = computed(() => wikiHome(wiki.base))

const change: WikiContext['change'] = (part) => reports.changeScope(dataset, part)
const namespaceName = (namespace: number): string =>
  wiki.namespaces[namespace] || (namespace === 0 ? 'Main' : `Namespace ${namespace}`)

const showRows: WikiContext['showRows'] = (name, mark, widened) => {
  const { period, namespace } = { ...scope.value, ...widened }
  const phrases = [name, period && periodName(period), namespace !== null && `in ${namespaceName(namespace)}`]
  const label = phrases.filter(Boolean).join(', ')
  tabs.showRows(dataset, { selection: { report: 'mediawiki', label, scope: { period, namespace }, mark } })
}

provideWiki({ scope, change, showRows, namespaceName, linkTo: (title) => wikiLink(wiki.base, title) })
</script>

<template>
  <WikiBar :wiki :report :months />
  <MessageBar
    v-if="report?.repeatedRevisions"
    :message="`The dump repeats ${counted(report.repeatedRevisions, 'revision')}, as when its parts overlap. Every copy is counted.`"
  />
  <ReportScroller :id="dataset.id" :ready="!query.loading.value">
    <ReportHeading :title="wiki.siteName || dataset.name">
      <template v-if="home">{{ home.host }} <LiveLink :href="home.href" name="the wiki" /></template>
      <span v-if="dataset.layout.settings.metadataOnly" class="tag">Metadata only</span>
    </ReportHeading>
    <ReportSection v-slot="{ result }" title="Revisions and pages" :query untitled>
      <WikiFigures :report="result" />
      <template v-if="months.length">
        <RevisionsByMonthCard :months="result.months" />
        <RevisionsByYearCard :by-year="result.revisionsByYear" />
      </template>
      <template v-if="result.revisions">
        <NamespacesCard :namespaces="result.namespaces" />
        <ContributorsCard :contributors="result.topContributors" />
        <PageSizesCard :sizes="result.pageSizes" :median="result.medianPageBytes" />
        <PagesCard title="Largest pages" :pages="result.largestPages" by="bytes" />
        <PagesCard title="Most edited pages" :pages="result.mostEditedPages" by="revisions" />
      </template>
      <StateMessage
        v-else
        class="card"
        :icon="SearchX"
        title="No revisions here"
        detail="A revision must lie in the chosen period and namespace."
      />
    </ReportSection>
  </ReportScroller>
</template>
