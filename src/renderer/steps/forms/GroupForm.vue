<script setup lang="ts">
import type { Measure, StepOf } from '../../../contract/steps.ts'
import RowList from '../../ui/RowList.vue'
import ColumnField from '../fields/ColumnField.vue'
import ColumnsField from '../fields/ColumnsField.vue'
import MeasureFields from '../fields/MeasureFields.vue'
import TextField from '../fields/TextField.vue'
import { isPlain } from '../kinds.ts'

const newMeasure = (): Measure & { name: string } => ({ of: 'mean', name: '' })

const step = defineModel<StepOf<'group' | 'pivot'>>({ required: true })
</script>

<template>
  <template v-if="step.kind === 'group'">
    <ColumnsField v-model="step.by" label="Group by" none="Nothing: one group" />
    <RowList v-slot="{ item }" v-model="step.measures" class="whole" noun="Figure" :make="newMeasure">
      <div class="part form step-form grow">
        <MeasureFields :model-value="item" />
        <TextField v-model="item.name" label="Name" />
      </div>
    </RowList>
    <label class="check"
      ><input v-model="step.keepRows" type="checkbox" /> Keep the rows, and add the figures to each</label
    >
  </template>
  <template v-else>
    <ColumnsField v-model="step.by" label="Rows by" none="Nothing: one row" />
    <ColumnField v-model="step.column" label="Columns by" :suits="isPlain" />
    <MeasureFields v-model="step.measure" />
  </template>
</template>
