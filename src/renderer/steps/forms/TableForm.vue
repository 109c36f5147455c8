<script setup lang="ts">
import { computed } from 'vue'
import type { Dataset } from '../../../contract/dataset.ts'
import { plainCopy } from '../../../contract/plain-copy.ts'
import { tableName } from '../../../contract/step-words.ts'
import { type Step, type StepOf, tableRefOf } from '../../../contract/steps.ts'
import { api } from '../../connection/client.ts'
import { useDatasets } from '../../datasets/datasets.ts'
import { datasetTitle } from '../../datasets/sites.ts'
import { useReading } from '../../opening/reading.ts'
import { useToasts } from '../../ui/toasts.ts'
import { useAnalyses } from '../analyses.ts'
import { useColumns } from '../fields/context.ts'
import { likelyKeys } from '../likely-keys.ts'
import { datasetOf, isChosen } from '../tables.ts'
import OtherTable from './OtherTable.vue'

interface Choice {
  label: string
  dataset: Dataset
  steps: Step[]
}

const step = defineModel<StepOf<'join' | 'append'>>({ required: true })
const [analyses, datasets, reading, toasts] = [useAnalyses(), useDatasets(), useReading(), useToasts()]
const { columns } = useColumns()

const titleOf = (dataset: Dataset): string => datasets.placed(datasetTitle(dataset), dataset.source)
const choices = computed(() =>
  datasets.all
    .flatMap((dataset): Choice[] => [
      { label: titleOf(dataset), dataset, steps: [] },
      ...analyses
        .of(dataset.id)
        .filter(({ steps }) => steps.length > 0)
        .map(({ name, steps }) => ({ label: `${titleOf(dataset)} › ${name}`, dataset, steps })),
    ])
    .sort((a, b) => a.label.localeCompare(b.label, 'en')),
)
const other = computed(() => datasetOf(step.value.table, datasets.all))
/** The step has a copy of the table's steps, so it matches no choice once either has changed. */
const place = computed(() => {
  const table = JSON.stringify(step.value.table)
  return choices.value.findIndex(({ dataset, steps }) => JSON.stringify(tableRefOf(dataset, steps)) === table)
})

async function choose({ dataset, steps }: Choice): Promise<void> {
  const table = plainCopy(tableRefOf(dataset, steps))
  if (step.value.kind === 'append') return void (step.value.table = table)
  const shape =
    steps.length > 0
      ? await toasts.attempt('No keys were suggested', () => api.shape(dataset.id, steps))
      : undefined
  const [{ left } = { left: '' }] = step.value.on
  const likely = likelyKeys(columns.value, shape?.columns.at(-1) ?? dataset.columns, dataset.name)
  // A join that was started from a column goes by that column.
  const isFixed = left && !isChosen(step.value.table)
  const key = (isFixed ? likely.find((pair) => pair.left === left) : likely[0]) ?? { left, right: '' }
  Object.assign(step.value, { table, on: [key], columns: undefined })
}
</script>

<template>
  <label>
    <span>Table</span>
    <select
      class="field"
      aria-label="Table"
      :value="place"
      :data-blank="!isChosen(step.table)"
      @change="choose(choices[Number(($event.target as HTMLSelectElement).value)])"
    >
      <option v-if="place < 0" :value="-1" disabled>
        {{ isChosen(step.table) ? tableName(step.table) : 'Choose…' }}
      </option>
      <option v-for="({ label }, index) in choices" :key="index" :value="index">{{ label }}</option>
    </select>
  </label>
  <OtherTable v-if="other" :key="other.id" v-model="step" :dataset="other" />
  <template v-else-if="isChosen(step.table)">
    <p class="beside small muted">Open it to choose among its columns and to change its steps.</p>
    <button
      type="button"
      class="beside button"
      @click="reading.read(step.table.source, 'none', step.table.read)"
    >
      Open {{ tableName(step.table) }}
    </button>
  </template>
  <p v-else class="beside small muted">Every dataset in the sidebar is listed, with its analyses.</p>
</template>
