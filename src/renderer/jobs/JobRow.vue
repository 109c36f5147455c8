<script setup lang="ts">
import { CircleAlert, CircleCheck, LoaderCircle, X } from '@lucide/vue'
import type { Job } from '../../contract/jobs.ts'
import { desktop } from '../connection/client.ts'
import FailureText from '../ui/FailureText.vue'
import { formatBytes, formatCount, plural } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import JobProgress from './JobProgress.vue'
import { useJobs } from './jobs.ts'

defineProps<{ job: Job }>()
const jobs = useJobs()
</script>

<template>
  <li class="row">
    <LoaderCircle v-if="job.state === 'running'" class="spin accent" />
    <CircleAlert v-else-if="job.failure" class="danger" />
    <CircleCheck v-else class="accent" />
    <strong class="title cut" :title="job.title">{{ job.title }}</strong>

    <template v-if="job.state === 'running'">
      <JobProgress :job />
      <button class="button compact" @click="jobs.cancel(job)">Cancel</button>
    </template>
    <template v-else>
      <FailureText v-if="job.failure" class="grow" :failure="job.failure" />
      <template v-else-if="job.conversion">
        <span class="cut grow muted figures">
          {{ plural(job.conversion.rows.kept, 'row') }} written ·
          {{ formatCount(job.conversion.rows.setAside) }} set aside ·
          {{ formatBytes(job.conversion.outputBytes) }}
        </span>
        <button class="button compact" @click="desktop.call('showInFolder', job.conversion.path)">
          Show in folder
        </button>
      </template>
      <IconButton class="compact" :icon="X" label="Dismiss" @click="jobs.dismiss(job)" />
    </template>
  </li>
</template>

<style scoped>
.title {
  flex: none;
  max-width: 22%;
  margin-right: 4px;
}
</style>
