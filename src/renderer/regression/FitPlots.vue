<script setup lang="ts">
import { computed } from 'vue'
import type { FitPlot } from '../../contract/regression.ts'
import ChartView from '../charts/ChartView.vue'
import { densityChart } from './density-chart.ts'
import FitLines from './FitLines.vue'

const { plot, response } = defineProps<{ plot: FitPlot; response: string }>()

const charts = computed(() => {
  const { against, observed, residuals } = plot
  const x = against?.column ?? `Fitted ${response}`
  return [
    densityChart(observed, { x, y: response }, against?.unit),
    densityChart(residuals, { x, y: 'Residual' }, against?.unit),
  ]
})
</script>

<template>
  <div class="stack">
    <div class="plots">
      <div v-for="({ spec, data, line, means }, place) in charts" :key="place" class="plot">
        <ChartView v-slot="{ frame }" :spec :data><FitLines :frame :line :means /></ChartView>
      </div>
    </div>
    <p class="key row small muted">
      <span class="line" /> The model <span class="mean" /> The mean of each strip of rows
    </p>
  </div>
</template>

<style scoped>
.plots {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr));
  gap: 8px 20px;
}

.plot {
  height: clamp(240px, 34cqw, 360px);
}

.key {
  gap: 6px;
}

.line {
  width: 14px;
  height: 2px;
  background: var(--series-2);
}

.mean {
  width: 4px;
  height: 4px;
  margin-left: 10px;
  border-radius: 50%;
  background: var(--text);
}
</style>
