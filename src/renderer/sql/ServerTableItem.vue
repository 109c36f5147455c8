<script setup lang="ts">
import { ChevronDown, ChevronRight, SquareTerminal } from '@lucide/vue'
import { computed, ref } from 'vue'
import { columnTypeOf } from '../../contract/data-type.ts'
import { useQuery } from '../connection/use-query.ts'
import { contains } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import ColumnList from './ColumnList.vue'
import { useDraft } from './draft.ts'
import { type ServerTable, useSqlServer } from './server.ts'

/** A `search` narrows the columns of one that is open. */
const { table, search, startsOpen } = defineProps<{
  table: ServerTable
  search: string
  startsOpen: boolean
}>()
const emit = defineEmits<{ insert: [text: string] }>()
const draft = useDraft()
const server = useSqlServer()
const isOpen = ref(startsOpen)
const { result, failure } = useQuery(
  () => isOpen.value && !server.loading,
  (isWanted) => (isWanted ? server.columnsOf(table) : []),
)
const isNamed = computed(() => contains(table.label, search))
const columns = computed(() =>
  (result.value ?? [])
    .filter(({ name }) => isNamed.value || contains(name, search))
    .map(({ name, type, declared }) => ({
      name,
      type: columnTypeOf(type),
      label: declared.replace(/^Nullable\((.*)\)$/, '$1'),
    })),
)
</script>

<template>
  <li v-if="isNamed || columns.length">
    <div class="head row">
      <button class="entry row grow" :title="table.key" :aria-expanded="isOpen" @click="isOpen = !isOpen">
        <component :is="isOpen ? ChevronDown : ChevronRight" class="faint" />
        <span class="cut grow mono">{{ table.label }}</span>
      </button>
      <IconButton
        class="start compact"
        :icon="SquareTerminal"
        :label="`New query on ${table.label}`"
        @click="draft.edit({ sql: `SELECT *\nFROM ${table.spelled}\n`, server: draft.server })"
      />
    </div>
    <ColumnList
      v-if="isOpen"
      :table="table.label"
      :columns
      :failure
      @pick="emit('insert', server.spell($event))"
    />
  </li>
</template>

<style scoped>
.head {
  gap: 0;

  .entry {
    gap: 4px;
    padding-left: 6px;
  }

  &:not(:hover, :has(:focus-visible)) .start {
    opacity: 0;
  }
}
</style>
