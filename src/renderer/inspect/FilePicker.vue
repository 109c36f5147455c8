<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue'
import type { Source } from '../../contract/recipe.ts'
import { api } from '../connection/client.ts'
import { useQuery } from '../connection/use-query.ts'
import { formatCount } from '../ui/format.ts'
import SearchField from '../ui/SearchField.vue'
import { useView } from '../view/use-view.ts'

/** One of the files of a dataset that has several. */
const file = defineModel<Source>()
const { dataset } = useView()
const search = ref('')
const { result, failure } = useQuery(
  () => search.value,
  (text) => api.datasetFiles(dataset.value.id, text),
)
const items = computed(() => result.value?.items ?? [])
const unlisted = computed(() => (result.value?.total ?? 0) - items.value.length)
const chosen = shallowRef<(typeof items.value)[0]>()

watch(items, (listed) => {
  chosen.value = listed.find(({ name }) => name === chosen.value?.name) ?? listed[0] ?? chosen.value
})
watch(chosen, (item) => (file.value = item?.file))
</script>

<template>
  <div class="row">
    <span v-if="failure" class="cut danger" role="alert">{{ failure.message }}</span>
    <SearchField v-if="unlisted || search" v-model="search" class="search" label="Find a file" />
    <select v-model="chosen" class="field" aria-label="File">
      <option v-if="chosen && items.length === 0" :value="chosen">{{ chosen.name }}</option>
      <option v-for="item in items" :key="item.name" :value="item">{{ item.name }}</option>
      <option v-if="unlisted" disabled>{{ formatCount(unlisted) }} more: search to find them</option>
    </select>
  </div>
</template>

<style scoped>
.search {
  width: 170px;
}

select {
  max-width: 320px;
}
</style>
