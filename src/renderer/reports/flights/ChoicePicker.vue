<script setup lang="ts">
import { PlaneTakeoff } from '@lucide/vue'
import { ref, watch } from 'vue'
import type { FlightChoice } from '../../../contract/flights.ts'
import PopoverPanel from '../../ui/PopoverPanel.vue'

const FIELDS: Record<keyof FlightChoice, [label: string, example: string]> = {
  origin: ['From', 'JFK'],
  dest: ['To', 'SFO'],
  airport: ['To or from', 'ORD'],
  carrier: ['Carrier', 'AA'],
}

defineProps<{ label: string; compact?: boolean }>()
const choice = defineModel<FlightChoice>({ required: true })
const open = ref(false)
const draft = ref<FlightChoice>({})
watch(open, () => (draft.value = { ...choice.value }))

function apply(): void {
  choice.value = Object.fromEntries(Object.entries(draft.value).filter(([, code]) => code))
  open.value = false
}
</script>

<template>
  <PopoverPanel v-model:open="open" align="start">
    <template #trigger>
      <button class="button quiet" :class="{ compact }"><PlaneTakeoff /> {{ label }}</button>
    </template>
    <form class="form" :aria-label="label" @submit.prevent="apply">
      <label v-for="([name, example], key) in FIELDS" :key>
        <span>{{ name }}</span>
        <input
          v-model.trim="draft[key]"
          class="field"
          :aria-label="name"
          :placeholder="`Any, or such as ${example}`"
          spellcheck="false"
        />
      </label>
      <div class="actions row">
        <span class="grow small muted">Fill in any of these.</span>
        <button class="button primary">Apply</button>
      </div>
    </form>
  </PopoverPanel>
</template>

<style scoped>
.actions {
  grid-column: 1 / -1;
}
</style>
