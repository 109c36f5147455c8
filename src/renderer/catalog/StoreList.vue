<script setup lang="ts">
import { computed } from 'vue'
import { useDatasets } from '../datasets/datasets.ts'
import { useCatalog } from './catalog.ts'
import StoreItem from './StoreItem.vue'

const catalog = useCatalog()
const datasets = useDatasets()
const tables = computed(() => Map.groupBy(datasets.all, catalog.homeOf))
</script>

<template>
  <nav v-if="catalog.stores.length" class="side" aria-label="Stores">
    <header class="row">
      <h2 class="caption grow">Stores</h2>
      <button class="link small" aria-label="Add an S3 bucket" @click="catalog.connecting = {}">
        Add S3
      </button>
      <button class="link small" aria-label="Add a store" @click="catalog.browse">Add folder</button>
    </header>
    <ul>
      <StoreItem v-for="store in catalog.stores" :key="store.path" :store :tables />
    </ul>
  </nav>
</template>

<style scoped>
nav {
  max-height: 62%;
}

header {
  padding: 12px 14px 4px;
}

ul {
  padding: 0 6px;
  overflow: auto;
}
</style>
