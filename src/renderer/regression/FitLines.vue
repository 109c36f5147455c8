<script setup lang="ts">
import { computed } from 'vue'
import { type Frame, pixelOf } from '../charts/figure/frame.ts'
import type { Point } from './density-chart.ts'

const { frame } = defineProps<{ frame: Frame; line: Point[]; means: Point[] }>()
const panel = computed(() => frame.panels[0])

function pixel([x, y]: Point): Point {
  return pixelOf(frame, { ...panel.value, left: 0, top: 0 }, frame.scene.x.place(x), frame.scene.y!.place(y))
}
</script>

<template>
  <svg
    class="lines"
    aria-hidden="true"
    :width="Math.max(panel.width, 0)"
    :height="Math.max(panel.height, 0)"
    :style="{ left: `${panel.left}px`, top: `${panel.top}px` }"
  >
    <polyline :points="line.map(pixel).join(' ')" />
    <circle v-for="([cx, cy], index) in means.map(pixel)" :key="index" :cx :cy r="1.5" />
  </svg>
</template>

<style scoped>
.lines {
  position: absolute;
  pointer-events: none;
}

polyline {
  stroke: var(--series-2);
  stroke-width: 1.75;
}

circle {
  fill: var(--text);
}
</style>
