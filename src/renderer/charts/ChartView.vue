<script setup lang="ts">
import { chartTitle } from '../../contract/chart-text.ts'
import type { ChartData, ChartSpec, Range } from '../../contract/charts.ts'
import type { Filter } from '../../contract/view.ts'

defineProps<{
  spec: ChartSpec
  data: ChartData
  brush?: Filter[]
  /** Without a listener for `brush`, one is only shown, and a drag zooms. */
  onBrush?: (filters: Filter[]) => void
}>()
defineEmits<{ zoom: [ranges: { x?: Range; y?: Range }] }>()
defineExpose({ toSvg: (title = ''): string => title, toPng: async (title = ''): Promise<string> => title })
</script>

<template>
  <div role="figure" :aria-label="chartTitle(spec)">{{ data.marks.length }} marks</div>
</template>
