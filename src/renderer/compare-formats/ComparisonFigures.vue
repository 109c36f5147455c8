<script setup lang="ts">
import { computed } from 'vue'
import { COLUMN_READS, COMPARISON_METHOD, type FormatComparison } from '../../contract/format-comparison.ts'
import { choiceLabel } from '../../contract/recipe.ts'
import BarTable from '../charts/BarTable.vue'
import FailureText from '../ui/FailureText.vue'
import { formatMean } from '../ui/format.ts'
import { type Measure, measuresOf } from './measures.ts'

const BAR_HEIGHT = 26
const READS = { column: 'One column', file: 'Whole file', everything: 'All columns' }

const { comparison } = defineProps<{ comparison: FormatComparison }>()
const measures = computed(() => measuresOf(comparison.average !== null))
const measured = computed(() => comparison.results.flatMap((result) => ('failure' in result ? [] : result)))
const best = ({ of }: Measure): number => Math.min(...measured.value.map(of))

function barsOf(measure: Measure) {
  return measured.value
    .map((result) => {
      const size = measure.of(result)
      return {
        label: choiceLabel(result),
        size,
        cells: [`${formatMean(Number((size / best(measure)).toFixed(1)))}×`],
      }
    })
    .sort((a, b) => a.size - b.size)
}
</script>

<template>
  <div class="figures-and-charts">
    <div class="stack">
      <table class="table" aria-label="Formats">
        <thead>
          <tr>
            <th>Format</th>
            <th v-for="{ title } in measures" :key="title" class="figures">{{ title }}</th>
            <th v-if="comparison.average">By reading</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="result in comparison.results" :key="choiceLabel(result)">
            <td class="cut">{{ choiceLabel(result) }}</td>
            <td v-if="'failure' in result" colspan="5" class="danger">
              <FailureText :failure="result.failure" />
            </td>
            <template v-else>
              <td
                v-for="measure in measures"
                :key="measure.title"
                class="figures"
                :class="{ best: measure.of(result) === best(measure) }"
              >
                {{ measure.spell(measure.of(result)) }}
              </td>
              <td v-if="result.average" class="cut small muted" :title="COLUMN_READS[result.average.reads]">
                {{ READS[result.average.reads] }}
              </td>
            </template>
          </tr>
        </tbody>
      </table>
      <section class="method small muted selectable" aria-label="Method">
        <h3 class="caption">How it was measured</h3>
        <p>{{ COMPARISON_METHOD.join(' ') }}</p>
      </section>
    </div>
    <div
      v-if="measured.length"
      class="charts"
      :style="{ '--chart-height': `${(measured.length + 1) * BAR_HEIGHT}px` }"
    >
      <div v-for="measure in measures" :key="measure.title" class="stack">
        <BarTable :label="measure.title" :headings="[measure.title, 'To the best']" :rows="barsOf(measure)" />
      </div>
    </div>
  </div>
</template>

<style scoped>
.figures-and-charts {
  --surface: var(--raised);

  display: grid;
  grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
  gap: 28px;
  align-items: start;
}

.charts {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 16px 24px;
  padding-top: 4px;
}

.best {
  color: var(--accent);
  font-weight: 600;
}

.method {
  margin-top: 8px;
}
</style>
