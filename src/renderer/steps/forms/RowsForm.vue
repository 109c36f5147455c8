<script setup lang="ts">
import type { StepOf } from '../../../contract/steps.ts'
import RowList from '../../ui/RowList.vue'
import SelectField from '../../ui/SelectField.vue'
import ColumnSelect from '../fields/ColumnSelect.vue'
import ColumnsField from '../fields/ColumnsField.vue'

const step = defineModel<StepOf<'sort' | 'distinct' | 'sample' | 'limit'>>({ required: true })
</script>

<template>
  <RowList
    v-if="step.kind === 'sort'"
    v-slot="{ item }"
    v-model="step.by"
    class="whole"
    noun="Column"
    :least="1"
    :make="() => ({ column: '', descending: false })"
  >
    <ColumnSelect v-model="item.column" label="Column" />
    <select v-model="item.descending" class="field" aria-label="Order">
      <option :value="false">Ascending</option>
      <option :value="true">Descending</option>
    </select>
  </RowList>
  <ColumnsField
    v-else-if="step.kind === 'distinct'"
    v-model="step.columns"
    label="Equal in"
    none="All columns"
  />
  <template v-else-if="step.kind === 'sample'">
    <label>
      <span>Size</span>
      <input
        v-model.number="step.size"
        class="field"
        type="number"
        min="0"
        :step="step.unit === 'rows' ? 1 : 'any'"
      />
    </label>
    <SelectField
      v-model="step.unit"
      label="Unit"
      :options="{ rows: 'Rows', percent: 'Percent of the rows' }"
    />
    <label><span>Seed</span><input v-model.number="step.seed" class="field" type="number" min="0" /></label>
    <p class="beside small muted">Another seed picks other rows.</p>
  </template>
  <label v-else
    ><span>Rows</span><input v-model.number="step.rows" class="field" type="number" min="0"
  /></label>
</template>
