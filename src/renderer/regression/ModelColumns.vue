<script setup lang="ts">
import { computed } from 'vue'
import type { Column } from '../../contract/columns.ts'
import { canPredict, canRespond, type ModelSpec } from '../../contract/regression.ts'
import ColumnField from '../ui/ColumnField.vue'
import ColumnPane from '../ui/ColumnPane.vue'
import { useView } from '../view/use-view.ts'

const { model } = defineProps<{ model?: ModelSpec }>()
const emit = defineEmits<{ change: [model?: ModelSpec] }>()
const { columns } = useView()

const responses = computed(() => columns.value.filter(({ type }) => canRespond(type)))
const predictors = computed(() =>
  columns.value.filter(({ name, type }) => canPredict(type) && name !== model?.response),
)
const picked = computed(() => new Map(model?.predictors.map(({ column }) => [column, ''])))
const allBut = (name: string): ModelSpec['predictors'] =>
  model?.predictors.filter(({ column }) => column !== name) ?? []

const respondWith = (response: string): void => emit('change', { response, predictors: allBut(response) })

function pick({ name }: Column): void {
  if (!model) return respondWith(name)
  const others = allBut(name)
  emit('change', { ...model, predictors: picked.value.has(name) ? others : [...others, { column: name }] })
}
</script>

<template>
  <ColumnPane
    class="model"
    aria-label="Columns of the model"
    :caption="model ? 'Predictors' : 'Response'"
    :columns="model ? predictors : responses"
    :picked
    :is-started="Boolean(model)"
    :multiple="Boolean(model)"
    @pick="pick"
    @start-over="emit('change', undefined)"
  >
    <ColumnField
      v-if="model"
      class="response"
      label="Response"
      :columns="responses"
      :model-value="model.response"
      @update:model-value="respondWith($event!)"
    />
  </ColumnPane>
</template>

<style scoped>
.model {
  --narrow-height: 250px;
}

.response {
  margin-bottom: 6px;
}

.response > :deep(span) {
  display: flex;
  align-items: center;
  height: 32px;
  padding-left: 4px;
  color: var(--muted);
  font-size: var(--small);
  font-weight: 500;
}
</style>
