<script setup lang="ts">
import { Check, FilePlus2, PanelRight, Play, Save, Square } from '@lucide/vue'
import { useLocalStorage } from '@vueuse/core'
import { computed, onMounted, shallowRef, useTemplateRef } from 'vue'
import { typeLabel } from '../../contract/columns.ts'
import { onCommands } from '../shell/commands.ts'
import IconButton from '../ui/IconButton.vue'
import { shortcut } from '../ui/keys.ts'
import ResizeHandle from '../ui/ResizeHandle.vue'
import type { KnownTable } from './completion.ts'
import { useDraft } from './draft.ts'
import { useRun } from './run.ts'
import { useSqlServer } from './server.ts'
import SqlEditor from './SqlEditor.vue'
import SqlOutcome from './SqlOutcome.vue'
import SqlPlace from './SqlPlace.vue'
import SqlSide from './SqlSide.vue'
import { columnsOf, useSqlTables } from './tables.ts'

const draft = useDraft()
const run = useRun()
const server = useSqlServer()
const tables = useSqlTables()
const editor = useTemplateRef('editor')
const editorHeight = useLocalStorage('sql-editor-height', 168)
const sideOpen = useLocalStorage('sql-side-open', true)
const selection = shallowRef({ from: 0, to: 0 })

const onServer = computed(() =>
  server.tables.map((table): KnownTable => ({
    name: table.name,
    spelled: table.spelled,
    isQuick: server.tables.length === 1,
    columns: async () =>
      (await server.columnsOf(table).catch(() => [])).map(({ name, declared }) => ({ name, type: declared })),
  })),
)
const inWorkspace = computed(() =>
  tables.on(draft.cluster).map((table): KnownTable => ({
    name: table.name,
    isQuick: !table.analysis,
    // Steps that do not fit are reported when the query is run.
    columns: async () =>
      (await columnsOf(table).catch(() => [])).map(({ name, type }) => ({ name, type: typeLabel(type) })),
  })),
)
const marked = computed(() => (run.failed?.text === draft.sql ? run.failed.failure : null))
const isEmpty = computed(() => draft.sql.trim() === '')
const example = computed(
  () =>
    `SELECT * FROM ${draft.server ? (server.tables[0]?.spelled ?? '…') : (inWorkspace.value[0]?.name ?? 'range(10)')}`,
)

function onKey(event: KeyboardEvent): void {
  if (event.defaultPrevented) return
  if (event.key === 'Escape' && run.running) void run.cancel()
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void run.run(selection.value)
}

onCommands({ 'show-sql': () => editor.value?.focus() })
onMounted(() => editor.value?.focus(draft.sql.length))
</script>

<template>
  <div class="split" @keydown="onKey">
    <div class="pane">
      <header class="toolbar row">
        <button v-if="run.running" class="go button" title="Esc" @click="run.cancel">
          <Square /> Cancel
        </button>
        <button
          v-else
          class="go button primary"
          :title="shortcut('Mod+Enter')"
          :disabled="isEmpty"
          @click="(run.run(selection), editor?.focus())"
        >
          <Play /> {{ selection.to > selection.from ? 'Run selection' : 'Run' }}
        </button>
        <SqlPlace />
        <input
          v-model="draft.name"
          class="field inline grow"
          aria-label="Name of the query"
          placeholder="Untitled query"
          maxlength="100"
          @keydown.enter.exact="isEmpty || draft.save()"
        />
        <button class="button quiet" :disabled="isEmpty || draft.isSaved" @click="draft.save">
          <template v-if="draft.isSaved"><Check /> Saved</template>
          <template v-else><Save /> Save query</template>
        </button>
        <IconButton :icon="FilePlus2" label="New query" @click="(draft.edit(draft.place), editor?.focus())" />
        <IconButton
          :icon="PanelRight"
          label="Tables, saved queries and history"
          :aria-pressed="sideOpen"
          @click="sideOpen = !sideOpen"
        />
      </header>
      <div class="editing" :style="{ height: `${editorHeight}px` }">
        <SqlEditor
          ref="editor"
          v-model="draft.sql"
          class="grow"
          label="Query"
          :placeholder="example"
          :tables="draft.server ? onServer : inWorkspace"
          :spell="(draft.server ?? draft.cluster) && server.spell"
          :failure="marked"
          @select="selection = $event"
          @run="run.run(selection)"
        />
        <ResizeHandle v-model="editorHeight" edge="bottom" :min="64" :max="800" />
      </div>
      <SqlOutcome @show="editor?.focus($event)" />
    </div>
    <SqlSide v-if="sideOpen" @insert="editor?.insert($event)" @picked="editor?.focus()" />
  </div>
</template>

<style scoped>
header {
  gap: 4px;
  padding-left: 12px;
}

.go {
  min-width: 84px;
  margin-right: 4px;
}

input {
  min-width: 72px;
  font-weight: 500;
}

.editing {
  position: relative;
  display: flex;
  flex: none;
  max-height: 65%;
  border-bottom: 1px solid var(--line);
}
</style>
