<script setup lang="ts">
import { computed, ref } from 'vue'
import { isNumeric } from '../../contract/columns.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { choiceLabel, OUTPUT_FORMATS, type OutputFormat } from '../../contract/recipe.ts'
import { counted, formatCount } from '../ui/format.ts'
import ModalDialog from '../ui/ModalDialog.vue'
import { useFormatComparison } from './format-comparison.ts'

const USUAL_ROWS = 1_000_000
const FORMATS = (Object.keys(OUTPUT_FORMATS) as OutputFormat[]).map((format) => ({
  label: OUTPUT_FORMATS[format].label,
  choices: OUTPUT_FORMATS[format].codecs.map((codec) => ({ format, codec })),
}))

const { dataset } = defineProps<{ dataset: Dataset }>()
const comparison = useFormatComparison()
const total = dataset.rows.kept
const limits = [10_000, 100_000, USUAL_ROWS, 10_000_000].filter((limit) => limit < total)
const numbers = dataset.columns.filter(({ type }) => isNumeric(type)).map(({ name }) => name)
const rows = ref(total > USUAL_ROWS ? USUAL_ROWS : undefined)
const column = ref(numbers.at(0))

/** In the order of the list. */
const choices = computed(() => {
  const ticked = new Set(comparison.choices.map(choiceLabel))
  return FORMATS.flatMap((format) => format.choices).filter((choice) => ticked.has(choiceLabel(choice)))
})
</script>

<template>
  <ModalDialog
    :title="`Compare formats for ${dataset.name}`"
    description="Writes these rows in each format, reads them back, and removes the files."
    :width="660"
    @close="comparison.close"
  >
    <div class="formats">
      <div v-for="format in FORMATS" :key="format.label" class="format">
        <strong>{{ format.label }}</strong>
        <label v-for="choice in format.choices" :key="choice.codec" class="row">
          <input
            v-model="comparison.choices"
            type="checkbox"
            :value="choice"
            :aria-label="choiceLabel(choice)"
          />
          {{ choice.codec }}
        </label>
      </div>
    </div>
    <div class="scope form">
      <label>
        <span>Rows</span>
        <select v-model="rows" class="field" aria-label="Rows">
          <option v-for="limit in limits" :key="limit" :value="limit">
            The first {{ formatCount(limit) }}
          </option>
          <option :value="undefined">All {{ formatCount(total) }}</option>
        </select>
      </label>
      <label>
        <span>Average of</span>
        <select v-model="column" class="field" aria-label="Average of" :disabled="numbers.length === 0">
          <option v-if="numbers.length === 0" :value="undefined">No column holds numbers</option>
          <option v-for="name in numbers" :key="name" :value="name">{{ name }}</option>
        </select>
      </label>
    </div>
    <template #actions>
      <span class="grow muted figures">{{
        total ? `${counted(choices.length, 'file')} to measure` : 'There are no rows to compare on.'
      }}</span>
      <button class="button" @click="comparison.close">Cancel</button>
      <button
        class="button primary"
        :disabled="choices.length === 0 || total === 0"
        @click="comparison.start(dataset.id, { choices, rows, column })"
      >
        Compare
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.format {
  display: grid;
  grid-template-columns: 112px repeat(6, 1fr);
  align-items: center;
  height: 30px;
  border-bottom: 1px solid var(--line-soft);

  > strong {
    font-weight: 500;
  }

  > label {
    gap: 6px;
  }
}

.scope {
  grid-template-columns: repeat(2, auto minmax(0, 1fr));
  margin-top: 4px;
}
</style>
