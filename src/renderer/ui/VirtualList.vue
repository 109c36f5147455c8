<script setup lang="ts" generic="Item">
import { useVirtualList } from '@vueuse/core'
import { computed, toRaw, watch } from 'vue'

const { items, itemHeight } = defineProps<{ items: Item[]; itemHeight: number }>()
const { list, containerProps, wrapperProps } = useVirtualList(
  computed(() => items),
  { itemHeight, overscan: 4 },
)

/** Scrolls as little as will show an item. */
function reveal(index: number): void {
  const box = containerProps.ref.value
  if (!box) return
  const top = index * itemHeight
  box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + itemHeight - box.clientHeight))
}

// A search has narrowed or widened the list.
watch(
  () => items.length,
  () => reveal(0),
)

defineExpose({ reveal })
</script>

<template>
  <div v-bind="containerProps">
    <div v-bind="wrapperProps">
      <div v-for="{ data, index } in list" :key="index" class="item" :style="{ height: `${itemHeight}px` }">
        <!-- The list wraps items in proxies, and callers tell items apart by identity. -->
        <slot :item="toRaw(data)" :index />
      </div>
    </div>
  </div>
</template>

<style scoped>
.item {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
}
</style>
