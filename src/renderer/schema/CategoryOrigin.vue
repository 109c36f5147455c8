<script setup lang="ts">
import { computed } from 'vue'
import type { CategoryName } from '../../contract/catalog.ts'
import type { DateRange } from '../../contract/recipe.ts'
import { useCatalog } from '../catalog/catalog.ts'
import { spellRange } from '../catalog/dates.ts'
import { fileName } from '../ui/format.ts'

/** Lines of a `dl`, which link back for as long as the store and the category are there. */
const { name } = defineProps<{ name: CategoryName; range: DateRange }>()
const catalog = useCatalog()
const store = computed(() => catalog.byPath.get(name.store))
</script>

<template>
  <dt>Store</dt>
  <dd class="row" aria-label="Store" :title="name.store">
    <button v-if="store" class="link cut" @click="catalog.showStore(name.store)">{{ store.name }}</button>
    <span v-else class="cut">{{ fileName(name.store) }}</span>
  </dd>
  <dt>Category</dt>
  <dd class="row" aria-label="Category">
    <button v-if="catalog.totals(name)" class="link cut" @click="catalog.showCategory(name)">
      {{ name.category }}
    </button>
    <span v-else class="cut">{{ name.category }}</span>
  </dd>
  <dt>Range</dt>
  <dd aria-label="Range">{{ spellRange(range) }}</dd>
</template>
