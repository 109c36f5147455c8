<script setup lang="ts">
import { computed, watchEffect } from 'vue'
import type { Job } from '../../contract/jobs.ts'
import { useDatasets } from '../datasets/datasets.ts'
import JobProgress from '../jobs/JobProgress.vue'
import { useJobs } from '../jobs/jobs.ts'
import FailureText from '../ui/FailureText.vue'
import { counted } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import ComparisonFigures from './ComparisonFigures.vue'
import { useFormatComparison } from './format-comparison.ts'

const AVERAGE = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 7 })

const { job } = defineProps<{ job: Job }>()
const comparison = useFormatComparison()
const datasets = useDatasets()
const jobs = useJobs()

const description = computed(() => {
  if (!job.comparison)
    return job.failure ? 'Nothing was measured.' : 'Other work on this computer slows what is being timed.'
  const { rows, columns, average, results } = job.comparison
  const size = `${counted(rows, 'row')} of ${counted(columns, 'column')}.`
  if (!average || average.value === null) return `${size} There are no numbers to average.`
  const which = results.some((result) => 'failure' in result)
    ? 'Each format that was measured'
    : 'Every format'
  return `${size} ${which} gives ${AVERAGE.format(average.value)} as the average of ${average.column}.`
})

watchEffect(() => job.state === 'cancelled' && comparison.setUp(job.datasetId))
</script>

<template>
  <ModalDialog :title="job.title" :description :width="job.comparison ? 1180 : 520" @close="comparison.close">
    <ComparisonFigures v-if="job.comparison" :comparison="job.comparison" />
    <FailureText v-else-if="job.failure" role="alert" :failure="job.failure" />
    <div v-else class="stack"><JobProgress :job /></div>
    <template #actions>
      <template v-if="job.state === 'running'">
        <button class="button" @click="jobs.cancel(job)">Cancel</button>
        <button class="button" @click="comparison.close">Continue in the background</button>
      </template>
      <template v-else>
        <button
          v-if="datasets.byId.has(job.datasetId)"
          class="button"
          @click="comparison.setUp(job.datasetId)"
        >
          Compare again…
        </button>
        <button class="button primary" @click="comparison.close">Done</button>
      </template>
    </template>
  </ModalDialog>
</template>
