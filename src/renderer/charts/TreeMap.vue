<script setup lang="ts" generic="Part extends { name: string; children: Part[] }">
import { useElementSize } from '@vueuse/core'
import { hierarchy, type HierarchyRectangularNode, treemap } from 'd3-hierarchy'
import { computed, ref, shallowRef, useTemplateRef } from 'vue'

const HEADING = 18
/** Smaller tiles could be neither seen nor pointed at, and thousands of them would be slow. */
const LEAST_SIDE = 2

type Tile = HierarchyRectangularNode<Part>

/** A part's size includes its children's. A `plain` part is hatched. */
const { parts, sizeOf, describe } = defineProps<{
  label: string
  parts: Part[]
  sizeOf(part: Part): number
  /** Short enough for a tile. */
  caption(part: Part): string
  describe(part: Part): string
  isPlain(part: Part): boolean
  isChosen(part: Part): boolean
}>()
const emit = defineEmits<{ pick: [part: Part] }>()
const box = useTemplateRef('box')
const { width, height } = useElementSize(box)

const hasHeading = ({ depth, x0, x1, y0, y1 }: Tile): boolean =>
  depth > 0 && y1 - y0 > 2.5 * HEADING && x1 - x0 > 44
/** A figure is never cut. */
const hasCaption = ({ children, x0, x1, y0, y1 }: Tile): boolean =>
  !children && y1 - y0 > 2 * HEADING && x1 - x0 >= 56
const tiles = computed(() => {
  const root = hierarchy({ children: parts } as Part)
    .sum((part) => (part.children.length > 0 ? 0 : Math.max(sizeOf(part), 0)))
    .sort((one, other) => other.value! - one.value!)
  const all: Tile[] = []
  treemap<Part>()
    .size([width.value, height.value])
    .paddingInner(2)
    .paddingOuter((tile) => (hasHeading(tile) ? 3 : 0))
    .paddingTop((tile) => (hasHeading(tile) ? HEADING : 0))
    .round(true)(root)
    .eachBefore((tile) => all.push(tile))
  return all.slice(1).filter(({ x0, x1, y0, y1 }) => Math.min(x1 - x0, y1 - y0) >= LEAST_SIDE)
})

const pathOf = (tile: Tile): string =>
  tile
    .ancestors()
    .slice(0, -1)
    .map(({ data }) => data.name)
    .reverse()
    .join('.')
const readout = (tile: Tile): string => `${pathOf(tile)}: ${describe(tile.data)}`

/** Tab stops at this tile only, and the arrows reach the others. */
const current = ref(0)
const pointed = shallowRef<Tile>()
const step = (by: number): void => box.value?.querySelectorAll('button')[current.value + by]?.focus()
</script>

<template>
  <div
    ref="box"
    class="box small"
    role="figure"
    :aria-label="label"
    @keydown.left.up.prevent="step(-1)"
    @keydown.right.down.prevent="step(1)"
    @pointerleave="pointed = undefined"
    @focusout="pointed = undefined"
  >
    <button
      v-for="(tile, index) in tiles"
      :key="index"
      :class="{ holder: tile.children, plain: isPlain(tile.data), chosen: isChosen(tile.data) }"
      :style="{
        left: `${tile.x0}px`,
        top: `${tile.y0}px`,
        width: `${tile.x1 - tile.x0}px`,
        height: `${tile.y1 - tile.y0}px`,
      }"
      :aria-label="readout(tile)"
      :tabindex="index === Math.min(current, tiles.length - 1) ? 0 : -1"
      @click="emit('pick', tile.data)"
      @focus=";[current, pointed] = [index, tile]"
      @pointerenter="pointed = tile"
    >
      <template
        v-if="tile.children ? hasHeading(tile) : tile.x1 - tile.x0 > 34 && tile.y1 - tile.y0 > HEADING"
      >
        <span class="name cut">{{ tile.data.name }}</span>
        <span v-if="hasCaption(tile)" class="size figures">{{ caption(tile.data) }}</span>
      </template>
    </button>
  </div>
  <p class="cut small figures">
    <template v-if="pointed">{{ readout(pointed) }}</template>
    <span v-else class="muted"><slot /></span>
  </p>
</template>

<style scoped>
.box {
  position: relative;
  flex: 1;
  min-height: var(--chart-height);
}

button {
  position: absolute;
  display: flex;
  flex-direction: column;
  overflow: clip;
  border-radius: 3px;
  outline-offset: -2px;
  background: color-mix(in srgb, var(--accent) 26%, var(--surface));

  &.holder {
    background: color-mix(in srgb, var(--accent) 7%, var(--surface));
    box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--accent) 26%, var(--surface));
  }

  &.plain {
    background: var(--hatching);
  }

  &.chosen {
    background: var(--accent);
    color: var(--on-accent);
  }

  &:hover,
  &:focus-visible {
    outline: 2px solid var(--text);
  }

  > span {
    max-width: 100%;
    padding: 1px 5px 0;
  }
}

.name {
  font-weight: 500;
}

.size {
  white-space: nowrap;
}
</style>
