<script setup lang="ts">
import { computed } from 'vue'
import type { Column } from '../../contract/columns.ts'
import { canPredict, canRespond, type ModelSpec } from '../../contract/regression.ts'
import ColumnField from '../dashboard/ColumnField.vue'
import ColumnList from '../dashboard/ColumnList.vue'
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
  <aside class="side" aria-label="Columns of the model">
    <ColumnField
      v-if="model"
      class="response"
      label="Response"
      :columns="responses"
      :model-value="model.response"
      @update:model-value="respondWith($event!)"
    />
    <header class="row">
      <span class="caption grow">{{ model ? 'Predictors' : 'Response' }}</span>
      <button v-if="model" class="button quiet compact" @click="emit('change', undefined)">Start over</button>
    </header>
    <ColumnList :columns="model ? predictors : responses" :picked :multiple="Boolean(model)" @pick="pick" />
  </aside>
</template>

<style scoped>
aside {
  width: clamp(190px, 22%, 250px);
  padding: 0 8px;
  border-right: 1px solid var(--line);

  @container model (width < 600px) {
    width: auto;
    height: 250px;
    border-right: 0;
    border-bottom: 1px solid var(--line);
  }
}

header,
:deep(.response > span) {
  display: flex;
  align-items: center;
  height: 32px;
  padding-left: 4px;
}

.response {
  margin-bottom: 6px;
}

:deep(.response > span) {
  color: var(--muted);
  font-size: var(--small);
  font-weight: 500;
}
</style>
