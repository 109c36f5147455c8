<script setup lang="ts">
import type { Job } from '../../contract/jobs.ts'
import { desktop } from '../connection/client.ts'
import { useJobs } from '../jobs/jobs.ts'

defineProps<{ job: Job }>()
const emit = defineEmits<{ close: [] }>()
const jobs = useJobs()
</script>

<template>
  <template v-if="job.conversion">
    <button class="button" @click="desktop.call('showInFolder', job.conversion.path)">Show in folder</button>
    <button class="button primary" @click="emit('close')">Done</button>
  </template>
  <template v-else>
    <button class="button" @click="jobs.cancel(job)">Cancel</button>
    <button class="button" @click="emit('close')">Continue in the background</button>
  </template>
</template>
