<script setup lang="ts">
import { Clock } from '@lucide/vue'
import { useOpening } from '../opening/opening.ts'
import { plural } from '../ui/format.ts'
import JobRow from './JobRow.vue'
import { useJobs } from './jobs.ts'

const jobs = useJobs()
const opening = useOpening()
</script>

<template>
  <ul v-if="jobs.inTray.length || opening.waiting.length" class="tray" aria-label="Jobs">
    <JobRow v-for="job in jobs.inTray.toReversed()" :key="job.id" :job />
    <li v-if="opening.waiting.length" class="row muted">
      <Clock />
      <span class="grow">{{ plural(opening.waiting.length, 'more file') }} waiting</span>
      <button class="button compact" @click="opening.waiting = []">Cancel these</button>
    </li>
  </ul>
</template>

<style scoped>
.tray {
  flex: none;
  max-height: 160px;
  overflow: auto;
  background: var(--panel);
}

li {
  min-height: 38px;
  padding: 4px 12px 4px 16px;
  border-top: 1px solid var(--line);
}
</style>
