<script setup lang="ts">
import { computed } from 'vue'
import { DEFAULT_OVERLAP, type Incremental, type SourceColumn } from '../../../contract/feeds/import.ts'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import ColumnPicker from './ColumnPicker.vue'
import OrderedColumnSelect from './OrderedColumnSelect.vue'

const MODES = { all: 'Replace', append: 'Append', merge: 'Merge' }
const HINTS = {
  all: 'Each run reads every row, and replaces those of the last.',
  append: 'Each run adds the rows that are new, going by a column that grows, such as an ID.',
  merge: 'Each run adds and replaces rows by key, going by a last-modified column. Deleted rows stay.',
}

const { columns } = defineProps<{ columns: SourceColumn[]; primaryKey: string[] }>()
const model = defineModel<Incremental>()
const order = computed(() => columns.find(({ name }) => name === model.value?.checkColumn)?.order ?? 'number')

const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value
const change = (part: Partial<Incremental>): void => void (model.value = { ...model.value!, ...part })

function setMode(mode: keyof typeof MODES): void {
  model.value = mode === 'all' ? undefined : { checkColumn: '', ...model.value, mode }
}
</script>

<template>
  <span class="muted">Each run</span>
  <SegmentedControl
    :model-value="model?.mode ?? 'all'"
    label="Each run"
    :options="MODES"
    @update:model-value="setMode"
  />
  <p class="hint">{{ HINTS[model?.mode ?? 'all'] }}</p>
  <template v-if="model">
    <label>
      <span>Check column</span>
      <OrderedColumnSelect
        :columns
        none="Choose…"
        :model-value="model.checkColumn"
        @update:model-value="change({ checkColumn: $event })"
      />
    </label>
    <label>
      <span>Start after</span>
      <input
        class="field"
        placeholder="The beginning"
        :value="model.after"
        @change="change({ after: valueOf($event).trim() || undefined })"
      />
    </label>
    <ColumnPicker label="Key" :columns :names="model.key ?? primaryKey" @choose="change({ key: $event })" />
    <label>
      <span>{{ order === 'time' ? 'Overlap, in seconds' : 'Overlap' }}</span>
      <input
        class="field"
        type="number"
        min="0"
        :placeholder="String(DEFAULT_OVERLAP[order])"
        :value="model.overlap"
        @input="change({ overlap: valueOf($event) ? Number(valueOf($event)) : undefined })"
      />
    </label>
    <p class="hint">
      A transaction that commits late brings rows whose check value is below the last one imported. So each
      run starts this far back, and tells by the key (or, without one, by all values) which rows it has
      already. A row that comes later still is missed.
    </p>
  </template>
</template>
