<script setup lang="ts">
import { Trash2 } from '@lucide/vue'
import { useLocalStorage } from '@vueuse/core'
import { computed, ref } from 'vue'
import type { SavedQuery } from '../../contract/sql.ts'
import { contains, formatMoment } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import ResizeHandle from '../ui/ResizeHandle.vue'
import SearchField from '../ui/SearchField.vue'
import SegmentedControl from '../ui/SegmentedControl.vue'
import { useDraft } from './draft.ts'
import { useLibrary } from './library.ts'
import ServerTables from './ServerTables.vue'
import TableItem from './TableItem.vue'
import { useSqlTables } from './tables.ts'

const PARTS = { tables: 'Tables', saved: 'Saved', history: 'History' }
const NOTHING_YET = {
  tables: 'Open a file, and it is a table here.',
  saved: 'Queries that you save stay here.',
  history: 'Queries that you run are listed here.',
}
const NONE_ON_CLUSTER = 'Datasets on this cluster are tables here. SHOW TABLES lists the cluster’s own.'

const emit = defineEmits<{ insert: [text: string]; picked: [] }>()
const draft = useDraft()
const library = useLibrary()
const sqlTables = useSqlTables()
const part = useLocalStorage<keyof typeof PARTS>('sql-side', 'tables')
const width = useLocalStorage('sql-side-width', 264)
const search = ref('')

const matches = (...texts: string[]): boolean => texts.some((text) => contains(text, search.value))
const lists = computed(() => ({
  tables: sqlTables
    .on(draft.cluster)
    .filter(({ name, title, dataset }) =>
      matches(name, title, ...dataset.columns.map((column) => column.name)),
    ),
  saved: library.saved
    .filter(({ name, sql }) => matches(name, sql))
    .sort((a, b) => a.name.localeCompare(b.name, 'en')),
  history: library.past.filter(({ sql }) => matches(sql)).reverse(),
}))

function pick(query: Partial<SavedQuery>): void {
  draft.edit(query)
  emit('picked')
}
</script>

<template>
  <aside class="side" aria-label="Tables and queries" :style="{ width: `${width}px` }">
    <header class="toolbar row"><SegmentedControl v-model="part" label="List" :options="PARTS" /></header>
    <SearchField
      v-model="search"
      class="find"
      :label="part === 'tables' ? 'Find a table or column' : 'Find a query'"
    />
    <ServerTables
      v-if="part === 'tables' && draft.server"
      :key="draft.server.url"
      :of="draft.server"
      :search
      @insert="emit('insert', $event)"
    />
    <p v-else-if="lists[part].length === 0" class="faint">
      {{
        search ? 'None matches.' : part === 'tables' && draft.cluster ? NONE_ON_CLUSTER : NOTHING_YET[part]
      }}
    </p>
    <ul v-else class="grow" :aria-label="PARTS[part]">
      <template v-if="part === 'tables'">
        <TableItem
          v-for="table in lists.tables"
          :key="table.id"
          :table
          :search="matches(table.name, table.title) ? '' : search"
          :starts-open="sqlTables.on(draft.cluster).length === 1"
          @insert="emit('insert', $event)"
        />
      </template>
      <template v-else-if="part === 'saved'">
        <li v-for="query in lists.saved" :key="query.id" class="query">
          <button class="entry" :aria-current="query.id === draft.savedId" @click="pick(query)">
            <span class="name cut">{{ query.name }}</span>
            <span class="text mono muted">{{ query.sql }}</span>
          </button>
          <IconButton
            class="remove compact"
            :icon="Trash2"
            :label="`Delete ${query.name}`"
            @click="library.remove(query)"
          />
        </li>
      </template>
      <template v-else>
        <li v-for="{ id, sql, server, cluster, outcome, ranAt } in lists.history" :key="id" class="query">
          <button class="entry" :title="sql" @click="pick({ sql, server, cluster })">
            <span class="text mono">{{ sql }}</span>
            <span class="cut small faint figures">{{ formatMoment(ranAt) }} · {{ outcome }}</span>
          </button>
        </li>
      </template>
    </ul>
    <footer v-if="part === 'history' && library.past.length" class="row">
      <button class="button quiet compact" @click="library.clearHistory">Clear the history</button>
    </footer>
    <ResizeHandle v-model="width" edge="left" :min="216" :max="480" />
  </aside>
</template>

<style scoped>
aside {
  max-width: 34%;
  border-left: 1px solid var(--line);
}

header {
  padding: 0 8px;
}

.find {
  margin: 8px;
}

p {
  padding: 4px 14px;
}

ul {
  padding: 0 6px 8px;
  overflow: auto;
}

.query {
  position: relative;

  .entry {
    display: grid;
    gap: 2px;
    height: auto;
    padding: 6px 8px;
  }

  &:not(:hover, :focus-within) .remove {
    opacity: 0;
  }
}

.name {
  padding-right: 20px;
}

.text {
  display: -webkit-box;
  overflow: hidden;
  overflow-wrap: anywhere;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}

.remove {
  position: absolute;
  top: 4px;
  right: 4px;
}

footer {
  flex: none;
  height: 32px;
  margin-top: auto;
  padding: 0 6px;
  border-top: 1px solid var(--line);
}
</style>
