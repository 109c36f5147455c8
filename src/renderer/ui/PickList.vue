<script setup lang="ts" generic="Item extends { name: string; group?: string }">
import { clamp } from '@vueuse/core'
import { computed, ref, useId, useTemplateRef, watch } from 'vue'
import SearchField from './SearchField.vue'
import VirtualList from './VirtualList.vue'

const ROW_HEIGHT = 28
const PAGE = 10

/**
 * A list under a search field, from which the arrows and Enter work too. `items` are those found, with each group's
 * together. It is at most `rows` high, as in a popover, or else fills its pane.
 */
const { items, rows } = defineProps<{
  label: string
  listLabel?: string
  items: Item[]
  rows?: number
  multiple?: boolean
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
const height = computed(
  () =>
    rows &&
    `min(${Math.min(lines.value.length, rows) * ROW_HEIGHT}px, var(--reka-popover-content-available-height, 100vh) - 124px)`,
)

// Typing a whole name finds that item first, though an earlier one may contain it.
watch(
  [query, () => items.length],
  () => moveTo(items.findIndex(({ name }) => name.toLowerCase() === query.value.trim().toLowerCase())),
  { flush: 'post' },
)

function moveTo(index: number): void {
  place.value = clamp(index, 0, Math.max(items.length - 1, 0))
  list.value?.reveal(place.value && lines.value.findIndex((line) => line.index === place.value))
}

function pick(index: number): void {
  place.value = index
  if (active.value) emit('pick', active.value)
}

function onKey(event: KeyboardEvent): void {
  const inList = !(event.target instanceof HTMLInputElement)
  const targets: Record<string, number> = {
    ArrowDown: (place.value + 1) % items.length || 0,
    ArrowUp: (place.value || items.length) - 1,
    PageDown: place.value + PAGE,
    PageUp: place.value - PAGE,
    ...(inList && { Home: 0, End: Infinity }),
  }
  if (event.key in targets) moveTo(targets[event.key])
  else if (event.key === 'Enter' || (inList && event.key === ' ')) pick(place.value)
  else return
  event.preventDefault()
}
</script>

<template>
  <div class="picker stack" :class="{ pane: !rows }">
    <SearchField
      v-model="query"
      :label
      :input-attributes="{ 'aria-controls': id, 'aria-activedescendant': `${id}-${place}` }"
      @keydown="onKey"
    />
    <VirtualList
      v-if="items.length"
      :id
      ref="list"
      v-slot="{ item: { heading, index } }"
      class="list"
      :class="rows ? 'short' : 'grow'"
      role="listbox"
      tabindex="0"
      :aria-label="listLabel ?? label"
      :aria-multiselectable="multiple"
      :aria-activedescendant="`${id}-${place}`"
      :items="lines"
      :item-height="ROW_HEIGHT"
      :style="{ height }"
      @keydown="onKey"
    >
      <span v-if="heading" class="heading caption">{{ heading }}</span>
      <!-- In a popover, a click leaves the focus in the search field. -->
      <div
        v-else
        :id="`${id}-${index}`"
        class="entry row"
        :class="{ active: index === place, chosen: isChosen?.(items[index]) }"
        role="option"
        :aria-label="items[index].name"
        :aria-selected="isChosen ? isChosen(items[index]) : index === place"
        @pointermove="rows && (place = index)"
        @mousedown="rows && $event.preventDefault()"
        @click="pick(index)"
      >
        <slot :item="items[index]" />
      </div>
    </VirtualList>
    <p v-else class="none muted"><slot name="none" /></p>
    <slot name="footer" :active />
  </div>
</template>

<style scoped>
.picker:has(:focus-visible) .active:not([aria-selected='true']),
.picker:has(:focus-visible) .active.chosen {
  background-image: linear-gradient(var(--pressed) 0 0);
}

.list {
  outline: none;

  &:focus-visible .active {
    outline: 2px solid var(--accent);
  }
}

.short {
  margin: 0 -6px;
}

.heading {
  align-self: end;
  padding: 0 8px 3px;
}

.entry[aria-selected='true'] {
  background: var(--accent-soft);
}

.chosen {
  font-weight: 500;
}

.none {
  padding: 5px 2px;
}
</style>
