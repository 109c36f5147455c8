<script setup lang="ts">
import { computed } from 'vue'
import { isText } from '../../../contract/columns.ts'
import { READ_AS } from '../../../contract/recipe.ts'
import type { StepOf } from '../../../contract/steps.ts'
import DateFields from '../../schema/DateFields.vue'
import SelectField from '../../ui/SelectField.vue'
import TextList from '../../ui/TextList.vue'
import ColumnField from '../fields/ColumnField.vue'
import ColumnsField from '../fields/ColumnsField.vue'
import { useColumns } from '../fields/context.ts'
import MisfitsField from '../fields/MisfitsField.vue'
import TextField from '../fields/TextField.vue'
import { isNumber, isPlain } from '../kinds.ts'

const DECIMAL_MARKS = { '.': 'Dot, as in 1,234.5', ',': 'Comma, as in 1.234,5' }
const DATE_ORDERS = { 'month-first': 'Month first', 'day-first': 'Day first' }
const FILLINGS = { value: 'A value', column: 'Another column', previous: 'The value before' }
const AVERAGES = { mean: 'The mean', median: 'The median' }
const MATCHES = { whole: 'The whole value', part: 'Any part of the text', pattern: 'A regular expression' }

const step = defineModel<StepOf<'type' | 'missing' | 'fill' | 'replace'>>({ required: true })
const { byName } = useColumns()
const column = computed(() => ('column' in step.value ? byName.value.get(step.value.column) : undefined))
const mayBeText = computed(() => !column.value || isText(column.value))

/** Settings that the form no longer shows must not go on working. */
function dropStaleSettings(): void {
  const now = step.value
  if (now.kind === 'type')
    Object.assign(now, {
      decimalMark: undefined,
      dateOrder: undefined,
      dateFormat: undefined,
      timeZone: undefined,
    })
  if (now.kind === 'replace' && !mayBeText.value) now.match = 'whole'
  if (now.kind === 'fill') now.value = now.from === 'value' ? '' : undefined
}
</script>

<template>
  <template v-if="step.kind === 'type'">
    <ColumnField v-model="step.column" :suits="isPlain" />
    <SelectField v-model="step.to" label="To" :options="READ_AS" @update:model-value="dropStaleSettings" />
    <SelectField
      v-if="step.decimalMark || (mayBeText && ['integer', 'float', 'decimal', 'amount'].includes(step.to))"
      v-model="step.decimalMark"
      label="Decimals"
      :options="DECIMAL_MARKS"
      unset="Automatic"
    />
    <template v-if="step.to === 'date' || step.to === 'timestamp'">
      <SelectField
        v-if="step.dateOrder || mayBeText"
        v-model="step.dateOrder"
        label="Date order"
        :options="DATE_ORDERS"
        unset="Automatic"
      />
      <DateFields :options="step" @change="Object.assign(step, $event)" />
    </template>
    <MisfitsField v-if="step.to !== 'text'" v-model="step.misfits" />
  </template>

  <template v-else-if="step.kind === 'missing'">
    <ColumnsField v-model="step.columns" :suits="isPlain" />
    <TextList
      v-model="step.values"
      label="Values"
      noun="Value"
      :input-attributes="{ placeholder: 'Empty text' }"
    />
    <TextList
      v-model="step.patterns"
      label="Patterns"
      noun="Pattern"
      :input-attributes="{ class: 'mono', placeholder: 'Such as 0+ or UNKNOW.*' }"
    />
  </template>

  <template v-else-if="step.kind === 'fill'">
    <ColumnField v-model="step.column" />
    <SelectField
      v-model="step.from"
      label="With"
      :options="{ ...FILLINGS, ...((!column || isNumber(column) || step.from in AVERAGES) && AVERAGES) }"
      @update:model-value="dropStaleSettings"
    />
    <TextField v-if="step.from === 'value'" v-model="step.value" label="Value" />
    <ColumnField v-else-if="step.from === 'column'" v-model="step.value" label="From" />
  </template>

  <template v-else>
    <ColumnField v-model="step.column" :suits="isPlain" @update:model-value="dropStaleSettings" />
    <SelectField
      v-if="mayBeText || step.match !== 'whole'"
      v-model="step.match"
      label="Match"
      :options="MATCHES"
    />
    <TextField v-model="step.find" label="Find" :class="{ mono: step.match === 'pattern' }" />
    <TextField
      v-model="step.replacement"
      label="Put instead"
      :placeholder="step.match === 'pattern' ? '\\1 is the first group' : ''"
    />
  </template>
</template>
