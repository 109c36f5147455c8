<script setup lang="ts">
import { clamp } from '@vueuse/core'
import { computed, nextTick, onMounted, ref, useTemplateRef, watch } from 'vue'
import type { Column } from '../../contract/columns.ts'
import { moveByKey } from '../grid/geometry.ts'
import { contains } from '../ui/format.ts'
import { keyboardIsFree } from '../ui/keys.ts'
import SearchField from '../ui/SearchField.vue'
import VirtualList from '../ui/VirtualList.vue'
import { useView } from '../view/use-view.ts'
import ProfileListItem from './ProfileListItem.vue'

const PAGE = 10

const { selected } = defineProps<{ selected: Column; rows?: number }>()
const { columns: all, showProfile } = useView()
const list = useTemplateRef<{ reveal(index: number): void; $el: HTMLElement }>('list')
const query = ref('')
const columns = computed(() => all.value.filter(({ name }) => contains(name, query.value)))
const place = computed(() => columns.value.indexOf(selected))

function onKey(event: KeyboardEvent): void {
  const target = moveByKey(
    event.key,
    event.key === 'Home' || event.key === 'End',
    { row: place.value, column: 0 },
    PAGE,
  )
  if (!target || columns.value.length === 0) return
  event.preventDefault()
  const index = clamp(target.row, 0, columns.value.length - 1)
  showProfile(columns.value[index])
  list.value?.reveal(index)
}

watch(query, () => list.value?.reveal(place.value), { flush: 'post' })
onMounted(async () => {
  await nextTick()
  list.value?.reveal(place.value)
  if (keyboardIsFree()) list.value?.$el.focus()
})
</script>

<template>
  <aside class="side">
    <header class="row">
      <SearchField v-model="query" class="grow" label="Find a column" />
      <span class="caption">Missing</span>
    </header>
    <VirtualList
      ref="list"
      v-slot="{ item, index }"
      class="list grow"
      role="listbox"
      tabindex="0"
      aria-label="Columns"
      :aria-activedescendant="`profiled-${place}`"
      :items="columns"
      :item-height="50"
      @keydown="onKey"
    >
      <ProfileListItem
        :id="`profiled-${index}`"
        :column="item"
        :rows
        :aria-selected="item === selected"
        @click="showProfile(item)"
      />
    </VirtualList>
  </aside>
</template>

<style scoped>
aside {
  container-type: inline-size;
  width: clamp(min(290px, 45%), 33%, 420px);
  border-right: 1px solid var(--line);
}

header {
  gap: 20px;
  padding: 10px 27px 6px 12px;

  @container (width < 250px) {
    padding-right: 12px;

    > .caption {
      display: none;
    }
  }
}

.list {
  outline: none;
  scrollbar-gutter: stable;

  &:focus-visible [aria-selected='true'] {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
}
</style>
