<script setup lang="ts">
import { LoaderCircle, RefreshCw } from '@lucide/vue'
import { TabsContent, TabsRoot } from 'reka-ui'
import { computed, ref } from 'vue'
import type { Store } from '../../../contract/catalog.ts'
import { counted, formatBytes } from '../../ui/format.ts'
import SectionTabs from '../../ui/SectionTabs.vue'
import StateMessage from '../../ui/StateMessage.vue'
import ToggleSwitch from '../../ui/ToggleSwitch.vue'
import { useCatalog } from '../catalog.ts'
import FileList from '../FileList.vue'
import { STORE_SECTIONS, type StorePage, totalsOf } from '../pages.ts'
import StoreProblem from '../StoreProblem.vue'
import RuleEditor from './RuleEditor.vue'
import StoreOverview from './StoreOverview.vue'

const { store } = defineProps<{ store: Store }>()
const section = defineModel<StorePage['section']>('section', { required: true })
const catalog = useCatalog()
const category = ref<string>()

const totals = computed(() => totalsOf(store))
const sections = computed(() =>
  Object.entries({
    ...STORE_SECTIONS,
    ...(catalog.drafts.has(store.path) && { rules: 'Rules (not saved)' }),
  }),
)
const state = computed(() => (store.scanning ? 'Scanning' : store.state === 'online' ? 'Online' : 'Offline'))

function showFiles(name: string): void {
  category.value = name
  section.value = 'files'
}
</script>

<template>
  <TabsRoot v-model="section" class="pane" activation-mode="manual">
    <header class="toolbar row">
      <SectionTabs :sections />
      <p class="summary cut grow muted figures" role="status" aria-label="Store">
        {{ state }} · {{ counted(totals.files, 'file') }} · {{ formatBytes(totals.bytes) }}
      </p>
      <ToggleSwitch
        class="watch"
        :title="`Rescan ${store.bucket ? 'every 5 minutes' : 'whenever the folder changes'}, while Sluice is open`"
        :model-value="store.watched"
        @update:model-value="catalog.watch(store, $event)"
        >Watch</ToggleSwitch
      >
      <button class="button" @click="store.scanning || catalog.rescan(store)">
        <LoaderCircle v-if="store.scanning" class="spin accent" />
        <RefreshCw v-else />
        Rescan
      </button>
    </header>
    <StoreProblem :store />
    <TabsContent :key="section" :value="section" class="pane" tabindex="-1">
      <RuleEditor v-if="section === 'rules'" :store />
      <StateMessage
        v-else-if="store.scanning && !store.lastScan"
        :title="`Scanning ${store.name}`"
        detail="Only names, sizes and times are read."
      />
      <FileList v-else-if="section === 'files'" :store :scope="{ category }">
        <select v-model="category" class="field" aria-label="Category">
          <option :value="undefined">All categories</option>
          <option v-for="{ name } in store.categories" :key="name" :value="name">{{ name }}</option>
        </select>
      </FileList>
      <StoreOverview v-else :store @show-files="showFiles" />
    </TabsContent>
  </TabsRoot>
</template>

<style scoped>
.summary {
  text-align: right;
}

.watch {
  flex: none;
  margin-inline: 8px;
}

select {
  max-width: 240px;
}
</style>
