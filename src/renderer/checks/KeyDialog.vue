<script setup lang="ts">
import { shallowRef } from 'vue'
import { typeLabel } from '../../contract/columns.ts'
import CheckList from '../ui/CheckList.vue'
import ModalDialog from '../ui/ModalDialog.vue'
import { useView } from '../view/use-view.ts'
import { useCheckRuns } from './checks.ts'

const emit = defineEmits<{ close: []; chosen: [] }>()
const runs = useCheckRuns()
const { id, columns } = useView().dataset.value
const chosen = shallowRef(new Set(columns.filter(({ sourceName }) => runs.keys[id]?.includes(sourceName))))

function check(): void {
  runs.keys[id] = [...chosen.value].map(({ sourceName }) => sourceName)
  emit('chosen')
}
</script>

<template>
  <ModalDialog
    title="Check a key"
    description="Choose the columns that together should tell every row from the others."
    :width="480"
    @close="emit('close')"
  >
    <CheckList v-slot="{ item }" v-model="chosen" :items="columns" noun="columns">{{
      typeLabel(item.type)
    }}</CheckList>
    <template #actions>
      <button class="button" @click="emit('close')">Cancel</button>
      <button class="button primary" :disabled="chosen.size === 0" @click="check">Check</button>
    </template>
  </ModalDialog>
</template>
