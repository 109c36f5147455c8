<script setup lang="ts">
import { type Component, ref, watch } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Failure } from '../../contract/errors.ts'
import { plainCopy } from '../../contract/plain-copy.ts'
import type { Step, StepKind } from '../../contract/steps.ts'
import { provideColumns } from './fields/context.ts'
import ColumnsForm from './forms/ColumnsForm.vue'
import DatesForm from './forms/DatesForm.vue'
import FilterForm from './forms/FilterForm.vue'
import GroupForm from './forms/GroupForm.vue'
import RowsForm from './forms/RowsForm.vue'
import TableForm from './forms/TableForm.vue'
import TextForm from './forms/TextForm.vue'
import ValuesForm from './forms/ValuesForm.vue'
import { suggestNames } from './names.ts'
import { tidied } from './tidy.ts'

const FORMS: Record<StepKind, Component> = {
  choose: ColumnsForm,
  drop: ColumnsForm,
  rename: ColumnsForm,
  recode: ColumnsForm,
  flatten: ColumnsForm,
  unnest: ColumnsForm,
  previous: ColumnsForm,
  filter: FilterForm,
  sort: RowsForm,
  distinct: RowsForm,
  sample: RowsForm,
  limit: RowsForm,
  type: ValuesForm,
  missing: ValuesForm,
  fill: ValuesForm,
  replace: ValuesForm,
  split: TextForm,
  trim: TextForm,
  extract: TextForm,
  compute: TextForm,
  'date-part': DatesForm,
  'make-date': DatesForm,
  'unix-time': DatesForm,
  clock: DatesForm,
  group: GroupForm,
  pivot: GroupForm,
  join: TableForm,
  append: TableForm,
}

const { step, columns } = defineProps<{ step: Step; columns: Column[]; failure?: Failure }>()
const emit = defineEmits<{ change: [step: Step] }>()
provideColumns(() => columns)

/** The fields change this copy in place. The step follows it, and it follows the step after an undo. */
const draft = ref(plainCopy(step))
const hasExpression = step.kind === 'filter' || step.kind === 'compute'
const differs = (): boolean => JSON.stringify(tidied(draft.value)) !== JSON.stringify(tidied(step))

watch(
  () => step,
  () => differs() && (draft.value = plainCopy(step)),
)
watch(
  draft,
  () => {
    if (!differs()) return
    suggestNames(draft.value, columns, step)
    emit('change', tidied(draft.value))
  },
  { deep: true },
)
</script>

<template>
  <div class="form step-form">
    <component :is="FORMS[draft.kind]" :model-value="draft" v-bind="hasExpression ? { failure } : {}" />
  </div>
</template>
