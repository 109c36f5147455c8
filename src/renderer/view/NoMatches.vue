<script setup lang="ts">
import { SearchX, Table2 } from '@lucide/vue'
import StateMessage from '../ui/StateMessage.vue'
import { useView } from './use-view.ts'

const { isFiltered, hasSteps, clearFilters, update } = useView()
</script>

<template>
  <StateMessage
    v-if="isFiltered"
    :icon="SearchX"
    title="No rows match"
    detail="A row must pass the search and every filter."
  >
    <button class="button" @click="clearFilters">Clear the filters</button>
  </StateMessage>
  <StateMessage
    v-else-if="hasSteps"
    :icon="Table2"
    title="The steps leave no rows"
    detail="The count beside each step shows where they went."
  />
  <StateMessage
    v-else
    :icon="Table2"
    title="This table has no rows"
    detail="If the source has some, check how it is read."
  >
    <button class="button" @click="update({ section: 'schema' })">Show the schema</button>
  </StateMessage>
</template>
