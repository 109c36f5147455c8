<script setup lang="ts" generic="Item extends { name: string; group?: string }">
import { computed, ref, useId, useTemplateRef, watch } from 'vue'
import SearchField from '../../ui/SearchField.vue'
import VirtualList from '../../ui/VirtualList.vue'

const ROW_HEIGHT = 28

/** A list under a search field, which keeps the focus. `items` are those found, with each group's together. */
const { items, rows = 9 } = defineProps<{
  label: string
  items: Item[]
  rows?: number
  isChosen?: (item: Item) => boolean
}>()
const query = defineModel<string>('query', { required: true })
const emit = defineEmits<{ pick: [item: Item] }>()

const id = useId()
const list = useTemplateRef<{ reveal(index: number): void }>('list')
const place = ref(0)
const active = computed<Item | undefined>(() => items[place.value])
const lines = computed(() =>
  items.flatMap((item, index) => [
    ...(item.group && item.group !== items[index - 1]?.group ? [{ heading: item.group, index: -1 }] : []),
    { heading: '', index },
  ]),
)
watch(query, () => (place.value = 0))

function move(by: number): void {
  place.value = (place.value + by + items.length) % items.length || 0
  list.value?.reveal(place.value && lines.value.findIndex(({ index }) => index === place.value))
}
</script>

<template>
  <div class="stack">
    <SearchField
      v-model="query"
      :label
      :input-attributes="{ 'aria-controls': id, 'aria-activedescendant': `${id}-${place}` }"
      @keydown.down.prevent="move(1)"
      @keydown.up.prevent="move(-1)"
      @keydown.enter.prevent="active && emit('pick', active)"
    />
    <VirtualList
      v-if="items.length"
      :id
      ref="list"
      v-slot="{ item: { heading, index } }"
      class="list"
      role="listbox"
      tabindex="-1"
      :aria-label="label"
      :items="lines"
      :item-height="ROW_HEIGHT"
      :style="{
        height: `min(${Math.min(lines.length, rows) * ROW_HEIGHT}px, var(--reka-popover-content-available-height, 100vh) - 124px)`,
      }"
    >
      <span v-if="heading" class="heading caption">{{ heading }}</span>
      <div
        v-else
        :id="`${id}-${index}`"
        class="option row"
        :class="{ active: index === place }"
        role="option"
        :aria-label="items[index].name"
        :aria-selected="isChosen ? isChosen(items[index]) : index === place"
        @pointermove="place = index"
        @mousedown.prevent
        @click="emit('pick', items[index])"
      >
        <slot :item="items[index]" />
      </div>
    </VirtualList>
    <p v-else class="none muted"><slot name="none" /></p>
    <slot name="footer" :active />
  </div>
</template>

<style scoped>
.list {
  margin: 0 -6px;
  outline: none;
}

.heading {
  align-self: end;
  padding: 0 8px 3px;
}

.option {
  padding: 0 8px;
  border-radius: 5px;
}

.active {
  background: var(--accent-soft);
}

.none {
  padding: 5px 2px;
}
</style>
