<script setup lang="ts">
import { reactive, ref } from 'vue'
import type { ColumnOptions } from '../../contract/recipe.ts'
import DateFields from './DateFields.vue'

const { options } = defineProps<{ action: string; reason: string; options: ColumnOptions }>()
const emit = defineEmits<{ apply: [options: ColumnOptions] }>()

const edited = reactive({ ...options })
// One a line, since a marker may hold any punctuation.
const markers = ref(options.missing?.join('\n') ?? '')

const apply = (): void => emit('apply', { ...edited, missing: markers.value.split('\n').filter(Boolean) })
</script>

<template>
  <form class="form" @submit.prevent="apply">
    <p class="selectable">{{ reason }}</p>
    <label>
      <span>Also missing</span>
      <textarea v-model="markers" class="field" rows="3" placeholder="One spelling a line, such as TBD" />
    </label>
    <label>
      <span>Decimal mark</span>
      <select v-model="edited.decimalMark" class="field">
        <option :value="undefined">Automatic</option>
        <option value=".">Dot, as in 1,234.5</option>
        <option value=",">Comma, as in 1.234,5</option>
      </select>
    </label>
    <label>
      <span>Date order</span>
      <select v-model="edited.dateOrder" class="field">
        <option :value="undefined">Automatic</option>
        <option value="month-first">Month first</option>
        <option value="day-first">Day first</option>
      </select>
    </label>
    <DateFields :options="edited" @change="Object.assign(edited, $event)" />
    <label v-if="options.readAs || edited.dateFormat">
      <span>If a value does not fit</span>
      <select v-model="edited.misfits" class="field">
        <option :value="undefined">Ask</option>
        <option value="missing">Make it missing</option>
        <option value="set-aside">Set its row aside</option>
      </select>
    </label>
    <div class="actions row">
      <button
        type="button"
        class="button"
        title="Keeps the column out of the table"
        @click="emit('apply', { leaveOut: true })"
      >
        Leave out
      </button>
      <button class="button primary">{{ action }}</button>
    </div>
  </form>
</template>

<style scoped>
p {
  grid-column: 1 / -1;
  margin-bottom: 4px;
}

.actions {
  grid-column: 1 / -1;
  justify-content: space-between;
  margin-top: 4px;
}
</style>
