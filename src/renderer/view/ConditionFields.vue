<script setup lang="ts">
import { computed } from 'vue'
import type { Column } from '../../contract/columns.ts'
import { OPERATORS } from '../../contract/step-words.ts'
import type { Filter } from '../../contract/view.ts'
import TextList from '../ui/TextList.vue'
import { operatorsFor, valueRule, withOperator } from './filters.ts'

/** The lines of a `.form` that follow the choice of a column. */
const { column } = defineProps<{ column?: Column }>()
const filter = defineModel<Filter>({ required: true })

const op = computed({
  get: () => filter.value.op,
  set: (op) => (filter.value = withOperator(filter.value, op)),
})
const operators = computed(() => new Set([...(column ? operatorsFor(column) : []), op.value]))
const attributes = computed(() => {
  const rule = column ? valueRule(column) : {}
  return {
    placeholder: rule.title,
    ...(op.value === 'contains' ? { required: true } : rule),
  }
})

const listed = computed(() => ('values' in filter.value ? filter.value.values : []))
function setListed(texts: string[], withMissing: boolean): void {
  if ('values' in filter.value)
    filter.value = { ...filter.value, values: withMissing ? [...texts, null] : texts }
}
const texts = computed({
  get: () => listed.value.filter((value) => value !== null),
  set: (texts): void => setListed(texts, hasMissing.value),
})
const hasMissing = computed({
  get: () => listed.value.includes(null),
  set: (has): void => setListed(texts.value, has),
})
</script>

<template>
  <label>
    <span>Condition</span>
    <select v-model="op" class="field">
      <option v-for="choice in operators" :key="choice" :value="choice">{{ OPERATORS[choice] }}</option>
    </select>
  </label>
  <label v-if="'value' in filter">
    <span>Value</span>
    <input v-model="filter.value" class="field" v-bind="attributes" :data-blank="!filter.value" />
  </label>
  <template v-else-if="filter.op === 'between'">
    <label><span>From</span><input v-model="filter.from" class="field" v-bind="attributes" /></label>
    <label><span>To</span><input v-model="filter.to" class="field" v-bind="attributes" /></label>
    <label class="also"><input v-model="filter.closed" type="checkbox" /> Include the end</label>
  </template>
  <template v-else-if="'values' in filter">
    <TextList v-model="texts" label="Values" noun="Value" :input-attributes="attributes" />
    <label class="also"><input v-model="hasMissing" type="checkbox" /> Missing is one of them</label>
  </template>
</template>

<style scoped>
.form > .also {
  display: flex;
  grid-column: 2;
  gap: 7px;
  align-items: center;
}
</style>
