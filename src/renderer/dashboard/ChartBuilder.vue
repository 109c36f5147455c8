<script setup lang="ts">
import { ChartColumn, Pin } from '@lucide/vue'
import { computed, useTemplateRef } from 'vue'
import { chartProblem } from '../../contract/chart-choice.ts'
import { chartTitle } from '../../contract/chart-text.ts'
import type { ChartSpec } from '../../contract/charts.ts'
import StateMessage from '../ui/StateMessage.vue'
import { useToasts } from '../ui/toasts.ts'
import { useView } from '../view/use-view.ts'
import ChartColumns from './ChartColumns.vue'
import ChartMenu from './ChartMenu.vue'
import ChartSettings from './ChartSettings.vue'
import ChartTitle from './ChartTitle.vue'
import LinkedChart from './LinkedChart.vue'
import { useBrushes } from './use-brushes.ts'
import { titleOf, useDashboard } from './use-dashboard.ts'

/** Stands for the id of the chart that is not pinned. */
const UNPINNED = 'unpinned'

const emit = defineEmits<{ reveal: [id: string] }>()
const { analysis, columns, changeAnalysis } = useView()
const { page, pinned, editing, pin, change } = useDashboard()
const { scopeOf, setBrush } = useBrushes()
const toasts = useToasts()
const linked = useTemplateRef('linked')

const spec = computed(() => editing.value?.spec ?? analysis.value?.chart)
const isDrawable = computed(() => spec.value && !chartProblem(spec.value, columns.value))
const title = computed(() => {
  if (editing.value) return titleOf(editing.value)
  return isDrawable.value ? chartTitle(spec.value!) : 'Unfinished chart'
})
const twin = computed(() =>
  pinned.value.find((chart) => JSON.stringify(chart.spec) === JSON.stringify(spec.value)),
)

// Or starting over would turn to the dashboard, as an analysis that has nothing else opens there.
if (!editing.value) page.value = 'chart'

function setSpec(chart?: ChartSpec): void {
  if (editing.value) change(editing.value.id, { spec: chart ?? { kind: editing.value.spec.kind } })
  else changeAnalysis({ chart })
}

function pinWithBrush(spec: ChartSpec): void {
  setBrush(pin(spec), scopeOf({ id: UNPINNED, spec }).brush)
  toasts.confirm('Pinned to the dashboard')
}
</script>

<template>
  <div class="builder pane">
    <div class="parts split">
      <ChartColumns :spec @change="setSpec" />
      <StateMessage
        v-if="!spec"
        :icon="ChartColumn"
        title="Pick a column to chart"
        detail="One column shows how its values are spread. Pick more to compare them. Every row counts."
      />
      <div v-else class="work grow">
        <ChartSettings :spec @change="setSpec" />
        <section class="canvas pane" aria-label="Chart">
          <header class="row">
            <ChartTitle v-if="editing" :chart="editing" />
            <h3 v-else class="cut grow" :title>{{ title }}</h3>
            <ChartMenu :title :spec :chart="linked?.chart" />
            <button v-if="editing" class="button primary" @click="emit('reveal', editing.id)">Done</button>
            <!-- One button for both states, so that it keeps the focus. -->
            <button
              v-else
              class="button"
              :title="twin && 'Show it on the dashboard'"
              :disabled="!twin && !isDrawable"
              @click="twin ? emit('reveal', twin.id) : pinWithBrush(spec)"
            >
              <Pin :class="{ 'pinned accent': twin }" /> {{ twin ? 'Pinned' : 'Pin' }}
            </button>
          </header>
          <LinkedChart :id="editing?.id ?? UNPINNED" ref="linked" :key="editing?.id" :spec />
        </section>
      </div>
    </div>
  </div>
</template>

<style scoped>
.builder {
  container: builder / inline-size;
}

.work {
  display: flex;
  flex-direction: column;
  overflow: auto;

  @container builder (width >= 1000px) {
    flex-direction: row-reverse;
  }
}

.canvas {
  gap: 4px;
  min-height: 320px;
  padding: 8px 12px 12px 8px;
}

@container builder (width < 600px) {
  .parts {
    flex-direction: column;
    overflow: auto;
  }

  .work {
    flex: none;
    flex-direction: column-reverse;
  }
}

h3 {
  padding-left: 9px;
}

.pinned {
  fill: currentColor;
}
</style>
