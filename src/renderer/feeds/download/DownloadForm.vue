<script setup lang="ts">
import { computed } from 'vue'
import type { DownloadSettings } from '../../../contract/feeds/download.ts'
import { useCatalog } from '../../catalog/catalog.ts'
import { counted, formatBytes } from '../../ui/format.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import FolderField from '../FolderField.vue'
import DumpFields from './DumpFields.vue'
import TransferFields from './TransferFields.vue'
import UrlFields from './UrlFields.vue'

type Source = DownloadSettings['source']

const SOURCES = { list: 'URLs and ranges', wikimedia: 'Wikimedia dump' }

const settings = defineModel<DownloadSettings>({ required: true })
const catalog = useCatalog()

/** What was typed for one source is still there after a look at the other. */
const drafts: Record<Source['from'], Source> = {
  list: { from: 'list', urls: [] },
  wikimedia: { from: 'wikimedia', url: '', jobs: [] },
}

function choose(from: Source['from']): void {
  drafts[settings.value.source.from] = settings.value.source
  settings.value.source = drafts[from]
}

const store = computed(() => catalog.byPath.get(settings.value.folder.replace(/(?<=\w)[\\/]+$/, '')))
const total = (key: 'files' | 'bytes'): number =>
  store.value!.categories.reduce((sum, own) => sum + own[key], 0)
</script>

<template>
  <section>
    <h3>Source</h3>
    <div class="form">
      <span class="muted">Files from</span>
      <SegmentedControl
        :model-value="settings.source.from"
        label="Files from"
        :options="SOURCES"
        @update:model-value="choose"
      />
      <UrlFields v-if="settings.source.from === 'list'" v-model="settings.source.urls" />
      <DumpFields v-else v-model="settings.source" :access="settings" />
    </div>
  </section>
  <section>
    <h3>Destination</h3>
    <div class="form">
      <FolderField v-model="settings.folder" label="Folder" />
      <p v-if="store" class="hint figures">
        A store of {{ counted(total('files'), 'file') }} ({{ formatBytes(total('bytes')) }}).
        <button type="button" class="link" @click="catalog.showStore(store.path)">Show the store</button>
      </p>
      <p v-else class="hint">
        It becomes a store. Files appear once they are whole, and your own are never replaced.
      </p>
    </div>
  </section>
  <section>
    <h3>Transfer</h3>
    <div class="form">
      <TransferFields v-model="settings" />
    </div>
  </section>
</template>
