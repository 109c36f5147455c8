<script setup lang="ts">
import { ClipboardPaste, FileX, LoaderCircle } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { ColumnOptions } from '../../../contract/recipe.ts'
import NoticeCard from '../../notices/NoticeCard.vue'
import { columnOptions } from '../../opening/reading.ts'
import ColumnList from '../../schema/ColumnList.vue'
import DateFields from '../../schema/DateFields.vue'
import ReadSettings from '../../schema/ReadSettings.vue'
import { counted } from '../../ui/format.ts'
import StateMessage from '../../ui/StateMessage.vue'
import { useToasts } from '../../ui/toasts.ts'
import ColumnSpecDialog from './ColumnSpecDialog.vue'
import { spelled } from './settings.ts'
import type { Category } from './use-category.ts'

const { category } = defineProps<{ category: Category }>()
const { columns, settings, save, changeRead } = category
const { result: probe, failure, loading, retry } = category.probe
const toasts = useToasts()
const pasting = ref(false)

const isApplied = computed(() => probe.value && spelled(probe.value.settings) === spelled(settings.value))
const hasSettings = computed(() => spelled(settings.value) !== spelled({ read: {} }))
const dateColumn = computed({
  get: () => settings.value.dateColumn,
  set: (name) => save({ ...settings.value, dateColumn: name }),
})
// The list of columns shows by itself which are left out.
const notices = computed(
  () => probe.value?.notices.filter(({ level, choices }) => level !== 'info' || !choices) ?? [],
)
const dated = computed(() => dateColumn.value ?? probe.value?.dateColumn)

const changeColumn = (name: string, options: ColumnOptions): unknown =>
  changeRead({ columns: { [name]: options } })

async function apply(): Promise<void> {
  if (probe.value && (await save(probe.value.settings))) toasts.confirm('New files will be read this way')
}
</script>

<template>
  <StateMessage v-if="failure" title="The files could not be probed" :failure>
    <button v-if="hasSettings" class="button" @click="save({ read: {} })">Reset all settings</button>
    <button class="button" @click="retry">Try again</button>
  </StateMessage>
  <StateMessage v-else-if="!probe && loading" title="Probing" />
  <StateMessage
    v-else-if="!probe"
    :icon="FileX"
    title="No file can be read now"
    detail="The settings are kept for when there is one."
  />
  <template v-else>
    <div class="pane">
      <ColumnList :columns="columns ?? []" :options="settings.read" editable @change="changeColumn" />
      <ul v-if="notices.length" class="notices" aria-label="Notices">
        <NoticeCard v-for="(notice, index) in notices" :key="index" :notice @choose="changeRead" />
      </ul>
    </div>
    <aside class="inspector" aria-label="Settings" :aria-busy="loading">
      <section class="stack">
        <div class="row">
          <h3 class="grow">Probe</h3>
          <LoaderCircle v-if="loading" class="spin accent" />
          <button class="link small" @click="retry">Probe again</button>
        </div>
        <p class="muted" :title="probe.files.join('\n')">
          From the start of {{ counted(probe.files.length, 'file') }}.
          {{
            isApplied
              ? 'Applied, so new files are read the same way.'
              : 'Apply it, and new files are read the same way.'
          }}
        </p>
        <div class="row">
          <button class="button" :disabled="isApplied || loading" @click="apply">Apply</button>
          <button class="button grow" @click="pasting = true"><ClipboardPaste /> Paste a spec…</button>
        </div>
      </section>
      <section class="stack">
        <h3>Dates</h3>
        <div class="form">
          <label>
            <span>Date column</span>
            <select v-model="dateColumn" class="field" aria-label="Date column">
              <option :value="undefined">
                {{ !dateColumn && probe.dateColumn ? `${probe.dateColumn} (found)` : 'Automatic' }}
              </option>
              <option v-for="{ sourceName } in columns" :key="sourceName" :value="sourceName">
                {{ sourceName }}
              </option>
            </select>
          </label>
          <DateFields
            v-if="dated"
            :options="columnOptions(settings.read, dated)"
            @change="changeColumn(dated, $event)"
          />
        </div>
      </section>
      <section class="stack">
        <div class="row">
          <h3 class="grow">Reading</h3>
          <button
            v-if="hasSettings"
            class="link small"
            title="Forget these settings and all column types"
            @click="save({ read: {} })"
          >
            Reset all
          </button>
        </div>
        <ReadSettings :layout="probe.layout" @change="changeRead" />
      </section>
    </aside>
    <ColumnSpecDialog v-if="pasting" :category :before="probe" @close="pasting = false" />
  </template>
</template>

<style scoped>
.notices {
  flex: none;
  max-height: 34%;
  padding: 0 16px 14px;
  overflow: auto;
  box-shadow: inset 0 1px var(--line);
}
</style>
