<script setup lang="ts">
import { computed } from 'vue'
import FilterBar from '../view/FilterBar.vue'
import NoMatches from '../view/NoMatches.vue'
import { useRowCount } from '../view/use-row-count.ts'
import { useView } from '../view/use-view.ts'
import ViewFailure from '../view/ViewFailure.vue'
import ProfileDetail from './ProfileDetail.vue'
import ProfileList from './ProfileList.vue'

const { columns, tab, bySourceName } = useView()
const { count, summary, failure, retry } = useRowCount()
const column = computed(() => bySourceName.value.get(tab.value.profiled ?? '') ?? columns.value.at(0))
</script>

<template>
  <FilterBar :likely="column">
    <span class="summary muted figures">{{ count === undefined ? '' : 'Exact, over ' }}{{ summary }}</span>
  </FilterBar>
  <ViewFailure v-if="failure" title="These rows cannot be profiled" :failure @retry="retry" />
  <NoMatches v-else-if="count === 0 || !column" />
  <div v-else class="split">
    <ProfileList :selected="column" :rows="count" />
    <ProfileDetail :key="column.sourceName" :column :rows="count" />
  </div>
</template>

<style scoped>
.summary {
  line-height: 28px;
}
</style>
