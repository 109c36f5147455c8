<script setup lang="ts">
import { X } from '@lucide/vue'
import { computed } from 'vue'
import { whyUnsuited } from '../../../contract/feeds/collect.ts'
import { plainCopy } from '../../../contract/plain-copy.ts'
import { describeStep } from '../../../contract/step-words.ts'
import { type Step, tableRefOf } from '../../../contract/steps.ts'
import { useDatasets } from '../../datasets/datasets.ts'
import { useAnalyses } from '../../steps/analyses.ts'

const steps = defineModel<Step[]>({ required: true })
const [analyses, datasets] = [useAnalyses(), useDatasets()]

const offers = computed(() =>
  datasets.all.flatMap((dataset) =>
    analyses
      .of(dataset.id)
      .filter((analysis) => analysis.steps.length > 0)
      .map((analysis) => ({
        label: `${dataset.name}: ${analysis.name}`,
        steps: tableRefOf(dataset, analysis.steps).steps,
      })),
  ),
)

function take({ target }: Event): void {
  const select = target as HTMLSelectElement
  // A copy, so that later work on the analysis does not change the feed.
  steps.value = plainCopy(offers.value[select.selectedIndex - 1].steps)
  select.selectedIndex = 0
}
</script>

<template>
  <label>
    <span>Take steps from</span>
    <select class="field" :disabled="offers.length === 0" @change="take">
      <option disabled selected>
        {{ offers.length ? 'Choose an analysis…' : 'No analysis has steps yet' }}
      </option>
      <option v-for="({ label }, index) in offers" :key="index">{{ label }}</option>
    </select>
  </label>
  <ol v-if="steps.length" aria-label="Steps on the way">
    <li v-for="(step, index) in steps" :key="index" class="row">
      <span class="muted">{{ index + 1 }}</span>
      <component :is="step.disabled ? 's' : 'span'" class="grow">
        {{ describeStep(step) }}
        <strong v-if="whyUnsuited(step)">This {{ whyUnsuited(step) }}, so remove it.</strong>
      </component>
      <button
        type="button"
        class="button compact"
        :aria-label="`Remove step ${index + 1}`"
        @click="steps = steps.toSpliced(index, 1)"
      >
        <X />
      </button>
    </li>
  </ol>
  <p class="hint">
    Build them on a sample, or on what this feed has collected. They see one batch at a time, so a sort, a
    group or a search for duplicates stays within its batch.
  </p>
</template>

<style scoped>
ol {
  display: grid;
  grid-column: 2;
  gap: 4px;
  padding: 0;
}
</style>
