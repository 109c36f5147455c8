<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue'
import { computed } from 'vue'
import { figureText, notesOf, pPhrase, rSquaredText, warningsOf } from '../../contract/regression-text.ts'
import type { Regression } from '../../contract/regression.ts'
import type { Figure } from '../reports/figure.ts'
import FigureList from '../reports/FigureList.vue'
import { counted, formatCount } from '../ui/format.ts'
import FitPlots from './FitPlots.vue'
import TermTable from './TermTable.vue'

const { regression } = defineProps<{ regression: Regression }>()

const figures = computed((): Figure[] => {
  const { rSquared, adjustedRSquared, rows, rowsLeftOut, residualStandardError, degreesOfFreedom, f } =
    regression
  return [
    {
      name: 'R²',
      value: rSquaredText(rSquared),
      detail: `${rSquaredText(adjustedRSquared)} adjusted`,
      leads: true,
    },
    {
      name: 'Rows used',
      value: formatCount(rows),
      detail: `${rowsLeftOut ? formatCount(rowsLeftOut) : 'none'} left out`,
    },
    {
      name: 'Residual standard error',
      value: figureText(residualStandardError, 4),
      detail: `${counted(degreesOfFreedom, 'degree')} of freedom`,
    },
    ...(f ? [{ name: 'F', value: figureText(f.value, 4), detail: pPhrase(f.p) }] : []),
  ]
})
const warnings = computed(() => warningsOf(regression))
</script>

<template>
  <div class="regression stack">
    <FigureList class="figures" :figures minor />
    <ul v-if="warnings.length > 0" class="warnings stack selectable" aria-label="Warnings">
      <li v-for="warning in warnings" :key="warning" class="row">
        <TriangleAlert class="warning" /> {{ warning }}
      </li>
    </ul>
    <div class="stack">
      <TermTable :terms="regression.terms" />
      <p class="small muted selectable">{{ notesOf(regression).join(' ') }}</p>
    </div>
    <FitPlots v-if="regression.plot" :plot="regression.plot" :response="regression.model.response" />
  </div>
</template>

<style scoped>
.regression {
  gap: 14px;
  container-type: inline-size;
}

.warnings {
  gap: 4px;
  padding: 8px 10px;
  border-radius: var(--radius);
  background: var(--warning-soft);

  .row {
    align-items: flex-start;
  }

  svg {
    margin-top: 2px;
  }
}

p:empty {
  display: none;
}
</style>
