<script setup lang="ts">
import type { Job } from '../../contract/jobs.ts'
import JobProgress from '../jobs/JobProgress.vue'
import ConversionResult from './ConversionResult.vue'

defineProps<{ job: Job }>()
</script>

<template>
  <ConversionResult v-if="job.conversion" :conversion="job.conversion" />
  <div v-else class="stack"><JobProgress :job /></div>
</template>
