<script setup lang="ts">
import { computed, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue'
import type { Column } from '../../contract/columns.ts'
import { OPERATORS } from '../../contract/step-words.ts'
import type { Filter } from '../../contract/view.ts'
import { operatorsFor, valueRule } from './filters.ts'
import { useView } from './use-view.ts'

const { first, replaces } = defineProps<{ first: Column; replaces?: Filter }>()
const { dataset, draft, bySourceName, addFilter } = useView()
const input = useTemplateRef('input')

const sourceName = shallowRef(first.sourceName)
const column = computed(() => bySourceName.value.get(sourceName.value) ?? first)
const operators = computed(() => operatorsFor(column.value))
const op = ref(replaces?.op ?? operators.value[0])
const range = replaces?.op === 'between' ? replaces : undefined
const value = ref(range?.from ?? (replaces && 'value' in replaces ? replaces.value : ''))
const to = ref(range?.to ?? '')
const closed = ref(range?.closed ?? true)
const rule = computed(() => (op.value === 'contains' ? { required: true } : valueRule(column.value)))

watch(operators, ([likeliest]) => (op.value = likeliest))
onMounted(() => input.value?.select())

function toFilter(column: string): Filter {
  if (op.value === 'missing' || op.value === 'present') return { column, op: op.value }
  if (op.value === 'between')
    return { column, op: op.value, from: value.value, to: to.value, closed: closed.value }
  if (op.value === 'in' || op.value === 'not-in') return { column, op: op.value, values: [value.value] }
  return { column, op: op.value, value: value.value }
}

function apply(): void {
  addFilter(toFilter(column.value.sourceName), replaces)
  draft.value = null
}
</script>

<template>
  <form class="form" aria-label="Filter" @submit.prevent="apply">
    <label>
      <span>Column</span>
      <select v-model="sourceName" class="field">
        <option v-for="choice in dataset.columns" :key="choice.sourceName" :value="choice.sourceName">
          {{ choice.name }}
        </option>
      </select>
    </label>
    <label>
      <span>Condition</span>
      <select v-model="op" class="field">
        <option v-for="choice in operators" :key="choice" :value="choice">{{ OPERATORS[choice] }}</option>
      </select>
    </label>
    <label v-if="op !== 'missing' && op !== 'present'">
      <span>{{ op === 'between' ? 'From' : 'Value' }}</span>
      <input ref="input" v-model="value" class="field" v-bind="rule" :placeholder="valueRule(column).title" />
    </label>
    <label v-if="op === 'between'">
      <span>To</span>
      <input v-model="to" class="field" v-bind="rule" />
    </label>
    <div class="actions row">
      <label v-if="op === 'between'" class="row grow muted"
        ><input v-model="closed" type="checkbox" /> Include the end</label
      >
      <button class="button primary">Apply</button>
    </div>
  </form>
</template>

<style scoped>
.actions {
  grid-column: 1 / -1;
  justify-content: flex-end;
  margin-top: 4px;
}
</style>
