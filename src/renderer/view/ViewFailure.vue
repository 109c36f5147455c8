<script setup lang="ts">
import type { Failure } from '../../contract/errors.ts'
import StateMessage from '../ui/StateMessage.vue'
import { useView } from './use-view.ts'

defineProps<{ title: string; failure: Failure }>()
const emit = defineEmits<{ retry: [] }>()
const { isFiltered, clearFilters } = useView()
</script>

<template>
  <StateMessage :title :failure>
    <button v-if="isFiltered" class="button" @click="clearFilters">Clear the filters</button>
    <button class="button" @click="emit('retry')">Try again</button>
  </StateMessage>
</template>
