<script setup lang="ts">
import { computed } from 'vue'
import { type Axis, MAX_BINS, TIME_UNITS, type TimeUnit } from '../../contract/charts.ts'
import { isNumeric, isTemporal } from '../../contract/columns.ts'
import { capitalised } from '../../contract/text.ts'
import ColumnField from '../ui/ColumnField.vue'
import { formatCount } from '../ui/format.ts'
import SelectField from '../ui/SelectField.vue'
import { useView } from '../view/use-view.ts'
import { SCALES, type Suits } from './settings.ts'
import TypedField from './TypedField.vue'

/** An axis that is `grouped` is cut into slots. The numbers of a box plot are not. */
const { axis } = defineProps<{
  name: 'X' | 'Y'
  axis?: Axis
  suits: Suits
  grouped: boolean
  optional?: boolean
}>()
const emit = defineEmits<{ change: [axis?: Axis] }>()
const { columns } = useView()

const type = computed(() => columns.value.find(({ name }) => name === axis?.column)?.type)
const units = computed(() => {
  const fitting = type.value?.kind === 'date' ? TIME_UNITS.slice(0, TIME_UNITS.indexOf('hour')) : TIME_UNITS
  return Object.fromEntries(fitting.map((unit) => [unit, capitalised(unit)])) as Record<TimeUnit, string>
})

const set = (change: Partial<Axis>): void => emit('change', { ...axis!, ...change })
const setColumn = (column?: string): void => emit('change', column === undefined ? undefined : { column })
const parseBins = (text: string): number | undefined =>
  /^[1-9]\d*$/.test(text) && Number(text) <= MAX_BINS ? Number(text) : undefined
</script>

<template>
  <ColumnField
    :label="`${name} axis`"
    :model-value="axis?.column"
    :columns
    :suits
    :none="optional ? 'None' : undefined"
    @update:model-value="setColumn"
  />
  <template v-if="axis && type && grouped">
    <SelectField
      v-if="isTemporal(type)"
      :label="`${name} unit`"
      :model-value="axis.unit"
      :options="units"
      unset="Automatic"
      @update:model-value="set({ unit: $event })"
    />
    <template v-else-if="isNumeric(type)">
      <TypedField
        :label="`${name} bins`"
        :text="String(axis.bins ?? '')"
        placeholder="Automatic"
        :rule="`A whole number from 1 to ${formatCount(MAX_BINS)}`"
        :parse="parseBins"
        @change="set({ bins: $event })"
      />
      <SelectField
        :label="`${name} scale`"
        :model-value="axis.scale"
        :options="SCALES"
        unset="Automatic"
        @update:model-value="set({ scale: $event })"
      />
    </template>
  </template>
</template>
