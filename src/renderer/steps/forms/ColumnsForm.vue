<script setup lang="ts">
import { ArrowRight } from '@lucide/vue'
import type { StepOf } from '../../../contract/steps.ts'
import RowList from '../../ui/RowList.vue'
import ColumnField from '../fields/ColumnField.vue'
import ColumnOrder from '../fields/ColumnOrder.vue'
import ColumnSelect from '../fields/ColumnSelect.vue'
import ColumnsField from '../fields/ColumnsField.vue'
import { KINDS } from '../kinds.ts'

const step = defineModel<StepOf<'choose' | 'drop' | 'recode' | 'rename' | 'flatten' | 'unnest' | 'previous'>>(
  { required: true },
)
</script>

<template>
  <template v-if="step.kind === 'rename' || step.kind === 'previous'">
    <RowList
      v-slot="{ item }"
      class="whole"
      noun="Column"
      :model-value="step.kind === 'rename' ? step.names : step.columns"
      :least="1"
      :make="() => ({ column: '', name: '' })"
      @update:model-value="step.kind === 'rename' ? (step.names = $event) : (step.columns = $event)"
    >
      <ColumnSelect v-model="item.column" label="Column" />
      <ArrowRight class="arrow faint" />
      <input
        v-model="item.name"
        class="field grow"
        aria-label="New name"
        placeholder="New name"
        :data-blank="!item.name"
      />
    </RowList>
    <template v-if="step.kind === 'previous'">
      <ColumnsField v-model="step.by" label="Same" none="Any row" />
      <ColumnsField v-model="step.order" label="In order of" none="The rows" />
    </template>
  </template>
  <ColumnField v-else-if="'column' in step" v-model="step.column" :suits="KINDS[step.kind].suits" />
  <template v-else>
    <ColumnsField v-model="step.columns" :suits="KINDS[step.kind].suits" />
    <ColumnOrder v-if="step.kind === 'choose'" v-model="step.columns" />
    <p v-if="step.kind === 'recode'" class="whole small muted">
      Convert writes each column’s code table beside the data.
    </p>
  </template>
</template>

<style scoped>
.arrow {
  height: 28px;
}
</style>
