<script setup lang="ts">
import { clamp } from '@vueuse/core'
import { followDrag } from './drag.ts'

/** Sits on the `edge` of its positioned parent, whose width or height it changes. */
const {
  min,
  max,
  edge = 'right',
} = defineProps<{ min: number; max: number; edge?: 'left' | 'right' | 'bottom' }>()
const size = defineModel<number>({ required: true })

function start(press: PointerEvent): void {
  const from = size.value
  followDrag(press, ({ x, y }) => {
    const moved = { left: press.x - x, right: x - press.x, bottom: y - press.y }
    size.value = Math.round(clamp(from + moved[edge], min, max))
  })
}
</script>

<template>
  <div
    class="handle"
    :class="edge"
    role="separator"
    :aria-orientation="edge === 'bottom' ? 'horizontal' : 'vertical'"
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

.bottom {
  inset: auto 0 -4px;
  width: auto;
  height: 7px;
  cursor: row-resize;

  &:hover,
  &:active {
    background-size: 100% 2px;
  }
}
</style>
