<script setup lang="ts">
import type { CheckMark } from '../../contract/view.ts'
import { useChecks } from './context.ts'

/** Text that opens its rows, where there are rows to open. `label` says which they are. */
defineProps<{ mark?: CheckMark | false; label: string }>()
const { live } = useChecks()
</script>

<template>
  <button v-if="live && mark" class="opens" title="Show these rows" @click="live.showRows(mark, label)">
    <slot />
  </button>
  <span v-else><slot /></span>
</template>
