<script setup lang="ts">
import { SearchX } from '@lucide/vue'
import { computed, ref, useTemplateRef } from 'vue'
import type { Dataset } from '../../contract/dataset.ts'
import { onCommands } from '../shell/commands.ts'
import { contains } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import StateMessage from '../ui/StateMessage.vue'
import VirtualList from '../ui/VirtualList.vue'
import SchemaRow from './SchemaRow.vue'
import SourcePanel from './SourcePanel.vue'

const { dataset } = defineProps<{ dataset: Dataset }>()
const field = useTemplateRef('field')
const query = ref('')
const columns = computed(() => dataset.columns.filter(({ name }) => contains(name, query.value)))
/** Options apply by reading the source again. */
const editable = computed(() => dataset.sourceState !== 'missing')

onCommands({ search: () => field.value?.focus() })
</script>

<template>
  <div class="split">
    <div class="pane">
      <header class="schema-row caption">
        <SearchField ref="field" v-model="query" class="find" label="Find a column" />
        <span class="type">Type</span>
        <span>Why, and examples</span>
      </header>
      <VirtualList
        v-if="columns.length"
        v-slot="{ item }"
        class="list grow"
        :items="columns"
        :item-height="58"
      >
        <SchemaRow :key="item.sourceName" :dataset :column="item" :editable />
      </VirtualList>
      <StateMessage
        v-else
        :icon="SearchX"
        :title="query ? 'No column by that name' : 'This table has no columns'"
      />
    </div>
    <SourcePanel :dataset :editable />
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
</style>
