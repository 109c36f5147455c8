<script setup lang="ts">
import { Check } from '@lucide/vue'
import { clamp } from '@vueuse/core'
import { computed, ref, useId, useTemplateRef, watch } from 'vue'
import { type Column, typeLabel } from '../../contract/columns.ts'
import { contains } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import TypeIcon from '../ui/TypeIcon.vue'
import VirtualList from '../ui/VirtualList.vue'

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }

/** `picked` gives a word for each picked column, by name. The arrows and Enter also work from the search field. */
const { columns } = defineProps<{ columns: Column[]; picked: Map<string, string>; multiple?: boolean }>()
const emit = defineEmits<{ pick: [column: Column] }>()

const id = useId()
const list = useTemplateRef<{ reveal(index: number): void }>('list')
const query = ref('')
const found = computed(() => columns.filter(({ name }) => contains(name, query.value)))
const place = ref(0)

// Typing a whole name finds that column first, though an earlier one may contain it.
watch(
  found,
  () => moveTo(found.value.findIndex(({ name }) => name.toLowerCase() === query.value.trim().toLowerCase())),
  { flush: 'post' },
)

function moveTo(index: number): void {
  place.value = clamp(index, 0, Math.max(found.value.length - 1, 0))
  list.value?.reveal(place.value)
}

function pick(index: number): void {
  place.value = index
  if (found.value[index]) emit('pick', found.value[index])
}

function onKey(event: KeyboardEvent): void {
  const inList = !(event.target instanceof HTMLInputElement)
  if (event.key in STEPS) moveTo(place.value + STEPS[event.key])
  else if (inList && event.key === 'Home') moveTo(0)
  else if (inList && event.key === 'End') moveTo(Infinity)
  else if (event.key === 'Enter' || (inList && event.key === ' ')) pick(place.value)
  else return
  event.preventDefault()
}
</script>

<template>
  <div class="columns pane" @keydown="onKey">
    <SearchField v-model="query" label="Find a column" />
    <p v-if="found.length === 0" class="none muted">
      {{ columns.length > 0 ? 'No column has that in its name.' : 'No column suits this.' }}
    </p>
    <VirtualList
      v-else
      ref="list"
      v-slot="{ item, index }"
      class="list grow"
      role="listbox"
      tabindex="0"
      aria-label="Columns"
      :aria-multiselectable="multiple"
      :aria-activedescendant="`${id}-${place}`"
      :items="found"
      :item-height="28"
    >
      <div
        :id="`${id}-${index}`"
        class="entry row"
        :class="{ active: index === place }"
        role="option"
        :aria-label="item.name"
        :aria-selected="picked.has(item.name)"
        :title="`${item.name}\n${typeLabel(item.type)}`"
        @click="pick(index)"
      >
        <Check v-if="picked.has(item.name)" class="tick accent" />
        <TypeIcon v-else :type="item.type" />
        <span class="cut grow">{{ item.name }}</span>
        <span class="small accent">{{ picked.get(item.name) }}</span>
      </div>
    </VirtualList>
  </div>
</template>

<style scoped>
.columns {
  gap: 6px;

  &:has(:focus-visible) .active {
    background-image: linear-gradient(var(--pressed) 0 0);
  }
}

.list {
  outline: none;

  &:focus-visible .active {
    outline: 2px solid var(--accent);
  }
}

.none {
  padding: 5px 8px;
}

.tick {
  width: 13px;
  height: 13px;
  stroke-width: 2.6;
}

[aria-selected='true'] {
  background: var(--accent-soft);
  font-weight: 500;
}
</style>
