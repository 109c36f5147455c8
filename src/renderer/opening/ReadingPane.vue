<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue'
import { categoryNameOf } from '../../contract/catalog.ts'
import type { Cluster } from '../../contract/cluster.ts'
import type { Layout } from '../../contract/dataset.ts'
import { sourceOn } from '../../contract/recipe-file.ts'
import { useCatalog } from '../catalog/catalog.ts'
import RunOnMenu from '../cluster/RunOnMenu.vue'
import PreviewGrid from '../data/PreviewGrid.vue'
import { formatName, hasReadSettings, isReadAsText, packingOf, sourceName } from '../datasets/describe.ts'
import { type Tab, useTabs } from '../datasets/tabs.ts'
import { useJobs } from '../jobs/jobs.ts'
import ReadSettings from '../schema/ReadSettings.vue'
import { counted } from '../ui/format.ts'
import StateMessage from '../ui/StateMessage.vue'
import { useReading } from './reading.ts'

const AnatomyButton = defineAsyncComponent(() => import('../inspect/AnatomyButton.vue'))

/** A tab whose dataset does not exist yet. */
const { tab } = defineProps<{ tab: Tab }>()
const catalog = useCatalog()
const jobs = useJobs()
const reading = useReading()
const tabs = useTabs()
const job = computed(() => jobs.ingestOf(tab.id))
const category = computed(() => categoryNameOf(tab.source))
/** A category's options are changed in its settings. */
const choices = computed(() => (!category.value && job.value?.failure?.choices) || [])
const name = computed(() => sourceName(tab.source))

const previewNote = (layout: Layout): string =>
  isReadAsText(layout)
    ? ', as written. Types are final once every value is read.'
    : '. The rest is still being read.'

/** In place of this read. */
async function readOn(cluster?: Cluster): Promise<void> {
  const { id, source } = tab
  if (job.value?.state === 'running') await jobs.cancel(job.value)
  tabs.close(id)
  await reading.read(sourceOn(source, cluster), 'front')
}
</script>

<template>
  <div v-if="job?.failure" class="split">
    <StateMessage :title="`${name} could not be read`" :failure="job.failure">
      <button class="button" @click="tabs.close(tab.id)">Close</button>
      <button v-if="category" class="button" @click="catalog.showCategory(category)">
        Show the category
      </button>
      <RunOnMenu v-if="tab.source.cluster" :cluster="tab.source.cluster" @choose="readOn" />
      <AnatomyButton :file="tab.source" />
      <button
        class="button"
        :class="{ primary: choices.length === 0 }"
        @click="reading.read(tab.source, 'front')"
      >
        Try again
      </button>
      <button
        v-for="{ label, change } in choices"
        :key="label"
        class="button primary"
        @click="reading.read(tab.source, 'front', change)"
      >
        {{ label }}
      </button>
    </StateMessage>
    <aside
      v-if="!category && job.preview && job.failure.kind !== 'crashed' && hasReadSettings(job.preview.layout)"
      class="stack"
    >
      <h3>Read it another way</h3>
      <ReadSettings
        :layout="job.preview.layout"
        @change="reading.read(tab.source, 'front', { ...job.preview.layout.settings, ...$event })"
      />
    </aside>
  </div>
  <template v-else-if="job?.preview">
    <header class="toolbar row">
      <strong>Preview</strong>
      <span class="cut grow muted">
        The first {{ counted(job.preview.rows.length, 'row') }}{{ previewNote(job.preview.layout) }}
      </span>
      <span v-for="(codec, index) in packingOf(job.preview.layout)" :key="index" class="tag">{{
        codec
      }}</span>
      <span class="tag">{{ formatName(job.preview.layout) }}</span>
      <span class="tag">{{ counted(job.preview.columns.length, 'column') }}</span>
      <RunOnMenu v-if="!tab.source.query" :cluster="tab.source.cluster" @choose="readOn" />
    </header>
    <PreviewGrid :preview="job.preview" />
  </template>
  <StateMessage v-else :title="`Opening ${name}`" />
</template>

<style scoped>
aside {
  width: 300px;
  padding: 16px;
  border-left: 1px solid var(--line);
}
</style>
