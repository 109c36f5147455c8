<script setup lang="ts">
import { CirclePause, X } from '@lucide/vue'
import type { UnfinishedJob } from '../../contract/jobs.ts'
import IconButton from '../ui/IconButton.vue'
import { useUnfinished } from './unfinished.ts'

defineProps<{ job: UnfinishedJob }>()
const unfinished = useUnfinished()
</script>

<template>
  <li class="row" :aria-label="job.title">
    <CirclePause class="warning" />
    <strong class="job-title cut" :title="job.title">{{ job.title }}</strong>
    <span class="cut grow muted">Interrupted. It goes on from the files that it had finished.</span>
    <button class="button compact" @click="unfinished.resume(job)">Resume</button>
    <IconButton class="compact" :icon="X" label="Dismiss" @click="unfinished.dismiss(job)" />
  </li>
</template>
