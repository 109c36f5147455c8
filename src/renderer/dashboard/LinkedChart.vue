<script setup lang="ts">
import { ChartNoAxesColumn } from '@lucide/vue'
import { useElementVisibility, useParentElement } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import { chartProblem } from '../../contract/chart-choice.ts'
import type { ChartSpec } from '../../contract/charts.ts'
import LiveChart from '../charts/LiveChart.vue'
import StateMessage from '../ui/StateMessage.vue'
import { useView } from '../view/use-view.ts'
import { useBrushes } from './use-brushes.ts'

/** A chart of the tab's rows, whose brush filters them. The slot holds what to do about one that cannot be drawn. */
const { id, spec } = defineProps<{ id: string; spec: ChartSpec }>()
const { columns, version } = useView()
const { scopeOf, setBrush } = useBrushes()
const chart = useTemplateRef('chart')
// The parent has the menu that exports it.
const inSight = useElementVisibility(useParentElement())

const now = () => ({
  problem: chartProblem(spec, columns.value),
  chart: { ...scopeOf({ id, spec }), spec, version: version.value },
})
/** Each change reads all rows again, so a chart that is scrolled away waits until it is back. */
const shown = computed<ReturnType<typeof now> | undefined>((last) => (inSight.value ? now() : last))

defineExpose({ chart })
</script>

<template>
  <div class="pane">
    <StateMessage
      v-if="shown?.problem"
      :icon="ChartNoAxesColumn"
      title="This chart cannot be drawn"
      :detail="shown.problem"
    >
      <template v-if="$slots.default" #default><slot /></template>
    </StateMessage>
    <LiveChart
      v-else-if="shown"
      ref="chart"
      v-bind="shown.chart"
      :lane="`chart-${id}`"
      @brush="setBrush({ id, spec }, $event)"
    />
  </div>
</template>
