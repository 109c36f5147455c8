<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue'
import { useFormatComparison } from '../compare-formats/format-comparison.ts'
import { useBatch } from '../convert/batch.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useTabs } from '../datasets/tabs.ts'
import { onCommands } from '../shell/commands.ts'
import { useJobs } from './jobs.ts'

// The dialogs of jobs that outlast any one tab.
const BatchDialog = defineAsyncComponent(() => import('../convert/BatchDialog.vue'))
const QueueDialog = defineAsyncComponent(() => import('../convert/QueueDialog.vue'))
const SetupDialog = defineAsyncComponent(() => import('../compare-formats/SetupDialog.vue'))
const ResultsDialog = defineAsyncComponent(() => import('../compare-formats/ResultsDialog.vue'))

const batch = useBatch()
const comparison = useFormatComparison()
const datasets = useDatasets()
const jobs = useJobs()
const tabs = useTabs()
const queued = computed(() => jobs.byId.get(batch.shownJobId ?? ''))
const compared = computed(() => jobs.byId.get(comparison.shownJobId ?? ''))
const toCompare = computed(() => datasets.byId.get(comparison.datasetId ?? ''))

onCommands(() => ({
  'convert-many': () => batch.isGathering || batch.gather(),
  'compare-formats': datasets.byId.has(tabs.activeId) && (() => comparison.setUp(tabs.activeId)),
}))
</script>

<template>
  <BatchDialog v-if="batch.isGathering" />
  <QueueDialog v-else-if="queued" :key="queued.id" :job="queued" @close="batch.shownJobId = undefined" />
  <ResultsDialog v-else-if="compared" :job="compared" />
  <SetupDialog v-else-if="toCompare" :key="toCompare.id" :dataset="toCompare" />
</template>
