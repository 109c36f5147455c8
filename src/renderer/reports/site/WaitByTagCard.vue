<script setup lang="ts">
import { computed } from 'vue'
import type { Latency } from '../../../contract/stack-exchange.ts'
import BarTable from '../../charts/BarTable.vue'
import { formatCount } from '../../ui/format.ts'
import ReportCard from '../ReportCard.vue'
import { useSite } from './context.ts'
import { formatAnswered, formatWait } from './waits.ts'

const { byTag } = defineProps<{ byTag: Latency['latencyByTag'] }>()
const { tagRow } = useSite()
const rows = computed(() =>
  byTag.map((group) => ({
    ...tagRow(group.tag, group.questions),
    size: group.share ?? 0,
    cells: [formatCount(group.questions), formatWait(group.medianSeconds), formatAnswered(group)],
  })),
)
</script>

<template>
  <ReportCard tall title="By tag" :columns="6">
    <template #controls><span class="small muted">Bars show the share answered in a day</span></template>
    <BarTable
      label="Latency by tag"
      :headings="['Tag', 'Questions', 'Median wait', 'In a day']"
      :rows
      hint="Filter the report by this tag"
    />
  </ReportCard>
</template>
