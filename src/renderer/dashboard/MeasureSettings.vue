<script setup lang="ts">
import { computed } from 'vue'
import { isChartMeasure } from '../../contract/chart-choice.ts'
import { AGGREGATES, type Measure } from '../../contract/steps.ts'
import ColumnField from '../ui/ColumnField.vue'
import SelectField from '../ui/SelectField.vue'
import { useView } from '../view/use-view.ts'
import { numbers, parseQuantiles } from './settings.ts'
import TypedField from './TypedField.vue'

const FIRST_QUANTILE = 0.9
const OPTIONS: Partial<Record<Measure['of'], string>> = {
  ...Object.fromEntries(Object.entries(AGGREGATES).filter(([of]) => isChartMeasure(of as Measure['of']))),
  count: 'Count of values',
}

const { measure } = defineProps<{ measure?: Measure }>()
const emit = defineEmits<{ change: [measure?: Measure] }>()
const { columns } = useView()

const suiting = (of?: Measure['of']) =>
  of === 'count' || of === 'distinct' ? columns.value : columns.value.filter(numbers)
const countsRows = computed(() => !measure || (measure.of === 'count' && measure.column === undefined))

function setAggregate(of?: Measure['of']): void {
  if (!of) return emit('change', undefined)
  const kept = suiting(of).find(({ name }) => name === measure?.column)
  // A count of no column would be that of the rows.
  const column = (kept ?? (of === 'count' ? columns.value.at(0) : undefined))?.name
  emit('change', { of, column, at: of === 'quantile' ? FIRST_QUANTILE : undefined })
}

function parseQuantile(text: string): number | undefined {
  const all = parseQuantiles(text)
  return all?.length === 1 ? all[0] : undefined
}
</script>

<template>
  <SelectField
    label="Measure"
    :model-value="countsRows ? undefined : measure?.of"
    :options="OPTIONS"
    unset="Count of rows"
    @update:model-value="setAggregate"
  />
  <template v-if="measure && !countsRows">
    <ColumnField
      label="Of"
      :model-value="measure.column"
      :columns="suiting(measure.of)"
      @update:model-value="emit('change', { of: measure.of, at: measure.at, column: $event })"
    />
    <TypedField
      v-if="measure.of === 'quantile'"
      label="Quantile"
      :text="String(measure.at ?? '')"
      :placeholder="String(FIRST_QUANTILE)"
      rule="A number from 0 to 1"
      :parse="parseQuantile"
      @change="emit('change', { of: 'quantile', column: measure.column, at: $event ?? FIRST_QUANTILE })"
    />
  </template>
</template>
