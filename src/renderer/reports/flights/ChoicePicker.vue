<script setup lang="ts">
import { PlaneTakeoff } from '@lucide/vue'
import { ref } from 'vue'
import type { FlightChoice } from '../../../contract/flights.ts'
import FormPopover from './FormPopover.vue'

const FIELDS: Record<keyof FlightChoice, [label: string, example: string]> = {
  origin: ['From', 'JFK'],
  dest: ['To', 'SFO'],
  airport: ['To or from', 'ORD'],
  carrier: ['Carrier', 'AA'],
}

defineProps<{ label: string }>()
const choice = defineModel<FlightChoice>({ required: true })
const draft = ref<FlightChoice>({})

function apply(): void {
  choice.value = Object.fromEntries(Object.entries(draft.value).filter(([, code]) => code))
}
</script>

<template>
  <FormPopover :icon="PlaneTakeoff" :label @start="draft = { ...choice }" @apply="apply">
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
    <template #foot><span class="small muted">Fill in any of these.</span></template>
  </FormPopover>
</template>
