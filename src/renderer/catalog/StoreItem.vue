<script setup lang="ts">
import {
  ChevronDown,
  ChevronRight,
  Cloud,
  Database,
  Eye,
  FolderOpen,
  KeyRound,
  Layers,
  LoaderCircle,
  RefreshCw,
  Trash2,
  TriangleAlert,
  Unplug,
} from '@lucide/vue'
import { useLocalStorage } from '@vueuse/core'
import { computed } from 'vue'
import { IGNORED, type Store } from '../../contract/catalog.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { desktop } from '../connection/client.ts'
import DatasetItem from '../datasets/DatasetItem.vue'
import { useTabs } from '../datasets/tabs.ts'
import { counted, formatBrief } from '../ui/format.ts'
import IconButton from '../ui/IconButton.vue'
import { usePopupMenu } from '../ui/popup-menu.ts'
import { useCatalog } from './catalog.ts'
import { categoryTabId, storeTabId } from './pages.ts'

/** `tables` holds the datasets by the id of their category's tab. */
const { store, tables } = defineProps<{ store: Store; tables: Map<string | undefined, Dataset[]> }>()
const catalog = useCatalog()
const menu = usePopupMenu()
const tabs = useTabs()
const folded = useLocalStorage(`folded ${store.path}`, false, { writeDefaults: false })

const rangeKey = ({ source: { category } }: Dataset): string =>
  `${category?.from ?? ''} ${category?.to ?? ''}`
const categories = computed(() =>
  store.categories
    .filter(({ name }) => name !== IGNORED)
    .map((totals) => {
      const id = categoryTabId({ store: store.path, category: totals.name })
      const datasets = tables.get(id)?.toSorted((a, b) => (rangeKey(a) < rangeKey(b) ? -1 : 1))
      return { ...totals, id, datasets }
    }),
)

function showActions(event: MouseEvent): void {
  menu.show(event, [
    { label: 'Rescan', icon: RefreshCw, run: () => catalog.rescan(store) },
    store.bucket
      ? {
          label: 'Change the access…',
          icon: KeyRound,
          run: () => (catalog.connecting = { start: store.bucket }),
        }
      : { label: 'Show the folder', icon: FolderOpen, run: () => desktop.call('showInFolder', store.path) },
    { label: 'Remove the store…', icon: Trash2, run: () => (catalog.removing = store) },
  ])
}
</script>

<template>
  <li>
    <div class="store row">
      <button
        class="entry row"
        :aria-current="tabs.activeId === storeTabId(store.path)"
        :title="store.path"
        @click="catalog.showStore(store.path)"
        @contextmenu.prevent="showActions"
      >
        <LoaderCircle
          v-if="store.scanning"
          class="spin accent"
          role="img"
          aria-hidden="false"
          aria-label="Scanning"
        />
        <Unplug v-else-if="store.state === 'offline'" class="warning" />
        <Cloud v-else-if="store.bucket" class="faint" />
        <Database v-else class="faint" />
        <span class="cut grow">{{ store.name }}</span>
        <span v-if="store.state === 'offline'" class="small warning">offline</span>
        <span
          v-else-if="store.problem"
          class="mark row warning"
          role="img"
          :aria-label="store.problem"
          :title="store.problem"
        >
          <TriangleAlert />
        </span>
        <span v-if="store.watched" class="mark row faint" role="img" aria-label="Watched" title="Watched"
          ><Eye
        /></span>
      </button>
      <IconButton
        v-if="categories.length"
        class="compact"
        :icon="folded ? ChevronRight : ChevronDown"
        :label="`Categories of ${store.name}`"
        :aria-expanded="!folded"
        @click="folded = !folded"
      />
    </div>
    <ul v-if="!folded" class="nested">
      <li v-for="{ id, name, files, gaps, datasets } in categories" :key="id">
        <button
          class="entry row"
          :aria-current="tabs.activeId === id"
          :title="`${name}: ${counted(files, 'file')}`"
          @click="catalog.showCategory({ store: store.path, category: name })"
        >
          <Layers class="faint" />
          <span class="cut grow">{{ name }}</span>
          <span
            v-if="gaps"
            class="mark row warning"
            role="img"
            :aria-label="counted(gaps, 'gap')"
            :title="counted(gaps, 'gap')"
          >
            <TriangleAlert />
          </span>
          <span class="small faint figures">{{ formatBrief(files) }}</span>
        </button>
        <ul v-if="datasets" class="nested">
          <DatasetItem v-for="dataset in datasets" :key="dataset.id" :dataset in-category />
        </ul>
      </li>
    </ul>
  </li>
</template>

<style scoped>
.store {
  gap: 0;
}

.mark {
  flex: none;

  > svg {
    width: 13px;
    height: 13px;
  }
}
</style>
