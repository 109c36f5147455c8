<script setup lang="ts">
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from '@lucide/vue'
import { computed } from 'vue'
import type { Paged } from '../../contract/checks.ts'
import { formatCount } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'

const { list, size } = defineProps<{ list?: Omit<Paged<unknown>, 'items'>; size: number; label: string }>()
const offset = defineModel<number>({ required: true })
const total = computed(() => list?.available ?? list?.total ?? 0)
const last = computed(() => Math.floor((total.value - 1) / size) * size)
</script>

<template>
  <nav v-if="list && total > size" class="row" :aria-label="`Pages of ${label}`">
    <span class="small muted figures" role="status">
      {{ formatCount(offset + 1) }}–{{ formatCount(Math.min(offset + size, total)) }} of
      {{ formatCount(list.total) }}
      <template v-if="total < list.total">(this file holds the first {{ formatCount(total) }})</template>
    </span>
    <IconButton
      class="compact"
      :icon="ChevronFirst"
      label="First page"
      :disabled="offset === 0"
      @click="offset = 0"
    />
    <IconButton
      class="compact"
      :icon="ChevronLeft"
      label="Previous page"
      :disabled="offset === 0"
      @click="offset -= size"
    />
    <IconButton
      class="compact"
      :icon="ChevronRight"
      label="Next page"
      :disabled="offset >= last"
      @click="offset += size"
    />
    <IconButton
      class="compact"
      :icon="ChevronLast"
      label="Last page"
      :disabled="offset >= last"
      @click="offset = last"
    />
  </nav>
</template>

<style scoped>
nav {
  flex: none;
  gap: 2px;
  justify-content: flex-end;
}

span {
  margin-right: 6px;
}
</style>
