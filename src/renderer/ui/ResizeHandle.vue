<script setup lang="ts">
import { clamp } from '@vueuse/core'
import { followDrag } from './drag.ts'

/** Sits on the `edge` of its positioned parent, whose width it changes. */
const { min, max, edge = 'right' } = defineProps<{ min: number; max: number; edge?: 'left' | 'right' }>()
const width = defineModel<number>({ required: true })

function start(press: PointerEvent): void {
  const from = width.value
  const direction = edge === 'right' ? 1 : -1
  followDrag(press, ({ x }) => (width.value = Math.round(clamp(from + direction * (x - press.x), min, max))))
}
</script>

<template>
  <div
    class="handle"
    :class="edge"
    role="separator"
    aria-orientation="vertical"
    @pointerdown.left.stop="start"
  />
</template>

<style scoped>
.handle {
  position: absolute;
  inset-block: 0;
  z-index: 2;
  width: 7px;
  cursor: col-resize;

  &:hover,
  &:active {
    background: linear-gradient(var(--accent) 0 0) center / 2px 100% no-repeat;
  }
}

.right {
  right: -4px;
}

.left {
  left: -4px;
}
</style>
