<script setup lang="ts">
import { isBucketUrl } from '../../contract/feeds/bucket.ts'
import type { Job } from '../../contract/jobs.ts'
import { useJobs } from '../jobs/jobs.ts'
import { useOpening } from '../opening/opening.ts'
import ShowOutputButton from '../s3/ShowOutputButton.vue'

defineProps<{ job: Job }>()
const emit = defineEmits<{ close: [] }>()
const jobs = useJobs()
const opening = useOpening()

function open(path: string): void {
  emit('close')
  void opening.openPaths([path])
}
</script>

<template>
  <template v-if="job.conversion">
    <ShowOutputButton :path="job.conversion.path" />
    <button v-if="!isBucketUrl(job.conversion.path)" class="button" @click="open(job.conversion.path)">
      Open it
    </button>
    <button class="button primary" @click="emit('close')">Done</button>
  </template>
  <template v-else>
    <button class="button" @click="jobs.cancel(job)">Cancel</button>
    <button class="button" @click="emit('close')">Continue in the background</button>
  </template>
</template>
