<script setup lang="ts">
import type { Job } from '../../contract/jobs.ts'
import { useJobs } from '../jobs/jobs.ts'
import ShowOutputButton from '../s3/ShowOutputButton.vue'

defineProps<{ job: Job }>()
const emit = defineEmits<{ close: [] }>()
const jobs = useJobs()
</script>

<template>
  <template v-if="job.conversion">
    <ShowOutputButton :path="job.conversion.path" />
    <button class="button primary" @click="emit('close')">Done</button>
  </template>
  <template v-else>
    <button class="button" @click="jobs.cancel(job)">Cancel</button>
    <button class="button" @click="emit('close')">Continue in the background</button>
  </template>
</template>
