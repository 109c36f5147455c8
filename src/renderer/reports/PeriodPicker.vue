<script setup lang="ts">
import { CalendarRange } from '@lucide/vue'
import { ref, watch } from 'vue'
import type { Period } from '../../contract/period.ts'
import PopoverPanel from '../ui/PopoverPanel.vue'
import RemovableChip from '../ui/RemovableChip.vue'
import { monthName, periodName } from './months.ts'

const ENDS = { from: 'From', to: 'To' }

const { months } = defineProps<{ months: string[] }>()
const period = defineModel<Period | null>({ required: true })
const open = ref(false)
const draft = ref<Period>({ from: '', to: '' })
watch(open, () => (draft.value = { from: months[0], to: months.at(-1)!, ...period.value }))

function apply(): void {
  const [from, to] = [draft.value.from, draft.value.to].toSorted()
  period.value = { from, to }
  open.value = false
}
</script>

<template>
  <PopoverPanel v-model:open="open" align="start">
    <template #trigger>
      <button class="button quiet" :disabled="months.length === 0"><CalendarRange /> Period</button>
    </template>
    <form class="form" aria-label="Period" @submit.prevent="apply">
      <label v-for="(label, end) in ENDS" :key="end">
        <span>{{ label }}</span>
        <select v-model="draft[end]" class="field" :aria-label="label">
          <option v-for="month in months" :key="month" :value="month">{{ monthName(month) }}</option>
        </select>
      </label>
      <div class="actions row">
        <span class="grow small muted">Or drag across a chart of months.</span>
        <button class="button primary">Apply</button>
      </div>
    </form>
  </PopoverPanel>
  <RemovableChip v-if="period" label="Chosen period" @remove="period = null">
    <strong class="cut">{{ periodName(period) }}</strong>
  </RemovableChip>
</template>

<style scoped>
.actions {
  grid-column: 1 / -1;
}
</style>
