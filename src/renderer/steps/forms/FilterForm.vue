<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Failure } from '../../../contract/errors.ts'
import type { StepOf } from '../../../contract/steps.ts'
import RowList from '../../ui/RowList.vue'
import ConditionFields from '../../view/ConditionFields.vue'
import { newCondition, operatorsFor, withOperator } from '../../view/filters.ts'
import ColumnField from '../fields/ColumnField.vue'
import { useColumns } from '../fields/context.ts'
import ExpressionField from '../fields/ExpressionField.vue'

defineProps<{ failure?: Failure }>()
const step = defineModel<StepOf<'filter'>>({ required: true })
const { byName } = useColumns()

const flag = (key: 'any' | 'exclude') =>
  computed({ get: () => Boolean(step.value[key]), set: (on) => (step.value[key] = on) })
const [any, exclude] = [flag('any'), flag('exclude')]
const wantsExpression = ref(Boolean(step.value.expression))

function setColumn(index: number, column = ''): void {
  const before = step.value.conditions[index]
  const operators = operatorsFor(byName.value.get(column)!)
  const op = before.column && operators.includes(before.op) ? before.op : operators[0]
  step.value.conditions[index] = withOperator({ ...before, column }, op)
}

function addExpression(): void {
  wantsExpression.value = true
  step.value.conditions = step.value.conditions.filter(({ column }) => column)
}
</script>

<template>
  <div class="whole row">
    <select v-model="exclude" class="field" aria-label="Keep or remove">
      <option :value="false">Keep</option>
      <option :value="true">Remove</option>
    </select>
    <span class="muted">rows where</span>
    <select
      v-if="step.conditions.length + Number(Boolean(step.expression)) > 1"
      v-model="any"
      class="field grow"
      aria-label="All or any"
    >
      <option :value="false">all hold</option>
      <option :value="true">any holds</option>
    </select>
  </div>
  <RowList
    v-slot="{ item, index }"
    v-model="step.conditions"
    class="whole"
    noun="Condition"
    :make="() => newCondition('')"
  >
    <div class="part form step-form grow">
      <ColumnField :model-value="item.column" @update:model-value="setColumn(index, $event)" />
      <ConditionFields
        v-if="item.column"
        v-model="step.conditions[index]"
        :column="byName.get(item.column)"
      />
    </div>
  </RowList>
  <ExpressionField
    v-if="wantsExpression || step.expression"
    v-model="step.expression"
    label="Expression"
    example="price > 2 * cost"
    :failure
  />
  <button v-else type="button" class="whole link small" @click="addExpression">Write an expression</button>
</template>
