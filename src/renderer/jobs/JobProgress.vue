<script setup lang="ts">
import { computed } from 'vue'
import type { Job } from '../../contract/jobs.ts'
import { counted, formatBytes, formatCount, formatDuration } from '../ui/format.ts'
import ProgressBar from '../ui/ProgressBar.vue'

const { job } = defineProps<{ job: Job }>()

const figures = computed(() => {
  if (!job.progress) return [job.kind === 'query' ? 'Querying the cluster' : 'Starting']
  const { stage, bytes, rows, bytesPerSecond, secondsLeft, files } = job.progress
  return [
    stage,
    files && files.all > 1 && `${formatCount(files.done)} of ${counted(files.all, 'file')}`,
    bytes > 0 && formatBytes(bytes),
    rows > 0 && counted(rows, 'row'),
    bytesPerSecond > 0 && `${formatBytes(bytesPerSecond)}/s`,
    secondsLeft !== null && `${formatDuration(Math.ceil(secondsLeft) || 1)} left`,
  ].filter(Boolean)
})
</script>

<template>
  <ProgressBar class="progress" :label="job.title" :fraction="job.progress?.fraction ?? 0" />
  <span class="cut grow muted figures">{{ figures.join(' · ') }}</span>
</template>

<style scoped>
.progress {
  flex: none;
  min-width: 160px;
}
</style>
