<script setup lang="ts">
import { DATE_PARTS, type StepOf } from '../../../contract/steps.ts'
import { timeZones } from '../../schema/choices.ts'
import SelectField from '../../ui/SelectField.vue'
import ColumnField from '../fields/ColumnField.vue'
import { useColumns } from '../fields/context.ts'
import MisfitsField from '../fields/MisfitsField.vue'
import NameField from '../fields/NameField.vue'
import { isDate, isInteger, KINDS } from '../kinds.ts'

const UNITS = { seconds: 'Seconds', milliseconds: 'Milliseconds', microseconds: 'Microseconds' }
const ZONES = Object.fromEntries(timeZones().filter(([zone]) => zone !== 'UTC'))

const step = defineModel<StepOf<'date-part' | 'make-date' | 'unix-time' | 'clock'>>({ required: true })
const { byName } = useColumns()
</script>

<template>
  <template v-if="step.kind === 'make-date'">
    <ColumnField v-model="step.year" label="Year" :suits="isInteger" />
    <ColumnField v-model="step.month" label="Month" :suits="isInteger" />
    <ColumnField v-model="step.day" label="Day" :suits="isInteger" />
  </template>
  <ColumnField v-else v-model="step.column" :suits="KINDS[step.kind].suits" />

  <template v-if="step.kind === 'date-part'">
    <SelectField v-model="step.part" label="Part" :options="DATE_PARTS" />
    <SelectField
      v-if="step.timeZone || byName.get(step.column)?.type.kind === 'instant'"
      v-model="step.timeZone"
      label="Time zone"
      unset="UTC"
      :options="{ ...ZONES, ...(step.timeZone && { [step.timeZone]: step.timeZone }) }"
    />
  </template>
  <SelectField v-else-if="step.kind === 'unix-time'" v-model="step.unit" label="Unit" :options="UNITS" />
  <template v-else-if="step.kind === 'clock'">
    <ColumnField v-model="step.date" label="On the date" :suits="isDate" none="None, only a time" />
    <p v-if="step.date" class="beside small muted">2400 and later is the next day.</p>
  </template>

  <NameField v-model="step.name" />
  <MisfitsField v-if="step.kind !== 'date-part'" v-model="step.misfits" />
</template>
