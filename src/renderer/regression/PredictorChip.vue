<script setup lang="ts">
import { computed } from 'vue'
import type { ColumnType } from '../../contract/columns.ts'
import { isAlwaysCategorical, type Predictor, type Regression } from '../../contract/regression.ts'
import RemovableChip from '../ui/RemovableChip.vue'
import { oneLine } from '../ui/values.ts'

/** There is no `type` if the column is gone. */
const { predictor, type, regression } = defineProps<{
  predictor: Predictor
  type?: ColumnType
  regression?: Regression
}>()
const emit = defineEmits<{ change: [predictor: Predictor]; remove: [] }>()

const isFixed = computed(() => type && isAlwaysCategorical(type))
const isCategorical = computed(() => isFixed.value || predictor.categorical)
const fitted = computed(() => regression?.categories.find(({ column }) => column === predictor.column))
const reference = computed(() => predictor.reference ?? fitted.value?.reference)
const levels = computed(() => {
  const others = [...(regression?.terms ?? []), ...(regression?.collinear ?? [])]
    .filter(({ column }) => column === predictor.column)
    .map(({ level }) => level)
  return [...new Set([reference.value, fitted.value?.reference, ...others])].filter(
    (level) => level !== undefined,
  )
})

/** A level's place, or what the column is taken as. */
const choice = computed({
  get: () => (!isCategorical.value ? 'numbers' : reference.value === undefined ? 'categories' : 0),
  set(value: number | string) {
    const { column } = predictor
    const categorical = !isFixed.value && value !== 'numbers' ? true : undefined
    emit('change', {
      column,
      categorical,
      reference: typeof value === 'number' ? levels.value[value] : undefined,
    })
  },
})
</script>

<template>
  <RemovableChip :label="predictor.column" @remove="emit('remove')">
    <span class="cut" :class="{ danger: !type }" :title="predictor.column">{{ predictor.column }}</span>
    <select
      v-if="type"
      v-model="choice"
      class="field inline small muted"
      :aria-label="`Treat ${predictor.column}`"
    >
      <option v-if="!isFixed" value="numbers">as numbers</option>
      <option v-if="!isCategorical || !fitted" value="categories">as categories</option>
      <optgroup v-if="isCategorical && levels.length > 0" label="As categories, with this reference">
        <option v-for="(level, place) in levels" :key="level" :value="place">
          against {{ oneLine(level.slice(0, 60)) || '“”' }}
        </option>
      </optgroup>
    </select>
  </RemovableChip>
</template>

<style scoped>
select.field {
  flex: none;
  max-width: 170px;
  height: 20px;
  padding: 0 20px 0 4px;
  background-position: right 3px center;
  field-sizing: content;
}
</style>
