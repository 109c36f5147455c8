<script setup lang="ts">
import { computed } from 'vue'
import type { ScanReport } from '../../../contract/catalog.ts'
import ReportCard from '../../reports/ReportCard.vue'
import { counted, formatMoment } from '../../ui/format.ts'
import PathList from './PathList.vue'

const KINDS = [
  ['added', 'file', 'added'],
  ['changed', 'file', 'changed'],
  ['removed', 'file', 'removed'],
  ['unreadable', 'folder', 'not readable, so listed as before'],
] as const

const { scan } = defineProps<{ scan: ScanReport | null }>()
const changes = computed(() =>
  KINDS.flatMap(([kind, noun, verb]) =>
    scan?.[kind].count
      ? { kind, label: `${counted(scan[kind].count, noun)} ${verb}`, paths: scan[kind] }
      : [],
  ),
)
</script>

<template>
  <ReportCard title="Last scan" :columns="7" role="region" aria-label="Last scan">
    <template #controls
      ><span v-if="scan" class="small muted figures">{{ formatMoment(scan.at) }}</span></template
    >
    <template v-for="{ kind, label, paths } in changes" :key="kind">
      <p :class="{ warning: kind === 'unreadable' }">{{ label }}</p>
      <PathList :label :paths />
    </template>
    <p v-if="changes.length === 0" class="muted">
      {{ scan ? 'Nothing had changed.' : 'No scan has ended yet.' }}
    </p>
  </ReportCard>
</template>
