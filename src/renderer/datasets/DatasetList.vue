<script setup lang="ts">
import { FileArchive, MessagesSquare } from '@lucide/vue'
import { computed, ref } from 'vue'
import { contains } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import DatasetItem from './DatasetItem.vue'
import { useDatasets } from './datasets.ts'
import { sourceLocation } from './describe.ts'
import { groupDatasets } from './groups.ts'
import { useTabs } from './tabs.ts'

const SEARCHABLE_FROM = 12

const datasets = useDatasets()
const tabs = useTabs()
const query = ref('')

const groups = computed(() =>
  groupDatasets(
    datasets.all.filter(({ source, site }) =>
      contains(`${site?.name ?? ''} ${sourceLocation(source)}`, query.value),
    ),
  ),
)
</script>

<template>
  <nav class="pane" aria-label="Datasets">
    <header class="row">
      <h2 class="caption grow">Datasets</h2>
      <button v-if="datasets.sites.length > 1" class="link small" @click="tabs.showComparison">
        Compare sites
      </button>
    </header>
    <SearchField
      v-if="query || datasets.all.length >= SEARCHABLE_FROM"
      v-model="query"
      class="find"
      label="Find a dataset"
    />
    <p v-if="groups.length === 0" class="faint">
      {{ query ? 'None by that name.' : 'What you open stays here, ready at once next time.' }}
    </p>
    <div class="list grow">
      <template v-for="{ key, name, isSite, members } in groups" :key>
        <h3 v-if="name" class="row muted" :title="members[0].source.path">
          <component :is="isSite ? MessagesSquare : FileArchive" class="faint" />
          <span class="cut">{{ name }}</span>
        </h3>
        <ul :class="{ members: name }">
          <DatasetItem v-for="dataset in members" :key="dataset.id" :dataset />
        </ul>
      </template>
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

h3 {
  height: 28px;
  margin-top: 4px;
  padding: 0 8px;
  font-weight: 400;
}

.members {
  margin-left: 15px;
  padding-left: 4px;
  border-left: 1px solid var(--line);
}
</style>
