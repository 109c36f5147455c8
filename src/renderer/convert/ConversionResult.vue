<script setup lang="ts">
import { CircleCheck } from '@lucide/vue'
import { computed } from 'vue'
import type { Conversion } from '../../contract/jobs.ts'
import { counted, fileName, formatBytes, formatCount, formatDuration } from '../ui/format.ts'
import CaveatList from './CaveatList.vue'

const { conversion } = defineProps<{ conversion: Conversion }>()

const figures = computed(() => ({
  'Rows in': formatCount(conversion.rows.read),
  'Rows out': formatCount(conversion.rowsWritten),
  'Set aside': formatCount(conversion.rows.setAside),
  'Source size': formatBytes(conversion.sourceBytes),
  'Output size': formatBytes(conversion.outputBytes),
  Time: formatDuration(conversion.seconds),
}))
const stepNotices = computed(() => conversion.steps?.notices ?? [])
/** The list shows only warnings among notices, but all that a step did is worth a line. */
const caveats = computed(() => [
  ...conversion.caveats.filter(({ level }) => level === 'lossy'),
  ...stepNotices.value.flatMap(({ level, message }) =>
    level === 'warning' ? [] : { level: 'changed' as const, message },
  ),
])
</script>

<template>
  <div class="row">
    <CircleCheck class="accent" />
    <strong class="selectable" :title="conversion.path">Wrote {{ fileName(conversion.path) }}</strong>
    <span v-if="conversion.parts && !conversion.partitions" class="muted"
      >in {{ counted(conversion.parts, 'part') }}</span
    >
    <span v-if="conversion.partitions" class="muted"
      >in {{ counted(conversion.partitions, 'partition') }}</span
    >
  </div>
  <dl>
    <div v-for="(value, name) in figures" :key="name">
      <dt class="caption">{{ name }}</dt>
      <dd class="figures" :aria-label="name">{{ value }}</dd>
    </div>
  </dl>
  <p v-if="conversion.rejectsPath" class="warning selectable">
    The rows set aside are in {{ fileName(conversion.rejectsPath) }}.
  </p>
  <p v-if="conversion.replacedPath" class="warning selectable">
    The values made missing are in {{ fileName(conversion.replacedPath) }}.
  </p>
  <p v-if="conversion.steps?.codeTablePaths.length" class="selectable">
    The codes are in {{ conversion.steps.codeTablePaths.map(fileName).join(', ') }}.
  </p>
  <CaveatList :caveats :notices="[...conversion.notices, ...stepNotices]" />
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 14px;
  padding: 14px 16px;
  border-radius: 8px;
  background: var(--hover);
}

dd {
  font-size: var(--large);
  font-weight: 500;
}
</style>
