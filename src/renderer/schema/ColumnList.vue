<script setup lang="ts">
import { SearchX, Undo2 } from '@lucide/vue'
import { computed, ref, useTemplateRef } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { ColumnOptions, ReadOptions } from '../../contract/recipe.ts'
import { columnOptions } from '../opening/reading.ts'
import { onCommands } from '../shell/commands.ts'
import { contains } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import StateMessage from '../ui/StateMessage.vue'
import VirtualList from '../ui/VirtualList.vue'
import SchemaRow from './SchemaRow.vue'

const { columns, options } = defineProps<{
  columns: Column[]
  options: ReadOptions
  editable: boolean
  rename?: (column: Column, name: string) => Promise<void>
}>()
const emit = defineEmits<{ change: [sourceName: string, options: ColumnOptions] }>()
const field = useTemplateRef('field')
const query = ref('')
const shown = computed(() => columns.filter(({ name }) => contains(name, query.value)))
const leftOut = computed(() =>
  Object.entries(options.columns ?? {}).flatMap(([name, { leaveOut }]) => (leaveOut ? name : [])),
)

onCommands({ search: () => field.value?.focus() })
</script>

<template>
  <div class="pane">
    <header class="schema-row caption">
      <SearchField ref="field" v-model="query" class="find" label="Find a column" />
      <span class="type">Type</span>
      <span>Why, and examples</span>
    </header>
    <VirtualList v-if="shown.length" v-slot="{ item }" class="list grow" :items="shown" :item-height="58">
      <SchemaRow
        :key="item.sourceName"
        :column="item"
        :options="columnOptions(options, item.sourceName)"
        :editable
        :rename
        @change="emit('change', item.sourceName, $event)"
      />
    </VirtualList>
    <StateMessage
      v-else
      :icon="SearchX"
      :title="query ? 'No column by that name' : 'This table has no columns'"
    />
    <footer v-if="leftOut.length" class="row" role="group" aria-label="Left out">
      <span class="caption">Left out</span>
      <button
        v-for="name in leftOut"
        :key="name"
        class="button compact"
        :disabled="!editable"
        :aria-label="`Bring back ${name}`"
        title="Bring it back"
        @click="emit('change', name, { leaveOut: undefined })"
      >
        <Undo2 /> {{ name }}
      </button>
    </footer>
  </div>
</template>

<style scoped>
.schema-row {
  display: grid;
  grid-template-columns: minmax(130px, 23%) 132px minmax(0, 1fr) 28px;
  column-gap: 10px;
  padding: 0 6px 0 8px;
}

header.schema-row {
  align-items: center;
  padding: 8px 17px 8px 8px;
  border-bottom: 1px solid var(--line);
}

.find {
  margin-left: 4px;
  color: var(--text);
  font-size: var(--body);
  font-weight: 400;
}

header .type {
  padding-left: 9px;
}

.list {
  scrollbar-gutter: stable;
}

footer {
  flex: none;
  flex-wrap: wrap;
  max-height: 100px;
  padding: 8px 16px;
  overflow: auto;
  border-top: 1px solid var(--line);
}
</style>
