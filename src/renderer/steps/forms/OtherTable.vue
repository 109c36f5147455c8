<script setup lang="ts">
import { Equal } from '@lucide/vue'
import { computed, defineAsyncComponent, ref, useId } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import { describeStep } from '../../../contract/step-words.ts'
import { JOINS, type StepOf, tableRefOf } from '../../../contract/steps.ts'
import RowList from '../../ui/RowList.vue'
import SelectField from '../../ui/SelectField.vue'
import ColumnSelect from '../fields/ColumnSelect.vue'
import ColumnsField from '../fields/ColumnsField.vue'
import { useColumns } from '../fields/context.ts'
import OtherColumns from '../fields/OtherColumns.vue'
import { isPlain } from '../kinds.ts'
import { type KeyPair, likelyKeys } from '../likely-keys.ts'
import { stepsFrom } from '../tables.ts'
import { useOutcome } from '../use-outcome.ts'

// It has a list of steps, and so this form, within it.
const TableStepsDialog = defineAsyncComponent(() => import('../TableStepsDialog.vue'))

const { dataset } = defineProps<{ dataset: Dataset }>()
const step = defineModel<StepOf<'join' | 'append'>>({ required: true })
const { columns: own } = useColumns()

const steps = computed({
  get: () => stepsFrom(dataset, step.value.table),
  set: (steps) => (step.value.table.steps = tableRefOf(dataset, steps).steps),
})
const live = useOutcome(
  () => dataset,
  () => steps.value,
  `table-${useId()}`,
)
const columns = computed(() => live.outcome.value.columns.at(-1)!)
const isEditing = ref(false)

const keys = computed(() => (step.value.kind === 'join' ? step.value.on : []))
const suggestions = computed(() =>
  likelyKeys(own.value, columns.value, dataset.name).filter(
    (pair) => !keys.value.some(({ left, right }) => left === pair.left && right === pair.right),
  ),
)

/** Takes the place of a key that is half filled in, or that has one of its columns. */
function useKey(pair: KeyPair): void {
  const others = keys.value.filter(
    ({ left, right }) => left && right && left !== pair.left && right !== pair.right,
  )
  if (step.value.kind === 'join') step.value.on = [...others, { ...pair }]
}
</script>

<template>
  <div class="beside own stack small">
    <ol v-if="steps.length" class="muted" aria-label="The table’s own steps">
      <li v-for="(inner, index) in steps" :key="index" class="cut" :title="describeStep(inner)">
        <component :is="inner.disabled ? 's' : 'span'">{{ describeStep(inner) }}</component>
      </li>
    </ol>
    <button type="button" class="link" @click="isEditing = true">
      {{ steps.length ? 'Change its steps…' : 'Give it steps first…' }}
    </button>
  </div>
  <TableStepsDialog v-if="isEditing" v-model="steps" :live @close="isEditing = false" />

  <template v-if="step.kind === 'join'">
    <SelectField v-model="step.how" label="Rows" :options="JOINS" />
    <RowList
      v-slot="{ item }"
      v-model="step.on"
      class="whole"
      noun="Key"
      :least="1"
      :make="() => ({ left: '', right: '' })"
    >
      <ColumnSelect v-model="item.left" label="Column here" :suits="isPlain" />
      <Equal class="equal faint" />
      <OtherColumns :columns
        ><ColumnSelect v-model="item.right" label="Column there" :suits="isPlain"
      /></OtherColumns>
    </RowList>
    <div v-if="suggestions.length" class="likely whole row" role="group" aria-label="Likely keys">
      <span class="small muted">Or</span>
      <button
        v-for="(pair, index) in suggestions"
        :key="index"
        type="button"
        class="button compact"
        @click="useKey(pair)"
      >
        <span class="cut">{{ pair.left }} = {{ pair.right }}</span>
      </button>
    </div>
    <OtherColumns v-if="step.how !== 'anti'" :columns>
      <ColumnsField v-model="step.columns" label="Add" none="All but the keys" />
    </OtherColumns>
  </template>
  <p v-else class="whole small muted">Columns are matched by name.</p>
</template>

<style scoped>
.own {
  gap: 2px;
}

ol {
  padding: 0;
  list-style-position: inside;
}

.equal {
  height: 28px;
}

.likely {
  flex-wrap: wrap;
  gap: 4px;

  > .button {
    max-width: 100%;
  }
}
</style>
