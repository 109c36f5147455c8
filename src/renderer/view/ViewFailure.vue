<script setup lang="ts">
import type { Failure } from '../../contract/errors.ts'
import { useLayout } from '../shell/layout.ts'
import StateMessage from '../ui/StateMessage.vue'
import { useView } from './use-view.ts'

defineProps<{ title: string; failure: Failure }>()
const emit = defineEmits<{ retry: [] }>()
const { isFiltered, hasSteps, clearFilters } = useView()
const layout = useLayout()
</script>

<template>
  <StateMessage :title :failure>
    <button v-if="isFiltered" class="button" @click="clearFilters">Clear the filters</button>
    <button v-if="hasSteps && !layout.stepsOpen" class="button" @click="layout.stepsOpen = true">
      Show the steps
    </button>
    <button class="button" @click="emit('retry')">Try again</button>
  </StateMessage>
</template>
