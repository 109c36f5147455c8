<script setup lang="ts">
import {
  ChartArea,
  ChartBarBig,
  ChartCandlestick,
  ChartColumn,
  ChartLine,
  ChartScatter,
  Grid3x3,
  Waves,
} from '@lucide/vue'
import { type Component, useId } from 'vue'
import { CHART_KINDS, type ChartKind } from '../../contract/charts.ts'

const ICONS: Record<ChartKind, Component> = {
  bar: ChartBarBig,
  line: ChartLine,
  area: ChartArea,
  histogram: ChartColumn,
  box: ChartCandlestick,
  bands: Waves,
  heat: Grid3x3,
  scatter: ChartScatter,
}
const SHORT: Partial<Record<ChartKind, string>> = { box: 'Box', bands: 'Bands', heat: 'Heat' }

const kind = defineModel<ChartKind>({ required: true })
const name = useId()
</script>

<template>
  <div class="kinds" role="radiogroup" aria-label="Kind of chart">
    <label v-for="(text, value) in CHART_KINDS" :key="value" class="small" :title="text">
      <input v-model="kind" type="radio" :name :value :aria-label="text" />
      <component :is="ICONS[value]" />
      {{ SHORT[value] ?? text }}
    </label>
  </div>
</template>

<style scoped>
.kinds {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: repeat(auto-fit, minmax(56px, 1fr));
  gap: 2px;
}

label {
  position: relative;
  display: grid;
  gap: 1px;
  justify-items: center;
  padding: 6px 0 3px;
  color: var(--muted);

  &:has(:checked) {
    color: var(--accent);
  }
}

input {
  position: absolute;
  width: 100%;
  height: 100%;
  border-radius: var(--radius);
  appearance: none;

  &:hover {
    background: var(--hover);
  }

  &:checked {
    background: var(--accent-soft);
  }
}
</style>
