<script setup lang="ts">
import { computed } from 'vue'
import { categoryNameOf } from '../../contract/catalog.ts'
import type { Dataset } from '../../contract/dataset.ts'
import {
  formatName,
  hasReadSettings,
  isExcel,
  isReadInPlace,
  lastUpdate,
  packingOf,
  sourceLocation,
} from '../datasets/describe.ts'
import { desktop } from '../connection/client.ts'
import { useReading } from '../opening/reading.ts'
import { useLayout } from '../shell/layout.ts'
import QueryOrigin from '../sql/QueryOrigin.vue'
import { fileName, formatBytes, formatCount } from '../ui/format.ts'
import CategoryOrigin from './CategoryOrigin.vue'
import ReadSettings from './ReadSettings.vue'

const { dataset } = defineProps<{ dataset: Dataset; editable: boolean }>()
const layout = useLayout()
const reading = useReading()
const category = computed(() => categoryNameOf(dataset.source))
const update = computed(() => lastUpdate(dataset))

const options = computed(() => {
  const { columns = {}, ...settings } = reading.optionsOf(dataset)
  return { settings, changed: Object.keys({ ...columns, ...settings }).length > 0 }
})
/** Shows a change while it is being applied, and takes it back if the read fails. */
const shownLayout = computed(() => ({
  ...dataset.layout,
  settings: { ...dataset.layout.settings, ...options.value.settings },
}))
</script>

<template>
  <aside class="inspector" aria-label="Source">
    <section class="stack">
      <h3>Source</h3>
      <QueryOrigin v-if="dataset.source.query" :query="dataset.source.query" />
      <button
        v-else-if="!category"
        class="link cut"
        :title="sourceLocation(dataset.source)"
        @click="desktop.call('showInFolder', dataset.source.path)"
      >
        {{ fileName(dataset.source.path) }}
      </button>
      <dl class="form">
        <CategoryOrigin v-if="category" :name="category" :range="dataset.source.category ?? {}" />
        <template v-if="dataset.source.parts?.length">
          <dt>Parts</dt>
          <dd :title="dataset.source.parts.map(fileName).join('\n')">
            {{ dataset.source.parts.length + 1 }}
          </dd>
        </template>
        <dt>Format</dt>
        <dd aria-label="Format">{{ formatName(dataset.layout) }}</dd>
        <template v-if="isExcel(dataset.layout) && dataset.source.member">
          <dt>Sheet</dt>
          <dd class="cut" aria-label="Sheet">{{ dataset.source.member }}</dd>
        </template>
        <template v-if="!dataset.source.query">
          <dt>Compression</dt>
          <dd aria-label="Compression">{{ packingOf(dataset.layout).join(' › ') || 'None' }}</dd>
          <dt>Size</dt>
          <dd>{{ formatBytes(dataset.sourceBytes) }}</dd>
        </template>
        <template v-if="dataset.source.cluster">
          <dt>Stored in</dt>
          <dd class="cut" :title="dataset.source.cluster.storage">{{ dataset.source.cluster.storage }}</dd>
        </template>
        <dt>In the workspace</dt>
        <dd>
          {{ isReadInPlace(dataset) ? 'Read in place' : formatBytes(dataset.storedBytes) }}
        </dd>
      </dl>
      <p v-if="update" class="small muted" role="status" aria-label="Last read">{{ update }}</p>
    </section>

    <section class="stack">
      <h3>Rows</h3>
      <dl class="form">
        <dt>Read</dt>
        <dd aria-label="Rows read">{{ formatCount(dataset.rows.read) }}</dd>
        <dt>Kept</dt>
        <dd aria-label="Rows kept">{{ formatCount(dataset.rows.kept) }}</dd>
        <dt>Set aside</dt>
        <dd class="row" aria-label="Rows set aside">
          <button
            v-if="dataset.rows.setAside"
            class="link"
            title="Show these rows"
            @click="layout.dialog = 'set-aside'"
          >
            {{ formatCount(dataset.rows.setAside) }}
          </button>
          <template v-else>0</template>
        </dd>
      </dl>
    </section>

    <section v-if="editable && (hasReadSettings(dataset.layout) || options.changed)" class="stack">
      <div class="row">
        <h3 class="grow">Reading</h3>
        <button
          v-if="options.changed"
          class="link small"
          title="Forget these settings and all type overrides"
          @click="reading.replaceOptions(dataset, {})"
        >
          Reset all
        </button>
      </div>
      <ReadSettings :layout="shownLayout" @change="reading.change(dataset, $event)" />
      <p v-if="category" class="small muted">
        These settings and the types are the category’s, so new files inherit them.
      </p>
    </section>
  </aside>
</template>
