<script setup lang="ts">
import { Table2 } from '@lucide/vue'
import { TabsContent, TabsRoot } from 'reka-ui'
import { computed } from 'vue'
import type { CategoryName, Store } from '../../../contract/catalog.ts'
import type { Cluster } from '../../../contract/cluster.ts'
import { sourceOn } from '../../../contract/recipe-file.ts'
import type { DateRange } from '../../../contract/recipe.ts'
import { useClusters } from '../../cluster/clusters.ts'
import RunOnMenu from '../../cluster/RunOnMenu.vue'
import { useReading } from '../../opening/reading.ts'
import SectionTabs from '../../ui/SectionTabs.vue'
import StateMessage from '../../ui/StateMessage.vue'
import { useCatalog } from '../catalog.ts'
import { spellRange } from '../dates.ts'
import { CATEGORY_SECTIONS, type CategoryPage, categorySource } from '../pages.ts'
import StoreProblem from '../StoreProblem.vue'
import CategoryColumns from './CategoryColumns.vue'
import CategoryOverview from './CategoryOverview.vue'
import OpeningPanel from './OpeningPanel.vue'
import { useCategory } from './use-category.ts'

const { name } = defineProps<{ store: Store; name: CategoryName }>()
const section = defineModel<CategoryPage['section']>('section', { required: true })
const range = defineModel<DateRange>('range', { required: true })
const chosen = defineModel<Cluster>('cluster')
const clusters = useClusters()
/** With the settings that it has now. */
const cluster = computed(() => clusters.find(chosen.value)?.cluster)
const catalog = useCatalog()
const reading = useReading()
const category = useCategory(name)
const { result: summary, failure, retry } = category.summary
</script>

<template>
  <TabsRoot v-model="section" class="pane" activation-mode="manual">
    <header class="toolbar row">
      <SectionTabs :sections="Object.entries(CATEGORY_SECTIONS)" />
      <p class="place cut grow muted">
        <button class="link" :title="store.path" @click="catalog.showStore(store.path)">
          {{ store.name }}
        </button>
        › {{ name.category }}
      </p>
      <RunOnMenu :cluster @choose="chosen = $event" />
      <button
        class="button primary"
        :disabled="!category.canRead.value || category.isSaving.value"
        @click="reading.read(sourceOn(categorySource(name, range), cluster), 'front')"
      >
        <Table2 /> Open {{ spellRange(range) }}
      </button>
    </header>
    <StoreProblem :store />
    <TabsContent :key="section" :value="section" class="split" tabindex="-1">
      <StateMessage v-if="failure" :title="`${name.category} could not be looked up`" :failure>
        <button class="button" @click="retry">Try again</button>
      </StateMessage>
      <StateMessage v-else-if="!summary" :title="`Looking up ${name.category}`" />
      <CategoryColumns v-else-if="section === 'columns'" :category />
      <template v-else>
        <CategoryOverview
          v-model:range="range"
          :store
          :category
          :summary
          @show-columns="section = 'columns'"
        />
        <OpeningPanel v-model:range="range" :category :summary :is-on-cluster="Boolean(cluster)" />
      </template>
    </TabsContent>
  </TabsRoot>
</template>

<style scoped>
.place {
  padding-right: 6px;
  text-align: right;
}
</style>
