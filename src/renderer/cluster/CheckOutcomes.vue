<script setup lang="ts">
import { Circle, CircleCheck, CircleX, LoaderCircle } from '@lucide/vue'
import { computed } from 'vue'
import { CLUSTER_CHECKS, type ClusterCheck } from '../../contract/cluster.ts'
import type { Failure } from '../../contract/errors.ts'
import FailureText from '../ui/FailureText.vue'

const STATES = {
  waiting: { icon: Circle, tone: 'faint', label: 'Not tried' },
  running: { icon: LoaderCircle, tone: 'spin accent', label: 'Trying' },
  passed: { icon: CircleCheck, tone: 'accent', label: 'Passed' },
  failed: { icon: CircleX, tone: 'danger', label: 'Failed' },
}

const { outcomes, running } = defineProps<{
  outcomes: Map<ClusterCheck, string | Failure>
  running?: ClusterCheck
}>()
const lines = computed(() =>
  Object.entries(CLUSTER_CHECKS).map(([check, title]) => {
    const outcome = outcomes.get(check as ClusterCheck)
    const ended = typeof outcome === 'string' ? 'passed' : 'failed'
    return { title, outcome, ...STATES[outcome ? ended : check === running ? 'running' : 'waiting'] }
  }),
)
</script>

<template>
  <ul aria-label="Connection test" aria-live="polite">
    <li v-for="{ title, outcome, icon, tone, label } in lines" :key="title" :aria-label="title">
      <component :is="icon" :class="tone" role="img" aria-hidden="false" :aria-label="label" />
      <span :class="{ muted: !outcome }">{{ title }}</span>
      <p v-if="typeof outcome === 'string'" class="outcome small muted selectable">{{ outcome }}</p>
      <FailureText v-else-if="outcome" class="outcome small danger" role="alert" :failure="outcome" />
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  gap: 7px;
}

li {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  column-gap: 8px;
  align-items: center;
  overflow-wrap: anywhere;
}

.outcome {
  grid-column: 2;
}
</style>
