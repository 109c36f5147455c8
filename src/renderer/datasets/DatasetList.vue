<script setup lang="ts">
import { FileArchive } from '@lucide/vue'
import { computed, ref } from 'vue'
import { contains, fileName } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import DatasetItem from './DatasetItem.vue'
import { useDatasets } from './datasets.ts'
import { sourceLocation, sourceName } from './describe.ts'

const SEARCHABLE_FROM = 12
const { compare } = new Intl.Collator('en', { numeric: true })

const datasets = useDatasets()
const query = ref('')

/** Loose files, then each archive's members. By name, so that nothing moves when it is opened. */
const groups = computed(() => {
  const found = datasets.all
    .filter(({ source }) => contains(sourceLocation(source), query.value))
    .toSorted((a, b) => compare(sourceName(a.source), sourceName(b.source)))
  const byArchive = Map.groupBy(found, ({ source }) => (source.member ? source.path : ''))
  return [...byArchive].toSorted(([a], [b]) => compare(fileName(a), fileName(b)))
})
</script>

<template>
  <nav class="pane" aria-label="Datasets">
    <h2 class="caption">Datasets</h2>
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
      <template v-for="[archive, members] in groups" :key="archive">
        <h3 v-if="archive" class="row muted" :title="archive">
          <FileArchive class="faint" />
          <span class="cut">{{ fileName(archive) }}</span>
        </h3>
        <ul :class="{ members: archive }">
          <DatasetItem v-for="dataset in members" :key="dataset.id" :dataset />
        </ul>
      </template>
    </div>
  </nav>
</template>

<style scoped>
h2,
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
