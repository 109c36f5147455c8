<script setup lang="ts">
import {
  ArrowLeft,
  ArrowRight,
  Columns2,
  Copy,
  GripVertical,
  Pencil,
  PinOff,
  RectangleHorizontal,
} from '@lucide/vue'
import { computed, nextTick, useTemplateRef } from 'vue'
import type { PinnedChart } from '../../contract/analysis.ts'
import IconButton from '../ui/IconButton.vue'
import type { MenuItem } from '../ui/popup-menu.ts'
import ChartMenu from './ChartMenu.vue'
import ChartTitle from './ChartTitle.vue'
import LinkedChart from './LinkedChart.vue'
import { titleOf, useDashboard } from './use-dashboard.ts'

const { chart, place } = defineProps<{ chart: PinnedChart; place: number }>()
const emit = defineEmits<{ grab: [press: PointerEvent] }>()
const { pinned, edit, change, duplicate, move, remove } = useDashboard()
const linked = useTemplateRef('linked')
const card = useTemplateRef('card')

async function moveBy(step: 1 | -1): Promise<void> {
  if (!pinned.value[place + step]) return
  // An element that is moved in the page loses the focus.
  const focused = document.activeElement as HTMLElement
  move(chart.id, place + step)
  await nextTick()
  focused.focus()
  card.value?.scrollIntoView({ block: 'nearest' })
}

const actions = computed((): MenuItem[][] => [
  [
    {
      label: chart.wide ? 'Half width' : 'Full width',
      icon: chart.wide ? Columns2 : RectangleHorizontal,
      run: () => change(chart.id, { wide: !chart.wide }),
    },
    ...(place > 0 ? [{ label: 'Move earlier', icon: ArrowLeft, run: () => moveBy(-1) }] : []),
    ...(pinned.value[place + 1] ? [{ label: 'Move later', icon: ArrowRight, run: () => moveBy(1) }] : []),
  ],
  [
    { label: 'Duplicate', icon: Copy, run: () => duplicate(chart) },
    { label: 'Remove', icon: PinOff, run: () => remove(chart.id) },
  ],
])
</script>

<template>
  <article ref="card" :class="{ wide: chart.wide, faceted: chart.spec.facet }" :aria-label="titleOf(chart)">
    <header class="row">
      <ChartTitle :chart />
      <IconButton
        class="grip"
        :icon="GripVertical"
        label="Move, by dragging or with the arrow keys"
        @pointerdown.left="emit('grab', $event)"
        @keydown.left.prevent="moveBy(-1)"
        @keydown.up.prevent="moveBy(-1)"
        @keydown.right.prevent="moveBy(1)"
        @keydown.down.prevent="moveBy(1)"
      />
      <IconButton :icon="Pencil" label="Edit" @click="edit(chart.id)" />
      <ChartMenu :title="titleOf(chart)" :spec="chart.spec" :chart="linked?.chart" :actions />
    </header>
    <LinkedChart :id="chart.id" ref="linked" :spec="chart.spec">
      <button class="button" @click="edit(chart.id)">Edit the chart</button>
      <button class="button" @click="remove(chart.id)">Remove</button>
    </LinkedChart>
  </article>
</template>

<style scoped>
header {
  gap: 0;
}

.grip {
  cursor: grab;
}
</style>
