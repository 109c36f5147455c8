<script setup lang="ts">
import { computed } from 'vue'
import type { Filter } from '../../../contract/view.ts'
import type { Span } from '../plot.ts'
import { pointOf } from './draw-cells.ts'
import { boxOf, type Frame } from './frame.ts'
import type { Box } from './layout.ts'
import { keptIn, type Place } from './scene.ts'
import { isScale } from './slot-ruler.ts'
import { AXES, type Cursor } from './use-gestures.ts'

const RING = 11

/** Shows the brush, a drag and the cursor over the drawing, which then need not be drawn again. */
const { frame, brush, cursor, anchor } = defineProps<{
  frame: Frame
  brush: Filter[]
  cursor?: Cursor
  anchor?: Place
}>()

const styleOf = ({ left, top, width, height }: Box): Record<string, string> => ({
  left: `${left}px`,
  top: `${top}px`,
  width: `${width}px`,
  height: `${height}px`,
})

/** Around the slots of each axis, or along all of one that has none. */
function spansOf(slotsOf: (channel: 'x' | 'y') => number[] | undefined): [Span, Span] {
  return AXES.map((channel): Span => {
    const ends = slotsOf(channel)?.flatMap((slot) => frame.scene[channel]?.spans.get(slot) ?? [])
    return ends?.length ? [Math.min(...ends), Math.max(...ends)] : [0, 1]
  }) as [Span, Span]
}

const range = computed(() => {
  if (anchor && cursor) return spansOf((channel) => [anchor[channel], cursor[channel]])
  const { scene } = frame
  const chosen = (channel: 'x' | 'y'): number[] | undefined => {
    const kept = keptIn(scene, channel, brush)
    return kept && scene[channel]?.shown.filter((slot) => kept[slot])
  }
  // Bars and cells of categories show that they are picked by themselves, and need not be neighbours.
  const isRange = AXES.every((channel) => !scene.data[channel] || isScale(scene.data[channel]))
  return isRange && AXES.some((channel) => chosen(channel)?.length) ? spansOf(chosen) : undefined
})

const picked = computed(() => {
  const { scene } = frame
  if (range.value) return [range.value]
  const kept = ['line', 'area', 'bands'].includes(scene.spec.kind) ? keptIn(scene, 'x', brush) : undefined
  return scene.x.shown.filter((slot) => kept?.[slot]).map((slot) => spansOf(() => [slot]))
})

const pointed = computed(() => {
  if (!cursor || anchor) return undefined
  const panel = frame.panels[cursor.facet]
  if (cursor.point) {
    const [x, y] = pointOf(frame, panel, cursor.point)
    return { left: x - RING / 2, top: y - RING / 2, width: RING, height: RING }
  }
  return frame.scene.hasPoints && cursor.pixel
    ? undefined
    : boxOf(frame, panel, ...spansOf((channel) => [cursor[channel]]))
})
</script>

<template>
  <template v-for="panel in frame.panels" :key="panel.facet">
    <div
      v-for="(spans, index) in picked"
      :key="index"
      class="range"
      :style="styleOf(boxOf(frame, panel, ...spans))"
    />
  </template>
  <div
    v-if="pointed"
    class="pointed"
    :class="{ cell: frame.scene.y, point: cursor?.point }"
    :style="styleOf(pointed)"
  />
</template>

<style scoped>
div {
  position: absolute;
  min-width: 1px;
  pointer-events: none;
}

.range {
  outline: 1px solid color-mix(in srgb, var(--accent) 60%, transparent);
  background: color-mix(in srgb, var(--accent) 8%, transparent);
}

.pointed {
  background: var(--pressed);

  &.cell {
    outline: 1.5px solid var(--text);
    background: none;
  }

  &.point {
    border-radius: 50%;
  }
}
</style>
