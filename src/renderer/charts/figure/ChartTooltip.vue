<script setup lang="ts">
import { useElementSize, useWindowSize } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import type { Readout } from './readout.ts'
import type { Pixel } from './sketch.ts'

const GAP = 14

/** `at` is in the window, since a card would cut off a tooltip that is larger than its chart. */
const { at } = defineProps<{ readout: Readout; at: Pixel }>()
const size = useElementSize(useTemplateRef('tooltip'), undefined, { box: 'border-box' })
const room = useWindowSize()

const position = computed(() => {
  const [x, y] = at
  const left = x + GAP + size.width.value < room.width.value ? x + GAP : x - GAP - size.width.value
  const top = Math.min(y + GAP, room.height.value - size.height.value - 4)
  return { left: `${Math.max(left, 4)}px`, top: `${Math.max(top, 4)}px` }
})
</script>

<template>
  <Teleport to="body">
    <div ref="tooltip" class="tooltip floating small" role="tooltip" :style="position">
      <p v-for="(line, index) in readout.heading" :key="index" class="cut">{{ line }}</p>
      <table class="figures">
        <tbody>
          <tr v-if="readout.columns.length > 1" class="muted">
            <td />
            <td v-for="(name, index) in readout.columns" :key="index" class="heading">{{ name }}</td>
          </tr>
          <tr v-for="({ color, name, cells }, index) in readout.lines" :key="index">
            <th class="muted">
              <span class="row">
                <span v-if="color" class="swatch" :style="{ background: color }" />
                <span class="cut">{{ name }}</span>
              </span>
            </th>
            <td v-for="(cell, place) in cells" :key="place">{{ cell }}</td>
          </tr>
        </tbody>
      </table>
    </div>
  </Teleport>
</template>

<style scoped>
.tooltip {
  position: fixed;
  width: max-content;
  padding: 7px 10px;
  border-radius: var(--radius);
  pointer-events: none;
  animation: none;
}

p {
  max-width: 420px;
  font-weight: 600;
}

table {
  min-width: 100%;
  border-spacing: 0;
}

th {
  padding: 1px 0;
  font-weight: 400;
  text-align: left;

  > .row {
    gap: 6px;
    max-width: 220px;
  }
}

td {
  padding: 1px 0 1px 14px;
  text-align: right;
  vertical-align: bottom;

  &.heading {
    max-width: 72px;
    overflow-wrap: normal;
  }
}
</style>
