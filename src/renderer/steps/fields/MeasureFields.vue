<script setup lang="ts">
import { computed } from 'vue'
import { AGGREGATES, type Measure } from '../../../contract/steps.ts'
import SelectField from '../../ui/SelectField.vue'
import { hasTime, isNumber, isPlain, type Suits } from '../kinds.ts'
import ColumnField from './ColumnField.vue'

const isAmount: Suits = (column) => isNumber(column) || (column.type.kind === 'boolean' && isPlain(column))
const isRanked: Suits = (column) => isAmount(column) || hasTime(column)
const SUITS: Partial<Record<Measure['of'], Suits>> = {
  sum: isAmount,
  mean: isAmount,
  stddev: isAmount,
  median: isRanked,
  quantile: isRanked,
}

const measure = defineModel<Measure>({ required: true })
const of = computed({
  get: () => measure.value.of,
  set: (of) => Object.assign(measure.value, { of, at: of === 'quantile' ? 0.9 : undefined }),
})
</script>

<template>
  <SelectField v-model="of" label="Figure" :options="AGGREGATES" />
  <ColumnField
    v-model="measure.column"
    label="Of"
    :suits="SUITS[of]"
    :none="of === 'count' ? 'All rows' : undefined"
  />
  <label v-if="of === 'quantile'">
    <span>At</span>
    <input
      v-model.number="measure.at"
      class="field"
      type="number"
      min="0"
      max="1"
      step="any"
      placeholder="From 0 to 1"
    />
  </label>
</template>
