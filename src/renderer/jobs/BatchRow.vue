<script setup lang="ts">
import { CircleAlert, CircleCheck, LoaderCircle, TriangleAlert, X } from '@lucide/vue'
import { computed } from 'vue'
import type { BatchStatus, Job } from '../../contract/jobs.ts'
import { useBatch } from '../convert/batch.ts'
import { batchTally } from '../convert/batch-words.ts'
import IconButton from '../ui/IconButton.vue'
import ProgressBar from '../ui/ProgressBar.vue'
import { useJobs } from './jobs.ts'
import { useUnfinished } from './unfinished.ts'

const { job, status } = defineProps<{ job: Job; status: BatchStatus }>()
const batch = useBatch()
const jobs = useJobs()
const unfinished = useUnfinished()
const running = computed(() => job.state === 'running')
const part = computed(() => jobs.partOf(job))
const fraction = computed(() => {
  const { waiting, running, done, failed, cancelled } = status.counts
  const ended = done + failed + cancelled
  const { stage = '', fraction = 0 } = part.value?.progress ?? {}
  // Reading and writing count as half each.
  return (ended + (fraction + Number(stage === 'Writing')) / 2) / (ended + running + waiting)
})
</script>

<template>
  <li class="row" :aria-label="job.title">
    <LoaderCircle v-if="running" class="spin accent" />
    <CircleAlert v-else-if="status.counts.failed" class="danger" />
    <TriangleAlert v-else-if="status.warned" class="warning" />
    <CircleCheck v-else class="accent" />
    <strong class="job-title cut">{{ job.title }}</strong>
    <ProgressBar v-if="running" class="progress" :label="job.title" :fraction />
    <span class="cut grow muted figures">{{
      [batchTally(status), part?.title].filter(Boolean).join(' · ')
    }}</span>
    <button
      v-if="status.resumable"
      class="button compact"
      @click="unfinished.resumeBatch(status.resumable, job)"
    >
      Resume
    </button>
    <button class="button compact" @click="batch.shownJobId = job.id">
      {{ running ? 'Show queue' : 'Show summary' }}
    </button>
    <button v-if="running" class="button compact" @click="jobs.cancel(job)">Cancel all</button>
    <IconButton v-else class="compact" :icon="X" label="Dismiss" @click="jobs.dismiss(job)" />
  </li>
</template>

<style scoped>
.progress {
  flex: none;
  width: 160px;
}
</style>
