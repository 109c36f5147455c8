<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import { followDrag } from '../ui/drag.ts'

const MIN_THUMB = 36

/** `position`, `page` and `total` share any one unit. */
const { axis, position, page, total } = defineProps<{
  axis: 'x' | 'y'
  position: number
  page: number
  total: number
}>()
const emit = defineEmits<{ scroll: [position: number] }>()

const track = useTemplateRef('track')
const { width, height } = useElementSize(track)
const length = computed(() => (axis === 'x' ? width.value : height.value))
const thumb = computed(() => Math.max(MIN_THUMB, (length.value * page) / total))
const unitsPerPixel = computed(() => (total - page) / (length.value - thumb.value))
const start = computed(() => position / unitsPerPixel.value)

function drag(press: PointerEvent): void {
  const pressed = press[axis] - track.value!.getBoundingClientRect()[axis]
  // A press beside the thumb brings the thumb there: paging would get nowhere among millions of rows.
  const from = press.target === track.value ? (pressed - thumb.value / 2) * unitsPerPixel.value : position
  emit('scroll', from)
  followDrag(press, (move) => emit('scroll', from + (move[axis] - press[axis]) * unitsPerPixel.value))
}
</script>

<template>
  <div ref="track" class="track" :class="[axis, { idle: total <= page }]" @pointerdown.left="drag">
    <div
      :style="
        axis === 'x'
          ? { width: `${thumb}px`, left: `${start}px` }
          : { height: `${thumb}px`, top: `${start}px` }
      "
    />
  </div>
</template>

<style scoped>
.track {
  position: relative;

  > div {
    position: absolute;
    width: 100%;
    height: 100%;
    border: 3px solid transparent;
    border-radius: 7px;
    background: var(--line-strong) padding-box;
  }

  &:is(:hover, :active) > div {
    border-width: 2px;
    background-color: var(--faint);
  }
}

.idle {
  visibility: hidden;
}
</style>
