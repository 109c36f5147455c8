<script setup lang="ts">
import { ChevronDown, ChevronRight, Ellipsis, Pencil, SquareTerminal, TextCursorInput } from '@lucide/vue'
import { computed, ref, useTemplateRef, watch } from 'vue'
import { typeLabel } from '../../contract/columns.ts'
import { spelledName } from '../../contract/sql.ts'
import { useQuery } from '../connection/use-query.ts'
import { contains, formatBrief } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { type MenuItem, usePopupMenu } from '../ui/popup-menu.ts'
import ColumnList from './ColumnList.vue'
import { useDraft } from './draft.ts'
import { useSqlServer } from './server.ts'
import { columnsOf, type SqlTable, useSqlTables } from './tables.ts'

/** With a `search`, it is open and lists the columns that match. */
const { table, search, startsOpen } = defineProps<{ table: SqlTable; search: string; startsOpen: boolean }>()
const server = useSqlServer()
const emit = defineEmits<{ insert: [text: string] }>()
const draft = useDraft()
const menu = usePopupMenu()
const tables = useSqlTables()
const field = useTemplateRef('field')
const opened = ref(startsOpen)
const renaming = ref(false)
const isOpen = computed(() => opened.value || search !== '')

const { result, failure } = useQuery(
  () =>
    isOpen.value && [
      table.dataset.revision,
      table.dataset.columns.map(({ name }) => name),
      table.analysis?.steps,
    ],
  (wanted) => (wanted ? columnsOf(table) : []),
)
const columns = computed(() =>
  (result.value ?? [])
    .filter(({ name }) => contains(name, search))
    .map(({ name, type }) => ({ name, type, label: typeLabel(type) })),
)

const actions: MenuItem[] = [
  { label: 'New query on it', icon: SquareTerminal, run: () => draft.startOn(table.id) },
  { label: 'Insert its name', icon: TextCursorInput, run: () => emit('insert', table.name) },
  { label: 'Change its SQL name', icon: Pencil, run: () => (renaming.value = true) },
]

function rename(): void {
  const name = field.value?.value.trim()
  if (renaming.value && name) void tables.rename(table, name)
  renaming.value = false
}
// After the menu has given the focus back.
watch(field, (input) => setTimeout(() => input?.select()))
</script>

<template>
  <li>
    <input
      v-if="renaming"
      ref="field"
      class="field mono"
      aria-label="SQL name"
      :value="table.name"
      @keydown.enter="rename"
      @keydown.esc="renaming = false"
      @blur="rename"
    />
    <div v-else class="head" @contextmenu.prevent="menu.show($event, actions)">
      <button class="entry row" :title="table.title" :aria-expanded="isOpen" @click="opened = !isOpen">
        <component :is="isOpen ? ChevronDown : ChevronRight" class="faint" />
        <span class="cut grow mono">{{ table.name }}</span>
        <span class="size small faint figures" aria-hidden="true">
          {{ table.analysis ? 'steps' : formatBrief(table.dataset.rows.kept) }}
        </span>
      </button>
      <IconButton
        class="more compact"
        :icon="Ellipsis"
        :label="`Actions for ${table.name}`"
        @click="menu.dropDown($event, actions)"
      />
    </div>
    <ColumnList
      v-if="isOpen"
      :table="table.name"
      :columns
      :failure
      @pick="emit('insert', table.dataset.source.cluster ? server.spell($event) : spelledName($event))"
    />
  </li>
</template>

<style scoped>
.field {
  width: 100%;
}

.head {
  position: relative;

  .entry {
    gap: 4px;
    padding-left: 6px;
  }

  &:is(:hover, :has(:focus-visible)) .size,
  &:not(:hover, :has(:focus-visible)) .more {
    opacity: 0;
  }
}

.size {
  min-width: 20px;
  text-align: right;
}

.more {
  position: absolute;
  top: 3px;
  right: 4px;
}
</style>
