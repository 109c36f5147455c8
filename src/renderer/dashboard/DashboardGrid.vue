<script setup lang="ts">
import { LayoutDashboard } from '@lucide/vue'
import { ref, useTemplateRef } from 'vue'
import { followDrag } from '../ui/drag.ts'
import StateMessage from '../ui/StateMessage.vue'
import './dashboard.css'
import PinnedCard from './PinnedCard.vue'
import { useDashboard } from './use-dashboard.ts'

/** A drag this near the top or the bottom scrolls. */
const EDGE_PIXELS = 40

const { pinned, page, move } = useDashboard()
const scroller = useTemplateRef('scroller')
const drag = ref<{ from: number; to: number }>()
const cards = (): HTMLElement[] => [...scroller.value!.querySelectorAll('article')]

function startDrag(press: PointerEvent, from: number): void {
  const box = scroller.value!
  const { id } = pinned.value[from]
  let to = from
  function follow({ x, y }: PointerEvent): void {
    const { top, bottom } = box.getBoundingClientRect()
    box.scrollTop += Math.max(y - (bottom - EDGE_PIXELS), 0) - Math.max(top + EDGE_PIXELS - y, 0)
    const under = document.elementFromPoint(x, y)
    const place = cards().findIndex((card) => card.contains(under))
    if (place >= 0) to = place
    drag.value = { from, to }
  }
  followDrag(press, follow, () => {
    drag.value = undefined
    if (to !== from) move(id, to)
  })
}

defineExpose({ reveal: (id: string) => cards()[pinned.value.findIndex((chart) => chart.id === id)].focus() })
</script>

<template>
  <StateMessage
    v-if="pinned.length === 0"
    :icon="LayoutDashboard"
    title="No charts are pinned"
    detail="Pinned charts are saved with the steps. Dragging across one filters the others, and the grid."
  >
    <button class="button" @click="page = 'chart'">Make a chart</button>
  </StateMessage>
  <section v-else ref="scroller" class="scroller grow" aria-label="Dashboard">
    <div class="dashboard">
      <PinnedCard
        v-for="(chart, place) in pinned"
        :key="chart.id"
        :class="{ dragged: drag?.from === place, target: drag?.to === place && drag.from !== place }"
        tabindex="-1"
        :chart
        :place
        @grab="startDrag($event, place)"
      />
    </div>
  </section>
</template>

<style scoped>
.scroller {
  padding: 12px;
  overflow: auto;
  background: var(--panel);
  container-type: inline-size;
}

.dragged {
  opacity: 0.5;
}

.target {
  outline: 2px solid var(--accent);
  outline-offset: -1px;
}
</style>
