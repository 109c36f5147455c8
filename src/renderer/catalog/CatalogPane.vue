<script setup lang="ts">
import { SearchX } from '@lucide/vue'
import { computed } from 'vue'
import { categoryNameOf } from '../../contract/catalog.ts'
import { type Tab, useTabs } from '../datasets/tabs.ts'
import '../reports/report.css'
import { fileName } from '../ui/format.ts'
import StateMessage from '../ui/StateMessage.vue'
import { useCatalog } from './catalog.ts'
import CategoryPane from './category/CategoryPane.vue'
import type { CatalogPage } from './pages.ts'
import StorePane from './store/StorePane.vue'

const { tab, page } = defineProps<{ tab: Tab; page: CatalogPage }>()
const catalog = useCatalog()
const tabs = useTabs()
const store = computed(() => catalog.byPath.get(tab.source.path))
const name = computed(() => categoryNameOf(tab.source))
const turn = (change: object): void => tabs.update(tab.id, { page: { ...page, ...change } })
</script>

<template>
  <StateMessage v-if="!store" :title="`Scanning ${fileName(tab.source.path)}`" />
  <StorePane
    v-else-if="page.kind === 'store'"
    :store
    :section="page.section"
    @update:section="turn({ section: $event })"
  />
  <CategoryPane
    v-else-if="name && catalog.totals(name)"
    :store
    :name
    :section="page.section"
    :range="page.range"
    :cluster="page.cluster"
    @update:section="turn({ section: $event })"
    @update:range="turn({ range: $event })"
    @update:cluster="turn({ cluster: $event })"
  />
  <StateMessage
    v-else
    :icon="SearchX"
    :title="`${store.name} has no category ${name?.category} now`"
    detail="Its rules or its files have changed."
  >
    <button class="button" @click="tabs.close(tab.id)">Close</button>
    <button class="button primary" @click="catalog.showStore(store.path, 'rules')">Show the rules</button>
  </StateMessage>
</template>
