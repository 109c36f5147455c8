<script setup lang="ts">
import { Copy } from '@lucide/vue'
import { computed, defineAsyncComponent } from 'vue'
import { copyText } from '../data/copy.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import type { Outcome } from './use-outcome.ts'

const SqlEditor = defineAsyncComponent(() => import('../sql/SqlEditor.vue'))

const { outcome } = defineProps<{ outcome: Outcome }>()
const emit = defineEmits<{ close: [] }>()
const description = computed(() =>
  outcome.halt
    ? `One DuckDB query, for the steps before step ${outcome.halt.index + 1}.`
    : 'One DuckDB query, which does all the steps that are on.',
)
</script>

<template>
  <ModalDialog title="The steps as SQL" :description :width="820" @close="emit('close')">
    <div class="sql pane framed"><SqlEditor class="grow" :model-value="outcome.sql" readonly /></div>
    <template #actions>
      <button class="button primary" @click="copyText('the query', () => outcome.sql)"><Copy /> Copy</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.sql {
  flex: 0 1 440px;
}
</style>
