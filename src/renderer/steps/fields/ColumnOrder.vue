<script setup lang="ts">
import { ArrowUpToLine, GripVertical, X } from '@lucide/vue'
import { useTemplateRef } from 'vue'
import IconButton from '../../ui/IconButton.vue'
import VirtualList from '../../ui/VirtualList.vue'
import { moved, useReorder } from '../use-reorder.ts'

const ROW_HEIGHT = 26
const MOST_ROWS = 10

const names = defineModel<string[]>({ required: true })
const { onPress, onKey, shift, looks } = useReorder(
  useTemplateRef('box'),
  'column',
  () => names.value.length,
  (from, to) => (names.value = moved(names.value, from, to)),
)
</script>

<template>
  <div v-if="names.length" ref="box" class="framed whole">
    <VirtualList
      v-slot="{ item, index }"
      role="list"
      aria-label="Order of the columns"
      :items="names"
      :item-height="ROW_HEIGHT"
      :style="{ height: `${Math.min(names.length, MOST_ROWS) * ROW_HEIGHT}px` }"
    >
      <div class="line row" role="listitem" :class="looks(index)" :data-column="index">
        <button
          type="button"
          class="name row grow"
          title="Drag to move, or press Alt and an arrow"
          @pointerdown.left="onPress($event, index)"
          @keydown="onKey($event, index)"
        >
          <GripVertical class="faint" /><span class="cut">{{ item }}</span>
        </button>
        <IconButton
          v-if="index"
          class="compact"
          :icon="ArrowUpToLine"
          :label="`Move ${item} to the front`"
          @click="shift(index, 0)"
        />
        <IconButton
          class="compact"
          :icon="X"
          :label="`Leave out ${item}`"
          @click="names = names.toSpliced(index, 1)"
        />
      </div>
    </VirtualList>
  </div>
</template>

<style scoped>
.line {
  gap: 0;
  padding: 0 2px 0 4px;

  &:hover {
    background: var(--hover);
  }

  &:not(:hover, :focus-within) > .button {
    opacity: 0;
  }
}

.name {
  gap: 4px;
  align-self: stretch;
  cursor: grab;
}
</style>
