<script setup lang="ts">
import { computed, ref } from 'vue'
import { useCatalog } from '../catalog/catalog.ts'
import { contains } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import DatasetGroup from './DatasetGroup.vue'
import { useDatasets } from './datasets.ts'
import { sourceLocation } from './describe.ts'
import { groupDatasets } from './groups.ts'
import { useTabs } from './tabs.ts'

const SEARCHABLE_FROM = 12
const MAX_UNFOLDED_SITES = 3

const catalog = useCatalog()
const datasets = useDatasets()
const tabs = useTabs()
const query = ref('')
const manySites = computed(() => datasets.sites.length > MAX_UNFOLDED_SITES)

const listed = computed(() => datasets.all.filter((dataset) => !catalog.homeOf(dataset)))
const groups = computed(() =>
  groupDatasets(
    listed.value.filter(({ source, site }) =>
      contains(`${site?.name ?? ''} ${sourceLocation(source)}`, query.value),
    ),
  ),
)
</script>

<template>
  <nav class="pane" aria-label="Datasets">
    <header v-if="listed.length || datasets.all.length === 0" class="row">
      <h2 class="caption grow">Datasets</h2>
      <button v-if="datasets.sites.length > 1" class="link small" @click="tabs.showComparison">
        Compare sites
      </button>
    </header>
    <SearchField
      v-if="query || listed.length >= SEARCHABLE_FROM"
      v-model="query"
      class="find"
      label="Find a dataset"
    />
    <p v-if="groups.length === 0 && (query || datasets.all.length === 0)" class="faint">
      {{ query ? 'None by that name.' : 'What you open stays here, ready at once next time.' }}
    </p>
    <div class="list grow">
      <DatasetGroup
        v-for="group in groups"
        :key="group.key"
        :group
        :folded="group.isSite && manySites && !query"
      />
    </div>
  </nav>
</template>

<style scoped>
header,
p {
  padding: 12px 14px 4px;
}

p {
  padding-top: 2px;
}

.find {
  margin: 2px 8px 6px;
}

.list {
  padding: 0 6px 8px;
  overflow: auto;
}
</style>
