<script setup lang="ts">
import { CircleAlert, CircleCheck, LoaderCircle, X } from '@lucide/vue'
import type { Job } from '../../contract/jobs.ts'
import { useFormatComparison } from '../compare-formats/format-comparison.ts'
import ShowOutputButton from '../s3/ShowOutputButton.vue'
import FailureText from '../ui/FailureText.vue'
import { counted, formatBytes, formatCount } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import JobProgress from './JobProgress.vue'
import { useJobs } from './jobs.ts'

defineProps<{ job: Job }>()
const comparison = useFormatComparison()
const jobs = useJobs()
</script>

<template>
  <li class="row">
    <LoaderCircle v-if="job.state === 'running'" class="spin accent" />
    <CircleAlert v-else-if="job.failure" class="danger" />
    <CircleCheck v-else class="accent" />
    <strong class="job-title cut" :title="job.title">{{ job.title }}</strong>

    <template v-if="job.state === 'running'">
      <JobProgress :job />
      <button class="button compact" @click="jobs.cancel(job)">Cancel</button>
    </template>
    <template v-else>
      <FailureText v-if="job.failure" class="grow" :failure="job.failure" />
      <template v-else-if="job.conversion">
        <span class="cut grow muted figures">
          {{ counted(job.conversion.rowsWritten, 'row') }} written ·
          {{ formatCount(job.conversion.rows.setAside) }} set aside ·
          {{ formatBytes(job.conversion.outputBytes) }}
        </span>
        <ShowOutputButton class="compact" :path="job.conversion.path" />
      </template>
      <template v-else-if="job.comparison">
        <span class="cut grow muted figures"
          >{{ counted(job.comparison.results.length, 'format') }} compared</span
        >
        <button class="button compact" @click="comparison.shownJobId = job.id">Show results</button>
      </template>
      <IconButton class="compact" :icon="X" label="Dismiss" @click="jobs.dismiss(job)" />
    </template>
  </li>
</template>
