<script setup lang="ts">
import { computed, toRaw } from 'vue'
import type { ImportSettings } from '../../../contract/feeds/import.ts'
import { readAddress } from '../../../contract/feeds/server.ts'
import { api } from '../../connection/client.ts'
import { useQuery } from '../../connection/use-query.ts'
import FailureText from '../../ui/FailureText.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import { useSecrets } from '../secrets.ts'
import ServerField from '../ServerField.vue'
import SinkField from '../SinkField.vue'
import ColumnPicker from './ColumnPicker.vue'
import IncrementalFields from './IncrementalFields.vue'
import SplitFields from './SplitFields.vue'
import TablePicker from './TablePicker.vue'

const settings = defineModel<ImportSettings>({ required: true })
const secrets = useSecrets()
const kind = computed(() => {
  const address = readAddress(settings.value.server)
  return typeof address === 'string' ? undefined : address.kind
})

const { result: source, failure } = useQuery(
  () => {
    const { server, table, query } = settings.value
    return { server: { ...server }, table: table && { ...table }, query, changes: secrets.changes }
  },
  ({ server, table, query }) =>
    kind.value && (table?.name || query) ? api.importColumns(server, { table, query }) : undefined,
)
const columns = computed(() => {
  const chosen = settings.value.columns && new Set(settings.value.columns)
  return (source.value?.columns ?? []).filter(({ name }) => chosen?.has(name) ?? true)
})

const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value
const change = (part: Partial<ImportSettings>): void =>
  void (settings.value = { ...toRaw(settings.value), ...part })

/** What was chosen among one source's columns means nothing for another. */
function setSource(part: Pick<ImportSettings, 'table' | 'query'>): void {
  const cleared = {
    columns: undefined,
    where: undefined,
    asText: undefined,
    split: undefined,
    incremental: undefined,
  }
  change({ ...cleared, table: undefined, query: undefined, ...part })
}
</script>

<template>
  <section>
    <h3>Source</h3>
    <div class="form">
      <ServerField :model-value="settings.server" @update:model-value="change({ server: $event })" />
      <span class="muted">Read</span>
      <SegmentedControl
        :model-value="settings.table ? 'table' : 'query'"
        label="Read"
        :options="{ table: 'A table', query: 'A query' }"
        @update:model-value="setSource($event === 'table' ? { table: { name: '' } } : { query: '' })"
      />
      <template v-if="settings.table">
        <TablePicker
          :server="kind && settings.server"
          :model-value="settings.table"
          @update:model-value="setSource({ table: $event })"
        />
        <label>
          <span>Condition</span>
          <input
            class="field mono"
            spellcheck="false"
            placeholder="Every row"
            :value="settings.where"
            @input="change({ where: valueOf($event) || undefined })"
          />
        </label>
      </template>
      <label v-else>
        <span>Query</span>
        <textarea
          class="field mono"
          rows="5"
          spellcheck="false"
          placeholder="SELECT …"
          :value="settings.query"
          @change="change({ query: valueOf($event) })"
        />
      </label>
      <FailureText v-if="failure" class="beside small" role="alert" :failure />
      <template v-if="source">
        <ColumnPicker
          v-if="settings.table"
          label="Columns"
          :columns="source.columns"
          :names="columns.map(({ name }) => name)"
          @choose="change({ columns: $event.length < source.columns.length ? $event : undefined })"
        />
        <ColumnPicker
          label="Keep as text"
          :columns
          :names="settings.asText ?? []"
          @choose="change({ asText: $event.length > 0 ? $event : undefined })"
        />
      </template>
      <SplitFields
        v-if="kind && kind !== 'sqlite'"
        :kind
        :columns
        :model-value="settings.split"
        @update:model-value="change({ split: $event })"
      />
    </div>
  </section>
  <section>
    <h3>Later runs</h3>
    <div class="form">
      <IncrementalFields
        :columns
        :primary-key="source?.key ?? []"
        :model-value="settings.incremental"
        @update:model-value="change({ incremental: $event })"
      />
    </div>
  </section>
  <section>
    <h3>Output</h3>
    <div class="form">
      <SinkField
        :model-value="settings.sink"
        :kinds="['dataset', 'folder']"
        @update:model-value="change({ sink: $event })"
      />
      <div class="beside">
        <button type="button" class="button" @click="change({ startOver: Date.now() })">Start over</button>
      </div>
      <p class="hint" aria-live="polite">
        <template v-if="settings.startOver">
          The first run after {{ new Date(settings.startOver).toLocaleString() }} replaces all that was
          imported.
          <button type="button" class="link" @click="change({ startOver: undefined })">Take that back</button>
        </template>
        <template v-else
          >Makes the next run replace all that was imported, as it must once the source has changed.</template
        >
      </p>
    </div>
  </section>
</template>

<style scoped>
.beside {
  grid-column: 2;
}

textarea {
  height: auto;
  padding-block: 6px;
  resize: vertical;
}
</style>
