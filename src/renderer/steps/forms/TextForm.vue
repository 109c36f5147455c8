<script setup lang="ts">
import { isText } from '../../../contract/columns.ts'
import type { Failure } from '../../../contract/errors.ts'
import type { StepOf } from '../../../contract/steps.ts'
import SelectField from '../../ui/SelectField.vue'
import TextList from '../../ui/TextList.vue'
import ColumnField from '../fields/ColumnField.vue'
import ColumnsField from '../fields/ColumnsField.vue'
import { useColumns } from '../fields/context.ts'
import ExpressionField from '../fields/ExpressionField.vue'
import NameField from '../fields/NameField.vue'
import TextField from '../fields/TextField.vue'
import { namesOf, partName } from '../names.ts'

defineProps<{ failure?: Failure }>()
const step = defineModel<StepOf<'split' | 'trim' | 'extract' | 'compute'>>({ required: true })
const { columns } = useColumns()

function nextPart(): string {
  const now = step.value
  return now.kind === 'split'
    ? partName(now.column, now.into.length, [...namesOf(columns.value), ...now.into])
    : ''
}
</script>

<template>
  <template v-if="step.kind === 'split'">
    <ColumnField v-model="step.column" :suits="isText" />
    <TextField v-model="step.separator" label="Separator" class="mono" />
    <p v-if="step.separator === ' '" class="beside small muted">A space.</p>
    <TextList v-model="step.into" label="Into" noun="Part" :make="nextPart" />
    <p class="beside small muted">
      The last takes all that is left. With no parts, the column becomes a list.
    </p>
  </template>

  <template v-else-if="step.kind === 'trim'">
    <ColumnsField v-model="step.columns" :suits="isText" />
    <SelectField
      v-model="step.letterCase"
      label="Letters"
      unset="As they are"
      :options="{ lower: 'lower case', upper: 'UPPER CASE' }"
    />
  </template>

  <template v-else-if="step.kind === 'extract'">
    <ColumnField v-model="step.column" :suits="isText" />
    <TextField v-model="step.pattern" label="Pattern" class="mono" placeholder="Such as (\d+)" />
    <p class="beside small muted">Takes the first group in brackets, or else all that matches.</p>
    <NameField v-model="step.name" />
  </template>

  <template v-else>
    <NameField v-model="step.name" />
    <ExpressionField v-model="step.expression" label="Expression" example="miles * 1.609" :failure />
  </template>
</template>
